/* What a back end made of a module: its code, and where instructions, variables and registers lie.
 * Pass the layout to ptx_images_build(), and the images describe that code.
 *
 * `function` is a PTX_NODE_FUNCTION with a body. Calls may come in any order, and a later `set`
 * replaces an earlier one. They copy what they are given, and fail with PTX_ERROR_MEMORY or
 * PTX_ERROR_ARGUMENT. Offsets are checked against the code when the images are built. */
#ifndef PTX_ELF_LAYOUT_H
#define PTX_ELF_LAYOUT_H

#include <ptx/module.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_layout ptx_layout;

/* Makes an empty layout. Release it with ptx_layout_free() before its module. */
PTX_API ptx_status ptx_layout_new(const ptx_module *module, ptx_layout **out);

PTX_API void ptx_layout_free(ptx_layout *layout);

/* Gives a function its code: from 1 to PTX_MAX_IMAGE_SIZE bytes. Its instructions, labels and
 * registers then have only the places that you give them. A function without code gets a 16-byte
 * slot for its prologue and one for each instruction, and its registers lie in R2 upward. */
PTX_API ptx_status ptx_layout_set_code(ptx_layout *layout, ptx_node function, const void *code,
                                       size_t size);

/* Places a node. Offsets need not rise with the text.
 *
 * - An instruction or a code label, in its function's code. An instruction without an offset has
 *   no code. A label without one lies at the next instruction that has, or at the end; but at 0
 *   if it stands before them all.
 * - A PTX_NODE_VARIABLE: `.local` from the stack pointer, R1; `.shared` in the block's memory;
 *   `.const` and a kernel's `.param` in their banks; `.global` in its section. Variables without
 *   an offset follow those that have one. */
PTX_API ptx_status ptx_layout_set_offset(ptx_layout *layout, ptx_node node, uint32_t offset);

/* Says that the first `prologue_size` bytes of code, a multiple of 4, lower the stack pointer by
 * `frame_size`. By default the frame just holds the function's variables. */
PTX_API ptx_status ptx_layout_set_frame(ptx_layout *layout, ptx_node function, uint32_t frame_size,
                                        uint32_t prologue_size);

/* Where 32 bits of a PTX register can lie, and what their `number` means there. */
typedef enum ptx_storage {
    PTX_STORAGE_REGISTER = 1,          /* R0 to R255 */
    PTX_STORAGE_PREDICATE = 2,         /* P0 to P7 */
    PTX_STORAGE_UNIFORM_REGISTER = 3,  /* UR0 to UR255 */
    PTX_STORAGE_UNIFORM_PREDICATE = 4, /* UP0 to UP7 */
    PTX_STORAGE_FRAME = 5              /* 0 to 65535 bytes from the stack pointer */
} ptx_storage;

/* Says where a piece of the register `name`, such as "%rd1", lies while the code from `start` up
 * to `end` runs. Piece 0 is the low 32 bits. */
PTX_API ptx_status ptx_layout_add_register(ptx_layout *layout, ptx_node function, const char *name,
                                           uint32_t piece, ptx_storage storage, uint32_t number,
                                           uint32_t start, uint32_t end);

/* How an address goes into code. The numbers are those of the R_CUDA_ relocation types. */
typedef enum ptx_relocation {
    PTX_RELOCATION_32 = 1,           /* a little-endian word */
    PTX_RELOCATION_64 = 2,           /* the same, of 64 bits */
    PTX_RELOCATION_ABS32_LO_32 = 56, /* the low half, into bits 32 to 63 of an instruction */
    PTX_RELOCATION_ABS32_HI_32 = 57, /* the high half, likewise */
    PTX_RELOCATION_ABS47_34 = 58,    /* the target of a call, from sm_75 */
    PTX_RELOCATION_ABS55_16_34 = 75  /* the target of a call, from sm_90 */
} ptx_relocation;

/* Has the address of `target` plus `addend` put into the code at `offset`, in the relocated image.
 * `target` declares or names a function, a code label, or a `.global` or `.const` variable. */
PTX_API ptx_status ptx_layout_add_relocation(ptx_layout *layout, ptx_node function, uint32_t offset,
                                             ptx_relocation type, ptx_node target, int64_t addend);

PTX_END_DECLARATIONS

#endif
