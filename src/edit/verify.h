/* Refusing edits that leave a tree which no text has. Each is called after the change. */
#ifndef PTX_EDIT_VERIFY_H
#define PTX_EDIT_VERIFY_H

#include "edit/editor.h"

/* That the node's kind may fill its field, and that its blocks don't nest too deep there. */
void verify_position(editor *edit, ptx_node node);

/* That the field has neither too few children nor too many. */
void verify_count(editor *edit, ptx_node parent, ptx_field field);

/* That the statement around the node reads back as it is. This leaves all that the schema does not
 * know, such as precedence and what a name can be, to the grammar. */
void verify_text(editor *edit, ptx_node node);

/* Whether each child of the node is verified alone, so that a long list is cheap to edit. */
static inline bool verifies_each_child(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_VECTOR ||
           node_kind(module, node) == PTX_NODE_PARAMETERS;
}

/* Sees to it that a statement, which may be NO_NODE, does not run on into the next one. */
void verify_end(editor *edit, ptx_node statement);

#endif
