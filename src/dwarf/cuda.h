/* What NVIDIA adds to DWARF: line opcodes for inlining, address classes, and numbers for
 * registers. */
#ifndef PTX_DWARF_CUDA_H
#define PTX_DWARF_CUDA_H

#include <stdint.h>

enum {
    /* Says that the rows that follow are inlined. Its operands are the number of the call's row in
     * this sequence, or 0 to end inlining, and the offset of the callee's name in .debug_str. */
    LNE_INLINED_CALL = 0x90,
    LNE_SET_FUNCTION_NAME = 0x91
};

/* The top byte of a register's number in .debug_frame and .nv_debug_info_reg_sass. */
typedef enum register_class {
    CLASS_PREDICATE = 2,
    CLASS_HALF_REGISTER = 4,
    CLASS_REGISTER = 5,
    CLASS_REGISTER_AND_OFFSET = 7,
    CLASS_UNIFORM_PREDICATE = 9,
    CLASS_UNIFORM_REGISTER = 11
} register_class;

enum {
    STACK_POINTER = 1,
    FIRST_REGISTER = 2,
    MAX_FRAME_OFFSET = 0xffff,
    CODE_ALIGNMENT = 4 /* the unit in which .debug_frame counts code */
};

/* The values of DW_AT_address_class. */
typedef enum address_class {
    ADDRESS_NONE = 0,
    ADDRESS_REGISTER = 2,
    ADDRESS_CONST = 4,
    ADDRESS_GLOBAL = 5,
    ADDRESS_LOCAL = 6,
    ADDRESS_PARAM = 7,
    ADDRESS_SHARED = 8,
    ADDRESS_GENERIC = 12
} address_class;

/* `class` is at most ADDRESS_GENERIC. */
static inline const char *address_class_name(uint64_t class)
{
    static const char *const names[] = {
        "none",  "code",   "register", "special register", "const",   "global", "local",
        "param", "shared", "surface",  "texture",          "sampler", "generic"};

    return names[class];
}

static inline uint32_t machine_register(register_class class, uint32_t number)
{
    return (uint32_t) class << 24 | number;
}

/* The place that lies `offset` bytes above the stack pointer. */
static inline uint32_t frame_slot(uint32_t offset)
{
    return machine_register(CLASS_REGISTER_AND_OFFSET, STACK_POINTER << 16 | offset);
}

#endif
