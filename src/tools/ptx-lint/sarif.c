/* Findings as SARIF 2.1.0. Section numbers are those of the OASIS standard. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tools/ptx-lint/report.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* Viewers group results by rule, so the checker's own findings need one too. */
#define CHECKER_RULE "check"

/* Braces would be placeholders (3.11.5), and `[text](target)` a link (3.11.6). */
static json_t *message(const char *text)
{
    char *const literal = cli_allocated(malloc(2 * strlen(text) + 1));
    size_t length = 0;

    for (; *text; text++) {
        literal[length++] = *text;
        if (*text == '{' || *text == '}')
            literal[length++] = *text;
        else if (strncmp(text, "](", 2) == 0)
            literal[length++] = ' ';
    }
    json_t *object = json_pack("{so}", "text", json_from_bytes(literal, length));
    free(literal);
    return object;
}

static json_t *uri(const char *path)
{
    char *const encoded = cli_allocated(malloc(3 * strlen(path) + 1)), *end = encoded;

    *end = '\0';
    for (const char *at = path; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        end += sprintf(end, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    json_t *string = json_sprintf("%s%s", path[0] == '/' ? "file://" : "", encoded);
    free(encoded);
    return string;
}

static void put_if_known(json_t *region, const char *key, uint32_t number)
{
    if (number != 0)
        json_put(region, key, json_integer(number));
}

static json_t *location(place where)
{
    json_t *physical = json_pack("{s{so}}", "artifactLocation", "uri", uri(where.path));

    if (where.start.line != 0) {
        json_t *region = json_object();
        put_if_known(region, "startLine", where.start.line);
        put_if_known(region, "startColumn", where.start.column);
        put_if_known(region, "endLine", where.end.line);
        put_if_known(region, "endColumn", where.end.column);
        json_put(physical, "region", region);
    }
    return json_pack("{so}", "physicalLocation", physical);
}

/* The id also keeps two equal notes distinct, as 3.27.22 demands. */
static void relate(json_t *related, place where, const char *text)
{
    json_t *entry = location(where);

    json_put(entry, "id", json_integer((json_int_t)json_array_size(related)));
    json_put(entry, "message", message(text));
    json_push(related, entry);
}

static json_t *result(place_finder *places, const ptx_diagnostic *finding)
{
    const ptx_diagnostic *const anchor = anchor_of(places, finding);
    const char *const rule = ptx_diagnostic_rule(finding);
    json_t *related = json_array();

    if (anchor != finding)
        relate(related, place_of(places, finding), IN_PTX_MESSAGE);
    for (const ptx_diagnostic *note = finding; (note = ptx_diagnostic_next_note(note));)
        relate(related, place_of(places, note), ptx_diagnostic_message(note));
    return json_pack("{ss ss so s[o] so}", "ruleId", rule ? rule : CHECKER_RULE, "level",
                     severity_name(ptx_diagnostic_severity(finding)), "message",
                     message(ptx_diagnostic_message(finding)), "locations",
                     location(place_of(places, anchor)), "relatedLocations", related);
}

/* An array of results, or one notification for a file that could not be checked. */
static json_t *describe_file(const file_report *file)
{
    if (!file->findings)
        return json_pack("{ss so s[o]}", "level", "error", "message", message(NOT_CHECKED_MESSAGE),
                         "locations",
                         location((place){.path = project_path(file->places, file->path)}));

    json_t *results = json_array();
    for (size_t index = 0; index < ptx_diagnostics_count(file->findings); index++)
        json_push(results, result(file->places, ptx_diagnostics_at(file->findings, index)));
    return results;
}

static json_t *rule_descriptors(void)
{
    json_t *descriptors =
        json_pack("[{ss so}]", "id", CHECKER_RULE, "shortDescription",
                  message("The module must be valid PTX for its version and target."));
    const ptx_rule *rule;

    for (size_t index = 0; (rule = ptx_rule_at(index)); index++)
        json_push(descriptors, json_pack("{ss so so s{s[s]}}", "id", ptx_rule_name(rule),
                                         "shortDescription", message(ptx_rule_summary(rule)),
                                         "fullDescription", message(ptx_rule_explanation(rule)),
                                         "properties", "tags", ptx_rule_group(rule)));
    return descriptors;
}

static json_t *assemble(json_t *files, exit_status status)
{
    json_t *results = json_array(), *notifications = json_array(), *file, *entry;
    size_t file_index, index;

    json_array_foreach(files, file_index, file) {
        if (json_is_object(file))
            json_push(notifications, json_incref(file));
        json_array_foreach(file, index, entry)
            json_push(results, json_incref(entry));
    }
    json_t *driver = json_pack("{ss ss so}", "name", tool_name, "semanticVersion",
                               ptx_library_version(), "rules", rule_descriptors());
    json_t *invocation = json_pack("{sb so}", "executionSuccessful", status != EXIT_TROUBLE,
                                   "toolExecutionNotifications", notifications);
    json_t *run = json_pack("{s{so} s[o] ss so}", "tool", "driver", driver, "invocations",
                            invocation, "columnKind", "unicodeCodePoints", "results", results);
    return json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run);
}

const report_format sarif_format = {
    .name = "sarif", .describe = describe_file, .assemble = assemble};
