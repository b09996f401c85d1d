/* What the readers of DIEs share: the sections, a way to report a bad byte, and a bound on work. */
#ifndef PTX_DWARF_READ_INPUT_H
#define PTX_DWARF_READ_INPUT_H

#include "dwarf/read/sections.h"
#include "dwarf/report.h"

typedef struct byte_place {
    const char *section;
    uint64_t offset;
} byte_place;

typedef void fault_fn(void *context, ptx_severity severity, byte_place where, const char *message);

typedef struct dwarf_input {
    reporter *faults;
    dwarf_sections sections;
    fault_fn *receive;
    void *context;
    uint64_t work; /* what input_spend() has counted */
    size_t fault_count;
} dwarf_input;

static inline byte_place in_info(uint64_t offset)
{
    return (byte_place){".debug_info", offset};
}

/* Reports an error. Returns false, so that a caller can return it. */
bool input_fault(dwarf_input *input, byte_place where, const char *format, ...) PRINTF_LIKE(3, 4);

/* Many DIEs can share one abbreviation, string or list, so a small file can stand for a vast one.
 * Counts what is read, and fails with PTX_ERROR_LIMIT when it is out of all proportion. */
void input_spend(dwarf_input *input, uint64_t bytes);

#endif
