#include "tools/common/json.h"

static void *allocate(size_t size)
{
    return cli_allocated(malloc(size));
}

/* Left to itself, Jansson's parser takes a lack of memory for bad syntax, or loses text. */
__attribute__((constructor)) static void exit_without_memory(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *json_from_bytes(const char *text, size_t length)
{
    json_t *string = json_stringn(text, length);
    text_stream escaped;

    if (string)
        return string;
    ptx_print_escaped(text, length, cli_write, text_stream_open(&escaped));
    string = json_string(text_stream_close(&escaped));
    free(escaped.bytes);
    return string;
}

json_t *json_from_text(const char *text)
{
    return json_from_bytes(text, strlen(text));
}

void json_put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        cli_out_of_memory();
}

void json_push(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        cli_out_of_memory();
}

/* GitHub Actions reads "##[" as a command wherever it stands in a line. Only a string can hold it,
 * and Jansson does not split a run of plain characters. */
static int write_piece(const char *bytes, size_t length, void *out)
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

void json_write(FILE *out, json_t *value, size_t flags)
{
    if (json_dump_callback(value, write_piece, out, flags | JSON_ENCODE_ANY | JSON_ENSURE_ASCII))
        cli_out_of_memory();
    json_decref(value);
}
