#include "elf/image/ptx_text.h"

/* Writes each line as a string without its comments and the white space around it. No line grows,
 * so there is room for all of them from the start. */
typedef struct lister {
    const listing *source;
    bool has_nuls; /* in the text, where one ends what is kept of a line */
    char *line_start, *out;
} lister;

static bool is_blank(char byte)
{
    return (unsigned char)byte <= ' ';
}

static void end_line(lister *state)
{
    char *end = state->out;

    while (end > state->line_start && is_blank(end[-1]))
        end--;
    *end = '\0';
    state->line_start = state->out = end + 1;
}

static uint32_t line_of(const lister *state, const char *place)
{
    return ptx_module_position(state->source->parsed, (uint32_t)(place - state->source->text)).line;
}

/* Leaves the text out, and keeps its lines. */
static void omit(lister *state, const char *text, const char *end)
{
    if (find_or_end(text, end, '\n') == end)
        return;
    end_line(state);

    const size_t empty_lines = line_of(state, end) - line_of(state, text) - 1;
    memset(state->out, 0, empty_lines);
    state->line_start = state->out += empty_lines;
}

static void keep(lister *state, const char *text, const char *end)
{
    while (text < end) {
        if (state->out == state->line_start) {
            while (text < end && is_blank(*text) && *text != '\n')
                text++;
        }
        const char *stop = find_or_end(text, end, '\n');
        const size_t whole = (size_t)(stop - text);
        const size_t length = state->has_nuls ? strnlen(text, whole) : whole;

        memcpy(state->out, text, length);
        state->out += length;
        if (stop == end)
            return;
        end_line(state);
        text = stop + 1;
    }
}

/* `text` is at a slash, and is returned if no comment starts there. */
static const char *skip_comment(const char *text, const char *end)
{
    if (end - text >= 2 && text[1] == '/')
        return find_or_end(text, end, '\n');
    if (end - text < 4 || text[1] != '*')
        return text;
    for (text += 3; text < end; text++) {
        if (text[-1] == '*' && text[0] == '/')
            return text + 1;
    }
    return end;
}

static void keep_code(lister *state, const char *text, const char *end)
{
    const char *slash = find_or_end(text, end, '/');

    for (const char *at = text; at < end;) {
        if (slash < at)
            slash = find_or_end(at, end, '/');
        const char *quote = find_or_end(at, slash, '"');
        if (quote < slash) {
            at = find_or_end(quote + 1, end, '"');
            at += at < end;
        } else if ((at = skip_comment(slash, end)) > slash) {
            keep(state, text, slash);
            omit(state, slash, at);
            text = at;
        } else {
            at += at < end;
        }
    }
    keep(state, text, end);
}

ALL_INLINED void write_ptx_text(const listing *text, buffer *out)
{
    const char *const start = text->text;
    const char *at = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? start + 3 : start;
    char *const first = buffer_room(out, text->length + 1);
    lister state = {text, strlen(start) < text->length, first, first};

    for (size_t index = 0; index < text->omitted.count; index++) {
        const ptx_span span = text->omitted.items[index];
        if (start + span.start < at)
            continue;
        keep_code(&state, at, start + span.start);
        omit(&state, start + span.start, start + span.end);
        at = start + span.end;
    }
    keep_code(&state, at, start + text->length);
    if (state.out > state.line_start)
        end_line(&state);
    out->length += (size_t)(state.out - first);
}
