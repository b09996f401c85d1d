/* `lookup`: reads each query, and prints the answers as text or JSON. */
#ifndef PTX_ELF_TOOL_LOOKUP_H
#define PTX_ELF_TOOL_LOOKUP_H

#include "tools/ptx-elf/command.h"

command_fn run_lookup;

#endif
