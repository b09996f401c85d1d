/* Images for stock gdb, which knows no GPU. With one, a simulator can serve gdb's remote protocol,
 * as `ptx-run --gdb` does. See docs/debugger-api.md.
 *
 * gdb is shown an x86-64. `rip` is an address in the relocated image. `rsp` points to the record of
 * the innermost call, and each caller's record lies PTX_GDB_RECORD_SIZE higher. Records exist only
 * in the simulator's answers. They start with the address to return to, and then have slots. */
#ifndef PTX_ELF_GDB_H
#define PTX_ELF_GDB_H

#include <ptx/elf.h>
#include <ptx/symbols.h>

#define PTX_GDB_RECORD_SIZE 0x1000000u
/* Of a slot, and of the room for the address to return to. */
#define PTX_GDB_SLOT_SIZE 16u
/* From the start of a launcher's code to where kernels return. */
#define PTX_GDB_LAUNCHER_RETURN 32u

PTX_BEGIN_DECLARATIONS

typedef struct ptx_gdb_image ptx_gdb_image;

/* The value of a register, or the generic address of any other variable; plus `offset`. */
typedef struct ptx_gdb_slot {
    ptx_symbol symbol;
    uint64_t offset;
} ptx_gdb_slot;

/* Makes gdb's version of the `images` that ptx_images_build() gave for the module, with the default
 * code. If no DIE describes a variable, the module's registers, parameters and variables are
 * described by their PTX names, less a `%`. `ptx_name` is as in ptx_image_options. Fails like
 * ptx_images_build(), and with PTX_ERROR_ARGUMENT for other images. Release it with
 * ptx_gdb_image_free(). */
PTX_API ptx_status ptx_gdb_image_new(const ptx_module *module, const ptx_images *images,
                                     const char *ptx_name, ptx_gdb_image **out);

/* What gdb's variables `threadIdx` and so on hold. It follows the launcher's code. */
typedef struct ptx_gdb_builtins {
    uint32_t thread[3], block[3], block_size[3], grid_size[3], warp_size;
} ptx_gdb_builtins;

/* Makes the program, of which the other images are libraries. It has those variables, and at
 * `address` a function `launch` that is the outermost frame of each thread. Fails with
 * PTX_ERROR_MEMORY or PTX_ERROR_WRITE. */
PTX_API ptx_status ptx_gdb_image_new_launcher(uint64_t address, ptx_gdb_image **out);

PTX_API void ptx_gdb_image_free(ptx_gdb_image *image);

/* The image owns what these return. */

/* The ELF file. It has one section with an address. */
PTX_API const void *ptx_gdb_image_file(const ptx_gdb_image *image, size_t *size);

/* What gdb must find at the addresses of the code. */
PTX_API const void *ptx_gdb_image_code(const ptx_gdb_image *image, uint64_t *address, size_t *size);

/* The slots in a record of that function. With no function, those that follow the code; they are
 * for variables that belong to no call. */
PTX_API const ptx_gdb_slot *ptx_gdb_image_slots(const ptx_gdb_image *image, ptx_symbol function,
                                                size_t *count);

typedef struct ptx_gdb_result {
    uint64_t integers[2]; /* rax and rdx */
    uint64_t floats[2];   /* the low halves of xmm0 and xmm1 */
} ptx_gdb_result;

/* Where `finish` looks for the result of a function. gdb reads one of over 16 bytes from memory, so
 * have that at `address`. */
PTX_API ptx_gdb_result ptx_gdb_image_result(const ptx_gdb_image *image, ptx_symbol function,
                                            const void *bytes, size_t size, uint64_t address);

PTX_END_DECLARATIONS

#endif
