/* The inside of an emitter of debug information. It fills a model, and writes that at the end. */
#ifndef PTX_EDIT_EMITTER_EMITTER_H
#define PTX_EDIT_EMITTER_EMITTER_H

#include <ptx/debug.h>

#include "dwarf/model/model.h"
#include "edit/builder.h"

typedef struct code_position {
    uint32_t file, line, column;
} code_position;

typedef struct type_entry {
    dwarf_die *die;
    uint64_t size;
    uint32_t plain;   /* the id of the type without its typedefs and qualifiers */
    uint32_t element; /* the id of that of an array or vector */
    uint8_t encoding; /* of a base type or an enumeration; else 0 */
    bool has_size;
    bool has_bit_fields;
    uint32_t first_member, last_member; /* numbers in `members`, from 1 */
} type_entry;

typedef struct member_entry {
    uint64_t offset;
    uint32_t type, next;
} member_entry;

typedef struct function_entry {
    const char *name;
    uint32_t result;
    code_position position;
    dwarf_die *home;     /* the unit or namespace that it is declared in */
    dwarf_die *abstract; /* NULL until it is inlined */
    const char *string;  /* then the label of its name in .debug_str */
    ptx_node body;       /* none until it has code */
    atom start, end;     /* then its labels, which are added last */
} function_entry;

typedef struct source_scope {
    dwarf_die *die;
    atom start, end;   /* its labels; 0 for a unit or namespace */
    uint32_t outer;    /* the id of the scope around it */
    uint32_t inlined;  /* the id of the innermost inlined call that it is or lies in, or 0 */
    uint32_t function; /* if it is an inlined call: the id of the callee, and */
    code_position call;
    dwarf_die *home; /* the innermost unit or namespace */
    bool is_closed;
} source_scope;

/* Where a variable is, from a label on. */
typedef struct place_entry {
    ptx_node carrier; /* an instruction outside the tree, whose operand is the place */
    ptx_node block;   /* in which its names are looked up */
    atom from;
    uint32_t next; /* the number, from 1, of the variable's next place */
} place_entry;

typedef struct variable_entry {
    dwarf_die *die;
    uint32_t type, scope;
    uint32_t first_place, last_place;
} variable_entry;

/* Each id is an index plus 1. */
struct ptx_debug {
    arena *memory;
    ptx_builder *builder;
    dwarf_model *model;
    bool is_finished;
    unsigned version; /* of the module's ISA */
    size_t address_size;
    code_position position;
    uint32_t scope; /* the innermost open one; 0 before the first unit */
    ptx_node body;  /* of the open function */
    ptx_node latest_label, strings;
    uint32_t next_label;
    map described_bodies;
    VECTOR(type_entry) types;
    VECTOR(member_entry) members;
    VECTOR(function_entry) functions;
    VECTOR(source_scope) scopes;
    VECTOR(variable_entry) variables;
    VECTOR(place_entry) places;
};

/* One call of an emitter: its arguments and its result. */
typedef struct debug_call {
    ptx_debug *debug;
    editor *edit;
    const char *name, *texts[2];
    va_list *arguments; /* for the first text, if that is a format */
    uint32_t tag;
    uint32_t subject, type; /* ids */
    uint64_t numbers[2];
    const ptx_debug_type *types;
    bool needs_no_unit;
    uint32_t result;
} debug_call;

typedef void debug_work(debug_call *call);

/* Runs `work` as one edit, unless the builder has failed. Returns its result, or 0. */
uint32_t emitter_run(debug_work *work, debug_call call);

#define MISUSE(call, ...) edit_refuse((call)->edit, PTX_ERROR_ARGUMENT, NO_NODE, __VA_ARGS__)

/* Refuses an id that is not from 1 to `count`. `what` is "type" or the like. */
void require_id(const debug_call *call, uint32_t id, size_t count, const char *what);

/* Refuses a call whose `name` is NULL or empty. */
void require_name(const debug_call *call, const char *what);

static inline source_scope *open_scope_of(const ptx_debug *debug)
{
    return &debug->scopes.items[debug->scope - 1];
}

static inline type_entry *type_numbered(const ptx_debug *debug, uint32_t id)
{
    return &debug->types.items[id - 1];
}

/* Without its typedefs and qualifiers. */
static inline type_entry *plain_type(const ptx_debug *debug, uint32_t id)
{
    return type_numbered(debug, type_numbered(debug, id)->plain);
}

static inline const char *variable_name(const ptx_debug *debug, const variable_entry *variable)
{
    return dwarf_text(debug->model, dwarf_find_attribute(variable->die, DW_AT_name)->bytes);
}

/* A child of `parent`. `name` may be NULL. */
dwarf_die *add_die(const ptx_debug *debug, dwarf_die *parent, uint32_t tag, const char *name);

/* A `form` of 0 means the smallest. */
void add_number(const ptx_debug *debug, dwarf_die *die, uint16_t name, uint16_t form,
                uint64_t number);
void add_string(const ptx_debug *debug, dwarf_die *die, uint16_t name, const char *text);
void add_expression(const ptx_debug *debug, dwarf_die *die, uint16_t name, dwarf_operation only);

/* Adds nothing for `void`, and refuses a type that is not the emitter's. */
void add_type(const debug_call *call, dwarf_die *die, uint32_t type);

/* Adds nothing for line 0. */
void add_declared_at(const ptx_debug *debug, dwarf_die *die, code_position position);

/* A name for a label that the module has never held, as an atom of the model. */
atom fresh_label(const debug_call *call);

/* Refuses a builder that is not in the open function. */
void require_open_function(const debug_call *call);

/* A label at the builder's place, which must be in the open function. */
atom label_here(const debug_call *call);

#endif
