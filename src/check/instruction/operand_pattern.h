/* Nearly all operands follow a few patterns, such as "a .b32 register" or "[a .b64 register +
 * offset]". Operands of one pattern fit the same descriptions, so each is checked only once. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_PATTERN_H
#define PTX_CHECK_INSTRUCTION_OPERAND_PATTERN_H

#include "isa/spelling.h"
#include "resolve/symbols.h"

#include <string.h>

typedef uint64_t pattern_set;

/* The first three are followed by a bit for each type of register. */
enum {
    PATTERN_TYPES = ISA_TYPE_f64 + 1,
    PATTERN_REGISTER = 0,
    PATTERN_ADDRESS = PATTERN_TYPES,
    PATTERN_VECTOR = 2 * PATTERN_TYPES,
    PATTERN_INTEGER = 3 * PATTERN_TYPES,
    PATTERN_SINGLE_FLOAT,
    PATTERN_COUNT
};

_Static_assert(PATTERN_COUNT <= 64, "a pattern_set has a bit for each pattern");

static inline pattern_set pattern_of_register(const ptx_symbols *symbols, ptx_node node)
{
    const symbol_entry *symbol = symbol_of(symbols, node);

    if (!symbol || !symbol_is_register(symbol) || symbol->declared->vector_length ||
        symbol->declared->type >= PATTERN_TYPES)
        return 0;
    return (pattern_set)1 << symbol->declared->type;
}

static inline pattern_set pattern_of_address(const ptx_symbols *symbols, ptx_node address)
{
    const ptx_module *module = symbols->module;
    ptx_node base = node_first_child(module, address);

    if (node_next_sibling(module, base).id)
        return 0;
    if (node_kind(module, base) == PTX_NODE_BINARY && node_atom(module, base) == ATOM_PLUS)
        base = node_first_child(module, base);
    return pattern_of_register(symbols, base) << PATTERN_ADDRESS;
}

static inline pattern_set pattern_of_vector(const ptx_symbols *symbols, ptx_node vector,
                                            size_t usual_length)
{
    pattern_set common = ~(pattern_set)0;
    size_t length = 0;

    FOR_EACH_CHILD(element, symbols->module, vector) {
        common &= pattern_of_register(symbols, element);
        length++;
    }
    return length == usual_length ? common << PATTERN_VECTOR : 0;
}

/* The pattern of an operand whose syntax is valid, as a set of one; empty if it has none. */
static inline pattern_set pattern_of(const ptx_symbols *symbols, const isa_operand *operand,
                                     ptx_node node)
{
    const ptx_module *module = symbols->module;

    if (node_kind(module, node) == PTX_NODE_NAME)
        return pattern_of_register(symbols, node);
    /* Parts have descriptions of their own, which may tell two such operands apart. */
    if (operand->part_count > 0)
        return 0;
    switch (node_kind(module, node)) {
    case PTX_NODE_ADDRESS:
        return pattern_of_address(symbols, node);
    case PTX_NODE_VECTOR:
        return pattern_of_vector(symbols, node, operand->length ? operand->length : 2);
    case PTX_NODE_INTEGER:
        return operand->value_count || operand->multiple ? 0 : (pattern_set)1 << PATTERN_INTEGER;
    case PTX_NODE_FLOAT:
        return strncmp(node_text(module, node), "0f", 2) == 0
                   ? (pattern_set)1 << PATTERN_SINGLE_FLOAT
                   : 0;
    default:
        return 0;
    }
}

#endif
