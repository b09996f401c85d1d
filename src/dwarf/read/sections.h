/* The sections that the readers work on, wherever they came from. */
#ifndef PTX_DWARF_READ_SECTIONS_H
#define PTX_DWARF_READ_SECTIONS_H

#include "dwarf/bytes.h"

/* One that is absent is empty. Their relocations have been applied. */
typedef struct dwarf_sections {
    cursor info, abbrev, str, ranges, loc;
    size_t file_size; /* of the file that holds them, which bounds the work of reading */
} dwarf_sections;

#endif
