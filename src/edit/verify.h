/* Refusing an edit if no PTX text would parse to the tree that it leaves. Each function is called
 * after the change, and fails the edit unless what its comment says is true. */
#ifndef PTX_EDIT_VERIFY_H
#define PTX_EDIT_VERIFY_H

#include "edit/editor.h"

/* That the node's kind may fill its field, and that its blocks don't nest too deep there. */
void verify_position(editor *edit, ptx_node node);

/* That the field has neither too few children nor too many. */
void verify_count(editor *edit, ptx_node parent, ptx_field field);

/* That printing and parsing the statement around the node gives the same tree. So rules that the
 * schema lacks, such as precedence and the spelling of names, are written only in the grammar. */
void verify_text(editor *edit, ptx_node node);

/* Whether each child of the node is verified alone, so that a long list is cheap to edit. */
static inline bool verifies_each_child(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_VECTOR ||
           node_kind(module, node) == PTX_NODE_PARAMETERS;
}

/* That a statement, which may be NO_NODE, would not be parsed as one with the next. A prototype
 * without its ';' is given one instead. */
void verify_end(editor *edit, ptx_node statement);

#endif
