/* A diagnostic as text for a terminal. */
#include <inttypes.h>
#include <ptx/print.h>
#include <stdio.h>
#include <string.h>

#include "support/diagnostics.h"
#include "support/escape.h"
#include "support/options.h"

enum {
    TAB_WIDTH = 4
};

#define BOLD "\033[1m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"
#define ELLIPSIS "..."

typedef struct renderer {
    ptx_render_options options;
    ptx_write_fn *write;
    void *context;
    bool failed;
} renderer;

static void put(renderer *out, const char *text)
{
    out->failed = out->failed || !out->write(out->context, text, strlen(text));
}

static void put_repeated(renderer *out, const char *text, size_t count)
{
    while (count-- > 0)
        put(out, text);
}

static void put_escaped(renderer *out, const char *text, size_t length)
{
    out->failed =
        out->failed || ptx_print_escaped(text, length, out->write, out->context) != PTX_OK;
}

static void put_color(renderer *out, const char *code)
{
    if (out->options.color)
        put(out, code);
}

static void put_heading(renderer *out, const ptx_diagnostic *diagnostic, const char *message)
{
    static const struct {
        const char *color, *word;
    } severities[] = {[0] = {"", ""},
                      [PTX_ERROR] = {"\033[1;31m", "error: "},
                      [PTX_WARNING] = {"\033[1;35m", "warning: "},
                      [PTX_NOTE] = {"\033[1;36m", "note: "}};
    const char *path = diagnostic->source_file ? diagnostic->source_file : out->options.path;
    const ptx_position position = diagnostic->position;
    char place[32] = "";

    if (position.column != 0)
        snprintf(place, sizeof place, ":%" PRIu32 ":%" PRIu32, position.line, position.column);
    else if (position.line != 0)
        snprintf(place, sizeof place, ":%" PRIu32, position.line);
    put_color(out, BOLD);
    put_escaped(out, path, strlen(path));
    put(out, place);
    put(out, ": ");
    put_color(out, severities[diagnostic->severity].color);
    put(out, severities[diagnostic->severity].word);
    put_color(out, diagnostic->severity == PTX_NOTE ? PLAIN : PLAIN BOLD);
    put_escaped(out, message, strlen(message));
    put_color(out, PLAIN);
    if (diagnostic->rule) {
        put(out, " [");
        put(out, diagnostic->rule);
        put(out, "]");
    }
    put(out, "\n");
}

/* Writes part of a source line from `column` on, and returns the column after it. */
static size_t put_source(renderer *out, const excerpt *line, ptx_span part, size_t column)
{
    for (const char *text = line->text + part.start; text < line->text + part.end;) {
        const size_t left = (size_t)(line->text + part.end - text);
        size_t size = printable_length(text, left + (line->length - part.end));

        size = size <= left ? size : 0;
        if (*text == '\t') {
            const size_t width = TAB_WIDTH - column % TAB_WIDTH;
            put_repeated(out, " ", width);
            column += width;
        } else if (size) {
            put_escaped(out, text, size);
            column++;
        } else {
            out->failed = out->failed || !write_escape(*text, out->write, out->context);
            column += ESCAPE_WIDTH;
        }
        text += size ? size : 1;
    }
    return column;
}

static void put_excerpt(renderer *out, const excerpt *line, uint32_t number)
{
    char gutter[16];
    /* A precision of 0 prints no digits for line 0. */
    const int width = snprintf(gutter, sizeof gutter, "%5.0" PRIu32, number);

    put(out, gutter);
    put(out, line->cut_before ? " | " ELLIPSIS : " | ");
    const size_t start = put_source(out, line, (ptx_span){0, line->marked.start},
                                    line->cut_before ? strlen(ELLIPSIS) : 0);
    const size_t end = put_source(out, line, line->marked, start);
    put_source(out, line, (ptx_span){line->marked.end, line->length}, end);
    put(out, line->cut_after ? ELLIPSIS "\n" : "\n");

    put_repeated(out, " ", (size_t)width);
    put(out, " | ");
    put_repeated(out, " ", start);
    put_color(out, GREEN);
    put(out, "^");
    put_repeated(out, "~", end > start ? end - start - 1 : 0);
    put_color(out, PLAIN);
    put(out, "\n");
}

ptx_status ptx_diagnostic_render(const ptx_diagnostic *diagnostic,
                                 const ptx_render_options *options, ptx_write_fn *write,
                                 void *context)
{
    renderer out = {.write = write, .context = context};

    if (!options_read(&out.options, sizeof out.options, options))
        return PTX_ERROR_ARGUMENT;
    if (!out.options.path)
        out.options.path = "<ptx>";
    for (; diagnostic; diagnostic = diagnostic->next_note) {
        put_heading(&out, diagnostic,
                    out.options.message ? out.options.message : diagnostic->message);
        if (diagnostic->line.text)
            put_excerpt(&out, &diagnostic->line, diagnostic->position.line);
        if (out.options.message)
            break;
    }
    return out.failed ? PTX_ERROR_WRITE : PTX_OK;
}
