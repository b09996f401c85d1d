/* The types and state spaces that declarations and instructions share. */
#ifndef PTX_ISA_TYPE_H
#define PTX_ISA_TYPE_H

#include <stdbool.h>
#include <stddef.h>

/* Constants keep the spelling of PTX: ISA_TYPE_u32. */
typedef enum {
    ISA_TYPE_NONE,
#define TYPE(name, bits, kind, declarable) ISA_TYPE_##name,
#include "isa/types.def"
#undef TYPE
    ISA_TYPE_COUNT
} isa_type;

typedef enum {
    ISA_KIND_NONE,
    ISA_KIND_PREDICATE,
    ISA_KIND_BITS,
    ISA_KIND_UNSIGNED,
    ISA_KIND_SIGNED,
    ISA_KIND_FLOAT,
    ISA_KIND_FORMAT,         /* .bf16, .e4m3x2 and other alternate floating-point formats */
    ISA_KIND_PACKED_INTEGER, /* .u16x2 */
    ISA_KIND_OPAQUE,         /* .texref */
} isa_type_kind;

/* Names are spelled with their dot. Gives ISA_TYPE_NONE for anything else. */
isa_type isa_type_find(const char *text, size_t length);
const char *isa_type_name(isa_type type);
unsigned isa_type_bits(isa_type type);
isa_type_kind isa_type_kind_of(isa_type type);
bool isa_type_is_declarable(isa_type type);

/* Signed, unsigned or untyped bits. */
bool isa_type_is_integer(isa_type type);

/* The first type of that kind and size, or ISA_TYPE_NONE. */
isa_type isa_type_with(isa_type_kind kind, unsigned bits);

typedef enum {
    ISA_SPACE_GENERIC, /* no state space */
    ISA_SPACE_REG,
    ISA_SPACE_SREG,
    ISA_SPACE_CONST,
    ISA_SPACE_GLOBAL,
    ISA_SPACE_LOCAL,
    ISA_SPACE_PARAM,
    ISA_SPACE_SHARED,
    ISA_SPACE_TEX,
    ISA_SPACE_TMEM, /* the tensor memory of tcgen05, which has no variables */
    ISA_SPACE_COUNT
} isa_space;

/* Ignores a sub-qualifier, as in ".shared::cta". Gives ISA_SPACE_GENERIC for other words. */
isa_space isa_space_find(const char *text, size_t length);
const char *isa_space_name(isa_space space);

#endif
