#include "tools/ptx-inspect/baseline.h"

#include "tools/ptx-inspect/counts.h"
#include "tools/ptx-inspect/report.h"

static bool starts_with(const input *file, const char *mark)
{
    return strncmp(file->text, mark, strlen(mark)) == 0;
}

static json_t *parse(const input *file)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t start = starts_with(file, byte_order_mark) ? strlen(byte_order_mark) : 0;
    size_t end = file->length;
    json_error_t error;

    if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff")) {
        cli_error(stderr, "%s: the baseline is in UTF-16; save it as UTF-8", file->name);
        return NULL;
    }
    while (end > start && file->text[end - 1] == '\0')
        end--;
    json_t *root = json_loadb(file->text + start, end - start, 0, &error);
    if (!root)
        cli_error(stderr, "%s:%d:%d: the baseline is not JSON: %s", file->name, error.line,
                  error.column, error.text);
    return root;
}

static bool has_known_format(const input *file, json_t *root)
{
    const char *format;
    json_int_t version;

    if (json_unpack(root, "{ss sI s[]}", "format", &format, "version", &version, "functions") !=
            0 ||
        strcmp(format, "ptx-stats") != 0) {
        cli_error(stderr, "%s: not the output of 'ptx-inspect stats --format=json'", file->name);
        return false;
    }
    if (version != REPORT_VERSION)
        cli_error(stderr, "%s: the baseline has version %lld, and this release reads version %d",
                  file->name, version, REPORT_VERSION);
    return version == REPORT_VERSION;
}

/* A limit that could not be tested must not pass. */
static bool has_usable_counts(const request *asked, const input *file, const char *function,
                              json_t *counters)
{
    const char *name;
    json_t *value;

    json_object_foreach(counters, name, value) {
        if (!json_is_integer(value) || json_integer_value(value) < 0) {
            cli_error(stderr, "%s: '%s' of '%s' is not a count", file->name, name, function);
            return false;
        }
    }
    for (size_t index = 0; index < asked->limit_count; index++) {
        const limit *rule = &asked->limits[index];

        name = ptx_counter_name(rule->counter);
        if (rule->kind != LIMIT_VALUE && !json_object_get(counters, name)) {
            cli_error(stderr, "%s: '%s' has no '%s', which --limit=%s needs", file->name, function,
                      name, rule->text);
            return false;
        }
    }
    return true;
}

static bool add_functions(const request *asked, const input *file, json_t *root, json_t *baseline)
{
    size_t index;
    json_t *function, *counters;
    const char *name;

    json_array_foreach(json_object_get(root, "functions"), index, function) {
        if (json_unpack(function, "{ss so}", "name", &name, "counters", &counters) != 0 ||
            !json_is_object(counters)) {
            cli_error(stderr, "%s: function %zu lacks its name or its counters", file->name,
                      index + 1);
            return false;
        }
        if (!has_usable_counts(asked, file, name, counters))
            return false;
        json_put(baseline, name, json_incref(counters));
    }
    return true;
}

json_t *baseline_read(const request *asked)
{
    input file;
    json_t *baseline = cli_allocated(json_object());
    json_t *root = input_read(&file, asked->baseline, asked->stdin_name, stderr) == EXIT_CLEAN
                       ? parse(&file)
                       : NULL;

    if (!root || !has_known_format(&file, root) || !add_functions(asked, &file, root, baseline)) {
        json_decref(baseline);
        baseline = NULL;
    }
    json_decref(root);
    input_close(&file);
    return baseline;
}

bool baseline_take(json_t *baseline, const char *name, uint64_t *counts)
{
    const json_t *counters = json_object_get(baseline, name);

    if (!counters)
        return false;
    for (size_t index = 0; index < ptx_counter_count(); index++) {
        const json_t *value = json_object_get(counters, ptx_counter_name(ptx_counter_at(index)));

        counts[index] = value ? (uint64_t)json_integer_value(value) : UNKNOWN_COUNT;
    }
    json_object_del(baseline, name);
    return true;
}
