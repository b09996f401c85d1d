#include "tools/common/counts/baseline.h"

#include "tools/common/counts/counts.h"
#include "tools/common/counts/output.h"
#include "tools/common/input.h"
#include "tools/common/json_stream.h"

/* Version 1 is the report of `--format=json`, in which each function has every counter. Version 2
 * lists the counters once, and leaves out of a function those that are 0. */
enum {
    BASELINE_VERSION = 2
};

typedef struct reading {
    baseline *earlier;
    list *memory;
    uint64_t *counts;
    bool *is_listed, *is_omitted; /* by counter: in "counters"; from some function */
    int expected_version;         /* for its format; 0 for none of ours */
    json_int_t version;
    bool has_functions, with_callees;
} reading;

static bool refuse_format(const reading *job)
{
    cli_error(stderr, "%s: not the output of '%s'", job->earlier->name,
              tool_counters.baseline_command);
    return false;
}

/* The fields can come in any order, so this passes until both are read. */
static bool check_version(const reading *job)
{
    if (!job->version || !job->expected_version || job->version == job->expected_version)
        return true;
    cli_error(stderr, "%s: the baseline has version %lld, and this release reads version %d",
              job->earlier->name, job->version, job->expected_version);
    return false;
}

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool read_function(reading *job, const json_t *function)
{
    baseline *earlier = job->earlier;
    const char *name = text_in(function, "name");
    const json_t *counters = json_object_get(function, "counters");

    if (!name || !json_is_object(counters)) {
        cli_error(stderr, "%s: function %zu lacks its name or its counters", earlier->name,
                  earlier->functions.count + 1);
        return false;
    }
    for (size_t index = 0; index < counter_count(); index++) {
        const char *counter = counter_name(index);
        const json_t *value = json_object_get(counters, counter);

        if (value && (!json_is_integer(value) || json_integer_value(value) < 0)) {
            cli_error(stderr, "%s: '%s' of '%s' is not a count", earlier->name, counter, name);
            return false;
        }
        job->counts[index] = (uint64_t)json_integer_value(value);
        job->is_omitted[index] |= !value;
    }
    function_record *record = record_add(&earlier->functions, job->memory, name,
                                         !is_text(json_object_get(function, "kind"), "function"));
    record->target = remember(job->memory, text_in(function, "target"));
    record->file = remember(job->memory, text_in(function, "file"));
    record->counts = list_add(job->memory, counts_pack(job->counts));
    return true;
}

static bool read_element(void *context, const char *key, const json_t *value)
{
    reading *job = context;

    if (strcmp(key, "counters") == 0 && json_is_string(value)) {
        const size_t counter = counter_index(json_string_value(value));

        if (counter < counter_count())
            job->is_listed[counter] = true;
    }
    return strcmp(key, "functions") != 0 || read_function(job, value);
}

static bool read_field(void *context, const char *key, const json_t *value)
{
    reading *job = context;

    if (strcmp(key, "format") == 0) {
        job->expected_version = is_text(value, tool_counters.baseline_format) ? BASELINE_VERSION
                                : is_text(value, tool_counters.report_format) ? REPORT_VERSION
                                                                              : 0;
        if (!job->expected_version)
            return refuse_format(job);
    } else if (strcmp(key, "version") == 0) {
        job->version = json_integer_value(value);
    } else if (strcmp(key, "callees") == 0) {
        job->with_callees = json_is_true(value);
    } else if (strcmp(key, "functions") == 0) {
        job->has_functions = json_is_array(value);
    }
    return check_version(job);
}

static bool finish_reading(const gate_request *asked, reading *job)
{
    if (!job->expected_version || !job->version || !job->has_functions)
        return refuse_format(job);
    if (job->with_callees != asked->with_callees) {
        cli_error(stderr, "%s: the baseline was made %s --callees, so its counts do not compare",
                  job->earlier->name, job->with_callees ? "with" : "without");
        return false;
    }
    for (size_t index = 0; index < counter_count(); index++)
        job->earlier->has_counter[index] =
            job->version == BASELINE_VERSION ? job->is_listed[index] : !job->is_omitted[index];
    return true;
}

static bool *counter_flags(list *memory)
{
    return list_add(memory, calloc(counter_count(), sizeof(bool)));
}

bool baseline_read(const gate_request *asked, baseline *earlier, list *memory)
{
    reading job = {earlier, memory, list_add(memory, counts_new()), counter_flags(memory),
                   .is_omitted = counter_flags(memory)};
    const json_visitor visitor = {read_field, read_element, &job};

    *earlier = (baseline){.name = input_name(asked->baseline, asked->stdin_name),
                          .has_counter = counter_flags(memory)};
    return json_stream_read(asked->baseline, earlier->name, &visitor) &&
           finish_reading(asked, &job);
}

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_names(const function_record *a, const function_record *b)
{
    const int order = strcmp(a->stable_name, b->stable_name);

    return order ? order : compare_texts(a->target, b->target);
}

static int compare_counts(const packed_counts *a, const packed_counts *b)
{
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return memcmp(a->items, b->items, a->count * sizeof *a->items);
}

static int compare_records(const void *left, const void *right)
{
    const function_record *a = *(void *const *)left, *b = *(void *const *)right;
    int order = compare_names(a, b);

    order = order ? order : compare_texts(a->file, b->file);
    return order ? order : compare_counts(a->counts, b->counts);
}

static json_t *entry_for(const function_record *record, bool with_file, uint64_t *counts)
{
    json_t *entry = json_object();

    json_put(entry, "name", json_from_text(record->stable_name));
    if (!record->is_kernel)
        json_put(entry, "kind", json_string(kind_name(record->is_kernel)));
    if (record->target)
        json_put(entry, "target", json_from_text(record->target));
    if (with_file)
        json_put(entry, "file", json_from_text(record->file));
    counts_unpack(record->counts, counts);
    json_put(entry, "counters", counts_to_json(counts, false));
    return entry;
}

/* Copies of a function, as of a template in many objects, make one line. Only namesakes that differ
 * need their files, so most baselines do not depend on where the build lies. */
static void write_entries(FILE *out, const list *sorted)
{
    uint64_t *counts = counts_new();
    size_t written = 0;

    for (size_t first = 0, end; first < sorted->count; first = end) {
        const function_record *head = sorted->items[first];
        bool differ = false;

        for (end = first; end < sorted->count && compare_names(head, sorted->items[end]) == 0;
             end++) {
            const function_record *other = sorted->items[end];

            differ |= compare_counts(head->counts, other->counts) != 0;
        }
        for (size_t index = first; index < (differ ? end : first + 1); index++)
            report_element(out, written++, entry_for(sorted->items[index], differ, counts));
    }
    free(counts);
}

void baseline_write(FILE *out, const gate_request *asked, const list *functions)
{
    json_t *counters = json_array();
    list sorted = {0};

    for (size_t index = 0; index < counter_count(); index++)
        json_push(counters, json_string(counter_name(index)));
    for (size_t index = 0; index < functions->count; index++) {
        function_record *record = functions->items[index];

        if (record->is_selected)
            list_add(&sorted, record);
    }
    if (sorted.count > 0)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_records);

    fprintf(out, "{\"format\":\"%s\",\"version\":%d", tool_counters.baseline_format,
            BASELINE_VERSION);
    report_field(out, "callees", json_boolean(asked->with_callees));
    report_field(out, "counters", counters);
    report_open_array(out, "functions");
    write_entries(out, &sorted);
    report_close_array(out);
    report_close(out);
    list_free(&sorted);
}
