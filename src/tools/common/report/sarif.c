/* Section numbers are those of the OASIS standard. */
#include "tools/common/report/sarif.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/json.h"
#include "tools/common/text_stream.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

enum {
    /* GitHub's limits. */
    MAX_RESULTS = 25000,
    MAX_DESCRIPTION = 1024,
    MAX_RELATED_LOCATIONS = 999,
    /* It also refuses 10 MB after gzip, which shrinks results to well under a quarter. */
    MAX_RESULT_BYTES = 40 * 1000 * 1000,
    MAX_NOTIFICATIONS = 1000
};

typedef struct tally {
    size_t count, bytes;
} tally;

struct sarif_log {
    FILE *out;
    tally written, held;
    char *warnings[MAX_RESULTS]; /* held until it is known what room the errors leave */
    size_t results_left_out, notifications_left_out;
    json_t *notifications;
    bool has_failed;
};

/* Messages */

/* Braces would be placeholders (3.11.5) and, where links can stand, brackets a link (3.11.6). */
static void write_literal(FILE *out, const char *text, size_t length, bool among_links)
{
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '{' || text[at] == '}')
            fputc(text[at], out);
        else if (among_links && strchr("[]\\", text[at]))
            fputc('\\', out);
        fputc(text[at], out);
    }
}

static json_t *message_from(text_stream *text)
{
    char *bytes = text_stream_close(text);
    json_t *object = json_pack("{so}", "text", json_from_text(bytes));

    free(bytes);
    return object;
}

static json_t *rule_text(const char *text, size_t length)
{
    text_stream literal;

    write_literal(text_stream_open(&literal), text, length, false);
    return message_from(&literal);
}

/* A viewer shows a related location only where the message links to its id. */
static json_t *message(const char *text, const review_note *notes, size_t note_count)
{
    text_stream linked;
    FILE *out = text_stream_open(&linked);

    write_literal(out, text, strlen(text), true);
    for (size_t index = 0; index < note_count; index++) {
        fputs("\n[", out);
        write_literal(out, notes[index].text, strlen(notes[index].text), true);
        fprintf(out, "](%zu)", index + 1);
    }
    return message_from(&linked);
}

/* Locations */

static json_t *uri(const char *path)
{
    text_stream encoded;
    FILE *out = text_stream_open(&encoded);

    fputs(*path == '/' ? "file://" : "", out);
    for (; *path; path++) {
        const unsigned char byte = (unsigned char)*path;

        if (isalnum(byte) || strchr("/-._~", byte))
            fputc(byte, out);
        else
            fprintf(out, "%%%02X", byte);
    }

    char *bytes = text_stream_close(&encoded);
    json_t *string = json_string(bytes);

    free(bytes);
    return string;
}

static void put_if_known(json_t *region, const char *key, uint32_t number)
{
    if (number != 0)
        json_put(region, key, json_integer(number));
}

/* GitHub needs a region, so a whole file stands on its first line. */
static json_t *location(review_place place)
{
    json_t *region = json_object();

    json_put(region, "startLine", json_integer(place.start.line ? place.start.line : 1));
    put_if_known(region, "startColumn", place.start.column);
    put_if_known(region, "endLine", place.end.line);
    put_if_known(region, "endColumn", place.end.column);
    return json_pack("{s{s{so} so}}", "physicalLocation", "artifactLocation", "uri",
                     uri(place.path), "region", region);
}

/* Results */

static char *result_text(const review_comment *comment)
{
    const size_t count =
        comment->note_count < MAX_RELATED_LOCATIONS ? comment->note_count : MAX_RELATED_LOCATIONS;
    json_t *related = json_array();
    text_stream text;

    for (size_t index = 0; index < count; index++) {
        json_t *entry = location(comment->notes[index].place);

        json_put(entry, "id", json_integer((json_int_t)index + 1));
        json_put(entry, "message", message(comment->notes[index].text, NULL, 0));
        json_push(related, entry);
    }
    json_write(text_stream_open(&text),
               json_pack("{so ss so s[o] so}", "ruleId", json_from_text(comment->rule), "level",
                         severity_name(comment->severity), "message",
                         message(comment->text, comment->notes, count), "locations",
                         location(comment->place), "relatedLocations", related),
               0);
    return text_stream_close(&text);
}

