#include "ast/literal.h"

enum {
    WARP_SIZE = 32
};

/* The value of 1 to 8 digits, of which 8 may be read, with no branch on how many there are. Each
 * step joins neighbours: digits into pairs, those into fours, and those into one. */
static uint64_t short_decimal(const char *digits, size_t length)
{
    uint64_t parts;

    memcpy(&parts, digits, sizeof parts);
    parts = le64toh(parts) << 8 * (sizeof parts - length) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    parts = (parts * 10 + (parts >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    parts = (parts * 100 + (parts >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (parts * 10000 + (parts >> 32)) & UINT32_MAX;
}

integer_literal node_integer(const ptx_module *module, ptx_node node)
{
    const char *digit = node_text(module, node);
    const size_t length = node_text_length(module, node);
    integer_literal literal = {0};
    unsigned base = 10;

    if (node_atom(module, node) == ATOM_WARP_SZ)
        return (integer_literal){.value = WARP_SIZE};
    if (length <= sizeof(uint64_t) && ((digit[0] > '0') | (length == 1)) &&
        digit[length - 1] != 'U')
        return (integer_literal){.value = short_decimal(digit, length)};
    if (digit[0] == '0') {
        const int prefix = digit[1] | 0x20;
        base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 8;
        digit += base == 8 ? 1 : 2;
    }
    for (; *digit != '\0' && *digit != 'U'; digit++) {
        const unsigned value =
            (unsigned)(*digit <= '9' ? *digit - '0' : (*digit | 0x20) - 'a' + 10);
        literal.overflows |= __builtin_mul_overflow(literal.value, base, &literal.value);
        literal.overflows |= __builtin_add_overflow(literal.value, value, &literal.value);
    }
    literal.has_suffix = *digit == 'U';
    return literal;
}

uint64_t ptx_node_integer(const ptx_module *module, ptx_node node)
{
    node = node_checked(module, node);
    return node_kind(module, node) == PTX_NODE_INTEGER ? node_integer(module, node).value : 0;
}
