/* The PTX text that an image holds, and the line of each instruction in it. */
#ifndef PTX_ELF_IMAGE_LISTING_H
#define PTX_ELF_IMAGE_LISTING_H

#include <ptx/tree.h>

#include "dwarf/bytes.h"
#include "elf/report.h"
#include "support/vector.h"

typedef struct listing {
    arena *memory;            /* its own */
    const ptx_module *parsed; /* the module, or for an edited one what it prints as */
    const char *text;         /* of `parsed` */
    size_t length;
    uint32_t *lines;          /* by node id, for an edited module */
    VECTOR(ptx_span) omitted; /* in the order of the text */
    uint32_t offset, line;    /* the last that were asked for */
} listing;

/* Fails with PTX_ERROR_SYNTAX if the reporter's module has syntax errors. */
void listing_init(listing *text, reporter *faults);

/* `node` is a function or an instruction. It is quickest to ask in the order of the text. */
uint32_t listing_line(listing *text, ptx_node node);

static inline bool is_unlisted(ptx_node_kind kind)
{
    return kind == PTX_NODE_LOC || kind == PTX_NODE_SECTION || kind == PTX_NODE_DWARF;
}

/* To be called for each statement of such a kind, in order. */
void listing_omit(listing *text, ptx_node statement);

/* Walks the statements of the module and of its functions, from the root. `kind` is the node's. */
static inline ptx_node next_statement(const ptx_module *module, ptx_node node, ptx_node_kind kind)
{
    const ptx_node next = kind == PTX_NODE_FUNCTION ? ptx_node_child(module, node, PTX_FIELD_BODY)
                          : kind == PTX_NODE_MODULE || kind == PTX_NODE_BLOCK
                              ? ptx_node_first_child(module, node)
                              : ptx_node_next_sibling(module, node);

    return next.id != 0 ? next : ptx_walk_skip(module, ptx_module_root(module), node);
}

#endif
