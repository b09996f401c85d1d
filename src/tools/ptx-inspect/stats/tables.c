#include "tools/ptx-inspect/stats/tables.h"

#include "tools/common/demangle.h"
#include "tools/ptx-inspect/counts.h"
#include "tools/ptx-inspect/report.h"

typedef struct table_writer {
    const survey *build;
    const baseline *earlier;
    uint64_t *counts, *before; /* of the current function */
    size_t shown, unchanged;
} table_writer;

typedef void record_writer(table_writer *to, const function_record *record);

static void write_each_function(table_writer *to, record_writer *write)
{
    to->counts = counts_new();
    to->before = counts_new();
    for (size_t index = 0; index < to->build->functions.count; index++) {
        const function_record *record = to->build->functions.items[index];

        if (!record->is_selected)
            continue;
        counts_unpack(record->counts, to->counts);
        if (to->earlier && record->before) {
            counts_unpack(record->before, to->before);
            for (size_t counter = 0; counter < ptx_counter_count(); counter++) {
                if (!to->earlier->has_counter[counter])
                    to->before[counter] = UNKNOWN_COUNT;
            }
        }
        write(to, record);
    }
    free(to->counts);
    free(to->before);
}

static void write_each_removed(table_writer *to, record_writer *write)
{
    const char *only = to->build->asked->only;

    for (size_t index = 0; index < to->earlier->functions.count; index++) {
        const function_record *record = to->earlier->functions.items[index];

        if (!record->id.partner && (!only || function_name_matches(only, record->name)))
            write(to, record);
    }
}

static bool has_other_name(const function_record *record)
{
    return record->before && strcmp(record->earlier->stable_name, record->stable_name) != 0;
}

static void start_paragraph(table_writer *to)
{
    if (to->shown++ > 0)
        putchar('\n');
}

static void write_function(table_writer *to, const function_record *record)
{
    if (record->before && !record->lines && !has_other_name(record) &&
        !counts_differ(to->before, to->counts)) {
        to->unchanged++;
        return;
    }
    start_paragraph(to);
    write_function_title(record->name, record->is_kernel);
    if (to->build->module_count > 1) {
        fputs(" in ", stdout);
        cli_write_escaped(stdout, record->module->label);
    }
    if (has_other_name(record)) {
        fputs(": was ", stdout);
        write_readable_name(record->earlier->name);
    }
    puts(to->earlier && !record->before ? ": not in the baseline" : "");
    if (record->before)
        counts_write_changes("  ", to->before, to->counts);
    else if (!record->lines)
        counts_write(to->counts);
    if (record->lines)
        fputs(record->lines, stdout);
}

static void write_removed(table_writer *to, const function_record *record)
{
    start_paragraph(to);
    write_readable_name(record->name);
    if (record->target && to->build->module_count > 1) {
        fputs(" for ", stdout);
        cli_write_escaped(stdout, record->target);
    }
    puts(": only in the baseline");
}

void write_tables(const survey *build, const baseline *earlier)
{
    table_writer to = {.build = build, .earlier = earlier};

    write_each_function(&to, write_function);
    if (earlier)
        write_each_removed(&to, write_removed);
    if (to.unchanged > 0) {
        start_paragraph(&to);
        printf("%zu %s unchanged\n", to.unchanged,
               to.unchanged == 1 ? "function is" : "functions are");
    }
    if (to.shown == 0)
        puts("no function has a body");
}

static void write_function_json(table_writer *to, const function_record *record)
{
    json_t *object = function_to_json(record->name, record->is_kernel, record->position.line);

    json_put(object, "file", json_from_text(record->file));
    json_put(object, "module", json_from_text(record->module->label));
    json_put(object, "target", text_to_json(record->target));
    json_put(object, "counters", counts_to_json(to->counts, true));
    if (to->earlier)
        json_put(object, "baseline",
                 record->before ? counts_to_json(to->before, true) : json_null());
    if (has_other_name(record))
        json_put(object, "baseline_name", json_from_text(record->earlier->name));

    /* The lines are JSON already. */
    fputs(to->shown++ > 0 ? ",\n{" : "\n{", stdout);
    json_write(stdout, object, JSON_COMPACT | JSON_EMBED);
    if (record->lines)
        printf(",\"lines\":%s", record->lines);
    putchar('}');
}

static void write_removed_json(table_writer *to, const function_record *record)
{
    report_element(to->shown++, json_from_text(record->name));
}

void write_tables_json(const survey *build, const baseline *earlier)
{
    table_writer to = {.build = build, .earlier = earlier};

    report_open_array("functions");
    write_each_function(&to, write_function_json);
    report_close_array();
    if (!earlier)
        return;
    to.shown = 0;
    report_open_array("removed");
    write_each_removed(&to, write_removed_json);
    report_close_array();
}
