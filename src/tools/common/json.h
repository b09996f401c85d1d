/* Jansson for users' text. These exit when memory runs out. They are inline so that only the tools
 * that include them link Jansson. */
#ifndef TOOLS_JSON_H
#define TOOLS_JSON_H

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/text_stream.h"

/* Text that is not UTF-8 is written as ptx_print_escaped() has it. */
static inline json_t *json_from_bytes(const char *text, size_t length)
{
    json_t *string = json_stringn(text, length);
    text_stream escaped;

    if (string)
        return string;
    ptx_print_escaped(text, length, cli_write, text_stream_open(&escaped));
    string = json_string(text_stream_close(&escaped));
    free(escaped.bytes);
    return cli_allocated(string);
}

static inline json_t *json_from_text(const char *text)
{
    return json_from_bytes(text, strlen(text));
}

static inline void json_put(json_t *object, const char *key, json_t *value)
{
    cli_allocated(json_object_set_new(object, key, value) == 0 ? object : NULL);
}

static inline void json_push(json_t *array, json_t *value)
{
    cli_allocated(json_array_append_new(array, value) == 0 ? array : NULL);
}

/* GitHub Actions reads "##[" as a command wherever it stands in a line. Only a string can hold it,
 * and Jansson does not split a run of plain characters. */
static inline int json_write_piece(const char *bytes, size_t length, void *out)
{
    size_t start = 0;

    for (size_t at = 2; at < length; at++) {
        if (bytes[at] == '[' && bytes[at - 1] == '#' && bytes[at - 2] == '#') {
            cli_write(out, bytes + start, at - start);
            fputs("\\u005B", out);
            start = at + 1;
        }
    }
    cli_write(out, bytes + start, length - start);
    return 0;
}

/* Writes any value and releases it. The output is ASCII, so that no terminal acts on it. A failed
 * write is left to cli_finish(). */
static inline void json_write(FILE *out, json_t *value, size_t flags)
{
    if (json_dump_callback(cli_allocated(value), json_write_piece, out,
                           flags | JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0)
        cli_allocated(NULL);
    json_decref(value);
}

#endif
