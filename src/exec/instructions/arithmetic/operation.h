/* What the families of arithmetic share. Each is a table of rows. A common form has a routine for
 * a whole warp, from exec/instructions/lanewise.h. The others have a function for one lane, which
 * asks about the types and modifiers as it runs. */
#ifndef PTX_EXEC_INSTRUCTIONS_ARITHMETIC_OPERATION_H
#define PTX_EXEC_INSTRUCTIONS_ARITHMETIC_OPERATION_H

#include "exec/instructions/lanewise.h"
#include "exec/numbers/native.h"

typedef exec_u16 u16;
typedef exec_s16 s16;
typedef exec_u32 u32;
typedef exec_s32 s32;
typedef exec_u64 u64;
typedef exec_s64 s64;
typedef exec_f32 f32;
typedef exec_f64 f64;

enum {
    ARITHMETIC_MAX_INPUTS = 5
};

/* What one thread gives an instruction, and gets from it besides the result. */
typedef struct {
    /* The operands that are read, with vectors spread out. Bits above their types' are 0. */
    union {
        uint64_t inputs[ARITHMETIC_MAX_INPUTS];
        struct {
            uint64_t a, b, c, d, e;
        };
    };
    bool carry;  /* false unless the instruction reads it; kept only if it writes it */
    bool second; /* the result after `|` */
} arithmetic_lane;

typedef struct arithmetic arithmetic;

/* Bits of the result above its type's are ignored. */
typedef uint64_t arithmetic_fn(const arithmetic *how, arithmetic_lane *it);

/* One instruction. */
struct arithmetic {
    arithmetic_fn *compute;
    isa_opcode opcode;
    const isa_type *types; /* in the order written */
    bool modifiers[ISA_MOD_COUNT];
    number_rounding rounding;
    unsigned outcomes; /* isa_outcome */
    isa_combiner combiner;

    /* Of the first type, or of each of its elements */
    unsigned elements, width;
    bool is_signed;
    const number_format *format; /* NULL for integers */

    size_t input_count;
    isa_type input_types[ARITHMETIC_MAX_INPUTS];
    const number_format *input_formats[ARITHMETIC_MAX_INPUTS];
    bool is_negated[ARITHMETIC_MAX_INPUTS];
    const char *selectors[ARITHMETIC_MAX_INPUTS], *result_selector; /* such as "b0", or "" */
};

#define HAS(modifier) (how->modifiers[ISA_MOD_##modifier])

typedef struct {
    const char *syntax; /* see syntax.h; NULL ends a table */
    const exec_routine *routine;
    void (*prepare)(const exec_preparation *with, exec_op *op); /* for the routine; may be NULL */
    arithmetic_fn *compute;
    bool is_elementwise;
    uint8_t operand_count; /* if not 0, the row is only for forms with so many */
} arithmetic_row;

#define BY_WARP(name) .routine = (&(name))
#define BY_LANE(name) .compute = (name)
/* The function sees one element of each packed operand at a time. */
#define BY_ELEMENT(name) .compute = (name), .is_elementwise = true

/* Sets of types, for the syntax of rows */
#define BITS ".b16|.b32|.b64"
#define INTEGERS ".u16|.s16|.u32|.s32|.u64|.s64"
#define HALVES ".f16|.f16x2|.bf16|.bf16x2"

/* The `mode` of a routine for a warp */
enum {
    MODE_ROUNDING = 0x7, /* number_rounding */
    MODE_FTZ = 0x8,
    MODE_OUTCOMES_SHIFT = 4, /* isa_outcome */
    MODE_COMBINER_SHIFT = 8  /* isa_combiner */
};

/* A shift or a width, after .clamp or .wrap. */
static inline unsigned arithmetic_count(const arithmetic *how, uint64_t count)
{
    return HAS(clamp) && count > 32 ? 32 : (unsigned)(HAS(clamp) ? count : count % 32);
}

/* A floating-point result, after .sat or .relu. */
static inline uint64_t arithmetic_clamp(const arithmetic *how, uint64_t bits)
{
    if (HAS(sat))
        return number_saturate(how->format, bits);
    return HAS(relu) ? number_relu(how->format, bits) : bits;
}

/* Joins predicates, bit by bit. */
EXEC_INLINE uint32_t arithmetic_combine(isa_combiner combiner, uint32_t truths, uint32_t others)
{
    if (combiner == ISA_COMBINER_NONE)
        return truths;
    if (combiner == ISA_COMBINER_and)
        return truths & others;
    return combiner == ISA_COMBINER_or ? truths | others : truths ^ others;
}

#endif
