#include "dwarf/write/frames.h"

#include "dwarf/constants.h"
#include "dwarf/cuda.h"

/* As ptxas has them. cuda-gdb takes return addresses from the device, not from a column. */
#define NO_RETURN_COLUMN UINT32_MAX
enum {
    CIE_VERSION = 3,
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

void put_common_frame_entry(buffer *out)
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

/* Without this, a debugger would show a callee's values as its caller's. */
static void forget_registers_of_caller(buffer *out, const frame_description *callee)
{
    for (uint32_t number = FIRST_REGISTER; number < callee->lost_register_limit; number++) {
        put_byte(out, DW_CFA_undefined);
        put_uleb(out, machine_register(CLASS_REGISTER, number));
    }
}

void put_frame_description(const dwarf_output *frames, size_t common_entry,
                           const frame_description *function)
{
    buffer *out = frames->bytes;
    const size_t length = begin_entry(out, common_entry);

    put_address(frames, WORD, function->symbol, 0);
    put_integer(out, function->code_size, WORD);
    put_byte(out, DW_CFA_advance_loc4);
    put_integer(out, function->prologue_size / CODE_ALIGNMENT, 4);
    define_frame_address(out, function->frame_size);
    forget_registers_of_caller(out, function);
    end_entry(out, length);
}
