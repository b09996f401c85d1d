/* Whether ptxas would accept a module, and if not, why. */
#ifndef PTX_CHECK_H
#define PTX_CHECK_H

#include <ptx/diagnostics.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_check_options {
    size_t size;
    /* Checks as if every `.target` named this architecture, such as "sm_90a". The module may then
     * lack one. */
    const char *target;
    /* Checks as if `.version` said this, such as "8.5". Likewise. */
    const char *ptx_version;
    /* Allows calls of the undeclared `_optix_*` and `_rt_*` functions that OptiX supplies. */
    bool optix;
    /* Errors after this many are only counted. 0 keeps them all. */
    size_t max_errors;
    /* Also asks whether the module assembles for this device, such as "sm_80", as the -arch of
     * ptxas does. */
    const char *arch;
} ptx_check_options;

/* Checks a parsed, built or edited module, which is valid if the list holds no error. Its
 * syntax errors are among them. `dropped`, which may be NULL, receives the number of errors past
 * `max_errors`. Fails like ptx_symbols_new(), or with PTX_ERROR_ARGUMENT if the options hold a
 * target or version that this release does not know. Release the list with
 * ptx_diagnostics_free(); it may outlive the module. */
PTX_API ptx_status ptx_check(const ptx_module *module, const ptx_check_options *options,
                             ptx_diagnostics **out, size_t *dropped);

/* Whether the options may hold this `target` or `arch`, or this `ptx_version`. */
PTX_API bool ptx_target_is_known(const char *target);
PTX_API bool ptx_version_is_known(const char *version);

PTX_END_DECLARATIONS

#endif
