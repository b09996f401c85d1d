/* One module from several. docs/ptx-link.md gives the rules. */
#ifndef PTX_LINK_H
#define PTX_LINK_H

#include <ptx/diagnostics.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_link_input {
    const ptx_module *module;
    const char *name; /* what diagnostics call it */
} ptx_link_input;

typedef struct ptx_link_options {
    size_t size;
    /* Keeps only these kernels or functions and what they need, as ptx_keep_only() does for one. */
    const char *const *only;
    size_t only_count;
} ptx_link_options;

/* Makes a new module in canonical style, with the first input's allocator, in time linear in the
 * size of the inputs. What no input defines stays `.extern`. The inputs should be valid; ask
 * ptx_check() whether the whole is, since it may pass a limit that its parts keep to.
 *
 * `errors` may be NULL. Else it receives a list, or NULL after PTX_ERROR_MEMORY and
 * PTX_ERROR_ARGUMENT. There ptx_diagnostic_source_file() is the name of an input. Release it with
 * ptx_diagnostics_free(). Fails with:
 *
 *   PTX_ERROR_CONFLICT   two inputs define one name, or disagree on a name or in their headers
 *   PTX_ERROR_INPUT      an input is too faulty to link, or its debug information cannot be read
 *   PTX_ERROR_NOT_FOUND  no function has a name in `only`
 *   PTX_ERROR_SYNTAX     an input has a syntax error
 *   PTX_ERROR_ARGUMENT   there is no input
 *   PTX_ERROR_LIMIT, PTX_ERROR_MEMORY */
PTX_API ptx_status ptx_link(const ptx_link_input *inputs, size_t count,
                            const ptx_link_options *options, ptx_module **out,
                            ptx_diagnostics **errors);

PTX_END_DECLARATIONS

#endif
