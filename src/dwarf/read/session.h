/* libdwarf, opened on sections in memory. All that differs between its releases is behind this. */
#ifndef PTX_DWARF_SESSION_H
#define PTX_DWARF_SESSION_H

#include <libdwarf.h>

#include "dwarf/cubin.h"

/* The session holds the lock on libdwarf until `memory` is freed, which also frees all that
 * libdwarf has handed out. The file must have DIEs and abbreviations. `*info` is set to libdwarf's
 * copy of .debug_info. */
Dwarf_Debug session_open(arena *memory, const cubin *file, uint8_t **info);

void session_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *ranges, Dwarf_Signed count);

#endif
