/* Writing the two images of a module to files. Both come from one object, which takes the
 * addresses of each in turn. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for fallocate() */

#include <errno.h>
#include <fcntl.h>
#include <ptx/elf.h>

#include "elf/cubin/addresses.h"
#include "elf/cubin/relocate.h"
#include "elf/image/build.h"
#include "elf/image_options.h"
#include "elf/object/file.h"

struct ptx_image_writer {
    object file; /* its arena holds everything */
    load_addresses addresses;
    uint64_t *symbol_offsets; /* their values without addresses */
    ptx_image_kind kind;      /* of the image that `file` now is */
};

typedef struct writer_job {
    const ptx_module *module;
    ptx_diagnostics *diagnostics;
    ptx_image_options options;
    ptx_image_writer *writer;
} writer_job;

/* As much of a cubin as choose_addresses() reads. */
static cubin outline_of(const object *file, arena *memory)
{
    cubin outline = {.sections = ARENA_ARRAY(memory, cubin_section, file->sections.count + 1),
                     .section_count = (uint32_t)file->sections.count + 1,
                     .symbols = ARENA_ARRAY(memory, cubin_symbol, file->symbols.count),
                     .symbol_count = file->symbols.count};

    for (size_t index = 0; index < file->sections.count; index++) {
        const section *part = file->sections.items[index];
        outline.sections[part->index] =
            (cubin_section){part->name, .header = {.sh_flags = part->flags,
                                                   .sh_size = section_size(part),
                                                   .sh_addralign = part->alignment}};
    }
    for (size_t index = 0; index < file->symbols.count; index++) {
        const Elf64_Sym *symbol = &file->symbols.items[index];
        outline.symbols[index] = (cubin_symbol){
            .name = file->symbol_names->data.bytes + symbol->st_name,
            .value = symbol->st_value,
            .size = symbol->st_size,
            .section = symbol->st_shndx == SHN_XINDEX ? file->symbol_sections.items[index]
                                                      : symbol->st_shndx,
            .type = ELF64_ST_TYPE(symbol->st_info)};
    }
    return outline;
}

static void warn_of_first_truncation(reporter *faults, const ptx_image_writer *writer,
                                     const cubin_symbol *symbols)
{
    for (size_t index = 0; index < writer->file.sections.count; index++) {
        const section *target = writer->file.sections.items[index];
        for (size_t number = 0; number < target->relocations.count; number++) {
            const Elf64_Rela *each = &target->relocations.items[number];
            const size_t symbol = ELF64_R_SYM(each->r_info);
            if (symbols[symbol].section != 0 &&
                warn_of_truncation(faults, (uint32_t)ELF64_R_TYPE(each->r_info), target->name,
                                   symbols[symbol].name,
                                   writer->addresses.symbols[symbol] + (uint64_t)each->r_addend))
                return;
        }
    }
}

static void make_writer(arena *memory, void *context)
{
    writer_job *job = context;
    ptx_image_writer *writer = ARENA_NEW(memory, ptx_image_writer);
    reporter faults = {memory, job->diagnostics, job->module, 0};

    writer->file = build_finished_object(&faults, &job->options);
    writer->kind = PTX_IMAGE_NONRELOCATED;

    arena *scratch = arena_child(memory);
    const cubin outline = outline_of(&writer->file, scratch);

    writer->addresses = choose_addresses(&faults, &outline, &job->options);
    warn_of_first_truncation(&faults, writer, outline.symbols);
    writer->symbol_offsets = ARENA_ARRAY(memory, uint64_t, outline.symbol_count);
    for (size_t index = 0; index < outline.symbol_count; index++)
        writer->symbol_offsets[index] = outline.symbols[index].value;
    arena_free(scratch);
    job->writer = writer;
}

ptx_status ptx_image_writer_new(const ptx_module *module, const ptx_image_options *options,
                                ptx_diagnostics *diagnostics, ptx_image_writer **out)
{
    writer_job job = {module, .diagnostics = diagnostics};
    const ptx_status status = image_options_read(&job.options, options, module)
                                  ? arena_build(job.options.allocator, make_writer, &job)
                                  : PTX_ERROR_ARGUMENT;

    *out = job.writer;
    return status;
}

void ptx_image_writer_free(ptx_image_writer *writer)
{
    if (writer)
        arena_free(writer->file.memory);
}

/* `addresses` is NULL for the non-relocated image. */
static void store_addresses(ptx_image_writer *writer, const load_addresses *addresses)
{
    object *file = &writer->file;

    for (size_t index = 0; index < file->sections.count; index++) {
        section *part = file->sections.items[index];
        part->address = addresses ? addresses->sections[part->index] : 0;
        section_apply_relocations(part, addresses ? addresses->symbols : NULL);
    }
    for (size_t index = 0; index < file->symbols.count; index++)
        file->symbols.items[index].st_value =
            addresses ? addresses->symbols[index] : writer->symbol_offsets[index];
}

ptx_status ptx_image_writer_write(ptx_image_writer *writer, ptx_image_kind kind, int descriptor)
{
    if (kind != PTX_IMAGE_NONRELOCATED && kind != PTX_IMAGE_RELOCATED)
        return PTX_ERROR_ARGUMENT;
    if (kind != writer->kind)
        store_addresses(writer, kind == PTX_IMAGE_RELOCATED ? &writer->addresses : NULL);
    writer->kind = kind;
    /* Only advice: blocks that are reserved at once are quicker to fill. */
    fallocate(descriptor, 0, 0, (off_t)writer->file.size);
    errno = object_write(&writer->file, descriptor);
    return errno == 0 ? PTX_OK : errno == ENOMEM ? PTX_ERROR_MEMORY : PTX_ERROR_WRITE;
}
