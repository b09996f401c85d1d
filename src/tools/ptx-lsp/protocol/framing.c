#include "tools/ptx-lsp/protocol/framing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tools/common/cli.h"

enum {
    MAX_HEADER_LINE = 1024,
    MAX_MESSAGE_MIB = 256
};

void frame_reader_add(frame_reader *reader, const char *bytes, size_t length)
{
    if (reader->used > 0) {
        reader->length -= reader->used;
        memmove(reader->bytes, reader->bytes + reader->used, reader->length);
        reader->used = 0;
    }
    if (reader->length + length >= reader->capacity) {
        reader->capacity = 2 * (reader->length + length) + 1;
        reader->bytes = cli_allocated(realloc(reader->bytes, reader->capacity));
    }
    memcpy(reader->bytes + reader->length, bytes, length);
    reader->length += length;
}

/* What follows the last `word` in a line, or NULL. The rest of a broken frame may precede it. */
static const char *after(const char *line, size_t length, const char *word)
{
    for (size_t end = length; end >= strlen(word); end--) {
        if (strncasecmp(line + end - strlen(word), word, strlen(word)) == 0)
            return line + end + strspn(line + end, " \t\"");
    }
    return NULL;
}

static void read_length(frame_reader *reader, const char *digits)
{
    const size_t count = strspn(digits, "0123456789");
    const bool is_number = count > 0 && digits[count + strspn(digits + count, " \t")] == '\0';

    reader->next = (frame){.length = strtoul(digits, NULL, 10), .problem = reader->next.problem};
    reader->has_length = is_number && reader->next.length <= (size_t)MAX_MESSAGE_MIB << 20;
}

static void read_header(frame_reader *reader, const char *line, size_t length)
{
    const char *digits = after(line, length, "Content-Length:");
    const char *charset = after(line, length, "charset=");

    reader->has_header = true;
    if (digits)
        read_length(reader, digits);
    else if (charset && strncasecmp(charset, "utf-8", 5) != 0 &&
             strncasecmp(charset, "utf8", 4) != 0)
        reader->next.problem = "the only charset is utf-8";
}

/* Returns whether the empty line after the headers has been read. */
static bool read_headers(frame_reader *reader)
{
    while (!reader->is_in_body && reader->used < reader->length) {
        char *line = reader->bytes + reader->used;
        char *end = memchr(line, '\n', reader->length - reader->used);

        if (!end) {
            if (reader->length - reader->used > MAX_HEADER_LINE)
                reader->used = reader->length - MAX_HEADER_LINE;
            break;
        }
        reader->used += (size_t)(end - line) + 1;
        end -= end > line && end[-1] == '\r';
        *end = '\0';
        if (end > line)
            read_header(reader, line, (size_t)(end - line));
        else
            reader->is_in_body = reader->has_header;
    }
    return reader->is_in_body;
}

bool frame_reader_next(frame_reader *reader, frame *out)
{
    if (!read_headers(reader) ||
        (reader->has_length && reader->length - reader->used < reader->next.length))
        return false;
    if (reader->has_length) {
        *out = reader->next;
        out->body = reader->bytes + reader->used;
        reader->used += out->length;
    } else {
        *out = (frame){.problem = "a message needs a Content-Length of at most 256 MiB"};
    }
    reader->next = (frame){0};
    reader->has_header = reader->has_length = reader->is_in_body = false;
    return true;
}

void frame_reader_free(frame_reader *reader)
{
    free(reader->bytes);
}

void frame_write(FILE *out, const char *body, size_t length)
{
    fprintf(out, "Content-Length: %zu\r\n\r\n", length);
    fwrite(body, 1, length, out);
    fflush(out);
}
