#include "elf/cubin/cubin.h"

#include <gelf.h>
#include <inttypes.h>

#include "elf/libelf.h"
#include "elf/limit.h"

static const char fatbin_magic[] = "\x50\xed\x55\xba";

uint8_t *cubin_copy(reporter *faults, arena *memory, const void *bytes, size_t size)
{
    require_image_size(faults, NO_NODE, size);
    uint8_t *copy = arena_resize(memory, NULL, size, 1);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

static void check_identity(reporter *faults, const uint8_t *bytes, size_t size)
{
    if (size >= SELFMAG && memcmp(bytes, fatbin_magic, SELFMAG) == 0)
        refuse(faults, "this is a fatbin; extract its cubins with 'cuobjdump -xelf all'");
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        refuse(faults, "not an ELF file");
    if (size < sizeof(Elf64_Ehdr))
        refuse(faults, "truncated: the file ends within its ELF header");
    if (bytes[EI_CLASS] != ELFCLASS64 || bytes[EI_DATA] != ELFDATA2LSB ||
        bytes[EI_VERSION] != EV_CURRENT)
        refuse(faults, "not a 64-bit little-endian ELF file of version 1");

    const uint64_t machine = LOAD_MEMBER(bytes, Elf64_Ehdr, e_machine);
    if (machine != EM_CUDA)
        refuse(faults, "not a CUDA ELF file: its machine is %" PRIu64 ", not %d", machine, EM_CUDA);
    const uint64_t type = LOAD_MEMBER(bytes, Elf64_Ehdr, e_type);
    if (type != ET_EXEC && type != ET_REL && type != ET_DYN)
        refuse(faults, "not a cubin: its ELF type is %" PRIu64 "%s", type,
               type == ET_CORE ? ", a core dump" : "");
}

static bool lies_within(const cubin *file, uint64_t offset, uint64_t count, size_t item_size)
{
    return offset <= file->size && count <= (file->size - offset) / item_size;
}

/* libelf takes a table that does not fit for an empty one, so it is measured here first. */
static void find_tables(reporter *faults, cubin *file)
{
    const uint64_t table = LOAD_MEMBER(file->bytes, Elf64_Ehdr, e_shoff);
    uint64_t count = LOAD_MEMBER(file->bytes, Elf64_Ehdr, e_shnum);

    if (table < sizeof(Elf64_Ehdr) || table % sizeof(Elf64_Xword) != 0 ||
        LOAD_MEMBER(file->bytes, Elf64_Ehdr, e_shentsize) != sizeof(Elf64_Shdr))
        refuse(faults, "damaged: the ELF header does not describe a section table");
    if (count == 0 && lies_within(file, table, 1, sizeof(Elf64_Shdr)))
        count = LOAD_MEMBER(file->bytes + table, Elf64_Shdr, sh_size);
    if (count == 0 || !lies_within(file, table, count, sizeof(Elf64_Shdr)))
        refuse(faults, "truncated or damaged: the section table is not within the file");
    if (!lies_within(file, LOAD_MEMBER(file->bytes, Elf64_Ehdr, e_phoff),
                     LOAD_MEMBER(file->bytes, Elf64_Ehdr, e_phnum), sizeof(Elf64_Phdr)))
        refuse(faults, "truncated or damaged: the program headers are not within the file");
    file->section_table = (size_t)table;
    file->section_count = (uint32_t)count;
}

/* Returns the index of the section names. */
static size_t read_headers(reporter *faults, cubin *file, uint8_t *bytes)
{
    size_t names = 0;

    file->sections = ARENA_ARRAY(faults->memory, cubin_section, file->section_count);
    start_libelf();
    Elf *elf = elf_memory((char *)bytes, file->size);
    bool read = elf && elf_getshdrstrndx(elf, &names) == 0;
    for (uint32_t index = 0; read && index < file->section_count; index++)
        read = gelf_getshdr(elf_getscn(elf, index), &file->sections[index].header) != NULL;
    elf_end(elf);
    if (!read)
        refuse(faults, "damaged: libelf says: %s", libelf_failure(faults->memory));
    return names;
}

/* Before linking, variables without contents have section types of NVIDIA's own. */
static bool may_take_no_room(const Elf64_Shdr *header)
{
    return header->sh_type >= SHT_LOPROC && (header->sh_flags & SHF_ALLOC);
}

/* False if they are not within the file. */
static bool find_contents(const cubin *file, cubin_section *section)
{
    const Elf64_Shdr *header = &section->header;

    if (header->sh_type == SHT_NULL || header->sh_type == SHT_NOBITS)
        return true;
    if (!lies_within(file, header->sh_offset, header->sh_size, 1))
        return may_take_no_room(header);
    section->contents =
        (cursor){file->bytes + header->sh_offset, 0, (size_t)header->sh_size, false};
    return true;
}

static cursor string_table(reporter *faults, const cubin *file, size_t index, const char *user)
{
    cubin_section *section = index < file->section_count ? &file->sections[index] : NULL;

    if (!section || section->header.sh_type != SHT_STRTAB || !find_contents(file, section) ||
        section->contents.end == 0 || section->contents.bytes[section->contents.end - 1] != 0)
        refuse(faults, "damaged: section %zu is not a string table for the %s", index, user);
    return section->contents;
}

static void read_sections(reporter *faults, cubin *file, size_t names_index)
{
    const cursor names = string_table(faults, file, names_index, "section names");

    for (uint32_t index = 0; index < file->section_count; index++) {
        cubin_section *section = &file->sections[index];
        if (section->header.sh_name >= names.end)
            refuse(faults, "damaged: the name of section %u is outside its string table", index);
        section->name = (const char *)names.bytes + section->header.sh_name;
        if (!find_contents(file, section))
            refuse(faults, "truncated or damaged: section %s is not within the file",
                   section->name);
        if (section->header.sh_addralign & (section->header.sh_addralign - 1))
            refuse(faults, "damaged: the alignment of section %s is not a power of two",
                   section->name);
        if (section->header.sh_type == SHT_SYMTAB && file->symbol_table == 0)
            file->symbol_table = index;
    }
}

static cursor extended_indices(const cubin *file)
{
    for (uint32_t index = 0; index < file->section_count; index++) {
        const cubin_section *section = &file->sections[index];
        if (section->header.sh_type == SHT_SYMTAB_SHNDX &&
            section->header.sh_link == file->symbol_table)
            return section->contents;
    }
    return (cursor){0};
}

static void read_symbols(reporter *faults, cubin *file)
{
    const cubin_section *table = &file->sections[file->symbol_table];
    const cursor names = string_table(faults, file, table->header.sh_link, "symbols");
    cursor extended = extended_indices(file);

    if (table->contents.end % sizeof(Elf64_Sym) != 0)
        refuse(faults, "damaged: %s does not hold whole symbols", table->name);
    file->symbol_count = table->contents.end / sizeof(Elf64_Sym);
    file->symbols = ARENA_ARRAY(faults->memory, cubin_symbol, file->symbol_count);
    for (size_t index = 0; index < file->symbol_count; index++) {
        const uint8_t *record = table->contents.bytes + index * sizeof(Elf64_Sym);
        const uint64_t name = LOAD_MEMBER(record, Elf64_Sym, st_name);
        const uint64_t narrow = LOAD_MEMBER(record, Elf64_Sym, st_shndx);
        const uint64_t wide = read_integer(&extended, sizeof(Elf64_Word));
        const uint64_t section = narrow == SHN_XINDEX ? wide : narrow < SHN_LORESERVE ? narrow : 0;
        if (name >= names.end)
            refuse(faults, "damaged: the name of symbol %zu is outside its string table", index);
        if (section >= file->section_count || (narrow == SHN_XINDEX && extended.overrun))
            refuse(faults, "damaged: symbol %zu lies in a section that does not exist", index);
        file->symbols[index] = (cubin_symbol){
            .name = (const char *)names.bytes + name,
            .value = LOAD_MEMBER(record, Elf64_Sym, st_value),
            .size = LOAD_MEMBER(record, Elf64_Sym, st_size),
            .section = (uint32_t)section,
            .type = ELF64_ST_TYPE(record[offsetof(Elf64_Sym, st_info)]),
            .is_absolute = narrow == SHN_ABS,
        };
    }
}

cubin cubin_open(reporter *faults, uint8_t *bytes, size_t size)
{
    cubin file = {.bytes = bytes, .size = size};

    check_identity(faults, bytes, size);
    find_tables(faults, &file);
    read_sections(faults, &file, read_headers(faults, &file, bytes));
    if (file.symbol_table != 0)
        read_symbols(faults, &file);
    return file;
}

cursor cubin_contents(const cubin *file, const char *name)
{
    for (uint32_t index = 0; index < file->section_count; index++) {
        if (strcmp(file->sections[index].name, name) == 0)
            return file->sections[index].contents;
    }
    return (cursor){0};
}

dwarf_input cubin_dwarf(const cubin *file, arena *memory)
{
    dwarf_input input = {memory, .size = file->size};

    for (dwarf_section section = DEBUG_NONE + 1; section < DEBUG_SECTION_COUNT; section++)
        input.sections[section] = cubin_contents(file, dwarf_section_name(section));
    return input;
}

bool cubin_is_relocated(const cubin *file)
{
    for (uint32_t index = 0; index < file->section_count; index++) {
        const Elf64_Shdr *header = &file->sections[index].header;
        if ((header->sh_flags & SHF_EXECINSTR) && header->sh_addr != 0)
            return true;
    }
    return false;
}
