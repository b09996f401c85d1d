#include "tools/ptx-lsp/document/verdict.h"

#include "tools/common/array.h"
#include "tools/common/config/config_file.h"
#include "tools/common/text_stream.h"

enum {
    MAX_FINDINGS = 1000
};

/* A file with a mistake counts for nothing, as it would be hard to tell which of its lines did. */
static settings settings_for(const char *path, input *config, FILE *errors)
{
    settings chosen = settings_new();
    char *directory = directory_of(path), *found;

    if (config_file_find(directory, &found, errors) && found &&
        !config_file_read(config, found, &chosen, errors)) {
        settings_free(&chosen);
        chosen = settings_new();
    }
    free(found);
    free(directory);
    return chosen;
}

/* Errors have the first claim to the room. */
static void add_findings(verdict *made, const input *file, const settings *chosen)
{
    const ptx_diagnostics *list = made->module.diagnostics;
    finding_maker maker = {.file = file, .module = &made->module, .sources = &made->sources};
    size_t errors_left = ptx_diagnostics_error_count(list);

    for (size_t index = 0; index < ptx_diagnostics_count(list); index++) {
        const ptx_diagnostic *diagnostic = ptx_diagnostics_at(list, index);
        const bool is_error = ptx_diagnostic_severity(diagnostic) == PTX_ERROR;

        errors_left -= is_error;
        if (made->count + (is_error ? 0 : errors_left) >= MAX_FINDINGS) {
            made->unlisted++;
            continue;
        }

        finding found = finding_make(&maker, diagnostic, ptx_diagnostic_rule(diagnostic));

        if (settings_hide(chosen, &found))
            finding_free(&found);
        else
            ARRAY_PUSH(made->findings, made->count, found);
    }
    finding_maker_free(&maker);
}

verdict *verdict_of(const input *file, const char *path)
{
    verdict *made = cli_allocated(calloc(1, sizeof *made));
    text_stream trouble;
    FILE *errors = text_stream_open(&trouble);
    input config = {0};

    /* Like standard input to ptx-lint, a text without a path lies in the working directory. */
    made->sources.holder = path ? path : "untitled";

    settings chosen = settings_for(made->sources.holder, &config, errors);

    chosen.check.max_errors = MAX_FINDINGS;
    if (!path || !settings_exclude(&chosen, path)) {
        const ptx_status status = ptx_lint(file->module, &chosen.check, chosen.rules,
                                           &made->module.diagnostics, &made->unlisted);

        if (cli_status(errors, "cannot check the file", status) == EXIT_CLEAN)
            add_findings(made, file, &chosen);
    }
    settings_free(&chosen);
    input_close(&config);
    made->trouble = text_stream_close(&trouble);
    return made;
}

void verdict_free(verdict *made)
{
    if (!made)
        return;
    for (size_t index = 0; index < made->count; index++)
        finding_free(&made->findings[index]);
    checked_module_close(&made->module);
    source_set_free(&made->sources);
    free(made->findings);
    free(made->trouble);
    free(made);
}
