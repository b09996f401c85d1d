/* libptx-elf: the two ELF images that the CUDA debugger API hands to a debugger, made from a module
 * or from a cubin of ptxas. No machine code is generated: without a layout from a back end, the
 * addresses in an image are virtual. Link with `pkg-config ptx-elf`.
 *
 * The library stands on libelf, and departs from the rules of <ptx/core.h> in these ways. libelf
 * takes its working memory from malloc(), and gives it back before a call returns; a lack of it is
 * PTX_ERROR_MEMORY, and errno may change. elf_version(EV_CURRENT) is called once in the process.
 * libelf writes only to a descriptor, so ptx_images_build() holds one, of a file in memory, while
 * it runs. Any thread may make any call.
 */
#ifndef PTX_ELF_H
#define PTX_ELF_H

#include <ptx/diagnostics.h>
#include <ptx/elf_layout.h>
#include <ptx/elf_lookup.h>

/* The largest image that is written or read: 1 GiB. */
#define PTX_MAX_IMAGE_SIZE 1073741824u

/* The greatest device number that an image can name. */
#define PTX_MAX_SM 255u

/* Where code is loaded unless the options say otherwise. */
#define PTX_DEFAULT_CODE_BASE 0x100000u

PTX_BEGIN_DECLARATIONS

/* A non-relocated image and a relocated one, which have the same size. */
typedef struct ptx_images ptx_images;

/* The numbers are those of the debugger API's CUDBGElfImageType. */
typedef enum ptx_image_kind {
    PTX_IMAGE_NONRELOCATED = 0,
    PTX_IMAGE_RELOCATED = 1
} ptx_image_kind;

typedef enum ptx_section_kind {
    PTX_SECTION_CODE = 1,    /* `.text.NAME` */
    PTX_SECTION_GLOBAL = 2,  /* `.nv.global` and `.nv.global.init` */
    PTX_SECTION_CONSTANT = 3 /* a bank of constants, other than that of a kernel's parameters */
} ptx_section_kind;

/* Returns the address of a section, or 0 to leave it unloaded. `name` lasts only for the call. */
typedef uint64_t ptx_section_address_fn(void *context, const char *name, ptx_section_kind kind,
                                        uint64_t size, uint64_t alignment);

/* Returns the address of a `.global` or `.const` variable, or 0 to leave it at its place in its
 * section. `alignment` is that of the section, which suits each variable in it. `name` lasts only
 * for the call. */
typedef uint64_t ptx_variable_address_fn(void *context, const char *name, ptx_section_kind kind,
                                         uint64_t size, uint64_t alignment);

typedef struct ptx_image_options {
    size_t size;
    /* NULL means the module's allocator or, for a cubin, realloc() and free(). */
    const ptx_allocator *allocator;

    /* Code sections follow one another from `code_base`, and data sections from `data_base`, each
     * at its alignment. By default the data follows the code. */
    uint64_t code_base;
    uint64_t data_base;
    /* Takes the place of both bases. */
    ptx_section_address_fn *section_address;
    /* For a loader that allocates each variable by itself, as NVIDIA's driver does. These addresses
     * are not checked for overlaps. */
    ptx_variable_address_fn *variable_address;
    void *context; /* for both functions */

    /* The rest applies only to a module. */

    /* A back end's code and places. What it leaves open gets the default layout. */
    const ptx_layout *layout;
    /* The source file of a module that has no `.loc`: the name of its own text. The default is
     * "module.ptx". */
    const char *ptx_name;
    /* The device, as in 90 for sm_90, which decides where parameters and shared variables start.
     * The default is the module's `.target`, and at least 75. */
    uint64_t sm;
    /* The default layout then gives PTX registers places in the frame, and none of the machine's,
     * so that a core dump can hold those of callers too. */
    bool keeps_registers_in_frames;
} ptx_image_options;

/* The functions that take `diagnostics` add their errors and warnings to that list, also when they
 * fail. It may be NULL. */

/* Makes the images of a module, which need not pass ptx_check(). The PTX lines of an edited module
 * are those that PTX_PRINT_EXACT gives. The same input always gives the same bytes. Fails with
 * PTX_ERROR_SYNTAX, PTX_ERROR_INPUT if something cannot be laid out or loaded, PTX_ERROR_LIMIT,
 * PTX_ERROR_MEMORY, PTX_ERROR_WRITE if libelf cannot write, or PTX_ERROR_ARGUMENT. The images do
 * not need the module; release them with ptx_images_free(). */
PTX_API ptx_status ptx_images_build(const ptx_module *module, const ptx_image_options *options,
                                    ptx_diagnostics *diagnostics, ptx_images **out);

/* Makes the images of a cubin: a copy of it, and a copy with addresses. Fails with PTX_ERROR_INPUT
 * if the cubin is damaged, has an unknown relocation type or cannot be loaded, PTX_ERROR_LIMIT,
 * PTX_ERROR_MEMORY or PTX_ERROR_ARGUMENT. Release the images with ptx_images_free(). */
PTX_API ptx_status ptx_images_relocate(const void *bytes, size_t size,
                                       const ptx_image_options *options,
                                       ptx_diagnostics *diagnostics, ptx_images **out);

PTX_API void ptx_images_free(ptx_images *images);

/* The size of either image. */
PTX_API uint32_t ptx_images_size(const ptx_images *images);

/* The three fields of the debugger API's `elfImageLoaded30_st`. `images` owns the bytes. Any of
 * the results may be NULL. */
PTX_API void ptx_images_get(const ptx_images *images, const void **relocated,
                            const void **nonrelocated, uint32_t *size);

/* Copies one image, as the debugger API's getElfImageByHandle() does. Fails with
 * PTX_ERROR_ARGUMENT if `size` is less than ptx_images_size(), or `kind` is unknown. */
PTX_API ptx_status ptx_images_copy(const ptx_images *images, ptx_image_kind kind, void *out,
                                   size_t size);

/* Writes the images of a module to files, without holding either in memory. */
typedef struct ptx_image_writer ptx_image_writer;

/* Lays the module out as ptx_images_build() does, and fails like it. The writer does not need the
 * module; release it with ptx_image_writer_free(). */
PTX_API ptx_status ptx_image_writer_new(const ptx_module *module, const ptx_image_options *options,
                                        ptx_diagnostics *diagnostics, ptx_image_writer **out);

PTX_API void ptx_image_writer_free(ptx_image_writer *writer);

/* Writes the bytes that ptx_images_get() would give into an empty regular file. It may be called
 * any number of times, by one thread at a time. Fails with PTX_ERROR_ARGUMENT if `kind` is unknown,
 * or else with PTX_ERROR_WRITE or PTX_ERROR_MEMORY, and errno then says why. */
PTX_API ptx_status ptx_image_writer_write(ptx_image_writer *writer, ptx_image_kind kind,
                                          int descriptor);

/* Calls ptx_debug_check() of <ptx/debug_data.h>, and if that finds no error lays the module out as
 * ptx_images_build() does. It fails like either. */
PTX_API ptx_status ptx_check_dwarf(const ptx_module *module, ptx_diagnostics *diagnostics);

PTX_END_DECLARATIONS

#endif
