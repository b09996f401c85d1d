/* Debug information as a tree of DIEs in which nothing is encoded: labels, variables and registers
 * are names, and a reference is a pointer. A model owns all that it holds, so it outlives the
 * module that it was read from. */
#ifndef PTX_DWARF_MODEL_MODEL_H
#define PTX_DWARF_MODEL_MODEL_H

#include "dwarf/read/dies.h"
#include "support/atoms.h"

typedef struct dwarf_die dwarf_die;

/* `name - minus + number`. Either name may be 0, for none. */
typedef struct dwarf_term {
    atom name, minus;
    uint32_t symbol; /* the id of `name` among the symbols that it was read with, or 0 */
    uint64_t number;
} dwarf_term;

/* By its operand_kind: a register is a name or a number; a block is its bytes, as `name`; a jump or
 * a nested expression is the index of the operation that it leads to; and a DIE is `die`. */
typedef struct dwarf_operand {
    dwarf_term term;
    dwarf_die *die;
} dwarf_operand;

/* One that has no shape holds the rest of the expression as a block. */
typedef struct dwarf_operation {
    unsigned opcode;
    dwarf_operand operands[2];
} dwarf_operation;

typedef struct dwarf_expression {
    dwarf_operation *operations;
    size_t count;
} dwarf_expression;

/* An entry of a list. Its addresses count from no base. */
typedef struct dwarf_range {
    dwarf_term start, end;
    bool is_default;
    dwarf_expression location;
    struct dwarf_range *next;
} dwarf_range;

typedef struct dwarf_attribute {
    uint16_t name;
    uint16_t form; /* of a number or a block; the writer widens one that is too small */
    value_class class;
    union {
        dwarf_term term; /* a number or an address */
        atom bytes;      /* a string or a block */
        dwarf_die *die;  /* NULL for DW_AT_sibling, which the writer works out */
        dwarf_expression expression;
        dwarf_range *ranges;
    };
    struct dwarf_attribute *next;
} dwarf_attribute;

/* An entry of .debug_pubnames or .debug_pubtypes. */
typedef struct dwarf_public_name {
    dwarf_section section;
    atom name;
    dwarf_die *die;
} dwarf_public_name;

typedef struct dwarf_unit {
    unit_format format;
    unsigned type;
    uint64_t signature;
    dwarf_die *root;
    dwarf_die *described_type; /* of a type unit */
    VECTOR(dwarf_public_name) public_names;
    struct dwarf_unit *next;
} dwarf_unit;

struct dwarf_die {
    uint32_t tag;
    uint32_t id; /* dense in its model, from 1, for side tables */
    dwarf_unit *unit;
    dwarf_die *parent, *first_child, *last_child, *next;
    dwarf_attribute *attributes;
};

typedef struct dwarf_model {
    arena *memory;
    atom_table atoms;
    dwarf_unit *first_unit, *last_unit;
    uint32_t die_limit; /* one more than the greatest id */
} dwarf_model;

dwarf_model *dwarf_model_new(arena *memory);

atom dwarf_intern(dwarf_model *model, const char *text);

static inline const char *dwarf_text(const dwarf_model *model, atom text)
{
    return atom_text(&model->atoms, text);
}

/* A compile unit without a root yet. */
dwarf_unit *dwarf_add_unit(dwarf_model *model, unit_format format);

/* A DIE that is in no tree yet. */
dwarf_die *dwarf_die_new(dwarf_model *model, dwarf_unit *unit, uint32_t tag);

/* Makes a DIE of the parent's unit its last child. */
void dwarf_adopt(dwarf_die *parent, dwarf_die *child);

/* Adds a copy after the DIE's other attributes, and returns it. */
dwarf_attribute *dwarf_add_attribute(dwarf_model *model, dwarf_die *die, dwarf_attribute value);

/* NULL if the DIE has none of that name. */
dwarf_attribute *dwarf_find_attribute(const dwarf_die *die, unsigned name);

void dwarf_remove_attribute(dwarf_die *die, unsigned name);

/* Where the DIE's code starts, or NULL. */
const dwarf_term *dwarf_code_of(const dwarf_die *die);

/* The DIE after `die` in its unit, parents before children; or NULL. */
dwarf_die *dwarf_walk(const dwarf_die *die);

#define FOR_EACH_UNIT(unit, model)                                                                 \
    for (dwarf_unit * (unit) = (model)->first_unit; unit; (unit) = (unit)->next)
#define FOR_EACH_DIE(die, unit) for (dwarf_die * (die) = (unit)->root; die; (die) = dwarf_walk(die))
#define FOR_EACH_ATTRIBUTE(attribute, die)                                                         \
    for (dwarf_attribute * (attribute) = (die)->attributes; attribute;                             \
         (attribute) = (attribute)->next)

/* OPERAND_BLOCK for the first of an operation that has no shape. */
operand_kind dwarf_operand_kind(const dwarf_operation *operation, size_t index);

/* What an attribute or an entry of a list holds, wherever in its value. Any function may be NULL.
 */
typedef struct dwarf_visitor {
    void (*symbol)(void *context, dwarf_term *term); /* a term that has a name */
    void (*register_name)(void *context, atom *name);
    void (*bytes)(void *context, atom *bytes);
    void (*reference)(void *context, dwarf_die **die);
    void *context;
} dwarf_visitor;

void dwarf_visit_attribute(dwarf_attribute *value, const dwarf_visitor *visitor);
void dwarf_visit_range(dwarf_range *range, const dwarf_visitor *visitor);
void dwarf_visit_die(const dwarf_die *die, const dwarf_visitor *visitor);

#endif
