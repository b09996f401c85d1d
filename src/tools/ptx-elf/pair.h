/* `build` and `relocate`: the two commands that write a pair of images. */
#ifndef PTX_ELF_TOOL_PAIR_H
#define PTX_ELF_TOOL_PAIR_H

#include "tools/ptx-elf/command.h"

command_fn run_build, run_relocate;

#endif
