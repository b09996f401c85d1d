/* libdwarf, opened on sections in memory. All that differs between its releases is behind this. */
#ifndef PTX_DWARF_SESSION_H
#define PTX_DWARF_SESSION_H

#include <libdwarf.h>

#include "dwarf/cubin.h"

enum {
    SESSION_SECTIONS = 4
};

/* Shows libdwarf copies of the named sections, which must include DIEs and abbreviations, and sets
 * `*first` to the first copy. The session holds the lock on libdwarf until `memory` is freed, which
 * also frees all that libdwarf has handed out. */
Dwarf_Debug session_open(arena *memory, const cubin *file,
                         const char *const names[SESSION_SECTIONS], uint8_t **first);

void session_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *ranges, Dwarf_Signed count);

#endif
