/* The inside of the side table of <ptx/symbols.h>, for the checker and the analyses.
 *
 * Resolving reports nothing and accepts any tree. It records what it finds, faults included, and
 * the checker turns those into messages. */
#ifndef PTX_RESOLVE_SYMBOLS_H
#define PTX_RESOLVE_SYMBOLS_H

#include <ptx/symbols.h>

#include "ast/node.h"
#include "isa/special.h"
#include "support/graph.h"

/* What a declaration says. The elements of a range share one. */
typedef struct symbol_facts {
    uint8_t kind;          /* ptx_symbol_kind; a range's own symbol is told by symbol_is_range() */
    uint8_t linkage;       /* ptx_linkage */
    uint8_t space;         /* isa_space; ISA_SPACE_GENERIC for all but data */
    uint8_t type;          /* isa_type of each scalar */
    uint8_t vector_length; /* 0 for a scalar */
    uint8_t pointee_space; /* isa_space after `.ptr` */
    bool is_array : 1;
    bool is_pointer : 1; /* a parameter with `.ptr` */
    bool is_unified : 1; /* with `.attribute(.unified(...))` */
    bool is_faulty : 1;  /* its space or type is missing or wrong: don't complain about its uses */
    ptx_node node;       /* the first VARIABLE, FUNCTION, LABEL... that declares it */
    ptx_node definition; /* none for what is only declared */
    uint32_t function;   /* the id of the symbol that it is declared in, or 0 */
    uint32_t range;      /* the id of the range's own symbol, or 0 */
    uint32_t alignment;
    uint32_t pointee_alignment; /* after `.ptr`; 0 if it is not given */
    union {
        uint64_t size;              /* of data, in bytes; 0 if unknown, UINT64_MAX if past that */
        const isa_special *special; /* of a special register */
        ptx_node loc;               /* of a label, call prototype or list of targets */
    };
} symbol_facts;

enum {
    SYMBOL_NAME_BITS = 29,
    SYMBOL_MANY_USES = 3
};

/* Each element of `%r<N>` that is used has a symbol of its own, so these are many, and small. */
typedef struct symbol_entry {
    const symbol_facts *declared;
    atom name : SYMBOL_NAME_BITS; /* as first spelled; the prefix for a range */
    /* In code, initialisers and sections, up to SYMBOL_MANY_USES. A range counts its elements that
     * have any. */
    unsigned use_count : 2;
    unsigned is_label : 1; /* in code. Labels are many too, and most users need only this entry */
    union {
        uint32_t index; /* of an element in its range; for a range, N */
        /* Of a function with a body, and of a label: where it is in the module's code. Each brace
         * of a body and each instruction takes one slot, from 1. */
        uint32_t slot;
    };
} symbol_entry;

enum target_option {
    TARGET_TEXMODE_UNIFIED = 1 << 0,
    TARGET_TEXMODE_INDEPENDENT = 1 << 1,
    TARGET_DEBUG = 1 << 2,
    TARGET_MAP_F64_TO_F32 = 1 << 3
};

/* The first `.file` that has some index. */
typedef struct source_file {
    ptx_node node;
    const char *path;
} source_file;

typedef struct function_body {
    uint32_t symbol, last_slot;
} function_body;

typedef struct symbol_indexes symbol_indexes;

struct ptx_symbols {
    arena *memory;
    const ptx_module *module;
    uint64_t revision;

    isa_header header;       /* zeroes for what is missing or malformed */
    atom target_name;        /* as spelled */
    unsigned target_options; /* target_option */
    unsigned address_size;   /* 0 if the module does not say */

