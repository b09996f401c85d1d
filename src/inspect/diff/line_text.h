/* The text that a diff shows for a line of a listing. */
#ifndef PTX_INSPECT_LINE_TEXT_H
#define PTX_INSPECT_LINE_TEXT_H

#include "emit/printer.h"
#include "inspect/diff/listing.h"

typedef struct line_writer {
    const listing *list;
    printer to;
    buffer text;
    /* By name, what to write in its place. NULL, or a NULL entry, keeps the name. */
    const char **spellings;
    map mentioned; /* from an atom to 1 + the name that it means in the current line */
} line_writer;

line_writer line_writer_new(arena *memory, const listing *list);

/* The text lasts until the next call. */
const char *line_text(line_writer *writer, const listed_line *line);

/* Its line in the parsed text, or 0. */
uint32_t line_number(const listing *list, const listed_line *line);

#endif
