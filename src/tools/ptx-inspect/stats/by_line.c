#include "tools/ptx-inspect/stats/by_line.h"

#include <inttypes.h>

#include "tools/common/array.h"
#include "tools/common/counts/bars.h"
#include "tools/ptx-inspect/report.h"
#include "tools/ptx-inspect/sampling.h"

typedef struct placed_instruction {
    uint64_t file; /* its index */
    uint32_t line; /* 0 if it has no source line */
    ptx_node node;
    const char *path; /* NULL if no `.file` has the index */
} placed_instruction;

struct line_counter {
    const ptx_module *module;
    ptx_counter_session *session;
    const ptx_symbols *symbols;
    ptx_node *outermost;              /* by `.loc`; NULL for INNER_LINES */
    placed_instruction *instructions; /* of one function, by file and line */
    size_t count, room;
    uint64_t *counts;
};

/* A `.loc` is inlined at an earlier one, so one pass resolves every chain. */
static ptx_node *find_outermost(const ptx_module *module, const ptx_symbols *symbols)
{
    ptx_node *outermost = cli_allocated(calloc(ptx_module_node_limit(module), sizeof(ptx_node)));
    const ptx_node root = ptx_module_root(module);

    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        if (ptx_node_kind_of(module, node) == PTX_NODE_LOC) {
            const ptx_node call = ptx_symbols_inlined_at(symbols, node);

            outermost[node.id] = call.id ? outermost[call.id] : node;
        }
    }
    return outermost;
}

line_counter *line_counter_new(const ptx_module *module, const ptx_symbols *symbols,
                               ptx_counter_session *session, attribution lines)
{
    line_counter *counter = cli_allocated(malloc(sizeof *counter));

    *counter =
        (line_counter){module, session, symbols,
                       .outermost = lines == OUTER_LINES ? find_outermost(module, symbols) : NULL,
                       .counts = counts_new()};
    return counter;
}

void line_counter_free(line_counter *counter)
{
    if (!counter)
        return;
    free(counter->outermost);
    free(counter->instructions);
    free(counter->counts);
    free(counter);
}

static placed_instruction place(const line_counter *counter, ptx_node instruction)
{
    const ptx_node own = ptx_symbols_loc(counter->symbols, instruction);
    const ptx_node loc = counter->outermost ? counter->outermost[own.id] : own;
    placed_instruction placed = {.node = instruction};

    placed.line = ptx_symbols_source(counter->symbols, loc, &placed.path).line;
    placed.file =
        ptx_node_integer(counter->module, ptx_node_child(counter->module, loc, PTX_FIELD_FILE));
    return placed.line ? placed : (placed_instruction){.file = UINT64_MAX, .node = instruction};
}

static int compare_places(const placed_instruction *a, const placed_instruction *b)
{
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static int compare_instructions(const void *left, const void *right)
{
    const placed_instruction *a = left, *b = right;
    const int order = compare_places(a, b);

    return order ? order : (a->node.id > b->node.id) - (a->node.id < b->node.id);
}

static void place_instructions(line_counter *counter, ptx_node function)
{
    const ptx_module *module = counter->module;

    counter->count = 0;
    for (ptx_node node = function; node.id; node = ptx_walk_next(module, function, node)) {
        if (ptx_node_kind_of(module, node) != PTX_NODE_INSTRUCTION)
            continue;
        if (counter->count == counter->room)
            ARRAY_PUSH(counter->instructions, counter->room, (placed_instruction){0});
        counter->instructions[counter->count++] = place(counter, node);
    }
    if (counter->count > 0)
        qsort(counter->instructions, counter->count, sizeof(placed_instruction),
              compare_instructions);
}

/* The index after the instructions that share a line with the one at `first`. */
static size_t line_end(const line_counter *counter, size_t first)
{
    size_t end = first;

    while (end < counter->count &&
           compare_places(&counter->instructions[first], &counter->instructions[end]) == 0)
        end++;
    return end;
}

static void count_line(line_counter *counter, size_t first, size_t end)
{
    ptx_counter_session_reset(counter->session);
    for (; first < end; first++) {
        const ptx_node node = counter->instructions[first].node;

        (void)cli_succeeded(ptx_counter_session_sample_range(counter->session, node, node));
    }
    counts_read(counter->session, counter->counts);
}

/* To free(). */
static int *column_widths(const uint64_t *totals)
{
    int *widths = cli_allocated(calloc(counter_count(), sizeof *widths));

    for (size_t index = 0; index < counter_count(); index++) {
        if (ptx_counter_unit_of(ptx_counter_at(index)) == PTX_UNIT_INSTRUCTIONS &&
            !strchr(counter_name(index), '.'))
            widths[index] = bars_column_width(index, totals[index]);
    }
    return widths;
}

static void write_source(FILE *out, const placed_instruction *at)
{
    if (!at->line) {
        fputs("(no source line)\n", out);
        return;
    }
    if (at->path)
        cli_write_escaped(out, at->path);
    else
        fprintf(out, "(file %" PRIu64 ")", at->file);
    fprintf(out, ":%" PRIu32 "\n", at->line);
}

void write_lines(FILE *out, line_counter *counter, ptx_node function, const uint64_t *totals)
{
    size_t heaviest = 1;

    place_instructions(counter, function);
    if (counter->count == 0)
        return;
    for (size_t first = 0, end; first < counter->count; first = end) {
        end = line_end(counter, first);
        heaviest = end - first > heaviest ? end - first : heaviest;
    }

    int *widths = column_widths(totals);

    bars_write_heading(out, widths);
    for (size_t first = 0, end; first < counter->count; first = end) {
        end = line_end(counter, first);
        count_line(counter, first, end);
        bars_start_row(out, widths, counter->counts, end - first, heaviest);
        write_source(out, &counter->instructions[first]);
    }
    free(widths);
}

void write_lines_json(FILE *out, line_counter *counter, ptx_node function)
{
    place_instructions(counter, function);
    fputc('[', out);
    for (size_t first = 0, end; first < counter->count; first = end) {
        const placed_instruction *at = &counter->instructions[first];

        end = line_end(counter, first);
        count_line(counter, first, end);
        fputs(first > 0 ? "," : "", out);
        json_write(out,
                   json_pack("{so so so}", "file", text_to_json(at->path), "line",
                             line_to_json(at->line), "counters",
                             counts_to_json(counter->counts, false)),
                   JSON_COMPACT);
    }
    fputc(']', out);
}
