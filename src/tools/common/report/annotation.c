#include "tools/common/report/annotation.h"

#include <inttypes.h>
#include <string.h>

#define ENCODED_NEWLINE "%0A"
#define RESERVED_IN_MESSAGE "%"
#define RESERVED_IN_PROPERTY "%:,"

/* Line breaks are escaped with the other control characters. */
static void write_encoded(FILE *out, const char *text, const char *reserved)
{
    while (*text) {
        const size_t length = strcspn(text, reserved);

        ptx_print_escaped(text, length, cli_write, out);
        text += length;
        if (*text)
            fprintf(out, "%%%02X", (unsigned char)*text++);
    }
}

static void write_place(FILE *out, review_place place)
{
    fputs("file=", out);
    write_encoded(out, place.path, RESERVED_IN_PROPERTY);
    if (place.start.line != 0)
        fprintf(out, ",line=%" PRIu32, place.start.line);
    /* An annotation has columns only within one line, and includes its last one. */
    if (place.end.line > place.start.line)
        fprintf(out, ",endLine=%" PRIu32, place.end.line);
    else if (place.start.column != 0)
        fprintf(out, ",col=%" PRIu32, place.start.column);
    if (place.end.line == place.start.line && place.end.column > place.start.column)
        fprintf(out, ",endColumn=%" PRIu32, place.end.column - 1);
    fputc(',', out);
}

static void write_note(FILE *out, const review_note *note)
{
    fputs(ENCODED_NEWLINE, out);
    write_encoded(out, note->place.path, RESERVED_IN_MESSAGE);
    if (note->place.start.line != 0)
        fprintf(out, ":%" PRIu32, note->place.start.line);
    fputs(": note: ", out);
    write_encoded(out, note->text, RESERVED_IN_MESSAGE);
}

void annotation_write(FILE *out, const review_comment *comment)
{
    fprintf(out, "::%s ",
            comment->severity == PTX_NOTE ? "notice" : severity_name(comment->severity));
    if (comment->place.path)
        write_place(out, comment->place);
    fputs("title=", out);
    write_encoded(out, comment->rule ? comment->rule : tool_name, RESERVED_IN_PROPERTY);
    fputs("::", out);
    write_encoded(out, comment->text, RESERVED_IN_MESSAGE);
    for (size_t index = 0; index < comment->note_count; index++)
        write_note(out, &comment->notes[index]);
    fputc('\n', out);
}
