/* What the manual says that an instruction computes, written apart from the executor: with MPFR for
 * floats, and with wide integers and loops over bits for the rest. */
#ifndef TESTS_ARITHMETIC_REFERENCE_H
#define TESTS_ARITHMETIC_REFERENCE_H

#include "isa/spelling.h"

enum {
    MAX_INPUTS = 5
};

typedef __int128 wide;

/* One instruction. Its inputs are the operands that it reads, with vectors spread out. */
typedef struct {
    const isa_spelling *spelling;
    const isa_signature *signature;
    size_t input_count;
    isa_type input_types[MAX_INPUTS];
    const char *selectors[MAX_INPUTS], *result_selector; /* as "b0", or "" */
    bool is_negated[MAX_INPUTS];
    unsigned result_bits; /* of the register, which may be wider than the type */
} trial;

typedef struct {
    uint64_t in[MAX_INPUTS]; /* without the bits above their types' */
    bool carry;
} question;

typedef struct {
    uint64_t d;     /* bits above the register's do not count */
    bool second;    /* the predicate after `|`, or the carry that is written */
    uint64_t slack; /* how many codes each element of an approximate result may be away */
} answer;

answer integer_reference(const trial *it, const question *given); /* logic too */
answer video_reference(const trial *it, const question *given);
answer float_reference(const trial *it, const question *given);
answer compare_reference(const trial *it, const question *given);
answer convert_reference(const trial *it, const question *given);

#define HAS(modifier) isa_has(it->spelling, ISA_MOD_##modifier)

static inline uint64_t field(uint64_t bits, unsigned start, unsigned length)
{
    return (uint64_t)(((wide)bits >> start) & (((wide)1 << length) - 1));
}

static inline wide extended(uint64_t bits, unsigned width, bool is_signed)
{
    wide value = field(bits, 0, width);

    return is_signed && value >> (width - 1) ? value - ((wide)1 << width) : value;
}

static inline wide smaller(wide a, wide b)
{
    return a < b ? a : b;
}

static inline wide larger(wide a, wide b)
{
    return a > b ? a : b;
}

static inline wide clamped(wide value, unsigned width, bool is_signed)
{
    wide end = (wide)1 << (width - is_signed);

    return larger(smaller(value, end - 1), is_signed ? -end : 0);
}

static inline bool is_signed_type(isa_type type)
{
    return isa_type_name(type)[1] == 's';
}

static inline unsigned elements_of(isa_type type)
{
    const char *count = __builtin_strchr(isa_type_name(type), 'x');

    return count ? (unsigned)(count[1] - '0') : 1;
}

static inline unsigned element_bits(isa_type type)
{
    return isa_type_bits(type) / elements_of(type);
}

static inline uint64_t element(uint64_t bits, isa_type type, unsigned index)
{
    return field(bits, index * element_bits(type), element_bits(type));
}

/* Whether the instruction's comparison holds of two values that relate so; neither is a NaN. */
static inline bool order_holds(const trial *it, int order)
{
    if (HAS(eq) || HAS(equ) || HAS(ne) || HAS(neu))
        return (order == 0) == (HAS(eq) || HAS(equ));
    if (HAS(lt) || HAS(ltu) || HAS(lo))
        return order < 0;
    if (HAS(le) || HAS(leu) || HAS(ls))
        return order <= 0;
    if (HAS(gt) || HAS(gtu) || HAS(hi))
        return order > 0;
    return HAS(ge) || HAS(geu) || HAS(hs) ? order >= 0 : HAS(num);
}

#endif
