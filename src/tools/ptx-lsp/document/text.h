/* The text of a document, and positions in it as the editor counts them: from 0, in its encoding,
 * and with LF, CRLF and CR each ending a line. */
#ifndef PTX_LSP_TEXT_H
#define PTX_LSP_TEXT_H

#include "tools/ptx-lsp/protocol/client.h"

typedef struct text_position {
    uint32_t line, character;
} text_position;

typedef struct document_text {
    char *bytes; /* followed by a NUL */
    uint32_t length;
    uint32_t *line_starts;
    uint32_t line_count;
    position_encoding encoding;
    /* Counting goes on from the last position asked for, or a long line would take quadratic time.
     */
    uint32_t latest_offset;
    text_position latest;
} document_text;

document_text text_new(position_encoding encoding);
void text_free(document_text *text);

/* False, with nothing changed, if the result would be too long to parse. */
bool text_replace(document_text *text, ptx_span old, const char *bytes, size_t length);

uint32_t text_line_at(const document_text *text, uint32_t offset);

/* Without the line's end. */
ptx_span text_line(const document_text *text, uint32_t line);

/* "\r\n" if the first line ends so, and else "\n". */
const char *text_line_end(const document_text *text);

text_position text_position_of(document_text *text, uint32_t offset);

/* From a Position and from a Range; false if it is not one. What lies past the end of a line, or of
 * the text, stands for that end. */
bool text_read_position(const document_text *text, const json_t *position, uint32_t *offset);
bool text_read_range(const document_text *text, const json_t *range, ptx_span *span);

/* A Range and a TextEdit. */
json_t *text_range(document_text *text, ptx_span span);
json_t *text_edit(document_text *text, ptx_span old, const char *bytes, size_t length);

/* One TextEdit that turns the whole text into `bytes`, less the lines that they share at both ends.
 */
json_t *text_edit_to(document_text *text, const char *bytes, size_t length);

#endif
