#include "isa/type.h"

#include <stdint.h>
#include <string.h>

static const struct {
    char name[12];
    uint16_t bits;
    uint8_t kind;
    bool declarable;
} types[ISA_TYPE_COUNT] = {
    {"", 0, ISA_KIND_NONE, false},
#define TYPE(name, bits, kind, declarable) {"." #name, bits, ISA_KIND_##kind, declarable},
#include "isa/types.def"
#undef TYPE
};

static const char space_names[ISA_SPACE_COUNT][16] = {
    [ISA_SPACE_GENERIC] = "generic", [ISA_SPACE_REG] = ".reg",
    [ISA_SPACE_SREG] = ".sreg",      [ISA_SPACE_CONST] = ".const",
    [ISA_SPACE_GLOBAL] = ".global",  [ISA_SPACE_LOCAL] = ".local",
    [ISA_SPACE_PARAM] = ".param",    [ISA_SPACE_SHARED] = ".shared",
    [ISA_SPACE_TEX] = ".tex",        [ISA_SPACE_TMEM] = "tensor memory",
};

/* `name` is padded with zeroes to `size`. Most are ruled out by the bytes at the two ends. */
static bool is_spelled(const char *name, size_t size, const char *text, size_t length)
{
    return length > 1 && length < size && name[1] == text[1] &&
           name[length - 1] == text[length - 1] && name[length] == '\0' &&
           memcmp(name, text, length) == 0;
}

isa_type isa_type_find(const char *text, size_t length)
{
    for (int type = 1; type < ISA_TYPE_COUNT; type++)
        if (is_spelled(types[type].name, sizeof types->name, text, length))
            return (isa_type)type;
    return ISA_TYPE_NONE;
}

const char *isa_type_name(isa_type type)
{
    return types[type].name;
}

unsigned isa_type_bits(isa_type type)
{
    return types[type].bits;
}

isa_type_kind isa_type_kind_of(isa_type type)
{
    return (isa_type_kind)types[type].kind;
}

bool isa_type_is_declarable(isa_type type)
{
    return types[type].declarable;
}

bool isa_type_is_integer(isa_type type)
{
    isa_type_kind kind = isa_type_kind_of(type);

    return kind == ISA_KIND_BITS || kind == ISA_KIND_UNSIGNED || kind == ISA_KIND_SIGNED;
}

isa_type isa_type_with(isa_type_kind kind, unsigned bits)
{
    for (int type = 1; type < ISA_TYPE_COUNT; type++)
        if (types[type].kind == kind && types[type].bits == bits)
            return (isa_type)type;
    return ISA_TYPE_NONE;
}

isa_space isa_space_find(const char *text, size_t length)
{
    const char *qualifier = memchr(text, ':', length);

    if (qualifier)
        length = (size_t)(qualifier - text);
    for (int space = ISA_SPACE_REG; space <= ISA_SPACE_TEX; space++)
        if (is_spelled(space_names[space], sizeof *space_names, text, length))
            return (isa_space)space;
    return ISA_SPACE_GENERIC;
}

const char *isa_space_name(isa_space space)
{
    return space_names[space];
}
