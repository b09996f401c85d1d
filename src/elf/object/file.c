#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create() */

#include "elf/object/file.h"

#include <errno.h>
#include <ptx/elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "elf/libelf.h"
#include "elf/limit.h"

static void add_table(object *file, const char *name, uint32_t type, const void *entries,
                      size_t count, size_t entry_size)
{
    section *table = object_add_section(file, name, type, 0);

    table->link = file->symbol_table->index;
    table->alignment = type == SHT_RELA ? sizeof(Elf64_Xword) : sizeof(Elf64_Word);
    table->entry_size = entry_size;
    table->borrowed = entries;
    table->size = count * entry_size;
}

static void add_tables(object *file)
{
    const size_t count = file->sections.count;

    file->symbol_table->borrowed = file->symbols.items;
    file->symbol_table->size = file->symbols.count * sizeof(Elf64_Sym);
    for (size_t index = 0; index < count; index++) {
        const section *target = file->sections.items[index];
        if (target->relocations.count == 0)
            continue;
        add_table(file, arena_format(file->memory, ".rela%s", target->name), SHT_RELA,
                  target->relocations.items, target->relocations.count, sizeof(Elf64_Rela));
        VECTOR_LAST(&file->sections)->flags = SHF_INFO_LINK;
        VECTOR_LAST(&file->sections)->info = target->index;
    }
    if (count >= SHN_LORESERVE)
        add_table(file, ".symtab_shndx", SHT_SYMTAB_SHNDX, file->symbol_sections.items,
                  file->symbol_sections.count, sizeof(Elf64_Word));
}

static void name_sections(object *file)
{
    buffer *names = &file->section_names->data;

    put_byte(names, 0);
    for (size_t index = 0; index < file->sections.count; index++) {
        file->sections.items[index]->name_offset = (Elf64_Word)names->length;
        put_string(names, file->sections.items[index]->name);
    }
}

/* As libelf lays a file out. It would measure one only for an open descriptor. */
static uint64_t file_size(const object *file)
{
    uint64_t size = sizeof(Elf64_Ehdr);

    for (size_t index = 0; index < file->sections.count; index++) {
        const section *part = file->sections.items[index];
        size =
            align_up(size, part->alignment) + (part->type == SHT_NOBITS ? 0 : section_size(part));
    }
    return align_up(size, sizeof(Elf64_Off)) + (file->sections.count + 1) * sizeof(Elf64_Shdr);
}

void object_finish(object *file, reporter *faults)
{
    add_tables(file);
    name_sections(file);

    const uint64_t size = file_size(file);
    require_image_size(faults, NO_NODE, size);
    file->size = (size_t)size;
}

static Elf_Type data_type_of(const section *part)
{
    switch (part->type) {
    case SHT_SYMTAB:
        return ELF_T_SYM;
    case SHT_RELA:
        return ELF_T_RELA;
    case SHT_SYMTAB_SHNDX:
        return ELF_T_WORD;
    default:
        return ELF_T_BYTE;
    }
}

static bool describe_bytes(Elf_Scn *scn, const section *part, const void *bytes, uint64_t size)
{
    Elf_Data *data = elf_newdata(scn);
    /* libelf only reads the bytes. */
    const union {
        const void *constant;
        void *plain;
    } contents = {bytes};

    if (!data)
        return false;
    data->d_buf = contents.plain;
    data->d_size = (size_t)size;
    data->d_type = data_type_of(part);
    data->d_align = (size_t)part->alignment;
    return true;
}

static bool describe_section(Elf *elf, const section *part)
{
    Elf_Scn *scn = elf_newscn(elf);
    /* Without memory for the header, elf_newscn() still returns a section, which is unusable. */
    Elf64_Shdr *header = scn && errno != ENOMEM ? elf64_getshdr(scn) : NULL;

    if (!header)
        return false;
    *header = (Elf64_Shdr){.sh_name = part->name_offset,
                           .sh_type = part->type,
                           .sh_flags = part->flags,
                           .sh_addr = part->address,
                           .sh_link = part->link,
                           .sh_info = part->info,
                           .sh_addralign = part->alignment,
                           .sh_entsize = part->entry_size};
    for (size_t index = 0; index < part->blocks.count; index++) {
        const buffer *block = &part->blocks.items[index];
        if (!describe_bytes(scn, part, block->bytes, block->length))
            return false;
    }
    return describe_bytes(scn, part, part->borrowed ? part->borrowed : part->data.bytes,
                          section_size(part) - part->size_of_blocks);
}

static bool describe_file(Elf *elf, const object *file)
{
    Elf64_Ehdr *header = elf64_newehdr(elf);

    if (!header)
        return false;
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_ident[EI_OSABI] = file->is_for_x86 ? ELFOSABI_NONE : CUDA_OSABI;
    header->e_ident[EI_ABIVERSION] = file->is_for_x86 ? 0 : CUDA_ABI_VERSION;
    header->e_type = ET_EXEC;
    header->e_machine = file->is_for_x86 ? EM_X86_64 : EM_CUDA;
    header->e_version = EV_CURRENT;
    header->e_flags = file->flags;
    header->e_shstrndx = (Elf64_Half)file->section_names->index;
    for (size_t index = 0; index < file->sections.count; index++) {
        if (!describe_section(elf, file->sections.items[index]))
            return false;
    }
    return true;
}

int object_write(const object *file, int descriptor)
{
    start_libelf();

    Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    const bool is_written =
        elf && describe_file(elf, file) && elf_update(elf, ELF_C_WRITE) == (int64_t)file->size;
    /* libelf's own error numbers are private. */
    const int error = is_written ? 0 : errno != 0 ? errno : EIO;

    elf_end(elf);
    return error;
}

static void close_file(void *descriptor)
{
    close(*(const int *)descriptor);
}

static _Noreturn void fail_to_write(reporter *faults, const char *reason)
{
    report(faults, PTX_ERROR, NO_NODE, "cannot write the image in memory: %s", reason);
    arena_fail(faults->memory, PTX_ERROR_WRITE);
}

written_file object_write_in_memory(const object *file, reporter *faults)
{
    int *descriptor = ARENA_NEW(faults->memory, int);

    *descriptor = memfd_create("ptx-image", MFD_CLOEXEC);
    if (*descriptor < 0)
        fail_to_write(faults, "no file descriptor is to be had");
    arena_defer(faults->memory, close_file, descriptor);
    if ((errno = object_write(file, *descriptor)) != 0)
        fail_to_write(faults, libelf_failure(faults->memory));
    return (written_file){*descriptor, file->size};
}

uint8_t *written_file_read(written_file file, reporter *faults, arena *memory)
{
    uint8_t *bytes = arena_resize(memory, NULL, file.size, 1);

    for (size_t done = 0; done < file.size;) {
        const ssize_t got = pread(file.descriptor, bytes + done, file.size - done, (off_t)done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            fail_to_write(faults, "it cannot be read back");
    }
    return bytes;
}
