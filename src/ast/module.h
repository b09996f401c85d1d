/* The inside of a module. Read its nodes through ast/node.h. */
#ifndef PTX_AST_MODULE_H
#define PTX_AST_MODULE_H

#include <ptx/tree.h>

#include "support/atoms.h"
#include "support/diagnostics.h"
#include "support/map.h"
#include "support/source.h"

/* Every module interns these first, so that code can switch on them. */
#define FIXED_ATOMS(X)                                                                             \
    X(PLUS, "+")                                                                                   \
    X(MINUS, "-")                                                                                  \
    X(TIMES, "*")                                                                                  \
    X(DIVIDE, "/")                                                                                 \
    X(REMAINDER, "%")                                                                              \
    X(SHIFT_LEFT, "<<")                                                                            \
    X(SHIFT_RIGHT, ">>")                                                                           \
    X(LESS, "<")                                                                                   \
    X(GREATER, ">")                                                                                \
    X(LESS_EQUAL, "<=")                                                                            \
    X(GREATER_EQUAL, ">=")                                                                         \
    X(EQUAL, "==")                                                                                 \
    X(NOT_EQUAL, "!=")                                                                             \
    X(BIT_AND, "&")                                                                                \
    X(BIT_XOR, "^")                                                                                \
    X(BIT_OR, "|")                                                                                 \
    X(AND, "&&")                                                                                   \
    X(OR, "||")                                                                                    \
    X(NOT, "!")                                                                                    \
    X(COMPLEMENT, "~")                                                                             \
    X(ASSIGN, "=")                                                                                 \
    X(SINK, "_")                                                                                   \
    X(WARP_SZ, "WARP_SZ")                                                                          \
    X(GENERIC, "generic")                                                                          \
    X(ENTRY, ".entry")                                                                             \
    X(FUNC, ".func")                                                                               \
    X(ALIGN, ".align")                                                                             \
    X(ATTRIBUTE, ".attribute")                                                                     \
    X(SECTION, ".section")                                                                         \
    X(B8, ".b8")

enum {
    ATOM_EMPTY,
#define X(name, text) ATOM_##name,
    FIXED_ATOMS(X)
#undef X
};

enum node_flag {
    NODE_NO_SEMICOLON = 1 << 0, /* a function prototype that was written without one */
    NODE_UNSOURCED = 1 << 1,    /* from another module: it has no text here */
    /* Each of these two has a span in `side_spans`: */
    NODE_SPAN_SET = 1 << 2,   /* the span that users see */
    NODE_TRIVIA_SET = 1 << 3, /* the text whose surrounding comments the statement took over */
    /* For the printers: */
    NODE_RETEXTED = 1 << 4, /* its text changed */
    NODE_RESHAPED = 1 << 5, /* its children, other than statements, changed */
    NODE_EDITED = 1 << 6    /* anything changed, here or below */
};

enum {
    FIELD_MASK = (1 << 5) - 1,
    FLAG_MASK = (1 << 7) - 1,
    LONG_SPAN = (1 << 12) - 1 /* stands for that length or more */
};
_Static_assert((int)PTX_FIELD_BASE <= FIELD_MASK, "node_data.field is too narrow");

/* The nodes are most of a module's memory. Read the span through node_span(). */
typedef struct node_data {
    unsigned kind : 8, field : 5, flags : 7, length : 12;
    uint32_t start; /* in the module's source, perhaps in a fragment */
    atom text;
    ptx_node parent, first_child, next;
    ptx_node previous; /* of a first child, the last one */
} node_data;

struct ptx_module {
    arena *memory;
    source input;
    atom_table atoms;
    VECTOR(node_data) nodes; /* by id; the first is zeroed, and stands for no node */
    map span_ends;           /* of the nodes whose length is LONG_SPAN */
    ptx_node root;
    ptx_diagnostics *syntax_errors, *edit_errors;
    uint64_t revision;
    map side_span_index; /* from a flag and a node to 1 + an index in `side_spans` */
    VECTOR(ptx_span) side_spans;
};

#endif
