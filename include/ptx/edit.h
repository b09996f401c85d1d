/* Changing a module's tree.
 *
 * Each function does all of its work or none of it, so the tree is always one that PTX text can
 * have. Whether that text would be valid is for ptx_check() to say. Besides the failures that it
 * names, each can fail with:
 *
 *   PTX_ERROR_MALFORMED  no text has the tree that would result
 *   PTX_ERROR_SYNTAX     the module, or the text given, has a syntax error
 *   PTX_ERROR_ARGUMENT   a node or place is not one of this module
 *   PTX_ERROR_LIMIT      past PTX_MAX_BLOCK_DEPTH or PTX_MAX_TEXT_LENGTH
 *   PTX_ERROR_MEMORY
 *
 * Nodes keep their ids wherever they move, and last as long as the module. A statement takes its
 * comments along: those on the lines before it, and on the rest of its last line. */
#ifndef PTX_EDIT_H
#define PTX_EDIT_H

#include <ptx/diagnostics.h>
#include <ptx/tree.h>

PTX_BEGIN_DECLARATIONS

/* Why the module's last edit failed; empty after a success and after PTX_ERROR_MEMORY. The module
 * owns the list, and the next edit changes it. */
PTX_API const ptx_diagnostics *ptx_edit_errors(const ptx_module *module);

/* Among the children of `parent` in `field`: before `before`, or last if that is none. */
typedef struct ptx_place {
    ptx_node parent;
    ptx_field field;
    ptx_node before;
} ptx_place;

/* These cannot fail: an edit refuses a place that makes no sense. The statements of a function are
 * those of its body. */
PTX_API ptx_place ptx_place_before(const ptx_module *module, ptx_node node);
PTX_API ptx_place ptx_place_after(const ptx_module *module, ptx_node node);
PTX_API ptx_place ptx_place_first(const ptx_module *module, ptx_node parent, ptx_field field);
PTX_API ptx_place ptx_place_last(const ptx_module *module, ptx_node parent, ptx_field field);

/* Parses `text` as what the place holds, and puts the nodes there: statements such as
 * "add.s32 %r1, %r2, 1;", operands such as "%r1, 4", a guard such as "!%p", a parameter, and so
 * on. Only statements keep their comments. `first`, which may be NULL, receives the first node. */
PTX_API ptx_status ptx_insert_text(ptx_module *module, ptx_place place, const char *text,
                                   ptx_node *first);

/* Puts a node at the place: a clone, a removed node, or one of the tree, which is thereby moved. */
PTX_API ptx_status ptx_insert(ptx_module *module, ptx_place place, ptx_node node);

/* Takes a node out of its parent. It can still be read, edited and inserted again. */
PTX_API ptx_status ptx_remove(ptx_module *module, ptx_node node);

/* Like ptx_insert_text() and ptx_insert(), in the place of `old`, which is removed. The first new
 * statement takes over the comments of the old one, unless it has its own. */
PTX_API ptx_status ptx_replace_text(ptx_module *module, ptx_node old, const char *text,
                                    ptx_node *first);
PTX_API ptx_status ptx_replace(ptx_module *module, ptx_node old, ptx_node replacement);

/* Copies a node of `from`, with all below it, into `module`, where the copy has no parent yet. The
 * two may be the same; only then are spans and comments copied too.
 *
 * From another module, each `.loc` gets this one's number for its file, and a `.file` or the name
 * of an inlined function is added if that is missing. This looks at each top-level statement of
 * both. Inserting a clone of the same `.file` later replaces the added one. */
PTX_API ptx_status ptx_clone(ptx_module *module, const ptx_module *from, ptx_node node,
                             ptx_node *copy);

/* Changes what ptx_node_text() gives: a name, an opcode with its modifiers, a literal, a qualifier
 * or an operator. The node keeps its kind. */
PTX_API ptx_status ptx_set_text(ptx_module *module, ptx_node node, const char *text);

/* Says which bytes of the parsed text a node stands for, so that ptx_node_span() and diagnostics
 * point there. It has no effect on printing. PTX_ERROR_ARGUMENT if they lie outside the text. */
PTX_API ptx_status ptx_set_span(ptx_module *module, ptx_node node, ptx_span span);

/* Renames the symbol that `node` declares or names, in every declaration and use. The declaration
 * `%r<8>` is renamed with all its elements, and `name` is their prefix. If DWARF has a
 * variable in a renamed register, its sections are written anew, at the end of the module.
 *
 * Fails with PTX_ERROR_CONFLICT if any name in the module would change its meaning,
 * PTX_ERROR_NOT_FOUND if the node has no symbol, or PTX_ERROR_ARGUMENT for a special register, a
 * single element of a range, or a name under which cuda-gdb could not find such a variable: it
 * needs a `%` and at most eight characters. */
PTX_API ptx_status ptx_rename(ptx_module *module, ptx_node node, const char *name);

/* The same for `count` symbols at once, so names can be swapped. Either call takes time linear in
 * the size of the module: prefer this one to a loop. */
PTX_API ptx_status ptx_rename_all(ptx_module *module, const ptx_node *nodes,
                                  const char *const *names, size_t count);

/* Sets `.version`, as in "8.5", and the architecture in `.target`, as in "sm_90a", and adds those
 * directives if they are missing. NULL leaves one as it is. Target options stay. */
PTX_API ptx_status ptx_retarget(ptx_module *module, const char *version, const char *target);

PTX_END_DECLARATIONS

#endif
