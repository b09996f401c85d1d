/* PTX ISA, "Comparison and Selection Instructions" and "Half Precision Comparison Instructions" */
#include "exec/instructions/arithmetic/families.h"

/* An integer that sorts as the value does, with both zeros alike. */
static number_s128 rank(const arithmetic *how, isa_type type, uint64_t bits)
{
    const number_format *format = number_format_of(type);

    if (!format)
        return integer_value(bits, isa_type_bits(type), isa_type_kind_of(type) == ISA_KIND_SIGNED);

    number_s128 magnitude =
        (HAS(ftz) ? number_flush(format, bits) : bits) & number_magnitude_mask(format);

    return bits & number_sign_mask(format) ? -magnitude : magnitude;
}

static isa_outcome relate(const arithmetic *how, isa_type type, uint64_t a, uint64_t b)
{
    const number_format *format = number_format_of(type);
    number_s128 difference = rank(how, type, a) - rank(how, type, b);

    if (format && (number_is_nan(format, a) || number_is_nan(format, b)))
        return ISA_OUTCOME_unordered;
    return difference < 0 ? ISA_OUTCOME_less : difference ? ISA_OUTCOME_greater : ISA_OUTCOME_equal;
}

static bool is_pair(const arithmetic *how)
{
    return number_elements_of(how->input_types[0]) == 2;
}

/* The second result is of the upper halves of a pair, and otherwise of the opposite comparison. */
static uint64_t set_predicates(const arithmetic *how, arithmetic_lane *it)
{
    isa_type type = how->input_types[0];
    bool first = how->outcomes & relate(how, type, it->a, it->b);
    bool second =
        is_pair(how) ? how->outcomes & relate(how, type, it->a >> 16, it->b >> 16) : !first;

    it->second = arithmetic_combine(how->combiner, second, (u32)it->c) & 1;
    return arithmetic_combine(how->combiner, first, (u32)it->c) & 1;
}

static uint64_t set_number(const arithmetic *how, arithmetic_lane *it)
{
    uint64_t truth = how->format ? number_one(how->format) : is_pair(how) ? 0xffff : UINT32_MAX;
    uint64_t first = set_predicates(how, it) * truth;

    return is_pair(how) && it->second ? first | truth << 16 : first;
}

static uint64_t select_by_sign(const arithmetic *how, arithmetic_lane *it)
{
    isa_outcome sign = relate(how, how->input_types[2], it->c, 0);

    return sign & (ISA_OUTCOME_greater | ISA_OUTCOME_equal) ? it->a : it->b;
}

/* The lanes of a word in which a comparison holds if it has that outcome: all, or none. */
EXEC_INLINE exec_lanes holds_if(u32 mode, isa_outcome outcome)
{
    return mode >> MODE_OUTCOMES_SHIFT & outcome ? EXEC_ALL_LANES : 0;
}

/* The slots of setp are p, q, a, b and perhaps c. */
EXEC_INLINE void set_both(const exec_warp *warp, const exec_op *op, exec_lanes lanes, u32 truths)
{
    isa_combiner combiner = op->mode >> MODE_COMBINER_SHIFT;
    exec_lanes c = combiner ? exec_predicate(warp, op->slots[4]) : 0;

    exec_set_predicate(warp, op->slots[0], lanes, arithmetic_combine(combiner, truths, c));
    exec_set_predicate(warp, op->slots[1], lanes, arithmetic_combine(combiner, ~truths, c));
}

