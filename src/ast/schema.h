/* What nodes.def says about each kind of node. */
#ifndef PTX_AST_SCHEMA_H
#define PTX_AST_SCHEMA_H

#include <ptx/tree.h>

#define KIND(name) (UINT64_C(1) << PTX_NODE_##name)

typedef enum text_rule {
    TEXT_NOTHING,
    TEXT_FIXED, /* it has a text, which only the parser sets */
    TEXT_NAME,
    TEXT_OPCODE,
    TEXT_INTEGER,
    TEXT_FLOAT,
    TEXT_STRING
} text_rule;

typedef struct schema_slot {
    ptx_field field;
    bool required, repeats;
    uint64_t kinds;
} schema_slot;

enum {
    MAX_SLOTS = 6
};

typedef struct node_schema {
    const char *name;
    text_rule text;
    schema_slot slots[MAX_SLOTS];
} node_schema;

const node_schema *schema_of(ptx_node_kind kind);

/* NULL if the kind has no such field. The slots of one kind compare in source order. */
const schema_slot *schema_slot_of(ptx_node_kind kind, ptx_field field);

static inline bool kind_in(ptx_node_kind kind, uint64_t kinds)
{
    return (kinds >> kind & 1) != 0;
}

#endif
