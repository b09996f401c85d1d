/* The state of one printing, and the style's measures. */
#ifndef PTX_EMIT_PRINTER_H
#define PTX_EMIT_PRINTER_H

#include <ptx/print.h>

#include "emit/kept_layout.h"
#include "emit/trivia.h"
#include "support/buffer.h"

enum {
    INDENT_WIDTH = 4,
    MAX_INDENT_DEPTH = 16, /* so that output stays linear in deeply nested input */
    OPCODE_WIDTH = 20,     /* from a statement's indentation to its operands */
    COMMENT_COLUMN = 56,
    LINE_WIDTH = 100
};

typedef struct printer {
    const ptx_module *module;
    ptx_print_options options;
    buffer out;          /* holds at least the whole of the line being printed */
    buffer draft;        /* the statement's text, while a pass rewrites it into `out` */
    size_t next_comment; /* where the last search of the comments ended */

    bool at_line_start;
    bool at_list_start; /* at the start of the text or after `{`, where no blank line goes */
    bool wants_blank;   /* before the next line */
    size_t row_indent;  /* of the rows of the initialiser being printed; 0 if it keeps none */

    /* For the canonical style of a whole module: see emit/restore.h. */
    kept_layout kept;
    uint32_t restored_end; /* in the source, of the last line if that was restored; or NO_OFFSET */
    size_t comment_column; /* of the comment that the next one may continue */

    /* For the exact style: */
    bool uses_crlf;
    uint32_t copied_end; /* in the source, of what was last copied; NO_OFFSET after new text */
    bool ends_in_edit;   /* whether the output ends in code that the source does not have */
} printer;

static inline size_t indent_at(size_t depth)
{
    return INDENT_WIDTH * (depth < MAX_INDENT_DEPTH ? depth : MAX_INDENT_DEPTH);
}

static inline size_t count_newlines(const char *text, size_t length)
{
    size_t count = 0;

    for (size_t at = 0; at < length; at++)
        count += text[at] == '\n';
    return count;
}

static inline void put(printer *to, const char *text)
{
    buffer_string(&to->out, text);
}

static inline void put_char(printer *to, char byte)
{
    buffer_char(&to->out, byte);
}

static inline void put_text_of(printer *to, ptx_node node)
{
    buffer_append_padded(&to->out, node_text(to->module, node), node_text_length(to->module, node),
                         SHORT_ATOM);
}

static inline void put_source(printer *to, uint32_t start, uint32_t end)
{
    buffer_append(&to->out, source_text_at(&to->module->input, start), end - start);
}

static inline void put_spaces(printer *to, size_t count)
{
    static const char spaces[] = "                ";

    if (count <= strlen(spaces))
        buffer_append_padded(&to->out, spaces, count, strlen(spaces));
    else
        buffer_repeat(&to->out, ' ', count);
}

static inline void put_line_break(printer *to, size_t indent)
{
    put_char(to, '\n');
    put_spaces(to, indent);
}

static inline void start_line(printer *to, size_t indent)
{
    if (to->wants_blank && !to->at_list_start)
        put_char(to, '\n');
    to->wants_blank = to->at_list_start = false;
    put_spaces(to, indent);
}

/* Moves the output from `start` on into the draft, and returns that. */
static inline const char *take_draft(printer *to, size_t start)
{
    to->draft.length = 0;
    buffer_append(&to->draft, to->out.bytes + start, to->out.length - start);
    to->out.length = start;
    return buffer_text(&to->draft);
}

#endif
