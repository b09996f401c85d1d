#include "elf/binary/sections.h"

#include <errno.h>
#include <gelf.h>
#include <string.h>

#include "elf/libelf.h"

/* libelf's error numbers are private, so errno, cleared before the call, tells of malloc(). */
static _Noreturn void libelf_failed(reporter *faults, const region *file)
{
    if (errno == ENOMEM)
        arena_fail(faults->memory, PTX_ERROR_MEMORY);
    region_damaged(faults, file, "libelf says: %s", elf_errmsg(-1));
}

static void end_elf(void *elf)
{
    elf_end(elf);
}

Elf *libelf_open(reporter *faults, arena *memory, const region *file, Elf *archive)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): libelf only reads, but takes no `const` */
    char *const bytes = (char *)(uintptr_t)file->bytes;

    start_libelf();
    errno = 0;
    Elf *elf = !bytes    ? elf_begin(file->descriptor, ELF_C_READ, archive)
               : archive ? elf_begin(-1, ELF_C_READ_MMAP, archive)
                         : elf_memory(bytes + file->start, file->size);
    if (!elf)
        libelf_failed(faults, file);
    arena_defer(memory, end_elf, elf);
    return elf;
}

static GElf_Shdr section_header(reporter *faults, Elf *elf, const region *file, size_t index)
{
    GElf_Shdr header;

    errno = 0;
    if (!gelf_getshdr(elf_getscn(elf, index), &header))
        libelf_failed(faults, file);
    return header;
}

static region contents_of(reporter *faults, const region *file, const GElf_Shdr *header)
{
    return region_part(faults, file, header->sh_offset, header->sh_size, "a section");
}

section_list find_sections(reporter *faults, arena *memory, Elf *elf, const region *file,
                           bool (*is_wanted)(const char *name))
{
    GElf_Ehdr identity;
    size_t count, names_index;

    errno = 0;
    if (elf_kind(elf) != ELF_K_ELF)
        region_damaged(faults, file, "the ELF header is cut off or invalid");
    if (!gelf_getehdr(elf, &identity) || elf_getshdrnum(elf, &count) != 0)
        libelf_failed(faults, file);
    section_list list = {.is_cubin = identity.e_machine == EM_CUDA};
    if (identity.e_shoff == 0)
        return list;
    /* That is how libelf shows a table that lies past the end. */
    if (count == 0)
        region_damaged(faults, file, "the ELF file is cut off before the end of its section table");
    if (elf_getshdrstrndx(elf, &names_index) != 0)
        libelf_failed(faults, file);

    const GElf_Shdr names_header = section_header(faults, elf, file, names_index);
    const region name_table = contents_of(faults, file, &names_header);
    const char *names = region_load(faults, memory, &name_table);
    uint64_t total = 0;
    for (size_t index = 1; index < count; index++) {
        const GElf_Shdr header = section_header(faults, elf, file, index);
        if (header.sh_name > name_table.size)
            region_damaged(faults, file, "the name of section %zu lies outside its table", index);
        const char *name = names + header.sh_name;
        if (header.sh_type == SHT_NOBITS || !is_wanted(name))
            continue;
        const region contents = contents_of(faults, file, &header);
        if ((total += contents.size) > file->size)
            region_damaged(faults, &contents, "sections overlap");
        VECTOR_PUSH(memory, &list.sections, (named_section){name, contents, header.sh_addr});
    }
    return list;
}

const named_section *section_named(const section_list *list, const char *name)
{
    for (size_t index = 0; index < list->sections.count; index++) {
        if (strcmp(list->sections.items[index].name, name) == 0)
            return &list->sections.items[index];
    }
    return NULL;
}
