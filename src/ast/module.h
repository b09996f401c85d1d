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
    /* For that length or more. `start` is then an index in `long_spans`. */
    LONG_SPAN = (1 << 11) - 1
};
_Static_assert((int)PTX_FIELD_BASE <= FIELD_MASK, "node_data.field is too narrow");

typedef enum link_kind {
    LINK_PARENT,
    LINK_FIRST_CHILD,
    LINK_NEXT,
    LINK_PREVIOUS, /* of a first child, the last one; so the node itself if it has no sibling */
    LINK_COUNT
} link_kind;

typedef struct node_links {
    ptx_node to[LINK_COUNT];
} node_links;

enum {
    /* The statements of a long body are far from their parent, but they all have the same one. So
     * each group of consecutive ids has a usual parent, and this distance stands for it. */
    TO_USUAL_PARENT = INT8_MIN,
    NODES_IN_GROUP = 64
};

/* The nodes are most of a module's memory. A node's relatives are nearly always made just before or
 * after it, so a link is a difference of ids, in one byte. Read links through node_follow(), and
 * the span through node_span(). */
typedef struct node_data {
    unsigned kind : 8, field : 5, flags : 7;
    unsigned is_wide : 1; /* some link did not fit, so all are in the module's `wide_links` */
    unsigned length : 11;
    uint32_t start; /* in the module's source, perhaps in a fragment */
    atom text;
    /* A byte for each link_kind, which is 0 for no node except in LINK_PREVIOUS; or an index in
     * `wide_links`. An array of bytes would make compilers reload everything after a store. */
    uint32_t links;
} node_data;

_Static_assert(sizeof(node_data) == 16, "nodes are most of a module's memory");

struct ptx_module {
    arena *memory;
    source input;
    atom_table atoms;
    VECTOR(node_data) nodes; /* by id; the first is zeroed, and stands for no node */
    VECTOR(node_links) wide_links;
    VECTOR(ptx_node) usual_parents; /* by group; once set, they never change */
    VECTOR(ptx_span) long_spans;
    ptx_node root;
    ptx_diagnostics *syntax_errors, *edit_errors;
    uint64_t revision;
    bool has_spaced_opcodes; /* as in `add .s32` */
    map side_span_index;     /* from a flag and a node to 1 + an index in `side_spans` */
    VECTOR(ptx_span) side_spans;
};

#endif
