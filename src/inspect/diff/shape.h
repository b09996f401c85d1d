/* The shape of a line: its tree as a string, with private names erased and listed beside it. */
#ifndef PTX_INSPECT_SHAPE_H
#define PTX_INSPECT_SHAPE_H

#include "inspect/diff/listing.h"
#include "support/buffer.h"

typedef struct shaper {
    const ptx_symbols *symbols;
    atom_table *shapes;
    buffer shape;
    listing *list;
    uint32_t first_name;         /* of the line being made */
    struct name_number *numbers; /* by symbol */
    bool *is_used;               /* by symbol: named by anything but debug data */
    bool *is_pinned;             /* by atom: spelled where we cannot follow a renaming */
    map stable_names; /* from a name with a hash in it to the same without, in `shapes` */
} shaper;

shaper shaper_new(arena *memory, const ptx_symbols *symbols, atom_table *shapes);

/* Later names and mentions go to `list`. */
void shape_start_listing(shaper *state, listing *list);

/* Adds the tree under `root`, stopping before `rest` if that is one of its nodes. */
void shape_add(shaper *state, ptx_node root, ptx_node rest);

/* Sets the shape and the names of the line, and starts the next. */
void shape_finish(shaper *state, listed_line *line);

/* A name of the module as shapes spell it. */
const char *shape_name(const shaper *state, atom name);

bool shape_label_is_used(const shaper *state, ptx_node label);

/* Whether a statement, or an operand of `.target`, serves only debuggers. */
bool is_debug_data(const ptx_module *module, ptx_node node);

#endif
