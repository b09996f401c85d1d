/* PTX ISA, "Video Instructions" */
#include "exec/instructions/arithmetic/families.h"

/* The part of a word that a selector such as .b1 names, or all of it. */
typedef struct {
    unsigned start, width;
} part;

static part selected_part(const char *selector)
{
    unsigned width = selector[0] == 'b' ? 8 : 16;

    return selector[0] ? (part){(unsigned)(selector[1] - '0') * width, width} : (part){0, 32};
}

static number_s128 read_part(const arithmetic *how, size_t position, uint64_t bits, part where)
{
    return integer_value(bits >> where.start, where.width,
                         how->input_types[position] == ISA_TYPE_s32);
}

static number_s128 selected_input(const arithmetic *how, const arithmetic_lane *it, size_t position)
{
    return read_part(how, position, it->inputs[position], selected_part(how->selectors[position]));
}

static uint64_t merge(uint64_t into, number_s128 value, part where)
{
    return into ^ ((into ^ (uint64_t)value << where.start) & low_bits(where.width) << where.start);
}

static number_s128 operate(const arithmetic *how, number_s128 a, number_s128 b)
{
    switch (how->opcode) {
    case ISA_OP_vadd:
    case ISA_OP_vadd2:
    case ISA_OP_vadd4:
        return a + b;
    case ISA_OP_vsub:
    case ISA_OP_vsub2:
    case ISA_OP_vsub4:
        return a - b;
    case ISA_OP_vabsdiff:
    case ISA_OP_vabsdiff2:
    case ISA_OP_vabsdiff4:
        return a < b ? b - a : a - b;
    case ISA_OP_vmin:
    case ISA_OP_vmin2:
    case ISA_OP_vmin4:
        return a < b ? a : b;
    case ISA_OP_vmax:
    case ISA_OP_vmax2:
    case ISA_OP_vmax4:
        return a > b ? a : b;
    case ISA_OP_vavrg2:
    case ISA_OP_vavrg4:
        return (a + b + (a + b >= 0)) >> 1;
    case ISA_OP_vshl:
        return a * ((number_s128)1 << arithmetic_count(how, (uint64_t)b));
    case ISA_OP_vshr:
        return a >> arithmetic_count(how, (uint64_t)b);
    default: /* vset, vset2 and vset4 */
        return a < b   ? HAS(lt) || HAS(le) || HAS(ne)
               : a > b ? HAS(gt) || HAS(ge) || HAS(ne)
                       : HAS(le) || HAS(ge) || HAS(eq);
    }
}

static number_s128 saturated(const arithmetic *how, number_s128 value, unsigned width)
{
    return HAS(sat) ? integer_clamp(value, width, how->is_signed) : value;
}

static uint64_t scalar(const arithmetic *how, arithmetic_lane *it)
{
    part where = selected_part(how->result_selector);
    number_s128 value = operate(how, selected_input(how, it, 0), selected_input(how, it, 1));
    number_s128 c = selected_input(how, it, 2);

    value = saturated(how, value, where.width);
    if (HAS(add))
        return (uint64_t)(value + c);
    if (HAS(min) || HAS(max))
        return (uint64_t)((value < c) == HAS(min) ? value : c);
    return merge(it->c, value, where);
}

static uint64_t multiply_add(const arithmetic *how, arithmetic_lane *it)
{
    bool negates_product = how->is_negated[0] != how->is_negated[1];
    bool is_signed = how->input_types[0] == ISA_TYPE_s32 || how->input_types[1] == ISA_TYPE_s32 ||
                     negates_product || how->is_negated[2];
    number_s128 product = selected_input(how, it, 0) * selected_input(how, it, 1);
    number_s128 c = integer_value(it->c, 32, is_signed);
    number_s128 sum = (negates_product ? -product : product) + (how->is_negated[2] ? -c : c);

    sum = (sum + HAS(po)) >> (HAS(shr15) ? 15 : HAS(shr7) ? 7 : 0);
    return (uint64_t)(HAS(sat) ? integer_clamp(sum, 32, is_signed) : sum);
}

/* Element `index` of an input. Its selector, highest element first, picks among both inputs. */
static number_s128 simd_input(const arithmetic *how, const arithmetic_lane *it, unsigned position,
                              unsigned index, unsigned count)
{
    const char *selector = how->selectors[position];
    unsigned chosen =
        selector[0] ? (unsigned)(selector[count - index] - '0') : position * count + index;

    return read_part(how, position, it->b << 32 | it->a, (part){chosen * 32 / count, 32 / count});
}

static uint64_t simd(const arithmetic *how, const arithmetic_lane *it, unsigned count)
{
    uint64_t result = it->c;

    for (unsigned i = 0; i < count; i++) {
        part where = {i * 32 / count, 32 / count};
        number_s128 value =
            operate(how, simd_input(how, it, 0, i, count), simd_input(how, it, 1, i, count));

        value = saturated(how, value, where.width);
        if (!how->result_selector[0] || strchr(how->result_selector, (int)('0' + i)))
            result = HAS(add) ? result + (uint64_t)value : merge(result, value, where);
    }
    return result;
}

static uint64_t two_halves(const arithmetic *how, arithmetic_lane *it)
{
    return simd(how, it, 2);
}

static uint64_t four_bytes(const arithmetic *how, arithmetic_lane *it)
{
    return simd(how, it, 4);
}

#define TWO_TYPES " .u32|.s32 .u32|.s32 "
#define THREE_TYPES TWO_TYPES ".u32|.s32 "
#define RELATION ".eq|.ne|.lt|.le|.gt|.ge"

const arithmetic_row arithmetic_video[] = {
    {"vadd|vsub|vabsdiff|vmin|vmax" THREE_TYPES "{.sat} {.add|.min|.max}", BY_LANE(scalar)},
    {"vshl|vshr" THREE_TYPES "{.sat} .clamp|.wrap {.add|.min|.max}", BY_LANE(scalar)},
    {"vset" TWO_TYPES RELATION " {.add|.min|.max}", BY_LANE(scalar)},
    {"vmad" THREE_TYPES "{.po} {.sat} {.shr7|.shr15}", BY_LANE(multiply_add)},
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2" THREE_TYPES "{.sat} {.add}", BY_LANE(two_halves)},
    {"vset2" TWO_TYPES RELATION " {.add}", BY_LANE(two_halves)},
    {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4" THREE_TYPES "{.sat} {.add}", BY_LANE(four_bytes)},
    {"vset4" TWO_TYPES RELATION " {.add}", BY_LANE(four_bytes)},
    {0},
};
