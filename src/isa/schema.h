/* The vocabulary that the table generator and the tables' readers share. docs/isa.md explains it.
 */
#ifndef PTX_ISA_SCHEMA_H
#define PTX_ISA_SCHEMA_H

enum {
    ISA_MAX_SLOTS = 16,
    ISA_MAX_OPERANDS = 16,
    ISA_MAX_OPTIONAL_OPERANDS = 4,
    ISA_MAX_OPERAND_TYPES = 3,
    ISA_MODIFIER_NUMBERS = 3,
    ISA_MAX_WORD = 56, /* bytes in a name or a modifier, with the NUL */
};

typedef enum {
#define CLASS(name) ISA_CLASS_##name,
#define EFFECT(name)
#include "isa/traits.def"
#undef CLASS
#undef EFFECT
    ISA_CLASS_COUNT
} isa_class;

enum {
#define CLASS(name)
#define EFFECT(name) ISA_EFFECT_INDEX_##name,
#include "isa/traits.def"
#undef EFFECT
};

typedef enum {
#define EFFECT(name) ISA_EFFECT_##name = 1 << ISA_EFFECT_INDEX_##name,
#include "isa/traits.def"
#undef CLASS
#undef EFFECT
} isa_effect;

typedef enum {
    ISA_ROLE_IN, /* for an address: no data is touched there */
    ISA_ROLE_OUT,
    ISA_ROLE_INOUT,
    ISA_ROLE_LOAD, /* these three concern the memory; the address's registers are only read */
    ISA_ROLE_STORE,
    ISA_ROLE_UPDATE,
} isa_role;

typedef enum {
    ISA_SHAPE_VALUE,   /* a scalar or a vector */
    ISA_SHAPE_PAIR,    /* d|p */
    ISA_SHAPE_ADDRESS, /* [a] */
    ISA_SHAPE_LIST,    /* [t, {x, y}] */
    ISA_SHAPE_TUPLE,   /* {a, b}, where each element is an operand of its own */
    ISA_SHAPE_LABEL,
    ISA_SHAPE_ANY,
} isa_shape;

/* clang-format off */
#define ISA_ATTRIBUTES(X) \
    X(optional) X(reg) X(imm) X(wider) X(exact) X(sink) X(sinks) X(onlysink) X(special) X(symbol) \
    X(single) X(packed) X(negate) X(absolute) X(unified) X(pointer) X(untyped) X(braced) \
    X(subscript) X(truncated) X(padded) X(scalar) X(layered) X(base32) X(base64) X(generic32)
/* clang-format on */

enum {
#define X(name) ISA_ATTRIBUTE_INDEX_##name,
    ISA_ATTRIBUTES(X)
#undef X
};

typedef enum {
#define X(name) ISA_ATTRIBUTE_##name = 1 << ISA_ATTRIBUTE_INDEX_##name,
    ISA_ATTRIBUTES(X)
#undef X
} isa_attribute;

typedef enum {
    ISA_MODIFIER_REPEATABLE = 1,
    ISA_MODIFIER_ROUNDING = 2,
    ISA_MODIFIER_VECTOR = 4,
    ISA_MODIFIER_IN_SLOT = 8, /* and not only in a name, as `.wide` is in `mul.wide` */
} isa_modifier_flag;

typedef enum {
    ISA_RULE_NEEDS,
    ISA_RULE_REQUIRES,
    ISA_RULE_FORBIDS,
    ISA_RULE_EFFECTS,
    ISA_RULE_HAS,
    ISA_RULE_OPERAND_HAS,
} isa_rule_kind;

/* An expression has an operator and three arguments, a, b and c. */
typedef enum {
    ISA_EXPR_NUMBER,      /* a */
    ISA_EXPR_HAS,         /* one of the b members from a on is present */
    ISA_EXPR_SLOT_IN,     /* one of those members is in slot c */
    ISA_EXPR_SLOT_FILLED, /* slot a */
    ISA_EXPR_SLOT_NUMBER, /* number b in the modifier of slot a */
    ISA_EXPR_SLOT_TYPE,
    ISA_EXPR_SLOT_SPACE,
    ISA_EXPR_SLOTS_SAME, /* slots a and b */

    /* Facts about one use of a spelling; a is the string that names the operand. */
    ISA_EXPR_GIVEN,
    ISA_EXPR_CONSTANT,
    ISA_EXPR_NEGATED,
    ISA_EXPR_SELECTED,
    ISA_EXPR_DISCARDS,
    ISA_EXPR_VALUE,
    ISA_EXPR_WIDTH,
    ISA_EXPR_INDEPENDENT,

    /* The arguments of the rest are expressions. */
    ISA_EXPR_BITS,
    ISA_EXPR_WIDE,
    ISA_EXPR_NOT,
    ISA_EXPR_AND,
    ISA_EXPR_OR,
    ISA_EXPR_CHOOSE,
    ISA_EXPR_ADD,
    ISA_EXPR_SUBTRACT,
    ISA_EXPR_MULTIPLY,
    ISA_EXPR_DIVIDE,
    ISA_EXPR_REMAINDER,
    ISA_EXPR_EQUAL,
    ISA_EXPR_UNEQUAL,
    ISA_EXPR_LESS,
    ISA_EXPR_AT_MOST,
    ISA_EXPR_GREATER,
    ISA_EXPR_AT_LEAST,
} isa_operator;

#endif
