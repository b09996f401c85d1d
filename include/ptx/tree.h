/* Reading the syntax tree. Nothing here allocates, and every function accepts the none node.
 *
 * A node has a kind, a span, perhaps a text, and children in source order. Each child fills a
 * field of its parent. The list of kinds gives the text and the fields of each: `?` marks an
 * optional field, `*` any number and `+` at least one. */
#ifndef PTX_TREE_H
#define PTX_TREE_H

#include <ptx/module.h>

PTX_BEGIN_DECLARATIONS

typedef enum ptx_node_kind {
    PTX_NODE_NONE = 0,
    PTX_NODE_MODULE = 1, /* statement* */

    /* Statements */
    PTX_NODE_ERROR = 2,           /* text that did not parse; body? */
    PTX_NODE_UNKNOWN = 3,         /* a directive that we don't know, whole, as its text */
    PTX_NODE_VERSION = 4,         /* value */
    PTX_NODE_TARGET = 5,          /* operand+ */
    PTX_NODE_ADDRESS_SIZE = 6,    /* value */
    PTX_NODE_PRAGMA = 7,          /* operand+ */
    PTX_NODE_ALIAS = 8,           /* name value */
    PTX_NODE_DECLARATION = 9,     /* qualifier+ variable* */
    PTX_NODE_FUNCTION = 10,       /* qualifier+ results? name parameters? directive* body? */
    PTX_NODE_BLOCK = 11,          /* statement* */
    PTX_NODE_LABEL = 12,          /* text is the name */
    PTX_NODE_INSTRUCTION = 13,    /* text is the opcode with its modifiers; guard? operand* */
    PTX_NODE_CALL_PROTOTYPE = 14, /* text is the name; results? parameters? directive* */
    PTX_NODE_CALL_TARGETS = 15,   /* text is the name; operand+ */
    PTX_NODE_BRANCH_TARGETS = 16, /* text is the name; operand+ */
    PTX_NODE_FILE = 17,           /* index directory? path timestamp? size? */
    PTX_NODE_LOC = 18,            /* file line column function_name? inlined_at? */
    PTX_NODE_SECTION = 19,        /* name statement* */
    PTX_NODE_DATA = 20,           /* text is `.b32` or the like; operand+ */
    PTX_NODE_BYTES = 21,          /* in a section, a `.b8` of plain decimals: ptx_node_bytes() */
    PTX_NODE_DWARF = 22,          /* one `@@DWARF` line; value is data or a `.section` directive */

    /* Parts of statements */
    PTX_NODE_QUALIFIER = 23,  /* text is `.global`, `.b32`, `.align`, `.attribute`...; operand* */
    PTX_NODE_VARIABLE = 24,   /* text is the name; count? dimension* initializer? */
    PTX_NODE_DIMENSION = 25,  /* `[4]` or `[]`; value? */
    PTX_NODE_PARAMETERS = 26, /* element* */
    PTX_NODE_PARAMETER = 27,  /* qualifier+ variable */
    PTX_NODE_DIRECTIVE = 28,  /* text is `.maxntid` or the like; operand* */
    PTX_NODE_INLINED_AT = 29, /* file line column */
    PTX_NODE_NAME_RANGE = 30, /* `L<4>` in a list of targets; text is the prefix; count */

    /* Expressions and operands */
    PTX_NODE_NAME = 31,        /* text is the name; a section's starts with a dot */
    PTX_NODE_SINK = 32,        /* `_` */
    PTX_NODE_INTEGER = 33,     /* text is the spelling, or `WARP_SZ` */
    PTX_NODE_FLOAT = 34,       /* text is the spelling */
    PTX_NODE_STRING = 35,      /* text is what stands between the quotes */
    PTX_NODE_UNARY = 36,       /* text is the operator; value */
    PTX_NODE_BINARY = 37,      /* text is the operator, as in `p|q` and `width = 4`; left right */
    PTX_NODE_CONDITIONAL = 38, /* condition left right */
    PTX_NODE_CAST = 39,        /* text is the type; value */
    PTX_NODE_LIST = 40,        /* `(a, b)`, or an expression in parentheses; element* */
    PTX_NODE_VECTOR = 41,      /* `{a, b}`; element* */
    PTX_NODE_ADDRESS = 42,     /* `[a]` or `[texture, {x, y}]`; element+ */
    PTX_NODE_SUBSCRIPT = 43,   /* `a[1]`; base index */
    PTX_NODE_MEMBER = 44,      /* `%tid.x` or `[a].unified`; text is `.x`; base */
    PTX_NODE_APPLY = 45        /* `generic(a)` or `0xFF(a)`; base value */
} ptx_node_kind;

