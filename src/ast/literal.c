#include "ast/literal.h"

enum {
    WARP_SIZE = 32
};

integer_literal node_integer(const ptx_module *module, ptx_node node)
{
    const char *digit = node_text(module, node);
    const int32_t small = small_decimal(&module->atoms, node_atom(module, node));
    integer_literal literal = {0};
    unsigned base = 10;

    if (small >= 0)
        return (integer_literal){.value = (uint64_t)small};
    if (node_atom(module, node) == ATOM_WARP_SZ)
        return (integer_literal){.value = WARP_SIZE};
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
