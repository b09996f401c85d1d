#include "tools/ptx-run/profile/lines.h"

#include <inttypes.h>

#include "tools/common/counts/bars.h"
#include "tools/common/counts/counts.h"
#include "tools/common/report/sources.h"

enum {
    LEADERS = 10,    /* of each column */
    MAX_EXCERPT = 80 /* bytes of a line */
};

static const char *const columns[] = {"instructions", "divergent_branches", "sectors",
                                      "bank_conflicts", "bytes"};

static uint64_t count_at(const list *lines, size_t line, size_t counter)
{
    return ((const line_cost *)lines->items[line])->counts[counter];
}

/* Marks the lines with the greatest counts, the earlier of equals first. Returns the greatest. */
static uint64_t mark_leaders(const list *lines, size_t counter, bool *is_shown)
{
    size_t leaders[LEADERS + 1], count = 0;

    for (size_t line = 0; line < lines->count; line++) {
        const uint64_t value = count_at(lines, line, counter);
        size_t at = count;

        for (; at > 0 && count_at(lines, leaders[at - 1], counter) < value; at--)
            leaders[at] = leaders[at - 1];
        leaders[at] = line;
        count += count < LEADERS && value > 0;
    }
    for (size_t i = 0; i < count; i++)
        is_shown[leaders[i]] = true;
    return count > 0 ? count_at(lines, leaders[0], counter) : 0;
}

/* With single spaces for its white space, and cut between characters. */
static void write_excerpt(FILE *out, const char *text)
{
    static const char blanks[] = " \t\r";
    char excerpt[MAX_EXCERPT + sizeof "..."];
    size_t length = 0;

    for (text += strspn(text, blanks); *text && length < MAX_EXCERPT;) {
        const size_t gap = strspn(text, blanks);

        if (gap == 0)
            excerpt[length++] = *text++;
        else if (*(text += gap))
            excerpt[length++] = ' ';
    }
    for (const char *next = text; length > 0 && (*next & 0xc0) == 0x80;)
        next = &excerpt[--length];
    snprintf(excerpt + length, sizeof "...", "%s", *text ? "..." : "");
    if (length > 0) {
        fputs("  ", out);
        cli_write_escaped(out, excerpt);
    }
}

static void write_line(FILE *out, source_set *sources, const code_line *line)
{
    source_file *file = line->ptx ? NULL : source_named(sources, line->file);

    cli_write_escaped(out, file ? source_file_path(file) : line->file);
    fprintf(out, ":%" PRIu32, line->number);
    write_excerpt(out, line->ptx ? line->ptx : source_file_line(file, line->number));
    fputc('\n', out);
}

void write_annotated_source(FILE *out, const profiled_function *kernel, bool is_whole)
{
    const list *lines = &kernel->lines;
    const size_t weight = counter_index(columns[0]);
    int *widths = cli_allocated(calloc(counter_count(), sizeof *widths));
    bool *is_shown = cli_allocated(calloc(lines->count + 1, sizeof *is_shown));
    const uint64_t heaviest = mark_leaders(lines, weight, is_shown);
    source_set sources = {.holder = kernel->module->path};
    size_t hidden = 0;

    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        const size_t counter = counter_index(columns[i]);

        widths[counter] = bars_column_width(counter, kernel->totals[counter]);
        mark_leaders(lines, counter, is_shown);
    }
    bars_write_heading(out, widths);
    for (size_t i = 0; i < lines->count; i++) {
        const line_cost *cost = lines->items[i];

        if (!is_whole && !is_shown[i]) {
            hidden++;
            continue;
        }
        bars_start_row(out, widths, cost->counts, cost->counts[weight], heaviest);
        write_line(out, &sources, &cost->line);
    }
    if (hidden > 0)
        fprintf(out, "  --by-line shows %zu more line%s\n", hidden, hidden == 1 ? "" : "s");
    source_set_free(&sources);
    free(is_shown);
    free(widths);
}

void write_line_costs_json(FILE *out, const profiled_function *kernel)
{
    fputc('[', out);
    for (size_t i = 0; i < kernel->lines.count; i++) {
        const line_cost *cost = kernel->lines.items[i];

        fputs(i > 0 ? "," : "", out);
        json_write(out,
                   json_pack("{so sI so}", "file", json_from_text(cost->line.file), "line",
                             (json_int_t)cost->line.number, "counters",
                             counts_to_json(cost->counts, false)),
                   JSON_COMPACT);
    }
    fputc(']', out);
}
