#include "cuda/driver/code/image.h"

#include <dlfcn.h>
#include <elf.h>
#include <limits.h>
#include <ptx/binary.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RELOCATABLE_WRAPPER = 2
};

#define WRAPPER_MAGIC "\xb1\x43\x62\x46"
#define FAT_MAGIC "\x50\xed\x55\xba"

/* From nvcc's fatbinary_section.h. */
typedef struct wrapper {
    uint32_t magic, version;
    const void *fat_binary;
    const void *const *parts; /* with -rdc: those of the source files, up to a NULL */
} wrapper;

cuda_status texts_add(ptx_texts *texts, const char *text, size_t length, const char *path,
                      const char *arch)
{
    struct ptx_text *items = reallocarray(texts->items, texts->count + 1, sizeof *items);
    struct ptx_text added = {.length = strnlen(text, length)};

    REQUIRE_OR(items, OUT_OF_MEMORY);
    texts->items = items;
    added.text = strndup(text, added.length);
    if (!added.text ||
        asprintf(&added.path, "%s%s%s", path, arch ? ":" : "", arch ? arch : "") < 0) {
        free(added.text);
        return STATUS_OUT_OF_MEMORY;
    }
    items[texts->count++] = added;
    return STATUS_OK;
}

/* The newest that the device runs is best. Failing that the oldest is, and loading it says whether
 * the device takes it. */
static long suitability(const ptx_binary_module *module)
{
    char *suffix;
    const long number = strtol(module->architecture + strlen("sm_"), &suffix, 10);
    const long device = (long)driver.limits->major * 10 + (long)driver.limits->minor;
    const bool runs = *suffix == 'a'   ? number == device
                      : *suffix == 'f' ? number <= device && number / 10 == device / 10
                                       : number <= device;

    return 4 * (runs ? number : -number) + 2 * (*suffix != '\0') + !module->is_from_cubin;
}

static bool have_one_member(const ptx_binary_module *a, const ptx_binary_module *b)
{
    return !a->member || !b->member || strcmp(a->member, b->member) == 0;
}

static bool is_best_of_its_member(const ptx_binary *binary, size_t index)
{
    const ptx_binary_module *module = ptx_binary_module_at(binary, index), *other;

    for (size_t i = 0; (other = ptx_binary_module_at(binary, i)); i++) {
        if (have_one_member(module, other) &&
            suitability(other) + (i < index) > suitability(module))
            return false;
    }
    return true;
}

static cuda_status add_binary(ptx_texts *texts, const void *image, size_t size, const char *path,
                              const jit_options *options)
{
    ptx_diagnostics *problems;
    ptx_binary *binary;
    cuda_status status = STATUS_NO_BINARY_FOR_GPU;

    TRY(status_from(ptx_diagnostics_new(NULL, &problems)));

    ptx_status read = ptx_binary_open_memory(image, size, NULL, problems, &binary);

    for (size_t i = 0; read == PTX_OK && i < ptx_binary_module_count(binary); i++) {
        const char *text;
        size_t length;

        if (status != STATUS_OUT_OF_MEMORY && is_best_of_its_member(binary, i) &&
            (read = ptx_binary_module_text(binary, i, problems, &text, &length)) == PTX_OK)
            status =
                texts_add(texts, text, length, path, ptx_binary_module_at(binary, i)->architecture);
    }
    if (read != PTX_OK) {
        const ptx_diagnostic *problem = ptx_diagnostics_at(problems, 0);

        jit_complain(options, driver.host->refuse, "%s: %s", path,
                     problem ? ptx_diagnostic_message(problem) : ptx_status_message(read));
        status = STATUS_INVALID_IMAGE;
    }
    ptx_binary_free(binary);
    ptx_diagnostics_free(problems);
    return status;
}

static bool starts_with(const void *image, const char *magic)
{
    return strncmp(image, magic, strlen(magic)) == 0;
}

/* 0 for text. Nothing promises that an image is aligned. */
static size_t stated_size(const void *image)
{
    if (starts_with(image, FAT_MAGIC)) {
        struct {
            uint32_t magic;
            uint16_t version, size;
            uint64_t rest;
        } header;

        memcpy(&header, image, sizeof header);
        return header.size + header.rest;
    }
    if (starts_with(image, ELFMAG)) {
        Elf64_Ehdr header;

        memcpy(&header, image, sizeof header);

        const size_t sections = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
        const size_t segments = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;

        return sections > segments ? sections : segments;
    }
    return 0;
}

static cuda_status add_wrapped(ptx_texts *texts, const wrapper *wrapped, const char *path,
                               const jit_options *options)
{
    const size_t earlier = texts->count;

    if (wrapped->version != RELOCATABLE_WRAPPER || !wrapped->parts)
        return add_binary(texts, wrapped->fat_binary, stated_size(wrapped->fat_binary), path,
                          options);
    /* The parts of NVIDIA's libraries may lack PTX, and matter only if they are called. */
    for (const void *const *part = wrapped->parts; *part; part++) {
        const cuda_status status = add_binary(texts, *part, stated_size(*part), path, options);

        if (status != STATUS_NO_BINARY_FOR_GPU)
            TRY(status);
    }
    return texts->count > earlier ? STATUS_OK : STATUS_NO_BINARY_FOR_GPU;
}

cuda_status texts_add_image(ptx_texts *texts, const void *image, size_t size, const char *path,
                            const jit_options *options)
{
    static unsigned unnamed_count;
    char unnamed[sizeof "<module 4294967295>"];
    Dl_info holder;

    REQUIRE(image);

    const bool is_wrapped = size == 0 && starts_with(image, WRAPPER_MAGIC);
    const size_t known_size = size ? size : stated_size(image);
    const bool is_binary = is_wrapped || (known_size > 0 && ptx_is_binary(image, known_size));

    if (!path && is_binary && dladdr(image, &holder))
        path = holder.dli_fname;
    if (!path || !*path) {
        snprintf(unnamed, sizeof unnamed, "<module %u>", ++unnamed_count);
        path = unnamed;
    }
    if (!is_binary)
        return texts_add(texts, image, size ? size : strlen(image), path, NULL);

    const cuda_status status = is_wrapped ? add_wrapped(texts, image, path, options)
                                          : add_binary(texts, image, known_size, path, options);

    if (status == STATUS_NO_BINARY_FOR_GPU)
        jit_complain(options, driver.host->omit,
                     "%s: holds no PTX: its device code is already compiled; build it with "
                     "-lineinfo, or with -gencode=arch=compute_NN,code=compute_NN",
                     path);
    return status;
}

cuda_status texts_add_file(ptx_texts *texts, const char *path, const jit_options *options)
{
    REQUIRE(path);

    FILE *file = fopen(path, "rbe");

    REQUIRE_OR(file, FILE_NOT_FOUND);

    const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = size > 0 && size <= INT_MAX ? calloc((size_t)size + 1, 1) : NULL;
    const bool is_read =
        bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, (size_t)size, 1, file) == 1;
    const cuda_status status =
        is_read ? texts_add_image(texts, bytes, (size_t)size, path, options) : STATUS_INVALID_IMAGE;

    fclose(file);
    free(bytes);
    return status;
}

void texts_free(ptx_texts *texts)
{
    for (size_t i = 0; i < texts->count; i++) {
        free(texts->items[i].text);
        free(texts->items[i].path);
    }
    free(texts->items);
    *texts = (ptx_texts){0};
}
