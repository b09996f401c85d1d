#include "ast/schema.h"

#include "support/arena.h"

#define OUTSIDE_SECTIONS                                                                           \
    (KIND(ERROR) | KIND(UNKNOWN) | KIND(TARGET) | KIND(PRAGMA) | KIND(ALIAS) | KIND(DECLARATION) | \
     KIND(FUNCTION) | KIND(FILE) | KIND(DWARF))
#define MODULE_STATEMENTS (OUTSIDE_SECTIONS | KIND(VERSION) | KIND(ADDRESS_SIZE) | KIND(SECTION))
#define BODY_STATEMENTS                                                                            \
    (OUTSIDE_SECTIONS | KIND(BLOCK) | KIND(LABEL) | KIND(INSTRUCTION) | KIND(CALL_PROTOTYPE) |     \
     KIND(CALL_TARGETS) | KIND(BRANCH_TARGETS) | KIND(LOC))
#define SECTION_STATEMENTS (KIND(ERROR) | KIND(LABEL) | KIND(DATA) | KIND(BYTES))
#define DATA_VALUES (KIND(INTEGER) | KIND(NAME) | KIND(UNARY) | KIND(BINARY))
#define EXPRESSIONS                                                                                \
    (KIND(NAME) | KIND(SINK) | KIND(INTEGER) | KIND(FLOAT) | KIND(UNARY) | KIND(BINARY) |          \
     KIND(CONDITIONAL) | KIND(CAST) | KIND(LIST) | KIND(VECTOR) | KIND(ADDRESS) |                  \
     KIND(SUBSCRIPT) | KIND(MEMBER) | KIND(APPLY))

/* clang-format off */
#define LEAF {PTX_FIELD_NONE, false, false, 0}
#define ONE(field, kinds) {PTX_FIELD_##field, true, false, kinds}
#define MAYBE(field, kinds) {PTX_FIELD_##field, false, false, kinds}
#define SOME(field, kinds) {PTX_FIELD_##field, true, true, kinds}
#define ANY(field, kinds) {PTX_FIELD_##field, false, true, kinds}
#define POSITION ONE(FILE, KIND(INTEGER)), ONE(LINE, KIND(INTEGER)), ONE(COLUMN, KIND(INTEGER))
/* clang-format on */

static const node_schema schemas[] = {
#define NODE(kind, name, text, ...) [PTX_NODE_##kind] = {name, TEXT_##text, {__VA_ARGS__}},
#include "ast/nodes.def"
#undef NODE
};

static const char *const field_names[] = {
    [PTX_FIELD_NONE] = "none",
    [PTX_FIELD_STATEMENT] = "statement",
    [PTX_FIELD_NAME] = "name",
    [PTX_FIELD_VALUE] = "value",
    [PTX_FIELD_OPERAND] = "operand",
    [PTX_FIELD_GUARD] = "guard",
    [PTX_FIELD_QUALIFIER] = "qualifier",
    [PTX_FIELD_VARIABLE] = "variable",
    [PTX_FIELD_COUNT] = "count",
    [PTX_FIELD_DIMENSION] = "dimension",
    [PTX_FIELD_INITIALIZER] = "initializer",
    [PTX_FIELD_RESULTS] = "results",
    [PTX_FIELD_PARAMETERS] = "parameters",
    [PTX_FIELD_DIRECTIVE] = "directive",
    [PTX_FIELD_BODY] = "body",
    [PTX_FIELD_ELEMENT] = "element",
    [PTX_FIELD_INDEX] = "index",
    [PTX_FIELD_DIRECTORY] = "directory",
    [PTX_FIELD_PATH] = "path",
    [PTX_FIELD_TIMESTAMP] = "timestamp",
    [PTX_FIELD_SIZE] = "size",
    [PTX_FIELD_FILE] = "file",
    [PTX_FIELD_LINE] = "line",
    [PTX_FIELD_COLUMN] = "column",
    [PTX_FIELD_FUNCTION_NAME] = "function_name",
    [PTX_FIELD_INLINED_AT] = "inlined_at",
    [PTX_FIELD_CONDITION] = "condition",
    [PTX_FIELD_LEFT] = "left",
    [PTX_FIELD_RIGHT] = "right",
    [PTX_FIELD_BASE] = "base",
};

const node_schema *schema_of(ptx_node_kind kind)
{
    return &schemas[(size_t)kind < COUNT_OF(schemas) ? kind : PTX_NODE_NONE];
}

const schema_slot *schema_slot_of(ptx_node_kind kind, ptx_field field)
{
    const schema_slot *slots = schema_of(kind)->slots;

    for (size_t index = 0; index < MAX_SLOTS && slots[index].field != PTX_FIELD_NONE; index++) {
        if (slots[index].field == field)
            return &slots[index];
    }
    return NULL;
}

const char *ptx_node_kind_name(ptx_node_kind kind)
{
    return (size_t)kind < COUNT_OF(schemas) ? schemas[kind].name : NULL;
}

const char *ptx_field_name(ptx_field field)
{
    return (size_t)field < COUNT_OF(field_names) ? field_names[field] : NULL;
}

bool ptx_field_repeats(ptx_node_kind kind, ptx_field field)
{
    const schema_slot *slot = schema_slot_of(kind, field);

    return slot && slot->repeats;
}
