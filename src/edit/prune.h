/* Removing many statements at once, for <ptx/transform.h>. */
#ifndef PTX_EDIT_PRUNE_H
#define PTX_EDIT_PRUNE_H

#include "edit/editor.h"
#include "resolve/symbols.h"

/* Removes the nodes for which `doomed`, indexed by id, is set, and the labels that served only
 * them. `table` describes the module as it is. */
void prune(editor *edit, const ptx_symbols *table, bool *doomed);

/* Dooms the `debug` option of each `.target`, and a `.target` that has nothing else. */
void doom_debug_option(const ptx_module *module, ptx_node target, bool *doomed);

#endif
