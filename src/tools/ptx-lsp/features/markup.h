/* Paragraphs for the editor to show, in Markdown or as plain text. */
#ifndef PTX_LSP_MARKUP_H
#define PTX_LSP_MARKUP_H

#include "tools/ptx-lsp/protocol/message.h"

/* It must not move while it is open. */
typedef struct markup {
    text_stream text;
    bool is_markdown;
} markup;

void markup_open(markup *page, bool is_markdown);

/* A MarkupContent, or NULL if nothing was added. */
json_t *markup_close(markup *page);

/* Both show their text as it is, whatever it holds. `language` may be "". */
void markup_sentence(markup *page, const char *format, ...) CLI_PRINTF(2);
void markup_code(markup *page, const char *language, const char *code);

/* The same for the text of a stream, which this closes and frees. */
void markup_code_from(markup *page, const char *language, text_stream *code);

#endif
