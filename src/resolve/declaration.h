/* Reading what a declaration or a header directive says, without judging it. */
#ifndef PTX_RESOLVE_DECLARATION_H
#define PTX_RESOLVE_DECLARATION_H

#include <string.h>

#include "resolve/symbols.h"

static inline bool node_is(const ptx_module *module, ptx_node node, const char *text)
{
    return strcmp(node_text(module, node), text) == 0;
}

/* PTX_LINKAGE_NONE for any other word. */
ptx_linkage linkage_named(const char *word);

/* 0 unless the word is `.v2`, `.v4` or the like. */
unsigned vector_length_named(const char *word);

/* What the qualifiers of a DECLARATION, PARAMETER or FUNCTION say. The size is of one element. */
symbol_facts declaration_read_qualifiers(const ptx_module *module, ptx_node owner);

/* Adds what one of its VARIABLEs says. */
symbol_facts declaration_read_variable(const ptx_module *module, symbol_facts qualified,
                                       ptx_node variable);

/* The length of a DIMENSION, which for `[]` comes from the initialiser; 0 if it is unknown. */
uint64_t dimension_length(const ptx_module *module, ptx_node dimension);

/* A directive of a function or call prototype, such as ".reqntid"; NO_NODE if it has none. */
ptx_node function_directive(const ptx_module *module, const symbol_entry *function,
                            const char *name);

/* The size of one scalar of the type. */
static inline unsigned scalar_size(isa_type type)
{
    return (isa_type_bits(type) + 7) / 8;
}

static inline uint64_t saturating_product(uint64_t a, uint64_t b)
{
    uint64_t product;

    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* Reads "7.8". 0 if the text is not two numbers around a point. */
isa_version version_named(const char *text);

/* Reads "sm_90a". Number 0 if the text is not an architecture. */
isa_target target_named(const char *text);

/* A target_option, or 0. */
unsigned target_option_named(const char *word);

#endif
