/* The sections of an ELF file of any class, by libelf, which reads only their headers. */
#ifndef PTX_ELF_BINARY_SECTIONS_H
#define PTX_ELF_BINARY_SECTIONS_H

#include <libelf.h>

#include "elf/binary/region.h"
#include "support/vector.h"

typedef struct named_section {
    const char *name;
    region contents;
    uint64_t address; /* 0 in an object */
} named_section;

typedef struct section_list {
    VECTOR(named_section) sections;
    bool is_cubin;
} section_list;

/* libelf's handle on a whole file or archive, or on the next member of `archive` if that is not
 * NULL. It is ended with `memory`. */
Elf *libelf_open(reporter *faults, arena *memory, const region *file, Elf *archive);

/* The sections that have contents and a wanted name. Together they are no
 * larger than the file. */
section_list find_sections(reporter *faults, arena *memory, Elf *elf, const region *file,
                           bool (*is_wanted)(const char *name));

/* The first of that name, or NULL. */
const named_section *section_named(const section_list *list, const char *name);

#endif
