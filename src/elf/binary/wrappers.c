#include "elf/binary/wrappers.h"

#include "dwarf/bytes.h"

static const char wrapper_section[] = ".nvFatBinSegment";
static const char object_relocations[] = ".rela.nvFatBinSegment";
static const char program_relocations[] = ".rela.dyn";

enum {
    WRAPPER_MAGIC = 0x466243b1,
    LINKED_VERSION = 2,
    POINTER_OFFSET = 8,
    POINTER_SIZE = 8
};

bool is_wrapper_section(const char *name)
{
    return strcmp(name, wrapper_section) == 0 || strcmp(name, object_relocations) == 0 ||
           strcmp(name, program_relocations) == 0;
}

/* A pointer to a fat binary is relative to the load address or, in an object, to its section. So
 * the addend alone tells which one it is. */
static void store_addends(reporter *faults, arena *memory, const named_section *relocations,
                          const named_section *wrappers, char *bytes)
{
    if (!relocations)
        return;
    char *table = region_load(faults, memory, &relocations->contents);
    for (size_t at = 0; at + sizeof(Elf64_Rela) <= relocations->contents.size;
         at += sizeof(Elf64_Rela)) {
        const uint64_t offset = load_integer(table + at, POINTER_SIZE) - wrappers->address;
        if (offset < wrappers->contents.size && wrappers->contents.size - offset >= POINTER_SIZE)
            memcpy(bytes + offset, table + at + offsetof(Elf64_Rela, r_addend), POINTER_SIZE);
    }
    arena_release(table);
}

map find_linked_fatbins(reporter *faults, arena *memory, const section_list *list,
                        const named_section *loaded)
{
    const named_section *wrappers = section_named(list, wrapper_section);
    map linked = {0};

    if (!wrappers)
        return linked;
    char *bytes = region_load(faults, memory, &wrappers->contents);
    store_addends(faults, memory, section_named(list, object_relocations), wrappers, bytes);
    store_addends(faults, memory, section_named(list, program_relocations), wrappers, bytes);
    for (size_t at = 0; at + POINTER_OFFSET + POINTER_SIZE <= wrappers->contents.size;
         at += POINTER_SIZE) {
        const uint64_t pointer = load_integer(bytes + at + POINTER_OFFSET, POINTER_SIZE);
        if (load_integer(bytes + at, 4) == WRAPPER_MAGIC &&
            load_integer(bytes + at + 4, 4) == LINKED_VERSION)
            *map_slot(memory, &linked, pointer - loaded->address) = true;
    }
    return linked;
}
