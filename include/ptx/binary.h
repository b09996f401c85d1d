/* The PTX inside what builds produce: fat binaries, objects, archives, shared libraries, programs,
 * and cubins made with -lineinfo or -G. Part of libptx-elf, whose departures from the usual rules
 * <ptx/elf.h> lists; libzstd also takes working memory from malloc(). Use one ptx_binary on one
 * thread at a time.
 *
 * `diagnostics` may be NULL. PTX_ERROR_INPUT and PTX_ERROR_LIMIT add one error to it, which gives
 * the cause and the place: the member of the archive, and the offset in it. */
#ifndef PTX_BINARY_H
#define PTX_BINARY_H

#include <ptx/diagnostics.h>

/* How many bytes ptx_is_binary() needs. */
#define PTX_BINARY_MAGIC_SIZE 8

/* The sizes that compressed entries state may add up to this much, 128 MiB, and the ratio times
 * the size of the binary. No one entry may be larger than PTX_MAX_TEXT_LENGTH. */
#define PTX_UNPACKED_ALLOWANCE 134217728u
#define PTX_MAX_UNPACKED_RATIO 256u

PTX_BEGIN_DECLARATIONS

typedef struct ptx_binary ptx_binary;

/* Later releases may add fields at the end. */
typedef struct ptx_binary_module {
    const char *member;       /* of an archive, or NULL */
    const char *architecture; /* such as "sm_80" or "sm_90a" */
    /* A cubin's copy of its PTX keeps the line numbers, but has no `.loc`, `.file` or comments. */
    bool is_from_cubin;
} ptx_binary_module;

/* The sources of an object, shared library or program that have device functions and give no
 * module. Later releases may add fields at the end. */
typedef struct ptx_binary_gap {
    const char *member;   /* of an archive, or NULL */
    const char *function; /* one of theirs, mangled; NULL if none is known */
    size_t source_count;
} ptx_binary_gap;

/* Whether a file that starts with these bytes is an ELF file, an archive or a fat binary. */
PTX_API bool ptx_is_binary(const void *start, size_t size);

/* Lists the modules of a regular file, of any size, without reading it whole. The file stays open.
 * A sound binary without PTX gives PTX_OK and no modules. `allocator` may be NULL. Fails with
 * PTX_ERROR_INPUT if the file cannot be read, is no binary or is damaged, with PTX_ERROR_LIMIT,
 * PTX_ERROR_MEMORY or PTX_ERROR_ARGUMENT. Release with ptx_binary_free(). */
PTX_API ptx_status ptx_binary_open(const char *path, const ptx_allocator *allocator,
                                   ptx_diagnostics *diagnostics, ptx_binary **out);

/* The same for bytes, which must stay unchanged until the binary is freed. It opens no file, so a
 * thin archive is PTX_ERROR_INPUT. */
PTX_API ptx_status ptx_binary_open_memory(const void *bytes, size_t size,
                                          const ptx_allocator *allocator,
                                          ptx_diagnostics *diagnostics, ptx_binary **out);

PTX_API void ptx_binary_free(ptx_binary *binary);

PTX_API size_t ptx_binary_module_count(const ptx_binary *binary);

/* NULL when `index` is past the end. The binary owns the result. */
PTX_API const ptx_binary_module *ptx_binary_module_at(const ptx_binary *binary, size_t index);

/* Whether it holds device code in any form: PTX, cubins or the IR of link-time optimisation. */
PTX_API bool ptx_binary_has_device_code(const ptx_binary *binary);

/* NULL when `index` is past the end. The binary owns the result. */
PTX_API const ptx_binary_gap *ptx_binary_gap_at(const ptx_binary *binary, size_t index);

/* Unpacks a module. Its text has a NUL after it, and lasts until the next call on this binary.
 * Fails with PTX_ERROR_INPUT if the module is damaged, which leaves the others readable, with
 * PTX_ERROR_NOT_FOUND or PTX_ERROR_MEMORY. */
PTX_API ptx_status ptx_binary_module_text(ptx_binary *binary, size_t index,
                                          ptx_diagnostics *diagnostics, const char **text,
                                          size_t *length);

PTX_END_DECLARATIONS

#endif
