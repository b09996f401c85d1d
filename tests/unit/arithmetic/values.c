#include "values.h"

#include "../support/harness.h"
#include "real.h"

#define ONE_OF(state, array) ((array)[random_below(state, COUNT_OF(array))])

uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = 0;

    for (int i = 0; i < 3; i++)
        bits = bits << 22 ^ random_below(state, 1 << 22);
    return bits;
}

/* Few significant bits, or all but the lowest few, make ties and carries. */
static uint64_t draw_pattern(uint64_t *state, unsigned width)
{
    uint64_t any = random_bits(state), nudge = random_below(state, 3) - UINT64_C(1);
    unsigned place = random_below(state, width);
    const uint64_t patterns[] = {0,
                                 nudge,
                                 any,
                                 any,
                                 any >> place << place,
                                 (any >> place << place) + nudge,
                                 (UINT64_C(1) << place) + nudge};

    return field(ONE_OF(state, patterns), 0, width);
}

static uint64_t draw_integer(uint64_t *state, unsigned width)
{
    uint64_t pattern = draw_pattern(state, width), small = random_below(state, 70);
    const uint64_t values[] = {
        pattern, pattern, -pattern,    small,
        small,   -small,  small + 230, (UINT64_C(1) << (width - 1)) - small % 2};

    return ONE_OF(state, values);
}

static uint64_t draw_float(uint64_t *state, const real_format *format)
{
    /* Where the ranges of the other formats and of the integers end. */
    static const int ends[] = {-149, -133, -126, -24, -14, -9, 7, 8, 15, 31, 63, 127};
    int top = (1 << format->exponent_bits) - 1, near = (int)random_below(state, 3) - 1;
    const int exponents[] = {0,
                             near + 1,
                             top,
                             top - 1 + near,
                             top / 2 + near,
                             top / 2 + (int)random_below(state, 16) - 8,
                             top / 2 + (int)random_below(state, 60) - 30,
                             top / 2 + ONE_OF(state, ends) + near,
                             (int)random_below(state, top)};
    uint64_t high =
        random_below(state, 2) << format->exponent_bits | (ONE_OF(state, exponents) & top);

    if (random_below(state, 64) == 0)
        return 0x7ff7; /* what fma.oob looks for */
    return high << format->fraction_bits | draw_pattern(state, format->fraction_bits);
}

static uint64_t draw_value(uint64_t *state, isa_type type)
{
    const real_format *format = real_format_of(type);
    unsigned width = element_bits(type);
    uint64_t bits = 0;

    for (unsigned i = 0; i < elements_of(type); i++)
        bits |= field(format ? draw_float(state, format) : draw_integer(state, width), 0, width)
                << i * width;
    return bits;
}

/* The negated product of the first two inputs, nearly, so that a fused sum cancels. */
static uint64_t cancelling_addend(const real_format *format, const question *given)
{
    double product = real_value(format, given->in[0]) * real_value(format, given->in[1]);

    return real_bits(format, real_rounded(format, -product, MPFR_RNDN));
}

question draw_question(uint64_t *state, const trial *it)
{
    question given = {.carry = random_below(state, 2)};

    for (size_t i = 0; i < it->input_count; i++) {
        isa_type type = it->input_types[i];
        uint64_t sign = UINT64_C(1) << (element_bits(type) - 1), bits = draw_value(state, type);
        const uint64_t neighbours[] = {given.in[0], given.in[0] ^ sign, (given.in[0] ^ sign) + 1};

        if (i > 0 && type == it->input_types[0] && random_below(state, 6) == 0)
            bits = i == 2 && it->spelling->opcode == ISA_OP_fma
                       ? cancelling_addend(real_format_of(type), &given)
                       : ONE_OF(state, neighbours);
        given.in[i] = field(bits, 0, isa_type_bits(type));
    }
    return given;
}