static bool has_room(tally used)
{
    return used.count < MAX_RESULTS && used.bytes < MAX_RESULT_BYTES;
}

/* Takes `result`. */
static void write_result(sarif_log *log, char *result)
{
    if (has_room(log->written)) {
        fprintf(log->out, "%s\n%s", log->written.count++ > 0 ? "," : "", result);
        log->written.bytes += strlen(result);
    } else {
        log->results_left_out++;
    }
    free(result);
}

void sarif_add_result(sarif_log *log, const review_comment *comment)
{
    const bool is_error = comment->severity == PTX_ERROR;

    if (!has_room(is_error ? log->written : log->held)) {
        log->results_left_out++;
    } else if (is_error) {
        write_result(log, result_text(comment));
    } else {
        log->warnings[log->held.count] = result_text(comment);
        log->held.bytes += strlen(log->warnings[log->held.count++]);
    }
}

/* The run */

static json_t *description(const char *text)
{
    const size_t length = strcspn(text, "\n");
    size_t kept = 0;

    for (size_t used = 0; kept < length; kept++) {
        used += text[kept] == '{' || text[kept] == '}' ? 2 : 1;
        if (used > MAX_DESCRIPTION)
            break;
    }
    return rule_text(text, kept);
}

static json_t *descriptor(const sarif_rule *rule)
{
    return json_pack("{so so so so s{s[s*]}}", "id", json_from_text(rule->id), "shortDescription",
                     description(rule->summary), "fullDescription", description(rule->help), "help",
                     rule_text(rule->help, strlen(rule->help)), "properties", "tags", rule->tag);
}

sarif_log *sarif_open(FILE *out, const sarif_rule *rules, size_t rule_count)
{
    sarif_log *log = cli_allocated(calloc(1, sizeof *log));
    json_t *descriptors = json_array();

    log->out = out;
    log->notifications = json_array();
    for (size_t index = 0; index < rule_count; index++)
        json_push(descriptors, descriptor(&rules[index]));
    fputs("{\"$schema\": \"" SCHEMA "\",\n\"version\": \"2.1.0\",\n\"runs\": [{\n\"tool\": ", out);
    json_write(out,
               json_pack("{s{ss ss so}}", "driver", "name", tool_name, "semanticVersion",
                         ptx_library_version(), "rules", descriptors),
               JSON_INDENT(2));
    fputs(",\n\"columnKind\": \"unicodeCodePoints\",\n\"results\": [", out);
    return log;
}

static void add_notification(sarif_log *log, ptx_severity severity, const char *path,
                             const char *text)
{
    json_t *entry =
        json_pack("{ss so}", "level", severity_name(severity), "message", message(text, NULL, 0));

    if (path)
        json_put(entry, "locations", json_pack("[o]", location((review_place){.path = path})));
    json_push(log->notifications, entry);
}

void sarif_notify(sarif_log *log, ptx_severity severity, const char *path, const char *text)
{
    log->has_failed |= severity == PTX_ERROR;
    if (json_array_size(log->notifications) < MAX_NOTIFICATIONS)
        add_notification(log, severity, path, text);
    else
        log->notifications_left_out++;
}

static void tell_of_left_out(sarif_log *log, size_t count, const char *what)
{
    char text[128];

    if (count == 0)
        return;
    snprintf(text, sizeof text, "%zu more %s%s left out, to keep within GitHub's limits on SARIF",
             count, what, count == 1 ? " is" : "s are");
    add_notification(log, PTX_WARNING, NULL, text);
    cli_error(stderr, "%s", text);
}

void sarif_close(sarif_log *log, exit_status status)
{
    for (size_t index = 0; index < log->held.count; index++)
        write_result(log, log->warnings[index]);
    tell_of_left_out(log, log->results_left_out, "result");
    tell_of_left_out(log, log->notifications_left_out, "notification");
    fputs("\n],\n\"invocations\": ", log->out);
    json_write(log->out,
               json_pack("[{sb si so}]", "executionSuccessful",
                         !log->has_failed && status != EXIT_TROUBLE, "exitCode", (int)status,
                         "toolExecutionNotifications", log->notifications),
               JSON_INDENT(2));
    fputs("\n}]}\n", log->out);
    free(log);
}
