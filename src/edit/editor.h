/* One edit as a transaction. Every change goes through the editor, which can take it back, so an
 * edit may change the tree first and look at the result afterwards. */
#ifndef PTX_EDIT_EDITOR_H
#define PTX_EDIT_EDITOR_H

#include <ptx/edit.h>

#include "ast/link.h"

typedef struct saved_span {
    ptx_node node;
    enum node_flag flag;
    ptx_span span;
} saved_span;

typedef struct editor {
    ptx_module *module;
    arena *scratch; /* lasts for the edit */
    /* What the edit has overwritten, oldest first. */
    VECTOR(saved_node) journal;
    VECTOR(saved_span) span_journal;
} editor;

typedef void edit_work(editor *edit, void *context);

/* Runs `work`, and undoes its changes if it fails. */
ptx_status edit_run(ptx_module *module, edit_work *work, void *context);

/* Ends the edit with `status`, and with a message at `node`, which may be NO_NODE. */
_Noreturn void edit_refuse(editor *edit, ptx_status status, ptx_node node, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Refuses a node that the module does not have. */
void edit_require_node(editor *edit, ptx_node node);

/* None of the following asks whether the tree stays well formed: see edit/verify.h. */

/* `node` has no parent, and `place.before` is none or a child of `place.parent`. */
void edit_link(editor *edit, ptx_place place, ptx_node node);

void edit_unlink(editor *edit, ptx_node node);

void edit_set_text(editor *edit, ptx_node node, const char *text);

/* Sets NODE_SPAN_SET or NODE_TRIVIA_SET, with its span. */
void edit_set_side_span(editor *edit, ptx_node node, enum node_flag flag, ptx_span span);

/* Gives a prototype that was written without its ';' one. */
void edit_add_semicolon(editor *edit, ptx_node function);

#endif