/* One loop serves every comparison of a type. Each operand first goes through `filter`. */
#define COMPARISON(name, T, filter)                                                                \
    VECTOR_ROUTINE(name)                                                                           \
    {                                                                                              \
        const exec_lanes less = holds_if(op->mode, ISA_OUTCOME_less);                              \
        const exec_lanes equal = holds_if(op->mode, ISA_OUTCOME_equal);                            \
        const exec_lanes greater = holds_if(op->mode, ISA_OUTCOME_greater);                        \
        const exec_lanes unordered = holds_if(op->mode, ISA_OUTCOME_unordered);                    \
        const void *left = exec_words(warp, op->slots[2]),                                         \
                   *right = exec_words(warp, op->slots[3]);                                        \
        exec_lanes truths = 0;                                                                     \
                                                                                                   \
        FOR_ALL_LANES(lane) {                                                                      \
            const T a = filter(exec_load_##T(left, lane)), b = filter(exec_load_##T(right, lane)); \
            exec_lanes holds = a == b ? equal : unordered;                                         \
                                                                                                   \
            holds = a < b ? less : holds;                                                          \
            holds = a > b ? greater : holds;                                                       \
            truths |= holds & exec_lane_bits[lane];                                                \
        }                                                                                          \
        set_both(warp, op, lanes, truths);                                                         \
    }

#define UNCHANGED(x) (x)

COMPARISON(setp_u16, u16, UNCHANGED)
COMPARISON(setp_s16, s16, UNCHANGED)
COMPARISON(setp_u32, u32, UNCHANGED)
COMPARISON(setp_s32, s32, UNCHANGED)
COMPARISON(setp_u64, u64, UNCHANGED)
COMPARISON(setp_s64, s64, UNCHANGED)
COMPARISON(setp_f32, f32, UNCHANGED)
COMPARISON(setp_ftz, f32, f32_flush)
COMPARISON(setp_f64, f64, UNCHANGED)

/* Most of those have one result and no predicate to combine it with, and come down to one of these
 * tests, perhaps with its sources swapped. Where `mode` has a bit, the result is the opposite. */
#define TEST(name, T, relation)                                                                    \
    VECTOR_ROUTINE(name)                                                                           \
    {                                                                                              \
        const void *left = exec_words(warp, op->slots[2]),                                         \
                   *right = exec_words(warp, op->slots[3]);                                        \
        exec_lanes truths = 0;                                                                     \
                                                                                                   \
        FOR_ALL_LANES(lane)                                                                        \
            truths |= -(u32)(exec_load_##T(left, lane) relation exec_load_##T(right, lane)) &      \
                      exec_lane_bits[lane];                                                        \
        exec_set_predicate(warp, op->slots[0], lanes, truths ^ op->mode);                          \
    }

TEST(equal_b32, u32, ==)
TEST(equal_b64, u64, ==)
TEST(less_u32, u32, <)
TEST(less_s32, s32, <)
TEST(less_u64, u64, <)
TEST(less_s64, s64, <)
TEST(less_f32, f32, <)
TEST(at_most_f32, f32, <=)

enum {
    LESS = ISA_OUTCOME_less,
    EQUAL = ISA_OUTCOME_equal,
    GREATER = ISA_OUTCOME_greater,
    ORDERED = LESS | EQUAL | GREATER
};

static const struct test {
    const exec_routine *general, *routine;
    unsigned outcomes; /* in which it holds */
} tests[] = {
    {&setp_u32, &equal_b32, EQUAL}, {&setp_s32, &equal_b32, EQUAL},
    {&setp_u64, &equal_b64, EQUAL}, {&setp_s64, &equal_b64, EQUAL},
    {&setp_u32, &less_u32, LESS},   {&setp_s32, &less_s32, LESS},
    {&setp_u64, &less_u64, LESS},   {&setp_s64, &less_s64, LESS},
    {&setp_f32, &less_f32, LESS},   {&setp_f32, &at_most_f32, LESS | EQUAL},
};

static void prepare_comparison(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    const unsigned possible =
        spelling->types[0] == ISA_TYPE_f32 ? ORDERED | ISA_OUTCOME_unordered : ORDERED;
    const bool is_opposite = spelling->types[0] == ISA_TYPE_f32
                                 ? spelling->outcomes & ISA_OUTCOME_unordered
                                 : __builtin_popcount(spelling->outcomes & ORDERED) == 2;
    const unsigned holds =
        (is_opposite ? ~(unsigned)spelling->outcomes : spelling->outcomes) & possible;
    const bool is_swapped = (holds & (LESS | GREATER)) == GREATER;
    const exec_slot left = op->slots[2 + is_swapped], right = op->slots[3 - is_swapped];

    if (spelling->combiner || op->operands[1].source)
        return;
    for (const struct test *test = tests; test < tests + COUNT_OF(tests); test++) {
        if (op->run == exec_choose(test->general, with->has_avx2) &&
            test->outcomes == (is_swapped ? holds ^ (LESS | GREATER) : holds)) {
            op->run = exec_choose(test->routine, with->has_avx2);
            op->mode = is_opposite ? EXEC_ALL_LANES : 0;
            op->slots[2] = left;
            op->slots[3] = right;
        }
    }
}

LANEWISE3(selp_b32, u32, u32, u32, pred, c ? a : b)
LANEWISE3(selp_b64, u64, u64, u64, pred, c ? a : b)

#define RELATION ".eq|.ne|.lt|.le|.gt|.ge|.lo|.ls|.hi|.hs|.equ|.neu|.ltu|.leu|.gtu|.geu|.num|.nan"
#define COMBINE "{.and|.or|.xor}"
#define PLAIN BITS "|" INTEGERS "|.f32|.f64"

const arithmetic_row arithmetic_compare[] = {
    {"setp " RELATION " " COMBINE " .b16|.u16", BY_WARP(setp_u16)},
    {"setp " RELATION " " COMBINE " .b32|.u32", BY_WARP(setp_u32), .prepare = prepare_comparison},
    {"setp " RELATION " " COMBINE " .b64|.u64", BY_WARP(setp_u64), .prepare = prepare_comparison},
    {"setp " RELATION " " COMBINE " .s16", BY_WARP(setp_s16)},
    {"setp " RELATION " " COMBINE " .s32", BY_WARP(setp_s32), .prepare = prepare_comparison},
    {"setp " RELATION " " COMBINE " .s64", BY_WARP(setp_s64), .prepare = prepare_comparison},
    {"setp " RELATION " " COMBINE " .f32", BY_WARP(setp_f32), .prepare = prepare_comparison},
    {"setp " RELATION " " COMBINE " .ftz .f32", BY_WARP(setp_ftz)},
    {"setp " RELATION " " COMBINE " .f64", BY_WARP(setp_f64)},
    {"setp " RELATION " " COMBINE " {.ftz} " HALVES, BY_LANE(set_predicates)},
    {"set " RELATION " " COMBINE " {.ftz} " PLAIN "|" HALVES " " PLAIN "|" HALVES,
     BY_LANE(set_number)},
    {"selp .b16|.u16|.s16|.b32|.u32|.s32|.f32", BY_WARP(selp_b32)},
    {"selp .b64|.u64|.s64|.f64", BY_WARP(selp_b64)},
    {"slct {.ftz} " PLAIN " .s32|.f32", BY_LANE(select_by_sign)},
    {0},
};