typedef enum ptx_field {
    PTX_FIELD_NONE = 0,
    PTX_FIELD_STATEMENT = 1,
    PTX_FIELD_NAME = 2,
    PTX_FIELD_VALUE = 3,
    PTX_FIELD_OPERAND = 4,
    PTX_FIELD_GUARD = 5, /* what follows the `@`: a name, or `!` of a name */
    PTX_FIELD_QUALIFIER = 6,
    PTX_FIELD_VARIABLE = 7,
    PTX_FIELD_COUNT = 8, /* the N of `%r<N>` */
    PTX_FIELD_DIMENSION = 9,
    PTX_FIELD_INITIALIZER = 10,
    PTX_FIELD_RESULTS = 11,
    PTX_FIELD_PARAMETERS = 12,
    PTX_FIELD_DIRECTIVE = 13, /* a directive or a pragma */
    PTX_FIELD_BODY = 14,
    PTX_FIELD_ELEMENT = 15,
    PTX_FIELD_INDEX = 16,
    PTX_FIELD_DIRECTORY = 17,
    PTX_FIELD_PATH = 18,
    PTX_FIELD_TIMESTAMP = 19,
    PTX_FIELD_SIZE = 20,
    PTX_FIELD_FILE = 21,
    PTX_FIELD_LINE = 22,
    PTX_FIELD_COLUMN = 23,
    PTX_FIELD_FUNCTION_NAME = 24,
    PTX_FIELD_INLINED_AT = 25,
    PTX_FIELD_CONDITION = 26,
    PTX_FIELD_LEFT = 27,
    PTX_FIELD_RIGHT = 28,
    PTX_FIELD_BASE = 29
} ptx_field;

/* Static names such as "instruction" and "operand"; NULL for a value that is not in the list. */
PTX_API const char *ptx_node_kind_name(ptx_node_kind kind);
PTX_API const char *ptx_field_name(ptx_field field);

/* Whether a node of this kind can have several children in this field. */
PTX_API bool ptx_field_repeats(ptx_node_kind kind, ptx_field field);

PTX_API ptx_node_kind ptx_node_kind_of(const ptx_module *module, ptx_node node);

/* The field of its parent that the node fills. */
PTX_API ptx_field ptx_node_field(const ptx_module *module, ptx_node node);

/* Where the node stands in the parsed text. A node from elsewhere has the span {0, 0} until
 * ptx_set_span() gives it one. */
PTX_API ptx_span ptx_node_span(const ptx_module *module, ptx_node node);

/* The node's text, or "" if its kind has none. The module owns it, and keeps each text once: equal
 * texts of one module are equal pointers. */
PTX_API const char *ptx_node_text(const ptx_module *module, ptx_node node);

/* The text of the node's name field if it has one, as a function does; else its own text. */
PTX_API const char *ptx_node_name(const ptx_module *module, ptx_node node);

/* The value of a PTX_NODE_INTEGER, modulo 2^64; 0 for any other kind. */
PTX_API uint64_t ptx_node_integer(const ptx_module *module, ptx_node node);

/* The values of a PTX_NODE_BYTES, which the module owns; a count of 0 for any other kind. */
PTX_API const uint8_t *ptx_node_bytes(const ptx_module *module, ptx_node node, size_t *count);

/* Each returns no node when there is none. */
PTX_API ptx_node ptx_node_parent(const ptx_module *module, ptx_node node);
PTX_API ptx_node ptx_node_first_child(const ptx_module *module, ptx_node node);
PTX_API ptx_node ptx_node_last_child(const ptx_module *module, ptx_node node);
PTX_API ptx_node ptx_node_next_sibling(const ptx_module *module, ptx_node node);
PTX_API ptx_node ptx_node_previous_sibling(const ptx_module *module, ptx_node node);

/* The first child in `field`, and the next sibling in the same field as `node`. */
PTX_API ptx_node ptx_node_child(const ptx_module *module, ptx_node node, ptx_field field);
PTX_API ptx_node ptx_node_next(const ptx_module *module, ptx_node node);

/* Declares `child` and runs the next statement for each child of `node` in `field`. */
#define PTX_FOR_EACH(child, module, node, field)                                                   \
    for (ptx_node child = ptx_node_child(module, node, field); (child).id != 0;                    \
         (child) = ptx_node_next(module, child))

/* The node after `node` in a walk of the tree under `root`, parents before children; none at the
 * end. ptx_walk_skip() passes over the children of `node`. Trees can be very deep: prefer these
 * to recursion. */
PTX_API ptx_node ptx_walk_next(const ptx_module *module, ptx_node root, ptx_node node);
PTX_API ptx_node ptx_walk_skip(const ptx_module *module, ptx_node root, ptx_node node);

/* The innermost node whose span holds the byte at `offset`, or none. */
PTX_API ptx_node ptx_node_at(const ptx_module *module, uint32_t offset);

/* Whether two trees have the same kinds, fields and texts. Spans and comments don't count. */
PTX_API bool ptx_node_equal(const ptx_module *module, ptx_node node, const ptx_module *other_module,
                            ptx_node other);

PTX_END_DECLARATIONS

#endif
