/* The symbol table: the module's functions and aliases, and its variables that have a section or
 * are external. */
#ifndef PTX_ELF_IMAGE_ELF_SYMBOLS_H
#define PTX_ELF_IMAGE_ELF_SYMBOLS_H

#include "elf/image/builder.h"

void add_elf_symbols(builder *build);

/* The ELF symbol and the offset from it that give the address of `target`. False if it has none. */
bool address_of_symbol(const builder *build, ptx_symbol target, uint32_t *elf_symbol,
                       uint64_t *offset);

#endif
