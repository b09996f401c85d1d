/* Nested scopes, while a module is resolved. Each operation takes constant time, apart from a walk
 * through the ranges that shadow one another. */
#ifndef PTX_RESOLVE_SCOPE_H
#define PTX_RESOLVE_SCOPE_H

#include "resolve/symbols.h"

/* What is known of one spelling. Entries and waiting uses are counted from 1. */
typedef struct name_state {
    uint32_t plain; /* the innermost entry that declares it */
    uint32_t range; /* the innermost entry that declares `name<N>` */
    union {
        /* Of a prefix: the entry of the variable `name<digits>` with the lowest number. */
        uint32_t numbered;
        /* Of a name that has a `prefix`: its digits, or ODD_NUMBER if those are as in `%r01`. */
        uint32_t number;
    };
    uint32_t waiting; /* its latest use that has no declaration yet */
    uint32_t global;  /* the symbol of that name in the module's scope */
    uint32_t element; /* the element of a range that it meant last */
    uint32_t under;   /* the symbol of the innermost range with its prefix at that time */
    atom prefix;      /* without its final digits; 0 until it is needed, or NO_PREFIX */
} name_state;

typedef struct scope_entry {
    uint32_t *head; /* the field of a name_state that points here */
    uint32_t shadowed, symbol, depth;
} scope_entry;

typedef struct waiting_use {
    ptx_node node;
    uint32_t index; /* within a NAME_RANGE */
    uint32_t earlier;
} waiting_use;

typedef struct scope {
    size_t first_entry, first_waiting;
} scope;

typedef struct scopes {
    arena *memory; /* freed when the module is resolved */
    ptx_symbols *table;
    name_state *names;  /* by atom */
    VECTOR(scope) open; /* without the module's */
    VECTOR(scope_entry) entries;
    VECTOR(waiting_use) waiting;
    /* A range and an index to a symbol. A function's elements are listed only from the time that
     * two spellings could mean one element, or one spelling two. */
    map global_elements, local_elements;
    bool lists_local_elements;
    bool has_global_range;
    uint32_t first_local; /* the first symbol of the function */
} scopes;

void scopes_init(scopes *all, arena *memory, ptx_symbols *table);
void scope_open(scopes *all);
void scope_close(scopes *all);

/* Makes a symbol that no scope holds yet, with a copy of `facts`, and gives its id. */
uint32_t symbol_create(ptx_symbols *table, atom name, symbol_facts facts);

/* What `name` means outside all functions, or 0. Makes the symbols of elements and special
 * registers. */
uint32_t scope_find_in_module(scopes *all, atom name);

/* The symbol of the innermost scope that a new one would clash with, or 0. */
uint32_t scope_clash(scopes *all, atom name, ptx_symbol_kind kind);
uint32_t scope_range_clash(scopes *all, atom prefix, uint32_t count);

/* Puts a symbol in the innermost scope, or in the module's, and binds the uses that wait for it. */
void scope_declare(scopes *all, uint32_t symbol);
void scope_declare_global(scopes *all, uint32_t symbol);

/* The symbol that has `name` in the module's scope, or 0. */
uint32_t scope_find_global(scopes *all, atom name);

/* Binds a NAME, or one name of a NAME_RANGE, now or when it is declared. */
void scope_use(scopes *all, atom name, ptx_node node, uint32_t index);

static inline void symbol_add_uses(symbol_entry *symbol, unsigned count)
{
    const unsigned sum = symbol->use_count + count;

    symbol->use_count = (sum < SYMBOL_MANY_USES ? sum : SYMBOL_MANY_USES) & SYMBOL_MANY_USES;
}

/* Whether the name still means `state->element`. */
static inline bool scope_keeps_element(const scopes *all, const name_state *state)
{
    return state->under && !state->plain &&
           state->under == all->entries.items[all->names[state->prefix].range].symbol;
}

/* scope_use() for a NAME. Most are a register that has meant the same before. */
static inline void scope_use_name(scopes *all, atom name, ptx_node node)
{
    const name_state *state = &all->names[name];

    if (scope_keeps_element(all, state)) {
        symbol_add_uses(&all->table->symbols.items[state->element], 1);
        all->table->bindings[node.id] = state->element;
    } else {
        scope_use(all, name, node, 0);
    }
}

#endif
