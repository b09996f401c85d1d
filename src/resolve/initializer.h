/* Matching an initialiser with the shape and type of its variable. */
#ifndef PTX_RESOLVE_INITIALIZER_H
#define PTX_RESOLVE_INITIALIZER_H

#include "resolve/constant.h"
#include "resolve/symbols.h"

typedef enum initial_fault {
    INITIAL_VALID,
    INITIAL_NEEDS_BRACES,
    INITIAL_EXTRA_BRACES,
    INITIAL_TOO_MANY,      /* elements; `length` has the limit */
    INITIAL_VECTOR_LENGTH, /* likewise */
    INITIAL_EXPRESSION,    /* `value` has the fault */
    INITIAL_MALFORMED,     /* not one of the forms of an address */
    INITIAL_BAD_MASK,
    INITIAL_UNDECLARED,
    INITIAL_BAD_TARGET, /* a symbol that has no address at load time */
    INITIAL_FUNCTION_OFFSET,
    INITIAL_MISMATCH /* with the variable's type */
} initial_fault;

/* One scalar, or one opaque structure, of an initialiser. */
typedef struct initial_item {
    initial_fault fault;
    ptx_node node; /* the whole item or, with a fault, the part that has it */
    uint64_t offset, length;
    constant_value value;       /* the constant, after any mask; or the addend */
    ptx_node name;              /* of an address */
    const symbol_entry *target; /* what that name means */
    uint64_t mask;              /* or 0 */
    bool is_generic;
} initial_item;

typedef struct initial_level {
    uint64_t length, stride;
    uint64_t index, offset; /* of the element being visited, and of its list */
} initial_level;

typedef struct initial_cursor {
    arena *memory;
    const ptx_symbols *table;
    symbol_facts facts;
    ptx_node root, next;
    VECTOR(initial_level) levels; /* the dimensions, then the vector's components */
    size_t depth;
} initial_cursor;

/* `facts.definition` is the VARIABLE. The cursor's memory is released after the last item. */
initial_cursor initializer_start(arena *memory, const ptx_symbols *table, symbol_facts facts);

/* Gives the items in order, and false after the last. */
bool initializer_next(initial_cursor *cursor, initial_item *item);

#endif
