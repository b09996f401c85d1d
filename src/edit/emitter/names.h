/* Giving what a place names a name by which a debugger finds it, and nothing else. */
#ifndef PTX_EDIT_EMITTER_NAMES_H
#define PTX_EDIT_EMITTER_NAMES_H

#include "edit/emitter/emitter.h"
#include "resolve/symbols.h"

/* The places are in the tree, so they are renamed too. `symbols` still binds each node afterwards.
 */
void make_names_distinct(const debug_call *call, const ptx_symbols *symbols);

#endif
