#include "tools/common/counts/findings.h"

#include <inttypes.h>

#include "tools/common/counts/output.h"
#include "tools/common/demangle.h"
#include "tools/common/report/annotation.h"
#include "tools/common/report/sarif.h"
#include "tools/common/source_path.h"

static const sarif_rule rules[] = {
    {"limit-exceeded", "A function has more of a counter than its limit allows",
     "A function has more of a counter than its limit allows.\nMake it smaller, or raise the "
     "limit. "
     "For a limit on growth, write the baseline again once the growth is accepted.",
     "performance"},
    {"limit-unchecked", "A limit could not be checked for a function",
     "A limit could not be checked for a function.\nPart of the function cannot be counted, or it "
     "is not clear which function of the baseline it was. PATTERN:COUNTER=any lifts the limit.",
     "performance"}};

/* To free(). */
static char *message_of(const limit_finding *found)
{
    const function_record *record = found->function;
    char *name = demangled(record->name), *text;
    const char *kind = kind_name(record->is_kernel);

    if (found->obstacle) {
        text = cli_format("%s cannot be checked in %s %s: %s", found->rule->name, kind, name,
                          found->obstacle);
    } else {
        text = cli_format("%s is %" PRIu64 ", and %s allows %" PRIu64 ", in %s %s%s",
                          counter_name(found->rule->counter), found->value, found->rule->name,
                          found->ceiling, kind, name,
                          limits_growth(found->rule) && record->namesakes > 1
                              ? "; the baseline has several of that name, and the least counts"
                              : "");
    }
    free(name);
    return text;
}

/* Objects and architectures repeat a function, and with it the finding. */
static bool is_repeated(hash_table *seen, const limit_finding *found)
{
    const function_record *record = found->function;
    hash key = hash_text(hash_text(0, record->stable_name), found->rule->name);

    key = hash_number(hash_text(key, record->source_path), record->source_line);
    return (*hash_table_slot(seen, hash_number(key, found->value)))++ > 0;
}

static void write_message(const function_record *record, const char *text, const char *source)
{
    cli_write_escaped(stderr, record->module->name);
    fprintf(stderr, ":%" PRIu32 ":%" PRIu32 ": error: ", record->position.line,
            record->position.column);
    cli_write_escaped(stderr, text);
    fputc('\n', stderr);
    if (source) {
        cli_write_escaped(stderr, source);
        fprintf(stderr, ":%" PRIu32 ": note: the %s is defined here\n", record->source_line,
                kind_name(record->is_kernel));
    }
}

/* A review shows only the files of its project, so a kernel from a library's header is reported in
 * the file that holds its PTX. */
static void write_comment(FILE *out, const limit_finding *found, const char *text,
                          const char *source, sarif_log *log)
{
    const function_record *record = found->function;
    const module_record *module = record->module;
    char *holder = project_path(module->path),
         *origin = cli_format("compiled to %s", module->label);
    const review_place in_source = {source, .start.line = record->source_line};
    const review_place in_ptx = {holder,
                                 .start.line = module->is_embedded ? 0 : record->position.line};
    const bool is_at_source = source && (is_in_project(source) || !is_in_project(holder));
    const review_note note = {is_at_source ? in_ptx : in_source,
                              is_at_source ? origin : "defined here"};
    const review_comment comment = {PTX_ERROR,
                                    rules[found->obstacle != NULL].id,
                                    is_at_source ? in_source : in_ptx,
                                    text,
                                    &note,
                                    source != NULL};

    if (log)
        sarif_add_result(log, &comment);
    else
        annotation_write(out, &comment);
    free(origin);
    free(holder);
}

void write_findings(FILE *out, const list *findings, output_format format, exit_status status)
{
    hash_table seen = {0};
    sarif_log *log =
        format == FORMAT_SARIF ? sarif_open(out, rules, sizeof rules / sizeof *rules) : NULL;

    /* Where both streams go to one log, the messages then follow the tables. */
    fflush(out);
    for (size_t index = 0; index < findings->count; index++) {
        const limit_finding *found = findings->items[index];
        const function_record *record = found->function;

        if (is_repeated(&seen, found))
            continue;
        char *text = message_of(found);
        char *source =
            record->source_path ? source_path(record->source_path, record->module->path) : NULL;
        if (log || format == FORMAT_GITHUB)
            write_comment(out, found, text, source, log);
        else
            write_message(record, text, source);
        free(source);
        free(text);
    }
    if (log && status != EXIT_CLEAN)
        sarif_notify(log, PTX_ERROR, NULL, "not all limits were checked; standard error says why");
    if (log)
        sarif_close(log, status);
    hash_table_free(&seen);
}

static void write_array(FILE *out, const char *key, const list *findings, bool with_obstacle)
{
    size_t written = 0;

    report_open_array(out, key);
    for (size_t index = 0; index < findings->count; index++) {
        const limit_finding *found = findings->items[index];

        if ((found->obstacle != NULL) != with_obstacle)
            continue;
        json_t *object =
            cli_allocated(json_pack("{so so ss}", "function", json_from_text(found->function->name),
                                    "module", json_from_text(found->function->module->label),
                                    "counter", counter_name(found->rule->counter)));
        if (with_obstacle) {
            json_put(object, "reason", json_from_text(found->obstacle));
        } else {
            json_put(object, "value", json_integer((json_int_t)found->value));
            json_put(object, "limit", json_integer((json_int_t)found->ceiling));
        }
        report_element(out, written++, object);
    }
    report_close_array(out);
}

void write_findings_json(FILE *out, const list *findings)
{
    write_array(out, "exceeded", findings, false);
    write_array(out, "unchecked", findings, true);
}
