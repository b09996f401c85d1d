/* Jansson for users' text. These exit when memory runs out. They are inline so that only the tools
 * that include them link Jansson. */
#ifndef TOOLS_JSON_H
#define TOOLS_JSON_H

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/cli.h"

/* Text that is not UTF-8 is written as ptx_print_escaped() has it. */
static inline json_t *json_from_bytes(const char *text, size_t length)
{
    json_t *string = json_stringn(text, length);
    char *escaped;
    size_t escaped_length;

    if (string)
        return string;
    FILE *stream = cli_allocated(open_memstream(&escaped, &escaped_length));
    const bool complete = ptx_print_escaped(text, length, cli_write, stream) == PTX_OK;
    cli_allocated(fclose(stream) == 0 && complete ? escaped : NULL);
    string = json_stringn(escaped, escaped_length);
    free(escaped);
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

/* Writes any value and releases it. The output is ASCII, so that no terminal acts on it. A failed
 * write is left to cli_finish(). */
static inline void json_write(FILE *out, json_t *value, size_t flags)
{
    if (json_dumpf(cli_allocated(value), out, flags | JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0 &&
        !ferror(out))
        cli_allocated(NULL);
    json_decref(value);
}

#endif
