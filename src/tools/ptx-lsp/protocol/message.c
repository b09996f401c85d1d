#include "tools/ptx-lsp/protocol/message.h"

#include <ctype.h>

enum {
    ESCAPE_LENGTH = 6, /* \uD800 */
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_MASK = 0xFC00
};

/* The UTF-16 unit of an escape at `at`, or 0. */
static unsigned long escaped_unit(const char *at, const char *end)
{
    char digits[5] = "";

    if (end - at >= ESCAPE_LENGTH && at[0] == '\\' && at[1] == 'u')
        memcpy(digits, at + 2, 4);
    return strtoul(digits, NULL, 16);
}

static size_t repair_escape(char *at, const char *end)
{
    const unsigned long half = escaped_unit(at, end) & SURROGATE_MASK;

    if (half != HIGH_SURROGATE && half != LOW_SURROGATE)
        return 2;
    if (half == HIGH_SURROGATE &&
        (escaped_unit(at + ESCAPE_LENGTH, end) & SURROGATE_MASK) == LOW_SURROGATE)
        return 2 * (size_t)ESCAPE_LENGTH;
    memcpy(at + 2, (char[]){'F', 'F', 'F', 'D'}, 4);
    return ESCAPE_LENGTH;
}

static size_t repair_character(char *at, const char *end)
{
    const unsigned char lead = (unsigned char)*at;
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    json_t *valid = length <= (size_t)(end - at) ? json_stringn(at, length) : NULL;

    if (valid) {
        json_decref(valid);
        return length;
    }
    *at = '?';
    return 1;
}

/* Editors send what their buffers hold, even stray bytes and half a surrogate pair, which Jansson
 * refuses. A lost change would spoil the document for good, so each becomes one other character. */
static void repair_text(char *at, const char *end)
{
    for (size_t left = (size_t)(end - at), step; left > 0; at += step, left -= step) {
        step = *at == '\\' ? repair_escape(at, end) : isascii(*at) ? 1 : repair_character(at, end);
        step = step < left ? step : left;
    }
}

static json_t *parse(const frame *from, json_error_t *error)
{
    const size_t flags = JSON_ALLOW_NUL | JSON_DECODE_ANY;
    json_t *value = json_loadb(from->body, from->length, flags, error);

    if (value)
        return value;
    repair_text(from->body, from->body + from->length);
    return json_loadb(from->body, from->length, flags, error);
}

static bool is_id(const json_t *id)
{
    return json_is_integer(id) || json_is_string(id);
}

static bool is_response(const json_t *message)
{
    return !member(message, "method") && (member(message, "result") || member(message, "error"));
}

static const char *problem_of(const json_t *message)
{
    const char *version = string_member(message, "jsonrpc");
    const json_t *id = member(message, "id");

    if (!version || strcmp(version, "2.0") != 0)
        return "a message is an object with \"jsonrpc\": \"2.0\"";
    if (id && !is_id(id))
        return "an id is an integer or a string";
    return string_member(message, "method") ? NULL : "a request needs a method";
}

json_t *message_read(const frame *from, FILE *out)
{
    json_error_t error = {0};
    json_t *message = from->body ? parse(from, &error) : NULL;

    if (!message) {
        send_error(out, NULL, PARSE_ERROR, from->problem ? from->problem : error.text);
        return NULL;
    }

    const char *problem = from->problem ? from->problem : problem_of(message);
    json_t *id = member(message, "id");

    if (!problem)
        return message;
    if (!is_response(message))
        send_error(out, is_id(id) ? id : NULL, INVALID_REQUEST, problem);
    json_decref(message);
    return NULL;
}

json_t *member(const json_t *object, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        object = json_object_getn(object, path, (size_t)(dot - path));
    return json_object_get(object, path);
}

const char *string_member(const json_t *object, const char *path)
{
    const json_t *value = member(object, path);
    const char *text = json_string_value(value);

    return text && strlen(text) == json_string_length(value) ? text : NULL;
}

static void send_message(FILE *out, json_t *members)
{
    json_t *message = PACK("{ss}", "jsonrpc", "2.0");

    json_object_update_new(message, members);

    char *body = cli_allocated(json_dumps(message, JSON_COMPACT));

    frame_write(out, body, strlen(body));
    free(body);
    json_decref(message);
}

void send_result(FILE *out, json_t *id, json_t *result)
{
    send_message(out, PACK("{sO? so?}", "id", id, "result", result));
}

void send_error(FILE *out, json_t *id, error_code code, const char *text)
{
    send_message(out, PACK("{sO? s{si so}}", "id", id, "error", "code", (int)code, "message",
                           json_from_text(text)));
}

void send_notification(FILE *out, const char *method, json_t *params)
{
    send_message(out, PACK("{ss so}", "method", method, "params", params));
}

void send_request(FILE *out, const char *method, json_t *params)
{
    send_message(out, PACK("{ss ss so}", "id", method, "method", method, "params", params));
}
