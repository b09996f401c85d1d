/* What a dotted opcode such as "ld.global.v2.f32" means. Decode each spelling once. */
#ifndef PTX_ISA_SPELLING_H
#define PTX_ISA_SPELLING_H

#include "isa/table.h"
#include "support/vector.h"

enum {
    ISA_MAX_MODIFIERS = 32,
    ISA_MAX_TYPES = 6,
    ISA_MAX_SPACES = 2,
    ISA_MBARRIER_SIZE = 8
};

typedef struct {
    int64_t low, high;
} isa_interval;

/* An operand, with all that depends on the modifiers worked out. */
typedef struct isa_operand {
    const char *name; /* as in the description; equal names are equal pointers */
    isa_shape shape;
    isa_role role;
    uint32_t attributes;                   /* isa_attribute */
    isa_type types[ISA_MAX_OPERAND_TYPES]; /* any of these, up to the first ISA_TYPE_NONE */
    unsigned length;                       /* of a vector; 0 for a scalar */
    isa_space space;                       /* of an address */
    int64_t multiple;                      /* 0 if any constant will do */
    const isa_interval *values;            /* none if any constant will do */
    size_t value_count;
    const char *selectors;           /* patterns of the suffixes it may have, or "" */
    const struct isa_operand *parts; /* of a pair or a list */
    size_t part_count;
} isa_operand;

/* The modifier in each slot of a form; ISA_MOD_NONE for an empty slot. */
typedef struct {
    uint16_t in[ISA_MAX_SLOTS];
} isa_filling;

typedef VECTOR(const isa_rule_row *) isa_rule_list;

/* One list of operands that a spelling can take: a form, less some of its optional operands. */
typedef struct {
    const isa_form_row *form;
    const isa_filling *filling;
    const isa_operand *operands;
    size_t operand_count;
    isa_rule_list gates;         /* those that the modifiers bring into force */
    isa_rule_list rules_per_use; /* those that the operands or the module may yet bring */
} isa_signature;

typedef struct {
    const char *text;
    size_t length;
    isa_opcode opcode;        /* the word before the first dot; ISA_OP_NONE if unknown */
    const isa_name_row *name; /* the fixed part, such as "mul.lo"; NULL if unknown */

    /* Every dotted word in order, ISA_MOD_NONE for an unknown one. The name's come first. */
    uint16_t modifiers[ISA_MAX_MODIFIERS];
    uint8_t modifier_count, name_modifier_count;
    bool is_truncated; /* it has more than ISA_MAX_MODIFIERS */

    /* In the order written; the rest are ISA_TYPE_NONE and ISA_SPACE_GENERIC. */
    isa_type types[ISA_MAX_TYPES];
    isa_space spaces[ISA_MAX_SPACES];
    uint8_t type_count, space_count;
    unsigned vector_length; /* 1 without .v2 or the like */
    isa_modifier rounding;

    isa_class work_class;
    unsigned effects; /* isa_effect */

    /* None if no form takes these modifiers; then see isa/explain.h. */
    const isa_signature *signatures;
    size_t signature_count;
} isa_spelling;

/* Never NULL. The result refers to `text`. */
const isa_spelling *isa_decode(arena *memory, const char *text, size_t length);

/* ISA_MOD_NONE if no instruction has the modifier, which is spelled with its dot. */
isa_modifier isa_modifier_find(const char *text, size_t length);

static inline bool isa_has(const isa_spelling *spelling, isa_modifier modifier)
{
    for (size_t i = 0; i < spelling->modifier_count; i++)
        if (spelling->modifiers[i] == modifier)
            return true;
    return false;
}

static inline bool isa_has_effect(const isa_spelling *spelling, unsigned effects)
{
    return (spelling->effects & effects) != 0;
}

static inline bool isa_operand_is(const isa_operand *operand, unsigned attributes)
{
    return (operand->attributes & attributes) != 0;
}

/* Whether the operand's registers are written, and whether they are read. */
static inline bool isa_role_writes(isa_role role)
{
    return role == ISA_ROLE_OUT || role == ISA_ROLE_INOUT;
}

static inline bool isa_role_reads(isa_role role)
{
    return role != ISA_ROLE_OUT;
}

/* The bytes that a load, a store or an atomic moves, where its type and vector length say so.
 * Else 0. */
unsigned isa_moved_bytes(const isa_spelling *spelling);

/* The class's name in traits.def, such as "integer". */
const char *isa_class_name(isa_class work_class);

#endif
