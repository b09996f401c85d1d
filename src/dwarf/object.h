/* An ELF file in the making: sections, symbols and relocations. */
#ifndef PTX_DWARF_OBJECT_H
#define PTX_DWARF_OBJECT_H

#include "dwarf/bytes.h"
#include "dwarf/cuda_elf.h"
#include "dwarf/report.h"
#include "support/vector.h"

typedef struct section {
    const char *name;
    uint32_t index;
    uint32_t type, link, info;
    uint64_t flags, alignment, entry_size;
    /* The contents are in `data`, unless the section borrows them or has none. */
    buffer data;
    const void *borrowed;
    uint64_t size;
    VECTOR(Elf64_Rela) relocations;
} section;

typedef struct object {
    reporter *faults;
    uint32_t flags; /* e_flags */
    VECTOR(section *) sections;
    section *section_names, *symbol_names, *symbol_table;
    VECTOR(Elf64_Sym) symbols;
    VECTOR(Elf64_Word) symbol_sections;
} object;

void object_init(object *file, reporter *faults);

/* The name must outlive the object. */
section *object_add_section(object *file, const char *name, uint32_t type, uint64_t flags);

/* Returns its index. Local symbols must come first. `home` is NULL for an undefined symbol. */
uint32_t object_add_symbol(object *file, const char *name, const section *home, Elf64_Sym symbol);

/* Adds a relocation for bytes that are there already, and also stores the addend in them: without
 * that, cuda-gdb finds nothing in the non-relocated image. */
void section_relocate(section *target, uint64_t offset, uint32_t type, uint32_t symbol,
                      int64_t addend);

/* Appends an address of 4 or 8 bytes. */
void section_put_address(section *target, size_t width, uint32_t symbol, int64_t addend);

/* A file in memory, as libelf writes only to a descriptor. */
typedef struct written_file {
    int descriptor;
    size_t size;
} written_file;

/* The object is used up. The result does not need it, and is closed when `holder` is freed. */
written_file *object_write(object *file, arena *holder);

/* Returns the bytes in a block of `memory`. */
uint8_t *written_file_read(const written_file *file, reporter *faults, arena *memory);

#endif
