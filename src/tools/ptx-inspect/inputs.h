/* The modules that paths of the command line stand for. */
#ifndef PTX_INSPECT_INPUTS_H
#define PTX_INSPECT_INPUTS_H

#include "tools/ptx-inspect/command.h"

typedef exit_status module_fn(void *context, const input_module *module);

/* A zeroed one is empty. */
typedef struct kept_modules {
    list readers, paths;
} kept_modules;

typedef struct module_visitor {
    module_fn *visit;
    void *context;
    kept_modules *kept;       /* unless NULL, the modules last until release_modules() */
    bool takes_syntax_errors; /* else a module that has them is only reported */
    bool takes_copies;        /* else a module that several binaries hold is visited once */
} module_visitor;

/* Reports all trouble, which includes that there is nothing to visit. */
exit_status visit_modules(const request *asked, char *const *paths, size_t count,
                          const module_visitor *visitor);

/* Only now is it known whether reading them went well. */
exit_status release_modules(kept_modules *kept);

/* What messages call a path of the command line. */
const char *shown_name(const request *asked, const char *path);

/* The file that holds the module, such as `build/libk.a(k.o)`. To free(). */
char *holder_of(const input_module *module);

#endif
