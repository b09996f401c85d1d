#include "tools/ptx-run/profile/callgrind.h"

#include <ctype.h>
#include <inttypes.h>

#include "tools/common/counts/counts.h"
#include "tools/common/demangle.h"
#include "tools/common/source_path.h"

/* The sums of the functions' own lines. A counter is an event unless that is 0. To free(). */
static uint64_t *totals_of(const collection *all)
{
    uint64_t *totals = counts_new();

    for (size_t i = 0; i < all->functions.count; i++) {
        const list *lines = &((const profiled_function *)all->functions.items[i])->lines;

        for (size_t line = 0; line < lines->count; line++) {
            const line_cost *cost = lines->items[line];

            for (size_t counter = 0; !cost->callee && counter < counter_count(); counter++)
                totals[counter] += cost->counts[counter];
        }
    }
    return totals;
}

/* A file needs one event, even if nothing ran. */
static bool is_event(const uint64_t *totals, size_t counter)
{
    return counter == 0 || totals[counter] > 0;
}

/* It has only letters and digits: "loads.global" becomes "LoadsGlobal". */
static void write_event_name(FILE *out, const char *name)
{
    for (bool starts_word = true; *name; name++) {
        const int character = (unsigned char)*name;

        if (isalnum(character))
            fputc(starts_word ? toupper(character) : character, out);
        starts_word = !isalnum(character);
    }
}

static void write_counts(FILE *out, const uint64_t *totals, const uint64_t *counts)
{
    for (size_t counter = 0; counter < counter_count(); counter++) {
        if (is_event(totals, counter))
            fprintf(out, " %" PRIu64, counts[counter]);
    }
    fputc('\n', out);
}

/* Frees `value`. */
static void write_field(FILE *out, const char *key, char *value)
{
    fputs(key, out);
    cli_write_escaped(out, value);
    fputc('\n', out);
    free(value);
}

static void write_header(FILE *out, const uint64_t *totals, const char *subject)
{
    fputs("# callgrind format\nversion: 1\ncreator: ptx-run\n", out);
    write_field(out, "cmd: ", cli_format("%s", subject));
    fputs("positions: line\n", out);
    for (size_t counter = 0; counter < counter_count(); counter++) {
        if (!is_event(totals, counter))
            continue;
        fputs("event: ", out);
        write_event_name(out, counter_name(counter));
        fprintf(out, " : %s\n", counter_name(counter));
    }
    fputs("events:", out);
    for (size_t counter = 0; counter < counter_count(); counter++) {
        if (!is_event(totals, counter))
            continue;
        fputc(' ', out);
        write_event_name(out, counter_name(counter));
    }
    fputs("\nsummary:", out);
    write_counts(out, totals, totals);
}

static char *path_of(const profiled_function *function, const code_line *line)
{
    return line->ptx ? cli_format("%s", line->file)
                     : source_path(line->file, function->module->path);
}

static void write_function(FILE *out, const profiled_function *function, const uint64_t *totals)
{
    const char *file = function->start.file;

    write_field(out, "\nfl=", path_of(function, &function->start));
    write_field(out, "fn=", demangled(function->name));
    for (size_t i = 0; i < function->lines.count; i++) {
        const line_cost *cost = function->lines.items[i];
        const profiled_function *callee = cost->callee;

        if (strcmp(cost->line.file, file) != 0)
            write_field(out, "fi=", path_of(function, &cost->line));
        file = cost->line.file;
        if (callee) {
            write_field(out, "cfi=", path_of(callee, &callee->start));
            write_field(out, "cfn=", demangled(callee->name));
            fprintf(out, "calls=%" PRIu64 " %" PRIu32 "\n", cost->calls, callee->start.number);
        }
        fprintf(out, "%" PRIu32, cost->line.number);
        write_counts(out, totals, cost->counts);
    }
}

void write_callgrind(FILE *out, const collection *all, const char *subject)
{
    uint64_t *totals = totals_of(all);

    write_header(out, totals, subject);
    for (size_t i = 0; i < all->functions.count; i++) {
        const profiled_function *function = all->functions.items[i];

        if (function->lines.count > 0)
            write_function(out, function, totals);
    }
    free(totals);
}
