/* A module's DIEs, with labels and registers by name. */
#include <ptx/debug_data.h>

#include "tools/ptx-inspect/command.h"

exit_status run_dwarf(const request *asked, const input *file)
{
    ptx_diagnostics *faults;

    (void)asked;
    ptx_diagnostics_new(NULL, &faults);
    const ptx_status status =
        ptx_debug_print(file->module, cli_allocated(faults), cli_write, stdout);
    const bool is_explained = ptx_diagnostics_error_count(faults) > 0;

    cli_show_diagnostics(stderr, file->name, faults);
    ptx_diagnostics_free(faults);
    return is_explained ? EXIT_FAULT : cli_status(stderr, file->name, status);
}
