/* Putting nodes in and taking them out, verified: the steps that larger edits are made of. */
#ifndef PTX_EDIT_SPLICE_H
#define PTX_EDIT_SPLICE_H

#include "edit/editor.h"

/* Each of these removes `old`, unless that is NO_NODE, and fills the place, which is then just
 * before it. */

/* Returns the first new node; NO_NODE, with nothing changed, if the text holds none. */
ptx_node splice_text(editor *edit, ptx_place place, ptx_node old, const char *text);

void splice_node(editor *edit, ptx_place place, ptx_node old, ptx_node node);

void splice_out(editor *edit, ptx_node node);

#endif
