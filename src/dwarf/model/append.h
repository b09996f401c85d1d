/* Joining the debug information of several modules. */
#ifndef PTX_DWARF_MODEL_APPEND_H
#define PTX_DWARF_MODEL_APPEND_H

#include "dwarf/model/model.h"

/* How the names and files of one module are known in another. Either function may be NULL. */
typedef struct dwarf_mapping {
    /* For a label, variable or function, and for a section such as .debug_line. Returns `name` to
     * keep it. The result is copied at once. */
    const char *(*name)(void *context, const char *name);
    /* For the index of a `.file`; never asked about 0. */
    uint64_t (*file)(void *context, uint64_t index);
    void *context;
} dwarf_mapping;

/* Copies the units of `from` to the end of `model`. The copies' terms have no `symbol`. */
void dwarf_append(dwarf_model *model, const dwarf_model *from, const dwarf_mapping *mapping);

#endif
