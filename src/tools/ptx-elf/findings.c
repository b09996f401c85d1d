#include "tools/ptx-elf/findings.h"

ptx_diagnostics *findings_new(void)
{
    ptx_diagnostics *list;

    ptx_diagnostics_new(NULL, &list);
    return cli_allocated(list);
}

exit_status findings_finish(ptx_diagnostics *list, const char *path, ptx_status status)
{
    const bool is_explained = ptx_diagnostics_error_count(list) > 0 && status != PTX_ERROR_MEMORY;

    cli_show_diagnostics(stderr, path, list);
    ptx_diagnostics_free(list);
    if (!is_explained)
        return cli_status(stderr, path, status);
    return status == PTX_ERROR_WRITE ? EXIT_TROUBLE : EXIT_FAULT;
}
