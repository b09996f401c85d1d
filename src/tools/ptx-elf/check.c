#include "tools/ptx-elf/check.h"

#include "tools/common/paths.h"
#include "tools/ptx-elf/findings.h"

static exit_status check_file(const char *path, const char *stdin_name)
{
    input file;
    exit_status status = input_parse_cleanly(&file, path, stdin_name, stderr);

    if (status == EXIT_CLEAN)
        status = input_require_ptx(&file, file.name, stderr);
    if (status == EXIT_CLEAN) {
        ptx_diagnostics *findings = findings_new();
        status = findings_finish(findings, file.name, ptx_check_dwarf(file.module, findings));
    }
    input_close(&file);
    return status;
}

exit_status run_check(const request *asked)
{
    path_list files = {0};
    exit_status status = paths_collect(&files, asked->operands, asked->operand_count);

    for (size_t index = 0; index < files.count; index++)
        status = worse(status, check_file(files.paths[index], asked->stdin_name));
    paths_free(&files);
    return status;
}
