/* Cutting a module down to some functions and what they need. */
#ifndef PTX_EDIT_EXTRACT_H
#define PTX_EDIT_EXTRACT_H

#include <ptx/transform.h>

/* ptx_keep_only(), for several names. */
ptx_status keep_only_these(ptx_module *module, const char *const *names, size_t count);

#endif
