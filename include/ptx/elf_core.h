/* GPU core dumps, for cuda-gdb's `target cudacore`: one block of one kernel, stopped. With one, a
 * compiler or a simulator can see its own debug information as users will, and needs no GPU.
 *
 * Besides the failures that it names, each function can fail with PTX_ERROR_MEMORY. */
#ifndef PTX_ELF_CORE_H
#define PTX_ELF_CORE_H

#include <ptx/elf.h>
#include <ptx/symbols.h>

/* Where generic addresses of shared and local memory start, unless the launch says otherwise. Each
 * window has 16 MiB. */
#define PTX_CORE_SHARED_WINDOW 0x70000000u
#define PTX_CORE_LOCAL_WINDOW 0x78000000u

PTX_BEGIN_DECLARATIONS

typedef struct ptx_core ptx_core;

typedef struct ptx_core_launch {
    size_t size;
    const ptx_allocator *allocator; /* NULL means realloc() and free() */
    const char *kernel;             /* its symbol */
    uint32_t grid[3], block[3];     /* 0 counts as 1; a block has at most 1,024 threads */
    uint32_t block_index[3];        /* of the one that is dumped */
    uint64_t shared_window, local_window;
} ptx_core_launch;

/* Why a thread stopped. The numbers are those of the debugger API's CUDBGException_t. */
typedef enum ptx_core_stop {
    PTX_CORE_RUNNING = 0,
    PTX_CORE_ILLEGAL_INSTRUCTION = 4,
    PTX_CORE_OUT_OF_RANGE = 5, /* in shared or local memory */
    PTX_CORE_MISALIGNED = 6,
    PTX_CORE_ASSERTION = 12,
    PTX_CORE_ILLEGAL_ADDRESS = 14
} ptx_core_stop;

/* Starts a dump with no threads, whose `.global` and `.const` variables have their initial values.
 * It copies the images. Fails with PTX_ERROR_NOT_FOUND if they have no such kernel, or with
 * PTX_ERROR_ARGUMENT. Release it with ptx_core_free(). */
PTX_API ptx_status ptx_core_new(const ptx_images *images, const ptx_core_launch *launch,
                                ptx_core **out);

PTX_API void ptx_core_free(ptx_core *core);

/* Adds the thread with that index in the block, to which the calls below then apply. One that is
 * never added has exited. Fails with PTX_ERROR_CONFLICT if it has been added, or with
 * PTX_ERROR_ARGUMENT if the block has no such thread. */
PTX_API ptx_status ptx_core_add_thread(ptx_core *core, uint32_t x, uint32_t y, uint32_t z,
                                       ptx_core_stop stop);

/* Adds a call to the thread's stack, the kernel first. `address` is in the relocated image, as
 * ptx_lookup_line() gives it: where the call is to resume or, for the last frame, where the thread
 * stands. Unless it is NULL, `locals` receives the local address of the frame, at which the
 * function's `.local` variables start. Fails with PTX_ERROR_NOT_FOUND if no function has that
 * address, PTX_ERROR_LIMIT if the stack outgrows its window, or PTX_ERROR_ARGUMENT without a
 * thread.
 */
PTX_API ptx_status ptx_core_add_frame(ptx_core *core, uint64_t address, uint64_t *locals);

/* Sets a PTX register of the latest frame, such as "%rd1", from its lowest byte on. In the default
 * layout a function saves no register, so the debugger may have none of its caller's. Fails with
 * PTX_ERROR_NOT_FOUND if the image has no place for it there, or PTX_ERROR_ARGUMENT without a
 * frame.
 */
PTX_API ptx_status ptx_core_set_register(ptx_core *core, const char *name, const void *bytes,
                                         size_t size);

/* Sets memory, and adds what the dump lacks. `address` is one in that space; that of a parameter
 * counts from the kernel's first, and that of a constant is as ptx_core_find() gives it. Local
 * memory is the latest thread's. Fails with PTX_ERROR_ARGUMENT for any other space, and for bytes
 * that lie outside a window or a frame, or only partly in earlier global memory. */
PTX_API ptx_status ptx_core_set_memory(ptx_core *core, ptx_space space, uint64_t address,
                                       const void *bytes, size_t size);

/* The space and address of a `.global`, `.const` or `.shared` variable. Fails with
 * PTX_ERROR_NOT_FOUND. */
PTX_API ptx_status ptx_core_find(const ptx_core *core, const char *name, ptx_space *space,
                                 uint64_t *address);

/* Fails with PTX_ERROR_WRITE, PTX_ERROR_LIMIT if it has over 65,000 parts, or PTX_ERROR_ARGUMENT
 * unless there is a thread and each has a frame. */
PTX_API ptx_status ptx_core_write(const ptx_core *core, ptx_write_fn *write, void *context);

PTX_END_DECLARATIONS

#endif
