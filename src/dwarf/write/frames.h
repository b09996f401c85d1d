/* .debug_frame: how to find each function's frame from the stack pointer. */
#ifndef PTX_DWARF_WRITE_FRAMES_H
#define PTX_DWARF_WRITE_FRAMES_H

#include "dwarf/write/output.h"

typedef struct frame_description {
    uint32_t symbol;
    uint32_t code_size, prologue_size;
    uint64_t frame_size;
    /* The function overwrites its caller's registers from FIRST_REGISTER up to this one. */
    uint32_t lost_register_limit;
} frame_description;

/* Writes the CIE that all functions share. */
void put_common_frame_entry(buffer *out);

/* Writes a function's FDE. `common_entry` is the offset of the CIE. */
void put_frame_description(const dwarf_output *frames, size_t common_entry,
                           const frame_description *function);

#endif
