/* Telling the caller what is wrong. */
#ifndef PTX_ELF_REPORT_H
#define PTX_ELF_REPORT_H

#include <ptx/diagnostics.h>

#include "support/arena.h"

#define NO_NODE ((ptx_node){0})

typedef struct reporter {
    arena *memory;
    ptx_diagnostics *list;    /* may be NULL */
    const ptx_module *module; /* NULL when the input is an image */
    size_t error_count;
} reporter;

void report(reporter *faults, ptx_severity severity, ptx_node node, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Fails with PTX_ERROR_INPUT if an error was reported. */
void stop_on_errors(const reporter *faults);

/* Reports an error that has no place, and fails with PTX_ERROR_INPUT. */
_Noreturn void refuse(reporter *faults, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
