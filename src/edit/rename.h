/* Renaming symbols as one step of a larger edit. */
#ifndef PTX_EDIT_RENAME_H
#define PTX_EDIT_RENAME_H

#include "edit/editor.h"
#include "resolve/symbols.h"

/* `before` describes the module as it is, and `new_names` has a name or NULL for each of its ids.
 * Refuses a renaming that would change the meaning of any name. */
void rename_symbols(editor *edit, const ptx_symbols *before, const char *const *new_names);

#endif
