/* The DWARF in a module's `.section`s, in versions 2 to 5. To write some, see <ptx/debug.h>.
 *
 * Both functions add their errors and warnings to `diagnostics`, which may be NULL, at the
 * statement that holds the bad byte. They fail with PTX_ERROR_INPUT after an error, with
 * PTX_ERROR_SYNTAX if the module has syntax errors, and with PTX_ERROR_LIMIT or PTX_ERROR_MEMORY.
 */
#ifndef PTX_DEBUG_DATA_H
#define PTX_DEBUG_DATA_H

#include <ptx/diagnostics.h>

PTX_BEGIN_DECLARATIONS

/* Checks the DIEs, with their expressions and lists, against the module. What only cuda-gdb or
 * ptxas minds, such as a missing address class, is a warning. */
PTX_API ptx_status ptx_debug_check(const ptx_module *module, ptx_diagnostics *diagnostics);

/* Writes the DIEs as a tree for people to read, with labels and registers by name. It writes
 * nothing if there are none, or if they cannot be read. Also fails with PTX_ERROR_WRITE. */
PTX_API ptx_status ptx_debug_print(const ptx_module *module, ptx_diagnostics *diagnostics,
                                   ptx_write_fn *write, void *context);

PTX_END_DECLARATIONS

#endif
