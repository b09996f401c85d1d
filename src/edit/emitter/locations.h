/* From a variable's places to its DWARF location and address class. */
#ifndef PTX_EDIT_EMITTER_LOCATIONS_H
#define PTX_EDIT_EMITTER_LOCATIONS_H

#include "edit/emitter/emitter.h"
#include "resolve/symbols.h"

/* `symbols` binds the names in the places. */
void locate_variable(const debug_call *call, const ptx_symbols *symbols,
                     const variable_entry *variable);

#endif
