#include <stdlib.h>

#include "reference.h"

typedef struct {
    const trial *it;
    unsigned width;
    bool is_signed;
    wide a, b, c;
} operands;

static bool bit(wide value, wide index)
{
    return value >> index & 1;
}

static wide product_part(operands x)
{
    const trial *it = x.it;
    isa_opcode opcode = it->spelling->opcode;

    if (opcode == ISA_OP_mul24 || opcode == ISA_OP_mad24)
        return extended(x.a, 24, x.is_signed) * extended(x.b, 24, x.is_signed) >> (HAS(hi) * 16);

    unsigned __int128 product = (unsigned __int128)x.a * (unsigned __int128)x.b;

    return HAS(wide) ? (wide)(uint64_t)product
                     : extended(product >> (HAS(hi) * x.width), x.width, x.is_signed);
}

/* The device subtracts by adding the complement, so its flag is set when nothing is borrowed. */
static wide sum(operands x, bool carry, bool *carry_out)
{
    const trial *it = x.it;
    isa_opcode opcode = it->spelling->opcode;
    bool subtracts = opcode == ISA_OP_sub || opcode == ISA_OP_subc;
    bool has_carry = opcode == ISA_OP_addc || opcode == ISA_OP_subc || opcode == ISA_OP_madc;
    wide left = it->input_count == 3 ? product_part(x) : x.a;
    wide right = it->input_count == 3 ? x.c : x.b;
    wide extra = has_carry && carry != subtracts;
    wide u = field(left, 0, x.width), v = field(right, 0, x.width);
    wide result = subtracts ? left - right - extra : left + right + extra;

    *carry_out = HAS(cc) && (subtracts ? u - v - extra >= 0 : (u + v + extra) >> x.width);
    return HAS(sat) ? clamped(result, x.width, x.is_signed) : result;
}

static wide find_highest(operands x, wide value)
{
    for (int i = (int)x.width - 1; i >= 0; i--)
        if (bit(value, i))
            return i;
    return -1;
}

static wide find_nth(operands x)
{
    int64_t offset = (int32_t)x.c, count = llabs(offset);

    if (offset == 0)
        return x.b < 32 && bit(x.a, x.b) ? x.b : -1;
    for (wide at = x.b; at >= 0 && at<32; at += offset> 0 ? 1 : -1)
        if (bit(x.a, at) && --count == 0)
            return at;
    return -1;
}

static wide dot_product(operands x, const question *given)
{
    const trial *it = x.it;
    unsigned count = it->spelling->opcode == ISA_OP_dp4a ? 4 : 2, size = 32 / count;
    wide total = x.c;

    for (unsigned i = 0; i < count; i++)
        total +=
            extended(given->in[0] >> i * size, size, x.is_signed) *
            extended(given->in[1] >> (i + 2 * HAS(hi)) * 8, 8, is_signed_type(it->input_types[1]));
    return total;
}

/* The source of byte `i`, from the manual's table. */
static unsigned permuted_byte(const trial *it, unsigned control, unsigned i)
{
    const char *rows = HAS(f4e)    ? "3210 4321 5432 6543"
                       : HAS(b4e)  ? "5670 6701 7012 0123"
                       : HAS(rc8)  ? "0000 1111 2222 3333"
                       : HAS(ecl)  ? "3210 3211 3222 3333"
                       : HAS(ecr)  ? "0000 1110 2210 3210"
                       : HAS(rc16) ? "1010 3232 1010 3232"
                                   : NULL;

    return rows ? (unsigned)rows[control % 4 * 5 + 3 - i] - '0' : field(control, 4 * i, 4);
}

