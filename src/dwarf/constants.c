#include "dwarf/constants.h"

#include "support/arena.h"

enum {
    RUN_LENGTH = 32
};

const operation_shape *operation_shape_of(unsigned opcode)
{
    static const operation_shape shapes[] = {
#define OPERATION(name, number, first, second)                                                     \
    [number] = {"DW_OP_" #name, {OPERAND_##first, OPERAND_##second}},
#include "dwarf/constants.def"
    };

    if (opcode >= DW_OP_lit0 && opcode < DW_OP_regx)
        opcode -= (opcode - DW_OP_lit0) % RUN_LENGTH;
    return opcode < COUNT_OF(shapes) && shapes[opcode].name ? &shapes[opcode] : NULL;
}

unsigned operand_width(operand_kind kind)
{
    static const uint8_t widths[OPERAND_TYPE + 1] = {
        [OPERAND_U1] = 1,   [OPERAND_U2] = 2,   [OPERAND_U4] = 4,  [OPERAND_U8] = 8,
        [OPERAND_S1] = 1,   [OPERAND_S2] = 2,   [OPERAND_S4] = 4,  [OPERAND_S8] = 8,
        [OPERAND_JUMP] = 2, [OPERAND_DIE2] = 2, [OPERAND_DIE4] = 4};

    return widths[kind];
}

const char *known_tag_name(uint64_t tag)
{
    switch (tag) {
#define TAG(name, number)                                                                          \
    case number:                                                                                   \
        return "DW_TAG_" #name;
#include "dwarf/constants.def"
    default:
        return NULL;
    }
}

const char *known_attribute_name(uint64_t name)
{
    switch (name) {
#define ATTRIBUTE(name, number)                                                                    \
    case number:                                                                                   \
        return "DW_AT_" #name;
#include "dwarf/constants.def"
    default:
        return NULL;
    }
}

const char *known_form_name(uint64_t form)
{
    static const char *const names[] = {
#define FORM(name, number) [number] = "DW_FORM_" #name,
#include "dwarf/constants.def"
    };

    return form < COUNT_OF(names) ? names[form] : NULL;
}

const char *tag_name(uint64_t tag)
{
    return known_tag_name(tag) ? known_tag_name(tag) : "a vendor's DIE";
}

const char *attribute_name(uint64_t name)
{
    return known_attribute_name(name) ? known_attribute_name(name) : "a vendor's attribute";
}
