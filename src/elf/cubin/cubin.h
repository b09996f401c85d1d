/* An untrusted CUDA ELF file, checked once so that its users need not check again. */
#ifndef PTX_ELF_CUBIN_CUBIN_H
#define PTX_ELF_CUBIN_CUBIN_H

#include "dwarf/read/input.h"
#include "elf/cuda_elf.h"
#include "elf/report.h"

/* Reads or writes a member of an ELF struct that lies, perhaps unaligned, at `record`. */
#define LOAD_MEMBER(record, type, member)                                                          \
    load_integer((record) + offsetof(type, member), sizeof(((type *)0)->member))
#define STORE_MEMBER(record, type, member, value)                                                  \
    store_integer((record) + offsetof(type, member), value, sizeof(((type *)0)->member))

typedef struct cubin_section {
    const char *name;
    Elf64_Shdr header;
    cursor contents; /* empty if the section takes no room in the file */
} cubin_section;

typedef struct cubin_symbol {
    const char *name;
    uint64_t value, size;
    uint32_t section; /* 0 if it is undefined or has a special index */
    uint8_t type;
    bool is_absolute;
} cubin_symbol;

typedef struct cubin {
    const uint8_t *bytes;
    size_t size;
    size_t section_table; /* its offset */
    cubin_section *sections;
    uint32_t section_count;
    uint32_t symbol_table; /* its index, or 0 */
    cubin_symbol *symbols;
    size_t symbol_count;
} cubin;

/* A copy that is aligned and writable, as cubin_open() needs. Refuses more than the largest image.
 */
uint8_t *cubin_copy(reporter *faults, arena *memory, const void *bytes, size_t size);

/* Refuses a damaged file. The bytes are not changed, and must outlive the result. */
cubin cubin_open(reporter *faults, uint8_t *bytes, size_t size);

/* The contents of the first section of that name; empty if there is none. */
cursor cubin_contents(const cubin *file, const char *name);

/* For the readers of DWARF, which work in `memory`. */
dwarf_input cubin_dwarf(const cubin *file, arena *memory);

/* Whether some code has an address. */
bool cubin_is_relocated(const cubin *file);

static inline bool is_loaded_function(const cubin *file, const cubin_symbol *symbol)
{
    return symbol->type == STT_FUNC && symbol->section != 0 &&
           file->sections[symbol->section].header.sh_addr != 0;
}

#endif
