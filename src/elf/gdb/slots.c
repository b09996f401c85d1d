#include "elf/gdb/slots.h"

#include "dwarf/bytes.h"
#include "dwarf/constants.h"

enum {
    HALF = 8 /* bytes of a result that one register holds */
};

gdb_function *gdb_function_of(ptx_gdb_image *image, ptx_symbol function)
{
    uint32_t *number = map_slot(image->memory, &image->function_numbers, function.id);

    if (*number == 0) {
        VECTOR_PUSH(image->memory, &image->functions, (gdb_function){0});
        *number = (uint32_t)image->functions.count;
    }
    return &image->functions.items[*number - 1];
}

/* From 1. */
static uint64_t slot_number(ptx_gdb_image *image, ptx_symbol function, ptx_gdb_slot slot)
{
    const uint64_t key = map_pair(function.id, slot.symbol.id);
    gdb_function *owner = gdb_function_of(image, function);

    if (slot.offset == 0 && map_get(&image->slot_numbers, key))
        return map_get(&image->slot_numbers, key);
    if (owner->slots.count + 2 > PTX_GDB_RECORD_SIZE / PTX_GDB_SLOT_SIZE)
        arena_fail(image->memory, PTX_ERROR_LIMIT);
    VECTOR_PUSH(image->memory, &owner->slots, slot);
    if (slot.offset == 0)
        *map_slot(image->memory, &image->slot_numbers, key) = (uint32_t)owner->slots.count;
    return owner->slots.count;
}

void put_slot_place(ptx_gdb_image *image, buffer *out, ptx_symbol function, ptx_gdb_slot slot)
{
    const uint64_t offset = slot_number(image, function, slot) * PTX_GDB_SLOT_SIZE;

    if (function.id != 0) {
        put_byte(out, DW_OP_breg0 + X86_RSP);
        put_sleb(out, (int64_t)offset);
    } else {
        put_byte(out, DW_OP_constu);
        put_uleb(out, image->code_address + image->code_size + offset - PTX_GDB_SLOT_SIZE);
    }
}

void put_slot_address(ptx_gdb_image *image, buffer *out, ptx_symbol function, ptx_gdb_slot slot)
{
    put_slot_place(image, out, function, slot);
    put_byte(out, DW_OP_deref);
}

static const gdb_function *find_function(const ptx_gdb_image *image, ptx_symbol function)
{
    static const gdb_function none;
    const uint32_t number = map_get(&image->function_numbers, function.id);

    return number != 0 ? &image->functions.items[number - 1] : &none;
}

const ptx_gdb_slot *ptx_gdb_image_slots(const ptx_gdb_image *image, ptx_symbol function,
                                        size_t *count)
{
    const gdb_function *found = find_function(image, function);

    *count = found->slots.count;
    return found->slots.items;
}

/* System V ABI for AMD64, "Returning of Values". */
ptx_gdb_result ptx_gdb_image_result(const ptx_gdb_image *image, ptx_symbol function,
                                    const void *bytes, size_t size, uint64_t address)
{
    const unsigned integer_halves = find_function(image, function)->integer_halves;
    ptx_gdb_result result = {{address}, {0}};
    uint64_t halves[2] = {0};

    if (size == 0 || size > sizeof halves)
        return result;
    memcpy(halves, bytes, size);
    result = (ptx_gdb_result){{halves[0], halves[1]}, {halves[0], halves[1]}};
    if (size > HALF && integer_halves == 1)
        result.floats[0] = halves[1];
    else if (size > HALF && integer_halves == 2)
        result.integers[0] = halves[1];
    return result;
}
