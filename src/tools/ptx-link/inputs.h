/* The modules to link. */
#ifndef PTX_LINK_INPUTS_H
#define PTX_LINK_INPUTS_H

#include "tools/common/modules.h"
#include "tools/common/paths.h"

/* Start one with its first two members. */
typedef struct link_inputs {
    const char *arch; /* which modules of a binary to take; NULL if it has only one kind */
    const char *stdin_name;

    ptx_link_input *modules;
    size_t count;
    path_list files;
    module_reader **readers;
} link_inputs;

/* Reads and checks each, and reports all that is wrong. */
exit_status inputs_read(link_inputs *inputs, char *const *paths, size_t count);

void inputs_close(link_inputs *inputs);

/* Shows the errors that ptx_check() finds. */
exit_status require_valid(const ptx_module *module, const char *name);

#endif
