/* What the command line asks of a command. */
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

#endif
