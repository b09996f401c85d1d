/* What NVIDIA adds to ELF. */
#ifndef PTX_ELF_CUDA_ELF_H
#define PTX_ELF_CUDA_ELF_H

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

/* The types with a G take a generic address. R_CUDA_8_0 and R_CUDA_G8_0 each start a run of eight
 * types, one for each byte of an address. */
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

/* Where a kernel's parameters start in their bank of constants. */
static inline uint64_t parameter_base(unsigned sm)
{
    return sm >= 100 ? 0x380 : sm >= 90 ? 0x210 : sm >= 70 ? 0x160 : 0x140;
}

#endif
