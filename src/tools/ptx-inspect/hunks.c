#include "tools/ptx-inspect/hunks.h"

#include <inttypes.h>

typedef struct style {
    char mark;
    const char *color;
} style;

static bool is_kept(const ptx_diff_part *part, size_t index)
{
    return ptx_diff_line_change(ptx_diff_line_at(part, index)) == PTX_DIFF_KEPT;
}

/* The line count if there is none. */
static size_t next_change(const ptx_diff_part *part, size_t index)
{
    while (index < ptx_diff_line_count(part) && is_kept(part, index))
        index++;
    return index;
}

/* The place of the side's first line or, if it has none here, of the one before; and their count.
 */
static void write_range(const ptx_diff_part *part, size_t first, size_t end, ptx_diff_side side)
{
    uint32_t start = 0;
    size_t count = 0;

    for (size_t index = first; index < end; index++) {
        const ptx_diff_line *line = ptx_diff_line_at(part, index);

        if (ptx_diff_line_node(line, side).id && count++ == 0)
            start = ptx_diff_line_number(line, side);
    }
    if (count == 0 && first > 0)
        start = ptx_diff_line_number(ptx_diff_line_at(part, first - 1), side);
    printf(" %c%" PRIu32 ",%zu", side == PTX_DIFF_OLD ? '-' : '+', start, count);
}

static void write_line(const ptx_diff_line *line, bool has_color)
{
    static const style styles[] = {[PTX_DIFF_KEPT] = {' ', NULL},
                                   [PTX_DIFF_REMOVED] = {'-', "\033[31m"},
                                   [PTX_DIFF_ADDED] = {'+', "\033[32m"}};
    const style *own = &styles[ptx_diff_line_change(line)];

    has_color &= own->color != NULL;
    printf("%s%c", has_color ? own->color : "", own->mark);
    cli_write_escaped(stdout, ptx_diff_line_text(line));
    puts(has_color ? "\033[m" : "");
}

void write_hunks(const ptx_diff_part *part, size_t context_lines)
{
    const size_t count = ptx_diff_line_count(part);
    const bool has_color = cli_has_color(stdout);

    for (size_t change = next_change(part, 0); change < count;) {
        const size_t first = change > context_lines ? change - context_lines : 0;
        size_t end;

        do {
            end = change + 1;
            change = next_change(part, end);
        } while (change < count && change - end <= 2 * context_lines);
        end = count - end > context_lines ? end + context_lines : count;

        fputs(has_color ? "\033[36m@@" : "@@", stdout);
        write_range(part, first, end, PTX_DIFF_OLD);
        write_range(part, first, end, PTX_DIFF_NEW);
        puts(has_color ? " @@\033[m" : " @@");
        for (size_t index = first; index < end; index++)
            write_line(ptx_diff_line_at(part, index), has_color);
    }
}
