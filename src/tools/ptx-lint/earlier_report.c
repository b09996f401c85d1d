#include "tools/ptx-lint/earlier_report.h"

#include "tools/common/json_stream.h"
#include "tools/common/report/report.h"
#include "tools/common/source_path.h"

#define OCTAL_DIGITS "01234567"

typedef struct report_reader {
    const char *path;
    earlier_finding_fn *take;
    void *context;
    bool has_version, has_files;
} report_reader;

static _Noreturn void refuse(const report_reader *reader, const char *why)
{
    cli_error(stderr, "%s: not a report of 'ptx-lint --format=json': %s", reader->path, why);
    exit(EXIT_TROUBLE);
}

static const char *string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static uint32_t number_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

/* The first release gave a name as its `.file` has it, with nvcc's `\303\251` for `é`. */
static char *path_from_first_release(const char *written, const char *holder)
{
    char *name = cli_allocated(strdup(written)), *end = name;

    while (*written) {
        if (written[0] == '\\' && strspn(written + 1, OCTAL_DIGITS) >= 3) {
            const char digits[] = {written[1], written[2], written[3], '\0'};

            *end++ = (char)strtoul(digits, NULL, 8);
            written += 4;
        } else {
            *end++ = *written++;
        }
    }
    *end = '\0';

    char *path = source_path(name, holder);

    free(name);
    return path;
}

static void read_finding(const report_reader *reader, const char *path, const json_t *object)
{
    const json_t *notes = json_object_get(object, "notes");
    earlier_finding found = {.path = path,
                             .rule = string_at(object, "rule"),
                             .message = string_at(object, "message"),
                             .ptx_line = number_at(object, "line"),
                             .names_function = json_object_get(object, "function") != NULL,
                             .function = string_at(object, "function"),
                             .is_in_container = string_at(object, "module") != NULL,
                             .line_hash = number_at(object, "line_hash"),
                             .places = number_at(object, "places")};
    const char *source = NULL;
    char *resolved = NULL;

    if (!found.message)
        refuse(reader, "a finding has no \"message\"");
    for (size_t index = 0; index < json_array_size(notes); index++) {
        const json_t *note = json_array_get(notes, index);

        if (!string_at(note, "source_file"))
            continue;
        source = string_at(note, "source_file");
        found.source_line = number_at(note, "line");
        found.calls = hash_number(hash_text(found.calls, source), found.source_line);
        found.calls = hash_number(found.calls, number_at(note, "column"));
    }
    if (source && !found.names_function)
        source = resolved = path_from_first_release(source, path);
    found.source_path = source;
    reader->take(reader->context, &found);
    free(resolved);
}

static void read_file(const report_reader *reader, const json_t *object)
{
    const json_t *findings = json_object_get(object, "findings");
    const char *written = string_at(object, "path");

    if (!written || !json_is_array(findings))
        refuse(reader, "a file has no \"path\" or no \"findings\"");
    if (number_at(object, "errors_dropped") > 0)
        cli_error(stderr,
                  "%s: lacks some errors of %s, which will count as new; write it with "
                  "--max-errors=0",
                  reader->path, written);

    char *path = project_path(written);

    for (size_t index = 0; index < json_array_size(findings); index++)
        read_finding(reader, path, json_array_get(findings, index));
    free(path);
}

static bool read_element(void *reader, const char *key, const json_t *value)
{
    if (strcmp(key, "files") == 0)
        read_file(reader, value);
    return true;
}

static bool read_field(void *context, const char *key, const json_t *value)
{
    report_reader *reader = context;

    if (strcmp(key, "version") == 0 && json_integer_value(value) > REPORT_VERSION)
        refuse(reader, "its \"version\" is of a later release");
    reader->has_version |= strcmp(key, "version") == 0 && json_integer_value(value) > 0;
    reader->has_files |= strcmp(key, "files") == 0 && json_is_array(value);
    return true;
}

void earlier_report_read(const char *path, earlier_finding_fn *take, void *context)
{
    report_reader reader = {path, take, .context = context};

    if (!json_stream_read(path, path, &(json_visitor){read_field, read_element, &reader}))
        exit(EXIT_TROUBLE);
    if (!reader.has_version || !reader.has_files)
        refuse(&reader, "it has no \"version\" or no \"files\"");
}
