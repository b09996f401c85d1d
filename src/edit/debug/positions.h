/* Keeping the source positions of code that is cloned from another module. */
#ifndef PTX_EDIT_DEBUG_POSITIONS_H
#define PTX_EDIT_DEBUG_POSITIONS_H

#include "edit/editor.h"

/* `copy` is a fresh clone of a node of `from`. Gives its `.loc`s this module's numbers for their
 * files and labels for their function names, and adds the `.file`s and names that it lacks. */
void debug_adopt_positions(editor *edit, const ptx_module *from, ptx_node copy);

/* `node` has just been inserted. If it is a cloned `.file` or .debug_str, it takes the place of
 * what was added for the `.loc`s that were cloned before it. */
void debug_merge_inserted(editor *edit, ptx_node node);

#endif
