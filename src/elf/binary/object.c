#include "elf/binary/object.h"

#include <string.h>

#include "elf/binary/cubin_text.h"
#include "elf/binary/fatbin.h"
#include "elf/binary/offloading.h"
#include "elf/binary/wrappers.h"

/* The fat binaries that are loaded, and those of the sources of -rdc. */
static const char loaded_section[] = ".nv_fatbin";
static const char linkable_section[] = "__nv_relfatbin";

static bool holds_fatbins(const char *name)
{
    return strcmp(name, loaded_section) == 0 || strcmp(name, linkable_section) == 0;
}

static bool is_wanted(const char *name)
{
    return holds_fatbins(name) || is_wrapper_section(name) || is_offloading_section(name) ||
           is_cubin_text(name);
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
    const named_section *loaded = section_named(&list, loaded_section);
    const map linked =
        loaded ? find_linked_fatbins(&found->faults, scratch, &list, loaded) : (map){0};
    ptx_binary_gap gap = {.member = found->member};

    found->has_device_code |= list.is_cubin;
    for (size_t index = 0; index < list.sections.count; index++) {
        const named_section *section = &list.sections.items[index];
        if (is_cubin_text(section->name))
            catalog_cubin_text(found, scratch, &section->contents);
        else if (holds_fatbins(section->name))
            catalog_fatbins(found, &section->contents, section == loaded ? &linked : &(map){0},
                            &gap);
    }
    if (offloads_kernels(&found->faults, &list)) {
        found->has_device_code = true;
        gap.source_count++;
    }
    if (gap.source_count > 0)
        VECTOR_PUSH(found->faults.memory, &found->gaps, gap);
}

void catalog_object(catalog *found, arena *scratch, Elf *elf, const region *file)
{
    if (region_starts_with(&found->faults, file, ELFMAG))
        catalog_elf(found, scratch, elf, file);
    /* Without wrappers, a source that lacks PTX cannot be told from the result of linking. */
    else if (region_starts_with(&found->faults, file, FATBIN_MAGIC))
        catalog_fatbins(found, file, &(map){0}, &(ptx_binary_gap){0});
}
