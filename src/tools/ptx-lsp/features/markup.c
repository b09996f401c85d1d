#include "tools/ptx-lsp/features/markup.h"

#include <ctype.h>
#include <stdarg.h>

enum {
    MAX_SENTENCE = 4096
};

void markup_open(markup *page, bool is_markdown)
{
    page->is_markdown = is_markdown;
    text_stream_open(&page->text);
}

json_t *markup_close(markup *page)
{
    char *text = text_stream_close(&page->text);
    json_t *content = *text ? PACK("{ss so}", "kind", page->is_markdown ? "markdown" : "plaintext",
                                   "value", json_from_text(text))
                            : NULL;

    free(text);
    return content;
}

static FILE *start_paragraph(markup *page)
{
    fflush(page->text.file);
    if (page->text.length > 0)
        fputs("\n\n", page->text.file);
    return page->text.file;
}

void markup_sentence(markup *page, const char *format, ...)
{
    FILE *out = start_paragraph(page);
    char sentence[MAX_SENTENCE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    /* A `_` within a word, as in sm_80, is no emphasis. */
    for (const char *at = sentence; *at; at++) {
        const bool may_start_emphasis =
            *at == '_' && (at == sentence || !isalnum((unsigned char)at[-1]));

        if (page->is_markdown && (may_start_emphasis || strchr("\\`*[]<>&~$", *at)))
            fputc('\\', out);
        fputc(*at, out);
    }
}

/* Longer than any run of backquotes in the code. */
static void write_fence(FILE *out, const char *code)
{
    size_t longest = 2;

    for (size_t run; (code = strchr(code, '`')); code += run) {
        run = strspn(code, "`");
        longest = run > longest ? run : longest;
    }
    for (size_t count = 0; count <= longest; count++)
        fputc('`', out);
}

void markup_code(markup *page, const char *language, const char *code)
{
    FILE *out = start_paragraph(page);

    if (!page->is_markdown) {
        fputs(code, out);
        return;
    }
    write_fence(out, code);
    fprintf(out, "%s\n%s\n", language, code);
    write_fence(out, code);
}

void markup_code_from(markup *page, const char *language, text_stream *code)
{
    if (*text_stream_close(code))
        markup_code(page, language, code->bytes);
    free(code->bytes);
}
