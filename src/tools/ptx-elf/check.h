/* `check`: reports the faults in the DWARF of PTX files. */
#ifndef PTX_ELF_TOOL_CHECK_H
#define PTX_ELF_TOOL_CHECK_H

#include "tools/ptx-elf/command.h"

command_fn run_check;

#endif
