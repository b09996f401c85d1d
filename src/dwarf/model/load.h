/* From a module's sections to the model. */
#ifndef PTX_DWARF_MODEL_LOAD_H
#define PTX_DWARF_MODEL_LOAD_H

#include "dwarf/model/model.h"
#include "resolve/symbols.h"

/* Why a module's DIEs cannot be read. */
typedef struct load_failure {
    ptx_status status; /* PTX_ERROR_INPUT or PTX_ERROR_LIMIT */
    ptx_node node;     /* may be none */
    const char *message;
} load_failure;

/* A model without units if the module has no DIEs. NULL if they are faulty, or hold a name where
 * the model has no room for one; `failure` then says why. */
dwarf_model *dwarf_load(arena *memory, const ptx_symbols *symbols, load_failure *failure);

/* Whether a model stands for the section, so that the section goes when a model is written. Indexes
 * that a debugger can do without, such as .debug_aranges, go too. */
bool dwarf_replaces_section(const char *name);

#endif
