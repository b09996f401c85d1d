/* Whole-module edits, as ptxfmt offers them. They fail like those of <ptx/edit.h>, take time linear
 * in the size of the module, and keep a valid module valid. */
#ifndef PTX_TRANSFORM_H
#define PTX_TRANSFORM_H

#include <ptx/edit.h>

PTX_BEGIN_DECLARATIONS

/* Removes `.loc`, `.file`, `.section`, `@@DWARF`, the `debug` target option, and the labels that
 * are there only for them. */
PTX_API ptx_status ptx_strip_debug(ptx_module *module);

/* Keeps one kernel or function and what it needs: callees, variables, prototypes and `.file`
 * entries, and the DIEs of those with their types. Debug sections that cannot be cut down are
 * removed if they refer to anything else. Fails with PTX_ERROR_NOT_FOUND if no function has that
 * name; ptx_edit_errors() then lists the near ones. */
PTX_API ptx_status ptx_keep_only(ptx_module *module, const char *name);

PTX_END_DECLARATIONS

#endif
