/* Where each relocation type puts the bits of an address. */
#ifndef PTX_ELF_PATCH_H
#define PTX_ELF_PATCH_H

#include <ptx/core.h>

/* `width` bits of the address, from bit `from`, go to the patched place from bit `to`. */
typedef struct bit_field {
    uint8_t from, width, to;
} bit_field;

typedef struct patch {
    bit_field fields[2];
    size_t size; /* the bytes that it reaches; 0 if the type puts no address anywhere */
} patch;

patch patch_of(uint32_t type);

/* Whether the type stands for something that only the driver or the linker knows. */
bool is_left_to_others(uint32_t type);

void patch_store(const patch *shape, uint8_t *place, uint64_t address);
uint64_t patch_load(const patch *shape, const uint8_t *place);

#endif
