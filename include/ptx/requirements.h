/* The lowest `.version` and `.target` under which a module is valid. */
#ifndef PTX_REQUIREMENTS_H
#define PTX_REQUIREMENTS_H

#include <ptx/diagnostics.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_requirements ptx_requirements;

typedef struct ptx_requirements_options {
    size_t size;
    bool optix; /* as in ptx_check_options */
} ptx_requirements_options;

typedef enum ptx_requirement {
    PTX_REQUIRED_VERSION = 0, /* the lowest under which any target will do */
    PTX_REQUIRED_TARGET = 1   /* the lowest that will do under that version */
} ptx_requirement;

/* The options of the module's `.target` count as part of it. `ptxas -c` refuses versions
 * before 3.1, so those are offered only to a module that has such a version, or needs one.
 *
 * A module that no header makes valid still gives PTX_OK, and ptx_requirements_errors(). Fails with
 * PTX_ERROR_MEMORY, PTX_ERROR_ARGUMENT, or like ptx_symbols_new(). Release the result with
 * ptx_requirements_free(); it owns its list and its strings, and may outlive the module. */
PTX_API ptx_status ptx_requirements_new(const ptx_module *module,
                                        const ptx_requirements_options *options,
                                        ptx_requirements **out);

PTX_API void ptx_requirements_free(ptx_requirements *requirements);

/* Empty unless no header will do. It then holds the first errors that say why, with a warning if
 * the module's version is newer than this release knows, and the functions below return NULL, none,
 * 0 or false. */
PTX_API const ptx_diagnostics *ptx_requirements_errors(const ptx_requirements *requirements);

/* Such as "7.8", or "sm_90a". */
PTX_API const char *ptx_requirement_value(const ptx_requirements *requirements,
                                          ptx_requirement which);

/* The first node that rules out the next lower value, and a sentence for people that says what it
 * needs. There may be a sentence with no node; there is neither if the value is the lowest of all.
 */
PTX_API ptx_node ptx_requirement_node(const ptx_requirements *requirements, ptx_requirement which);
PTX_API const char *ptx_requirement_reason(const ptx_requirements *requirements,
                                           ptx_requirement which);

/* Whether every target after the lowest will do too. It is false when the module needs an `a` or
 * `f` target, or uses a feature that later targets lack. */
PTX_API bool ptx_requirements_allow_later_targets(const ptx_requirements *requirements);

/* Every target that will do, lowest first, each with the lowest version under which it does. NULL
 * when `index` is past the end. */
PTX_API size_t ptx_requirements_header_count(const ptx_requirements *requirements);
PTX_API const char *ptx_requirements_header_at(const ptx_requirements *requirements, size_t index,
                                               ptx_requirement which);

PTX_END_DECLARATIONS

#endif
