#include "tools/ptxfmt/cut.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/demangle.h"
#include "tools/common/report/wording.h"

enum {
    MAX_LISTED = 10
};

/* The PTX names of the functions that a user's name may mean. */
typedef struct candidates {
    const char *names[MAX_LISTED];
    size_t count;
} candidates;

/* A function may be declared more than once. */
static void add_candidate(candidates *found, const char *name)
{
    for (size_t index = 0; index < found->count; index++) {
        if (strcmp(found->names[index], name) == 0)
            return;
    }
    if (found->count < MAX_LISTED)
        found->names[found->count++] = name;
}

/* A function that has that very name in PTX is the only candidate. */
static candidates find_candidates(const ptx_module *module, const char *wanted)
{
    candidates found = {.count = 0};

    for (ptx_node node = ptx_node_first_child(module, ptx_module_root(module)); node.id;
         node = ptx_node_next_sibling(module, node)) {
        const char *name = ptx_node_name(module, node);

        if (ptx_node_kind_of(module, node) != PTX_NODE_FUNCTION)
            continue;
        if (strcmp(name, wanted) == 0)
            return (candidates){{name}, 1};
        if (function_name_matches(wanted, name))
            add_candidate(&found, name);
    }
    return found;
}

static exit_status report_ambiguity(const input *file, const char *wanted, const candidates *found,
                                    FILE *errors)
{
    cli_error(errors, "%s: '%s' names more than one function; give one such as:", file->name,
              wanted);
    for (size_t index = 0; index < found->count; index++) {
        char *readable = demangled(found->names[index]);

        cli_error(errors, "  '%s', which is %s", readable, found->names[index]);
        free(readable);
    }
    return EXIT_FAULT;
}

exit_status cut_down(const input *file, bool strip_debug, const char *only, FILE *errors)
{
    ptx_status status = strip_debug ? ptx_strip_debug(file->module) : PTX_OK;

    if (status == PTX_OK && only) {
        const candidates found = find_candidates(file->module, only);

        if (found.count > 1)
            return report_ambiguity(file, only, &found, errors);
        /* Given a name that no function has, the library lists the near ones. */
        status = ptx_keep_only(file->module, found.count == 1 ? found.names[0] : only);
    }
    if (ptx_diagnostics_count(ptx_edit_errors(file->module)) == 0)
        return cli_status(errors, file->name, status);
    show_readable_diagnostics(errors, file->name, ptx_edit_errors(file->module));
    return EXIT_FAULT;
}
