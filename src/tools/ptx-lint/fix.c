#include "tools/ptx-lint/fix.h"

#include <stdlib.h>

#include "tools/common/modules.h"
#include "tools/common/replace.h"
#include "tools/common/text_stream.h"

/* A statement shows its next fault only when the one before is mended. */
enum {
    MAX_ROUNDS = 32
};

/* Writes the text with each safe fix that overlaps no earlier one, and counts those. */
static size_t write_fixed(FILE *out, const input *file, const ptx_diagnostics *found)
{
    size_t count = 0, copied = 0;

    for (size_t index = 0; index < ptx_diagnostics_count(found); index++) {
        ptx_span old;
        bool is_safe;
        const char *replacement =
            ptx_diagnostic_fix(ptx_diagnostics_at(found, index), &old, &is_safe);

        if (!replacement || !is_safe || old.start < copied)
            continue;
        fwrite(file->text + copied, 1, old.start - copied, out);
        fputs(replacement, out);
        copied = old.end;
        count++;
    }
    fwrite(file->text + copied, 1, file->length - copied, out);
    return count;
}

/* Makes `*fixed` from `file`, and adds to `*count`. Close `fixed` whatever this returns. */
static exit_status fix_once(const input *file, const settings *chosen, input *fixed, size_t *count,
                            FILE *errors)
{
    ptx_check_options options = chosen->check;
    ptx_diagnostics *found;
    text_stream text;

    *fixed = (input){.name = file->name};
    options.max_errors = PTX_KEPT_SYNTAX_ERRORS;

    const ptx_status status = ptx_check(file->module, &options, &found, NULL);

    if (status != PTX_OK)
        return cli_status(errors, file->name, status);
    *count += write_fixed(text_stream_open(&text), file, found);
    fixed->text = text_stream_close(&text);
    fixed->length = text.length;
    ptx_diagnostics_free(found);
    return input_parse_text(fixed, errors);
}

static exit_status fix_text(const input *original, const settings *chosen, FILE *errors)
{
    input latest = {0};
    exit_status status = EXIT_CLEAN;
    size_t count = 0, before = SIZE_MAX;

    for (size_t round = 0; round < MAX_ROUNDS && count != before && status == EXIT_CLEAN; round++) {
        input next;

        before = count;
        status = fix_once(round == 0 ? original : &latest, chosen, &next, &count, errors);
        input_close(&latest);
        latest = next;
    }
    if (status == EXIT_CLEAN && count > 0)
        status = rewrite_file(&(new_file){original->name, latest.text, latest.length},
                              original->text, original->length, errors);
    if (status == EXIT_CLEAN && count > 0)
        cli_error(errors, "%s: fixed %zu error%s", original->name, count, count == 1 ? "" : "s");
    input_close(&latest);
    return status;
}

exit_status fix_file(const char *path, const settings *chosen, FILE *errors)
{
    input file;

    if (!is_plain_ptx_file(path))
        return EXIT_CLEAN;

    exit_status status = input_parse(&file, path, NULL, errors);

    if (status == EXIT_CLEAN)
        status = fix_text(&file, chosen, errors);
    input_close(&file);
    return status;
}
