/* Putting the model of debug information into a module. */
#ifndef PTX_EDIT_DEBUG_STORE_H
#define PTX_EDIT_DEBUG_STORE_H

#include "dwarf/model/model.h"
#include "edit/editor.h"

/* Whether the statement is a `.section` that a model stands for. */
bool debug_is_modelled(const ptx_module *module, ptx_node statement);

/* Removes those sections, and writes the model's at the end of the module. `version` is the
 * module's, as in 85, and at least 20. */
void debug_store(editor *edit, const dwarf_model *model, unsigned version);

/* Whether sections can be written: older modules have `@@DWARF` lines. */
static inline bool debug_can_store(unsigned version)
{
    return version >= 20;
}

/* The first section of that name, or none. */
ptx_node debug_find_section(const ptx_module *module, const char *name);

/* Adds a string to .debug_str, which is made if need be, and returns a fresh label for it. */
const char *debug_add_string(editor *edit, ptx_node *section, const char *text);

/* Whether the section starts with such a string, and so was made for them. */
bool debug_has_only_added_strings(const ptx_module *module, ptx_node section);

#endif
