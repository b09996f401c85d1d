/* The PTX text that an image holds, and the line of each instruction in it. */
#ifndef PTX_ELF_IMAGE_LISTING_H
#define PTX_ELF_IMAGE_LISTING_H

#include <ptx/tree.h>

#include "dwarf/bytes.h"
#include "elf/report.h"

typedef struct listing {
    const ptx_module *parsed; /* the module, or for an edited one what it prints as */
    uint32_t *lines;          /* by node id, for an edited module */
} listing;

/* Fails with PTX_ERROR_SYNTAX if the reporter's module has syntax errors. */
void listing_init(listing *text, reporter *faults);

/* `node` is a function or an instruction. */
uint32_t listing_line(const listing *text, ptx_node node);

/* Writes the contents of .nv_debug_ptx_txt. */
void listing_write(const listing *text, buffer *out);

/* Walks the statements of the module and of its functions, from the root. */
ptx_node next_statement(const ptx_module *module, ptx_node node);

#endif
