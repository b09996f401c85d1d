#include "tools/common/counts/tables.h"

#include "tools/common/counts/counts.h"
#include "tools/common/counts/output.h"
#include "tools/common/demangle.h"

typedef struct table_writer {
    FILE *out;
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
            for (size_t counter = 0; counter < counter_count(); counter++) {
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
        fputc('\n', to->out);
}

static void write_function(table_writer *to, const function_record *record)
{
    if (record->before && !record->lines && !has_other_name(record) &&
        !counts_differ(to->before, to->counts)) {
        to->unchanged++;
        return;
    }
    start_paragraph(to);
    write_function_title(to->out, record->name, record->is_kernel);
    if (to->build->names_modules) {
        fputs(" in ", to->out);
        cli_write_escaped(to->out, record->module->label);
    }
    if (has_other_name(record)) {
        fputs(": was ", to->out);
        write_readable_name(to->out, record->earlier->name);
    }
    fputs(to->earlier && !record->before ? ": not in the baseline\n" : "\n", to->out);
    if (record->before)
        counts_write_changes(to->out, "  ", to->before, to->counts);
    else if (!record->lines)
        counts_write(to->out, to->counts);
    if (record->lines)
        fputs(record->lines, to->out);
}

static void write_removed(table_writer *to, const function_record *record)
{
    start_paragraph(to);
    write_readable_name(to->out, record->name);
    if (record->target && to->build->names_modules) {
        fputs(" for ", to->out);
        cli_write_escaped(to->out, record->target);
    }
    fputs(": only in the baseline\n", to->out);
}

void write_tables(FILE *out, const survey *build, const baseline *earlier)
{
    table_writer to = {.out = out, .build = build, .earlier = earlier};

    write_each_function(&to, write_function);
    if (earlier)
        write_each_removed(&to, write_removed);
    if (to.unchanged > 0) {
        start_paragraph(&to);
        fprintf(out, "%zu %s unchanged\n", to.unchanged,
                to.unchanged == 1 ? "function is" : "functions are");
    }
    if (to.shown == 0)
        fputs("no function has a body\n", out);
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
    fputs(to->shown++ > 0 ? ",\n{" : "\n{", to->out);
    json_write(to->out, object, JSON_COMPACT | JSON_EMBED);
    if (record->lines)
        fprintf(to->out, ",\"lines\":%s", record->lines);
    fputc('}', to->out);
}

static void write_removed_json(table_writer *to, const function_record *record)
{
    report_element(to->out, to->shown++, json_from_text(record->name));
}

void write_tables_json(FILE *out, const survey *build, const baseline *earlier)
{
    table_writer to = {.out = out, .build = build, .earlier = earlier};

    report_open_array(out, "functions");
    write_each_function(&to, write_function_json);
    report_close_array(out);
    if (!earlier)
        return;
    to.shown = 0;
    report_open_array(out, "removed");
    write_each_removed(&to, write_removed_json);
    report_close_array(out);
}
