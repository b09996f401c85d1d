/* A module as the lines that a diff compares: no debug data, and private names set apart. */
#ifndef PTX_INSPECT_LISTING_H
#define PTX_INSPECT_LISTING_H

#include "resolve/symbols.h"

/* How much of its node a line shows. */
typedef enum line_extent {
    SHOWS_ALL,
    SHOWS_OPENING, /* up to the bracket that opens a block, section, parameters or initialiser */
    SHOWS_CLOSING,
    SHOWS_ROW /* from an element of an initialiser up to row_end() */
} line_extent;

typedef struct listed_line {
    ptx_node node;
    uint16_t extent; /* line_extent */
    uint16_t depth;
    /* Lines are equal if their shapes are, and their names correspond. */
    atom shape;
    uint32_t first_name, name_count; /* in `mentions` */
} listed_line;

/* A plain `.reg` declaration is no line, as `%r<N>` changes with every renumbering. A diff shows
 * it only if one of its registers changed type. */
typedef struct register_declaration {
    listed_line line; /* its shape is that of its qualifiers */
    uint32_t before;  /* the line that follows it */
} register_declaration;

/* A function, or the rest of the module. Its private names are numbered from 0. */
typedef struct listing {
    const ptx_symbols *symbols;
    ptx_node node;
    atom name; /* of a function, among the shapes */
    VECTOR(listed_line) lines;
    VECTOR(uint32_t) mentions;
    VECTOR(const symbol_entry *) names;
    VECTOR(register_declaration) registers;
    map register_index; /* from a DECLARATION to 1 + its index */
} listing;

/* NULL unless the symbol is a register from one of `registers`. */
const register_declaration *listed_register(const listing *list, const symbol_entry *symbol);

/* The first element of the row after the one that starts at `first`. */
ptx_node row_end(const ptx_module *module, ptx_node first);

static inline const uint32_t *line_names(const listing *list, const listed_line *line)
{
    return list->mentions.items + line->first_name;
}

#endif