    VECTOR(symbol_entry)
    symbols;                  /* by id; the first stands for none, and has a zeroed declaration */
    symbol_facts *fact_batch; /* holds the newest of `fact_count` declarations */
    size_t fact_count;
    /* By node id. For a node that names or declares a symbol, its id; for another statement of a
     * body, the `.loc` that covers it; for an INLINED_AT, the `.loc` that it refers to; for a
     * NAME_RANGE, how many of its names were looked up. */
    uint32_t *bindings;
    uint32_t node_limit;
    map conflicts;       /* a declaring node to the earlier symbol whose name it takes */
    map declaring_names; /* the NAMEs in the heads of functions and sections, which are no uses */
    map premature;       /* the NAMEs that stand before the declaration that they are bound to */
    map range_targets;   /* a NAME_RANGE and an index to a symbol */
    map file_numbers;    /* the index of a `.file` to its place in `files`, from 1 */
    VECTOR(source_file) files;
    index_list variables; /* their ids, with parameters and results; of a range, only its own */
    VECTOR(function_body) bodies;     /* in source order */
    VECTOR(ptx_node) first_file_uses; /* for each index that a `.loc` has, the first of them */
    bool has_odd_section_names;       /* in debug data: with a dot, but not `.debug_` */
    bool has_unbound_data_names;      /* in debug data, other than those of sections */

    symbol_indexes *indexes; /* only after reserve_indexes() */
};

/* The table lives in `memory`. Fails like ptx_symbols_new(). */
ptx_symbols *resolve_module(arena *memory, const ptx_module *module);

/* Adds what the next two need, for ptx_symbol_uses() and ptx_symbols_find(). */
void reserve_indexes(ptx_symbols *table);

const ptx_node *symbol_uses(const ptx_symbols *table, uint32_t symbol, size_t *count);

/* The first symbol of that name in a function, or in the module for function 0; else 0. A range or
 * a label of a section counts only if there is no other. */
uint32_t first_symbol_named(const ptx_symbols *table, uint32_t function, atom name);

static inline const symbol_entry *symbol_at(const ptx_symbols *table, uint32_t id)
{
    return id ? &table->symbols.items[id] : NULL;
}

/* Dense, from 1 to `table->symbols.count - 1`. */
static inline uint32_t symbol_id(const ptx_symbols *table, const symbol_entry *symbol)
{
    return (uint32_t)(symbol - table->symbols.items);
}

/* The symbol of a NAME, VARIABLE, PARAMETER, FUNCTION, LABEL, SECTION, CALL_PROTOTYPE,
 * CALL_TARGETS or BRANCH_TARGETS. NULL for an undeclared name and for a node of any other kind. */
static inline const symbol_entry *symbol_of(const ptx_symbols *table, ptx_node node)
{
    const uint64_t named = UINT64_C(1) << PTX_NODE_NAME | UINT64_C(1) << PTX_NODE_VARIABLE |
                           UINT64_C(1) << PTX_NODE_PARAMETER | UINT64_C(1) << PTX_NODE_FUNCTION |
                           UINT64_C(1) << PTX_NODE_LABEL | UINT64_C(1) << PTX_NODE_SECTION |
                           UINT64_C(1) << PTX_NODE_CALL_PROTOTYPE |
                           UINT64_C(1) << PTX_NODE_CALL_TARGETS |
                           UINT64_C(1) << PTX_NODE_BRANCH_TARGETS;

    return named >> node_kind(table->module, node) & 1 ? symbol_at(table, table->bindings[node.id])
                                                       : NULL;
}

static inline const char *symbol_name(const ptx_symbols *table, const symbol_entry *symbol)
{
    return atom_text(&table->module->atoms, symbol->name);
}

static inline bool symbol_is_range(const ptx_symbols *table, const symbol_entry *symbol)
{
    return symbol->declared->range != 0 && symbol->declared->range == symbol_id(table, symbol);
}

/* A variable, parameter or result in `.reg`. */
static inline bool symbol_is_register(const symbol_entry *symbol)
{
    return symbol->declared->space == ISA_SPACE_REG;
}

/* A parameter of a kernel, as opposed to one of a function. */
static inline bool symbol_is_kernel_parameter(const ptx_symbols *table, const symbol_entry *symbol)
{
    return symbol->declared->kind == PTX_SYMBOL_PARAMETER &&
           table->symbols.items[symbol->declared->function].declared->kind == PTX_SYMBOL_KERNEL;
}

/* The label `index` of a NAME_RANGE such as `L<4>`; NULL if there is none. */
const symbol_entry *range_target(const ptx_symbols *table, ptx_node range, uint64_t index);

/* The `.loc` that covers a statement or any node inside one. Linear in the node's depth in it. */
ptx_node covering_loc(const ptx_symbols *table, ptx_node node);

#endif
