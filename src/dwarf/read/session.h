/* libdwarf, opened on sections in memory. All that differs between its releases is behind this. */
#ifndef PTX_DWARF_READ_SESSION_H
#define PTX_DWARF_READ_SESSION_H

#include <libdwarf.h>

#include "dwarf/bytes.h"

enum {
    SESSION_SECTIONS = 4
};

typedef struct session_section {
    const char *name;
    cursor contents;
} session_section;

/* Shows libdwarf copies of the sections, which must include DIEs and abbreviations, and sets
 * `*first` to the first copy. The session holds the lock on libdwarf until `memory` is freed, which
 * also frees all that libdwarf has handed out. */
Dwarf_Debug session_open(arena *memory, const session_section sections[SESSION_SECTIONS],
                         size_t file_size, uint8_t **first);

void session_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *ranges, Dwarf_Signed count);

#endif
