#include "dwarf/read/input.h"

enum {
    FREE_WORK = 1 << 22,
    WORK_PER_BYTE = 32
};

bool input_fault(dwarf_input *input, byte_place where, const char *format, ...)
{
    buffer message = {.memory = input->faults->memory};
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    input->fault_count++;
    input->receive(input->context, PTX_ERROR, where, buffer_text(&message));
    arena_release(message.bytes);
    return false;
}

void input_spend(dwarf_input *input, uint64_t bytes)
{
    input->work += bytes;
    if (input->work <= FREE_WORK + (uint64_t)WORK_PER_BYTE * input->sections.file_size)
        return;
    report(input->faults, PTX_ERROR, NO_NODE,
           "the DIEs share so much that they stand for over %d times the image's size",
           WORK_PER_BYTE);
    arena_fail(input->faults->memory, PTX_ERROR_LIMIT);
}
