/* What NVIDIA adds to ELF and DWARF. */
#ifndef PTX_DWARF_CUDA_ELF_H
#define PTX_DWARF_CUDA_ELF_H

#include <elf.h>

enum {
    CUDA_OSABI = 0x41,
    CUDA_ABI_VERSION = 8,

    SHT_CUDA_INFO = SHT_LOPROC,
    SHT_CUDA_COMPAT = SHT_LOPROC + 0x86,
    SHF_CUDA_CUINFO = 0x1000000,
    SHF_CUDA_TKINFO = 0x2000000,
    STO_CUDA_ENTRY = 0x10
};

/* A record of .nv.info or .nv.compat starts with a format and an attribute. */
enum {
    FORMAT_BYTE = 2,
    FORMAT_SIZED = 4,
    ATTRIBUTE_ACCELERATED = 0x09,
    ATTRIBUTE_FRAME_SIZE = 0x11
};

/* The G types want a generic address. Those of one byte come in rows of eight. */
typedef enum relocation_type {
    R_CUDA_NONE = 0,
    R_CUDA_32 = 1,
    R_CUDA_64 = 2,
    R_CUDA_G32 = 3,
    R_CUDA_G64 = 4,
    R_CUDA_ABS32_LO_32 = 56,
    R_CUDA_ABS32_HI_32 = 57,
    R_CUDA_ABS47_34 = 58,
    R_CUDA_ABS55_16_34 = 75,
    R_CUDA_8_0 = 76,
    R_CUDA_G8_0 = 84,
    R_CUDA_G8_56 = 91
} relocation_type;

enum {
    /* Takes the number of the call's row in its sequence, or 0, and a name in .debug_str. */
    LNE_INLINED_CALL = 0x90,
    LNE_SET_FUNCTION_NAME = 0x91
};

/* The top byte of a register's number in .debug_frame and .nv_debug_info_reg_sass. */
typedef enum register_class {
    CLASS_PREDICATE = 2,
    CLASS_REGISTER = 5,
    CLASS_REGISTER_AND_OFFSET = 7,
    CLASS_UNIFORM_PREDICATE = 9,
    CLASS_UNIFORM_REGISTER = 11
} register_class;

enum {
    STACK_POINTER = 1,
    FIRST_REGISTER = 2,
    MAX_FRAME_OFFSET = 0xffff,
    REGISTER_NAME_SIZE = sizeof(uint64_t) + 1
};

/* The operand of DW_OP_regx is the name of a PTX register, read as a big-endian number. */
static inline const char *register_name(uint64_t number, char spelling[REGISTER_NAME_SIZE])
{
    char *start = spelling + REGISTER_NAME_SIZE - 1;

    for (*start = '\0'; number != 0; number >>= 8)
        *--start = (char)(number & 0xff);
    return start;
}

static inline uint32_t machine_register(register_class class, uint32_t number)
{
    return (uint32_t) class << 24 | number;
}

static inline uint32_t frame_slot(uint32_t offset)
{
    return machine_register(CLASS_REGISTER_AND_OFFSET, STACK_POINTER << 16 | offset);
}

#endif
