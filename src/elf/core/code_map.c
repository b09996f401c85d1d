#include "elf/core/code_map.h"

#include "dwarf/cuda.h"

static void read_frame_sizes(code_map *code, arena *memory)
{
    for (cursor in = cubin_contents(code->image, ".nv.info"); cursor_has_more(&in);) {
        const uint64_t format = read_integer(&in, 1), attribute = read_integer(&in, 1);
        const uint64_t length = read_integer(&in, 2);
        cursor value = cursor_take(&in, format == FORMAT_SIZED ? length : 0);
        if (attribute == ATTRIBUTE_FRAME_SIZE) {
            uint32_t *size = map_slot(memory, &code->frame_sizes, read_integer(&value, 4));
            *size = (uint32_t)read_integer(&value, 4);
        }
    }
}

static atom read_name(code_map *code, cursor *in)
{
    const char *name = read_string(in);

    return atom_intern(&code->names, name, strlen(name));
}

static void note_use(code_map *code, uint32_t location)
{
    const uint32_t class = location >> 24, number = location & UINT16_MAX;
    const uint32_t used = class == CLASS_REGISTER        ? number
                          : class == CLASS_HALF_REGISTER ? number / 2
                                                         : 0;

    if (code->register_limit <= used)
        code->register_limit = used + 1;
}

static void read_registers(code_map *code, arena *memory)
{
    for (cursor in = cubin_contents(code->image, ".nv_debug_info_reg_sass");
         cursor_has_more(&in);) {
        const atom function = read_name(code, &in);
        for (uint64_t left = read_integer(&in, 4); left > 0 && !in.overrun; left--) {
            register_home home = {.piece = (uint32_t)read_integer(&in, 4)};
            uint32_t *first =
                map_slot(memory, &code->first_homes, map_pair(function, read_name(code, &in)));
            home.function = function;
            home.location_at = (size_t)(in.bytes - code->image->bytes) + in.at;
            home.location = (uint32_t)read_integer(&in, 4);
            note_use(code, home.location);
            home.start = (uint32_t)read_integer(&in, 4);
            home.end = (uint32_t)read_integer(&in, 4);
            home.next = *first;
            VECTOR_PUSH(memory, &code->homes, home);
            *first = (uint32_t)code->homes.count;
        }
    }
}

void code_map_init(code_map *code, arena *memory, const cubin *image)
{
    *code = (code_map){.image = image, .register_limit = FIRST_REGISTER};
    atoms_init(&code->names, memory);
    /* Of a function and its aliases, the first in the table counts. */
    for (size_t index = image->symbol_count; index-- > 1;) {
        const cubin_symbol *symbol = &image->symbols[index];
        if (is_loaded_function(image, symbol))
            intervals_add(memory, &code->functions,
                          (interval){symbol->value, symbol->value + symbol->size, (uint32_t)index});
    }
    intervals_finish(memory, &code->functions);
    read_frame_sizes(code, memory);
    read_registers(code, memory);
}

const cubin_symbol *code_function_at(const code_map *code, uint64_t address)
{
    const uint32_t index = intervals_find(&code->functions, address);

    return index != 0 ? &code->image->symbols[index] : NULL;
}

uint32_t code_frame_size(const code_map *code, const cubin_symbol *function)
{
    return map_get(&code->frame_sizes, (uint64_t)(function - code->image->symbols));
}

uint32_t code_first_home(const code_map *code, const cubin_symbol *function, const char *name)
{
    return map_get(&code->first_homes,
                   map_pair(atom_find(&code->names, function->name, strlen(function->name)),
                            atom_find(&code->names, name, strlen(name))));
}
