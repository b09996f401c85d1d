/* The functions of <ptx/binary.h>. */
#include <elf.h>
#include <string.h>

#include "elf/binary/archive.h"
#include "elf/binary/cubin_text.h"
#include "elf/binary/fatbin.h"

struct ptx_binary {
    catalog found;
    /* The holder that was unpacked last, since a linked cubin holds many modules. */
    const catalog_entry *unpacked_for;
    arena *unpacked_memory;
    char *unpacked;
    char *lines; /* the text of a cubin's module */
};

bool ptx_is_binary(const void *start, size_t size)
{
    static const char *const magics[] = {ELFMAG, ARMAG, THIN_ARCHIVE_MAGIC, FATBIN_MAGIC};

    for (size_t index = 0; index < COUNT_OF(magics); index++) {
        const size_t length = strlen(magics[index]);
        if (size >= length && memcmp(start, magics[index], length) == 0)
            return true;
    }
    return false;
}

typedef struct open_job {
    const char *path; /* or NULL, for `file` in memory */
    region file;
    ptx_diagnostics *diagnostics;
    ptx_binary *binary;
} open_job;

static void open_binary(arena *memory, void *context)
{
    open_job *job = context;
    ptx_binary *binary = ARENA_NEW(memory, ptx_binary);
    reporter *const faults = &binary->found.faults;
    char magic[PTX_BINARY_MAGIC_SIZE];

    binary->found = (catalog){.faults = {.memory = memory, .list = job->diagnostics},
                              .allowance = PTX_UNPACKED_ALLOWANCE};
    const region file = job->path ? region_open(faults, memory, job->path, NULL) : job->file;
    region start = file;
    start.size = file.size < sizeof magic ? file.size : sizeof magic;
    region_read(faults, &start, magic);
    if (!ptx_is_binary(magic, start.size))
        refuse(faults, "not an ELF file, an archive or a fat binary");
    if (!region_starts_with(faults, &file, THIN_ARCHIVE_MAGIC))
        catalog_file(&binary->found, &file);
    else if (job->path)
        catalog_thin_archive(&binary->found, &file, job->path);
    else
        refuse(faults, "a thin archive can be read only by its path, which leads to its members");
    job->binary = binary;
}

static ptx_status run_open_job(open_job job, const ptx_allocator *allocator, ptx_binary **out)
{
    const ptx_status status = arena_build(allocator, open_binary, &job);

    *out = job.binary;
    return status;
}

ptx_status ptx_binary_open(const char *path, const ptx_allocator *allocator,
                           ptx_diagnostics *diagnostics, ptx_binary **out)
{
    return run_open_job((open_job){.path = path, .diagnostics = diagnostics}, allocator, out);
}

ptx_status ptx_binary_open_memory(const void *bytes, size_t size, const ptx_allocator *allocator,
                                  ptx_diagnostics *diagnostics, ptx_binary **out)
{
    return run_open_job(
        (open_job){.file = {.bytes = bytes, .size = size}, .diagnostics = diagnostics}, allocator,
        out);
}

void ptx_binary_free(ptx_binary *binary)
{
    if (binary)
        arena_free(binary->found.faults.memory);
}

size_t ptx_binary_module_count(const ptx_binary *binary)
{
    return binary->found.entries.count;
}

const ptx_binary_module *ptx_binary_module_at(const ptx_binary *binary, size_t index)
{
    return index < binary->found.entries.count ? &binary->found.entries.items[index].module : NULL;
}

bool ptx_binary_has_device_code(const ptx_binary *binary)
{
    return binary->found.has_device_code;
}

const ptx_binary_gap *ptx_binary_gap_at(const ptx_binary *binary, size_t index)
{
    return index < binary->found.gaps.count ? &binary->found.gaps.items[index] : NULL;
}

static void unpack_holder(ptx_binary *binary, const catalog_entry *entry)
{
    reporter *const faults = &binary->found.faults;
    const catalog_entry *last = binary->unpacked_for;
    payload holder = entry->holder;

    if (last && last->path == entry->path && last->holder.stored.start == holder.stored.start &&
        last->holder.size == holder.size)
        return;
    arena_free(binary->unpacked_memory);
    binary->unpacked_for = NULL;
    binary->unpacked_memory = NULL;

    arena *memory = arena_child(faults->memory);
    if (entry->path)
        holder.stored.descriptor = region_open(faults, memory, entry->path, NULL).descriptor;
    binary->unpacked = payload_unpack(faults, memory, &holder);
    binary->unpacked_memory = memory;
    binary->unpacked_for = entry;
}

typedef struct text_job {
    ptx_binary *binary;
    const catalog_entry *entry;
    const char *text;
    size_t length;
} text_job;

static void unpack_text(arena *memory, void *context)
{
    text_job *job = context;
    ptx_binary *const binary = job->binary;
    size_t length = job->entry->length;

    unpack_holder(binary, job->entry);
    const char *text = binary->unpacked + job->entry->offset;
    if (job->entry->module.is_from_cubin) {
        binary->lines = arena_resize(memory, binary->lines, length + 1, 1);
        text = memcpy(binary->lines, text, length);
        cubin_text_end_lines(binary->lines, length);
        binary->lines[length] = '\0';
    }
    while (length > 0 && text[length - 1] == '\0')
        length--;
    job->text = text;
    job->length = length;
}

ptx_status ptx_binary_module_text(ptx_binary *binary, size_t index, ptx_diagnostics *diagnostics,
                                  const char **text, size_t *length)
{
    text_job job = {.binary = binary};
    ptx_status status = PTX_ERROR_NOT_FOUND;

    if (index < binary->found.entries.count) {
        job.entry = &binary->found.entries.items[index];
        binary->found.faults.list = diagnostics;
        status = arena_try(binary->found.faults.memory, unpack_text, &job);
    }
    *text = job.text;
    *length = job.length;
    return status;
}
