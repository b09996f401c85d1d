/* Following renamed registers in a module's locations. */
#ifndef PTX_EDIT_DEBUG_REGISTERS_H
#define PTX_EDIT_DEBUG_REGISTERS_H

#include "edit/editor.h"
#include "resolve/symbols.h"

/* The symbols have just been renamed: `before` is the table from before that, and `new_names` is
 * indexed by its ids. Refuses a name that a debugger could not use. DIEs that cannot be read stay
 * as they are. */
void debug_rename_registers(editor *edit, const ptx_symbols *before, const char *const *new_names);

#endif
