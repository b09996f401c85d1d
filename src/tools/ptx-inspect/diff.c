/* What changed in each function, and how its counters moved. */
#include "tools/ptx-inspect/command.h"
#include "tools/ptx-inspect/counts.h"
#include "tools/ptx-inspect/hunks.h"
#include "tools/ptx-inspect/report.h"

typedef struct side {
    const input *file;
    ptx_counter_session *session;
    /* Of the current part: */
    ptx_node function; /* none if the side lacks it, or if the part is not one */
    uint64_t *counts;
} side;

static ptx_status measure(side *own, ptx_node node)
{
    const bool is_function = ptx_node_kind_of(own->file->module, node) == PTX_NODE_FUNCTION;

    own->function = is_function ? node : (ptx_node){0};
    return counts_of_function(own->session, own->function, own->counts);
}

static void write_file_line(const char *marks, const side *own)
{
    fputs(marks, stdout);
    cli_write_escaped(stdout, own->file->name);
    putchar('\n');
}

static void write_part(const request *asked, const ptx_diff_part *part, const side *old,
                       const side *new)
{
    const side *named = new->function.id ? new : old;

    if (named->function.id)
        write_function_title(stdout, named->file->module, named->function);
    else
        fputs("outside functions", stdout);
    if (old->function.id && new->function.id) {
        putchar('\n');
        counts_write_changes("# ", old->counts, new->counts);
    } else {
        puts(old->function.id ? ": removed" : new->function.id ? ": added" : "");
    }
    write_file_line("--- ", old);
    write_file_line("+++ ", new);
    write_hunks(part, asked->context_lines);
}

static json_t *side_to_json(const side *own)
{
    if (!own->function.id)
        return json_null();
    json_t *object = function_to_json(own->file->module, own->function);
    json_put(object, "counters", counts_to_json(own->counts, true));
    return object;
}

static json_t *part_to_json(const ptx_diff_part *part, const side *old, const side *new)
{
    json_t *changes = cli_allocated(json_array());
    const ptx_diff_line *line;

    for (size_t index = 0; (line = ptx_diff_line_at(part, index)); index++) {
        const bool is_added = ptx_diff_line_change(line) == PTX_DIFF_ADDED;
        const char *text = ptx_diff_line_text(line);

        if (ptx_diff_line_change(line) != PTX_DIFF_KEPT)
            json_push(changes,
                      json_pack("{ss so so}", "change", is_added ? "added" : "removed", "line",
                                line_to_json(ptx_diff_line_number(line, is_added ? PTX_DIFF_NEW
                                                                                 : PTX_DIFF_OLD)),
                                "text", json_from_text(text + strspn(text, " "))));
    }
    return json_pack("{so so so}", "old", side_to_json(old), "new", side_to_json(new), "changes",
                     changes);
}

static ptx_status write_parts(const request *asked, const ptx_diff *diff, side *old, side *new)
{
    const ptx_diff_part *part;

    for (size_t index = 0; (part = ptx_diff_part_at(diff, index)); index++) {
        ptx_status status = measure(old, ptx_diff_part_node(part, PTX_DIFF_OLD));

        if (status == PTX_OK)
            status = measure(new, ptx_diff_part_node(part, PTX_DIFF_NEW));
        if (status != PTX_OK)
            return status;
        if (asked->wants_json) {
            report_element(index, part_to_json(part, old, new));
        } else {
            fputs(index > 0 ? "\n" : "", stdout);
            write_part(asked, part, old, new);
        }
    }
    return PTX_OK;
}

static ptx_status write_measured_parts(const request *asked, const ptx_diff *diff,
                                       const input *files)
{
    side old = {.file = &files[0], .counts = counts_new()};
    side new = {.file = &files[1], .counts = counts_new()};
    ptx_status status = ptx_counter_session_new(old.file->module, &old.session);

    if (status == PTX_OK)
        status = ptx_counter_session_new(new.file->module, &new.session);
    if (status == PTX_OK)
        status = write_parts(asked, diff, &old, &new);
    ptx_counter_session_free(old.session);
    ptx_counter_session_free(new.session);
    free(old.counts);
    free(new.counts);
    return status;
}

exit_status run_diff(const request *asked, const input *files)
{
    ptx_diff *diff;
    ptx_status status = ptx_diff_new(files[0].module, files[1].module, &diff);

    if (status != PTX_OK)
        return cli_status(stderr, files[1].name, status);
    const bool differs = ptx_diff_part_count(diff) > 0;
    if (asked->wants_json) {
        report_open("ptx-diff");
        report_field("old", json_from_text(files[0].name));
        report_field("new", json_from_text(files[1].name));
        report_open_array("parts");
    }
    if (differs)
        status = write_measured_parts(asked, diff, files);
    if (asked->wants_json && status == PTX_OK) {
        report_close_array();
        report_close();
    }
    ptx_diff_free(diff);
    return worse(differs ? EXIT_FAULT : EXIT_CLEAN, cli_status(stderr, files[1].name, status));
}
