#include "elf/patch.h"

#include "dwarf/bytes.h"
#include "elf/cuda_elf.h"

patch patch_of(uint32_t type)
{
    switch (type) {
    case R_CUDA_32:
    case R_CUDA_G32:
        return (patch){{{0, 32, 0}}, 4};
    case R_CUDA_64:
    case R_CUDA_G64:
        return (patch){{{0, 64, 0}}, 8};
    case R_CUDA_ABS32_LO_32:
        return (patch){{{0, 32, 32}}, 8};
    case R_CUDA_ABS32_HI_32:
        return (patch){{{32, 32, 32}}, 8};
    case R_CUDA_ABS47_34:
        return (patch){{{2, 47, 34}}, 11};
    case R_CUDA_ABS55_16_34:
        return (patch){{{2, 8, 16}, {10, 47, 34}}, 11};
    default:
        if (type >= R_CUDA_8_0 && type <= R_CUDA_G8_56)
            return (patch){{{(uint8_t)((type - R_CUDA_8_0) % 8 * 8), 8, 0}}, 1};
        return (patch){0};
    }
}

bool is_left_to_others(uint32_t type)
{
    static const struct {
        uint8_t first, last;
    } rows[] = {
        {6, 9},     /* handles of textures, samplers and surfaces */
        {34, 35},   /* FUNC_DESC_32, FUNC_DESC_64: a kernel's descriptor, which the driver makes */
        {52, 52},   /* SURF_HEADER_INDEX */
        {55, 55},   /* ABS32_32: an offset in shared memory */
        {59, 60},   /* ABS16_32, ABS24_32: offsets in a bank or in shared memory */
        {61, 63},   /* FUNC_DESC32: the same descriptor, in an instruction */
        {64, 66},   /* CONST_FIELD, BINDLESSOFF: a bank and an offset */
        {68, 69},   /* YIELD: edits of an opcode */
        {72, 73},   /* UNUSED_CLEAR: for functions that the linker drops */
        {74, 74},   /* ABS24_40 */
        {92, 99},   /* FUNC_DESC_8: one byte of its address */
        {100, 101}, /* ABS20_44, SAMP_HEADER_INDEX_0 */
        {102, 114}, /* UNIFIED, ABS56_16_34: places in the linker's table of functions */
        {115, 115}, /* CONST_FIELD22_37 */
    };

    for (size_t index = 0; index < COUNT_OF(rows); index++) {
        if (type >= rows[index].first && type <= rows[index].last)
            return true;
    }
    return false;
}

/* The number of bits from `done` that go to one byte. */
static unsigned bits_in_byte(bit_field field, unsigned done)
{
    const unsigned room = 8 - (field.to + done) % 8;

    return field.width - done < room ? field.width - done : room;
}

void patch_store(const patch *shape, uint8_t *place, uint64_t address)
{
    if (shape->fields[0].width == 8 * shape->size) {
        store_integer(place, address >> shape->fields[0].from, shape->size);
        return;
    }
    for (size_t index = 0; index < COUNT_OF(shape->fields); index++) {
        const bit_field field = shape->fields[index];
        for (unsigned done = 0; done < field.width; done += bits_in_byte(field, done)) {
            const unsigned shift = (field.to + done) % 8;
            const unsigned mask = ((1U << bits_in_byte(field, done)) - 1) << shift;
            const unsigned bits = (unsigned)(address >> (field.from + done)) << shift;
            uint8_t *byte = &place[(field.to + done) / 8];
            *byte = (uint8_t)((*byte & ~mask) | (bits & mask));
        }
    }
}

uint64_t patch_load(const patch *shape, const uint8_t *place)
{
    uint64_t address = 0;

    for (size_t index = 0; index < COUNT_OF(shape->fields); index++) {
        const bit_field field = shape->fields[index];
        for (unsigned done = 0; done < field.width; done += bits_in_byte(field, done)) {
            const unsigned bits = (unsigned)place[(field.to + done) / 8] >> (field.to + done) % 8;
            address |= (uint64_t)(bits & ((1U << bits_in_byte(field, done)) - 1))
                       << (field.from + done);
        }
    }
    return address;
}
