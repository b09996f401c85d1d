#include "elf/image/source_files.h"

enum {
    MAX_GAP = 65536
};

static uint64_t integer_in(const builder *build, ptx_node file, ptx_field field)
{
    return ptx_node_integer(build->module, ptx_node_child(build->module, file, field));
}

source_files number_source_files(const builder *build)
{
    const size_t limit = build->files.count + MAX_GAP;
    map numbers = {0};
    size_t count = 0;

    for (size_t at = 0; at < build->files.count; at++) {
        const uint64_t index = integer_in(build, build->files.items[at], PTX_FIELD_INDEX);
        if (index <= limit && index > count)
            count = (size_t)index;
    }
    file_entry *entries = ARENA_ARRAY(build->memory, file_entry, count + build->files.count + 1);
    for (size_t at = 0; at < build->files.count; at++) {
        const ptx_node file = build->files.items[at];
        const uint64_t index = integer_in(build, file, PTX_FIELD_INDEX);
        uint32_t *number = map_slot(build->memory, &numbers, index);
        if (*number != 0)
            continue;
        *number = (uint32_t)(index > 0 && index <= limit ? index : ++count);
        entries[*number] = (file_entry){ptx_symbols_file_path(build->symbols, index),
                                        integer_in(build, file, PTX_FIELD_TIMESTAMP),
                                        integer_in(build, file, PTX_FIELD_SIZE)};
    }
    return (source_files){file_table_encode(build->memory, entries, count), numbers};
}
