/* The commands of ptx-elf, and what the command line asks of them. */
#ifndef PTX_ELF_COMMAND_H
#define PTX_ELF_COMMAND_H

#include <ptx/elf.h>

#include "tools/common/input.h"

typedef struct request {
    char *const *operands; /* those after the command: at least one */
    size_t operand_count;
    const char *stdin_name;
    const char *output;
    ptx_image_options image;
    bool json, mangled;
} request;

typedef exit_status command_fn(const request *asked);

command_fn run_build, run_relocate, run_lookup, run_check;

/* An empty list for the library to report to. */
ptx_diagnostics *findings_new(void);

/* Shows and frees the list, and returns the exit status for the call that filled it. */
exit_status findings_finish(ptx_diagnostics *list, const char *path, ptx_status status);

#endif
