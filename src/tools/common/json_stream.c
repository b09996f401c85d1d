#include "tools/common/json_stream.h"

#include <errno.h>
#include <string.h>

#include "tools/common/input.h"

enum {
    MAX_PIECE_MIB = 64
};

typedef struct json_stream {
    FILE *file;
    const char *name;
    const json_visitor *visitor;
    int next;            /* the byte that was read last, or EOF */
    bool is_used;        /* whether it is time to read another */
    size_t line, column; /* of that byte */
    size_t piece_length; /* of the value that Jansson is reading, so far */
} json_stream;

static int peek(json_stream *in)
{
    if (in->is_used && in->next != EOF) {
        in->line += in->next == '\n';
        in->column = in->next == '\n' ? 1 : in->column + 1;
        in->next = getc_unlocked(in->file);
    }
    in->is_used = false;
    return in->next;
}

static int peek_past_blanks(json_stream *in)
{
    while (peek(in) > 0 && strchr(" \t\r\n", in->next))
        in->is_used = true;
    return in->next;
}

static bool accept(json_stream *in, int wanted)
{
    return in->is_used = peek_past_blanks(in) == wanted;
}

static bool refuse(const json_stream *in, const char *why)
{
    if (ferror(in->file))
        cli_error(stderr, "cannot read %s: %s", in->name, strerror(errno));
    else if (in->piece_length > MAX_PIECE_MIB << 20)
        cli_error(stderr, "%s:%zu: one entry is larger than the limit of %d MiB", in->name,
                  in->line, MAX_PIECE_MIB);
    else
        cli_error(stderr, "%s:%zu:%zu: not JSON: %s", in->name, in->line, in->column, why);
    return false;
}

/* One byte at a time, so that Jansson takes nothing that follows its value. */
static size_t give_byte(void *buffer, size_t size, void *context)
{
    json_stream *in = context;

    (void)size;
    *(char *)buffer = (char)peek(in);
    in->is_used = true;
    return in->next != EOF && ++in->piece_length <= MAX_PIECE_MIB << 20;
}

/* NULL after reporting why. */
static json_t *read_value(json_stream *in)
{
    json_error_t error;

    in->piece_length = 0;

    json_t *value =
        json_load_callback(give_byte, in, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);

    if (!value)
        refuse(in, error.text);
    /* It takes the byte after a number or a word to see that it has ended. */
    in->is_used = json_is_object(value) || json_is_array(value) || json_is_string(value);
    return value;
}

static bool visit(const json_stream *in, json_piece_fn *piece, const char *key, json_t *value)
{
    const bool goes_on = value && piece(in->visitor->context, key, value);

    json_decref(value);
    return goes_on;
}

static bool read_field(json_stream *in, const char *key)
{
    if (!accept(in, ':'))
        return refuse(in, "':' expected");
    if (!accept(in, '['))
        return visit(in, in->visitor->field, key, read_value(in));
    if (!visit(in, in->visitor->field, key, json_array()))
        return false;
    if (accept(in, ']'))
        return true;
    do {
        if (!visit(in, in->visitor->element, key, read_value(in)))
            return false;
    } while (accept(in, ','));
    return accept(in, ']') || refuse(in, "',' or ']' expected");
}

static bool read_object(json_stream *in)
{
    if (!accept(in, '{'))
        return refuse(in, "'{' expected");
    if (accept(in, '}'))
        return true;
    do {
        if (peek_past_blanks(in) != '"')
            return refuse(in, "the name of a field expected");
        json_t *key = read_value(in);
        const bool goes_on = key && read_field(in, json_string_value(key));

        json_decref(key);
        if (!goes_on)
            return false;
    } while (accept(in, ','));
    return accept(in, '}') || refuse(in, "',' or '}' expected");
}

static bool read_file(json_stream *in)
{
    if (peek(in) == 0xff || in->next == 0xfe)
        return refuse(in, "it is in UTF-16; save it as UTF-8");
    if (accept(in, 0xef) && accept(in, 0xbb)) /* a byte-order mark */
        accept(in, 0xbf);
    if (peek_past_blanks(in) == EOF)
        return refuse(in, "it is empty; did the step that writes it fail?");
    if (!read_object(in))
        return false;
    while (accept(in, '\0'))
        continue;
    return (in->next == EOF && !ferror(in->file)) || refuse(in, "end of file expected");
}

bool json_stream_read(const char *path, const char *name, const json_visitor *visitor)
{
    json_stream in = {is_standard_input(path) ? stdin : fopen(path, "r"), name, visitor,
                      .is_used = true, .line = 1};

    if (!in.file) {
        cli_error(stderr, "cannot read %s: %s", name, strerror(errno));
        return false;
    }
    const bool is_read = read_file(&in);
    fclose(in.file);
    return is_read;
}
