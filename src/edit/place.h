/* Places in the tree. */
#ifndef PTX_EDIT_PLACE_H
#define PTX_EDIT_PLACE_H

#include "edit/editor.h"

/* Refuses a place that the tree does not have. */
void place_require(editor *edit, ptx_place place);

/* The same place for edit_link(): the end of a field is before the children of later fields. */
ptx_place place_among_siblings(const ptx_module *module, ptx_place place);

#endif
