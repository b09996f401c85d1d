#include "elf/binary/object.h"

#include "dwarf/bytes.h"
#include "elf/binary/cubin_text.h"
#include "elf/binary/fatbin.h"
#include "elf/binary/sections.h"

/* The fat binaries that are loaded, those of the sources of -rdc, and a wrapper for each. */
static const char loaded_section[] = ".nv_fatbin";
static const char linkable_section[] = "__nv_relfatbin";
static const char wrapper_section[] = ".nvFatBinSegment";

enum {
    WRAPPER_ALIGNMENT = 8,
    WRAPPER_MAGIC = 0x466243b1,
    LINKED_WRAPPER_VERSION = 2
};

static bool is_wanted(const char *name)
{
    return strcmp(name, loaded_section) == 0 || strcmp(name, linkable_section) == 0 ||
           strcmp(name, wrapper_section) == 0 || is_cubin_text(name);
}

/* Whether it holds the result of linking device code. That repeats the PTX of its sources, which
 * are in this file or in the objects beside it. */
static bool is_device_linked(reporter *faults, arena *scratch, const section_list *list)
{
    for (size_t index = 0; index < list->sections.count; index++) {
        const named_section *section = &list->sections.items[index];
        if (strcmp(section->name, wrapper_section) != 0)
            continue;
        const char *wrappers = region_load(faults, scratch, &section->contents);
        for (size_t at = 0; at + WRAPPER_ALIGNMENT <= section->contents.size;
             at += WRAPPER_ALIGNMENT) {
            if (load_integer(wrappers + at, 4) == WRAPPER_MAGIC &&
                load_integer(wrappers + at + 4, 4) == LINKED_WRAPPER_VERSION)
                return true;
        }
    }
    return false;
}

static void catalog_cubin_text(catalog *found, arena *scratch, const region *text)
{
    const char *target = cubin_text_target(&found->faults, scratch, text);

    catalog_add(found, (catalog_entry){.module = {.architecture = target, .is_from_cubin = true},
                                       .holder = {*text, COMPRESSION_NONE, text->size},
                                       .length = text->size});
}

static void catalog_elf(catalog *found, arena *scratch, Elf *elf, const region *file)
{
    const section_list list = find_sections(&found->faults, scratch, elf, file, is_wanted);
    const bool is_linked = is_device_linked(&found->faults, scratch, &list);
    const size_t module_count = found->entries.count, compiled_count = found->compiled_count;

    found->has_device_code |= list.is_cubin;
    for (size_t index = 0; index < list.sections.count; index++) {
        const named_section *section = &list.sections.items[index];
        if (is_cubin_text(section->name))
            catalog_cubin_text(found, scratch, &section->contents);
        else if (strcmp(section->name, loaded_section) == 0)
            catalog_fatbins(found, &section->contents, is_linked);
        else if (strcmp(section->name, linkable_section) == 0)
            catalog_fatbins(found, &section->contents, false);
    }
    if (list.is_relocatable && !is_linked && found->entries.count == module_count &&
        found->compiled_count > compiled_count)
        VECTOR_PUSH(found->faults.memory, &found->objects_without_ptx,
                    found->member ? found->member : "");
}

void catalog_object(catalog *found, arena *scratch, Elf *elf, const region *file)
{
    if (region_starts_with(&found->faults, file, ELFMAG))
        catalog_elf(found, scratch, elf, file);
    else if (region_starts_with(&found->faults, file, FATBIN_MAGIC))
        catalog_fatbins(found, file, false);
}
