/* .debug_frame and .nv.info: how to find each function's frame from the stack pointer. */
#include <dwarf.h>

#include "dwarf/builder.h"

/* As ptxas has them. cuda-gdb takes return addresses from the device, not from a column. */
#define NO_RETURN_COLUMN UINT32_MAX
enum {
    CIE_VERSION = 3,
    CODE_ALIGNMENT = 4,
    DATA_ALIGNMENT = -4,
    WORD = 8
};

static size_t begin_entry(buffer *out, uint64_t cie)
{
    put_integer(out, DWARF64_MARK, 4);
    const size_t length = begin_length(out, WORD);
    put_integer(out, cie, WORD);
    return length;
}

static void end_entry(buffer *out, size_t length)
{
    while ((out->length - length + 4) % WORD != 0)
        put_byte(out, DW_CFA_nop);
    end_length(out, length, WORD);
}

static void define_frame_address(buffer *out, uint64_t frame_size)
{
    put_byte(out, DW_CFA_def_cfa);
    put_uleb(out, machine_register(CLASS_REGISTER, STACK_POINTER));
    put_uleb(out, frame_size);
}

static void put_common_entry(buffer *out)
{
    const size_t length = begin_entry(out, UINT64_MAX);

    put_byte(out, CIE_VERSION);
    put_string(out, "");
    put_uleb(out, CODE_ALIGNMENT);
    put_sleb(out, DATA_ALIGNMENT);
    put_uleb(out, NO_RETURN_COLUMN);
    define_frame_address(out, 0);
    end_entry(out, length);
}

/* In the default layout each function takes the same registers, and saves none. Without this, a
 * debugger would show a callee's values as its caller's. */
static void forget_registers_of_caller(buffer *out, const function *callee)
{
    for (uint32_t number = FIRST_REGISTER; number < callee->register_limit; number++) {
        put_byte(out, DW_CFA_undefined);
        put_uleb(out, machine_register(CLASS_REGISTER, number));
    }
}

static void add_frame_sizes(builder *build)
{
    section *info = object_add_section(&build->output, ".nv.info", SHT_CUDA_INFO, 0);

    info->alignment = sizeof(Elf64_Word);
    info->link = build->output.symbol_table->index;
    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        if (each->frame_size > UINT32_MAX)
            continue;
        put_byte(&info->data, FORMAT_SIZED);
        put_byte(&info->data, ATTRIBUTE_FRAME_SIZE);
        const size_t length = begin_length(&info->data, 2);
        put_integer(&info->data, each->elf_symbol, 4);
        put_integer(&info->data, each->frame_size, 4);
        end_length(&info->data, length, 2);
    }
}

void add_frames(builder *build)
{
    section *frames = debug_section(build, ".debug_frame");
    buffer *out = &frames->data;
    const size_t cie = out->length;

    put_common_entry(out);
    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        const size_t length = begin_entry(out, cie);
        section_put_address(frames, WORD, each->elf_symbol, 0);
        put_integer(out, each->size, WORD);
        put_byte(out, DW_CFA_advance_loc4);
        put_integer(out, each->prologue_size / CODE_ALIGNMENT, 4);
        define_frame_address(out, each->frame_size);
        if (!each->is_kernel)
            forget_registers_of_caller(out, each);
        end_entry(out, length);
    }
    add_frame_sizes(build);
}
