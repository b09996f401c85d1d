/* An ELF file in the making: sections, symbols and relocations. */
#ifndef PTX_ELF_OBJECT_OBJECT_H
#define PTX_ELF_OBJECT_OBJECT_H

#include "dwarf/write/output.h"
#include "elf/cuda_elf.h"
#include "support/vector.h"

enum {
    /* A large section is kept in blocks of about this size. They are never moved to make room, and
     * they fit in the memory that earlier steps have freed. */
    SECTION_BLOCK = 512 * 1024
};

typedef struct section {
    const char *name;
    uint32_t index;
    uint32_t name_offset; /* in the names of the sections */
    uint32_t type, link, info;
    uint64_t address, flags, alignment, entry_size;
    /* The contents are in `blocks` and then in `data`, or else are `size` bytes at `borrowed`. A
     * section of type SHT_NOBITS has only the size. */
    VECTOR(buffer) blocks;
    buffer data;
    const void *borrowed;
    uint64_t size, size_of_blocks;
    VECTOR(Elf64_Rela) relocations;
} section;

typedef struct object {
    arena *memory;
    uint32_t flags;  /* e_flags */
    bool is_for_x86; /* and not for a GPU */
    VECTOR(section *) sections;
    section *section_names, *symbol_names, *symbol_table;
    VECTOR(Elf64_Sym) symbols;
    VECTOR(Elf64_Word) symbol_sections;
    size_t size; /* of the file, once it is finished */
} object;

void object_init(object *file, arena *memory);

/* The name must last as long as the object. */
section *object_add_section(object *file, const char *name, uint32_t type, uint64_t flags);

void section_start_block(section *part);

/* Says that the bytes so far will not change, so that they may leave `data`. Not for a section with
 * relocations. */
static inline void section_settle(section *part)
{
    if (RARELY(part->data.length > SECTION_BLOCK - SECTION_BLOCK / 8))
        section_start_block(part);
}

static inline uint64_t section_size(const section *part)
{
    return part->borrowed || part->type == SHT_NOBITS ? part->size
                                                      : part->size_of_blocks + part->data.length;
}

/* Returns its index. Local symbols must come first. `home` is NULL for an undefined symbol. */
uint32_t object_add_symbol(object *file, const char *name, const section *home, Elf64_Sym symbol);

/* Adds a relocation for bytes that are there already, and also stores the addend in them: without
 * that, cuda-gdb finds nothing in the non-relocated image. */
void section_relocate(section *target, uint64_t offset, uint32_t type, uint32_t symbol,
                      int64_t addend);

/* Applies the section's relocations, given the address of each symbol. Without addresses, the
 * section gets the addends back. */
void section_apply_relocations(section *target, const uint64_t *addresses);

/* Lets the writers of DWARF append to the section. Each address becomes a relocation. */
dwarf_output section_output(section *target);

#endif