/* Bit `i` of the result of an instruction that only moves bits. */
static bool moved_bit(operands x, const question *given, int i)
{
    const trial *it = x.it;
    wide top = x.width - 1, b = (uint32_t)x.b, c = (uint32_t)x.c, pair = x.b << 32 | (uint32_t)x.a;
    wide n = HAS(clamp) ? smaller(b, 32) : b % 32;

    switch (it->spelling->opcode) {
    case ISA_OP_brev:
        return bit(x.a, top - i);
    case ISA_OP_shl:
        return i >= b && bit(x.a, i - b);
    case ISA_OP_shr:
        return bit(x.a, smaller(i + b, 100));
    case ISA_OP_shf:
        n = HAS(clamp) ? smaller(c, 32) : c % 32;
        return bit(pair, HAS(l) ? i + 32 - n : i + n);
    case ISA_OP_bfe:
        b %= 256, c %= 256;
        if (i < c && b + i <= top)
            return bit(x.a, b + i);
        return x.is_signed && c > 0 && bit(x.a, smaller(b + c - 1, top));
    case ISA_OP_bfi:
        c %= 256;
        return i >= c && i < c + given->in[3] % 256 ? bit(x.a, i - c) : bit(x.b, i);
    case ISA_OP_szext:
        return i < n ? bit(x.a, i) : x.is_signed && n > 0 && bit(x.a, n - 1);
    case ISA_OP_bmsk:
        c = HAS(clamp) ? x.a : x.a % 32;
        return i >= c && i < c + n;
    case ISA_OP_lop3:
        return bit(given->in[3], bit(x.a, i) * 4 + bit(x.b, i) * 2 + bit(x.c, i));
    case ISA_OP_prmt:
        n = permuted_byte(it, c, i / 8);
        return bit(pair, n % 8 * 8 + (n >= 8 ? 7 : i % 8));
    default:
        abort();
    }
}

static wide compute(operands x, const question *given, bool *second)
{
    const trial *it = x.it;
    wide result = 0;

    switch (it->spelling->opcode) {
    case ISA_OP_add:
    case ISA_OP_addc:
    case ISA_OP_sub:
    case ISA_OP_subc:
    case ISA_OP_mad:
    case ISA_OP_madc:
    case ISA_OP_mad24:
        return sum(x, given->carry, second);
    case ISA_OP_mul:
    case ISA_OP_mul24:
        return product_part(x);
    case ISA_OP_sad:
        return x.c + larger(x.a, x.b) - smaller(x.a, x.b);
    case ISA_OP_div:
        return x.b ? x.a / x.b : -1;
    case ISA_OP_rem:
        return x.b ? x.a % x.b : -1;
    case ISA_OP_abs:
        return larger(x.a, -x.a);
    case ISA_OP_neg:
        return -x.a;
    case ISA_OP_min:
    case ISA_OP_max:
        result = it->spelling->opcode == ISA_OP_min ? smaller(x.a, x.b) : larger(x.a, x.b);
        return HAS(relu) ? larger(result, 0) : result;
    case ISA_OP_popc:
        for (unsigned i = 0; i < x.width; i++)
            result += bit(x.a, i);
        return result;
    case ISA_OP_clz:
        return x.width - 1 - find_highest(x, x.a);
    case ISA_OP_bfind:
        result = find_highest(x, x.a < 0 ? ~x.a : x.a);
        return HAS(shiftamt) && result >= 0 ? x.width - 1 - result : result;
    case ISA_OP_fns:
        return find_nth(x);
    case ISA_OP_dp2a:
    case ISA_OP_dp4a:
        return dot_product(x, given);
    case ISA_OP_and:
        return x.a & x.b;
    case ISA_OP_or:
        return x.a | x.b;
    case ISA_OP_xor:
        return x.a ^ x.b;
    case ISA_OP_not:
        return ~x.a;
    case ISA_OP_cnot:
        return x.a == 0;
    default:
        for (unsigned i = 0; i < x.width; i++)
            result |= (wide)moved_bit(x, given, (int)i) << i;
        *second = HAS(and) ? result && given->in[4] : HAS(or) && (result || given->in[4]);
        return result;
    }
}

answer integer_reference(const trial *it, const question *given)
{
    isa_type type = it->spelling->types[0];
    unsigned count = elements_of(type);
    answer result = {0};

    for (unsigned i = 0; i < count; i++) {
        wide values[3] = {0};

        for (size_t k = 0; k < 3 && k < it->input_count; k++)
            values[k] =
                extended(element(given->in[k], it->input_types[k], i),
                         element_bits(it->input_types[k]), is_signed_type(it->input_types[k]));

        operands x = {it,        element_bits(type), is_signed_type(type),
                      values[0], values[1],          values[2]};
        uint64_t bits = (uint64_t)compute(x, given, &result.second);

        result.d |= count == 1 ? bits : field(bits, 0, x.width) << i * x.width;
    }
    return result;
}
