#include "emit/exact.h"

#include "emit/canonical.h"
#include "emit/trivia.h"
#include "lexer/lexer.h"

/* New lines end as the first line of the source does. */
static void match_line_ends(printer *to, size_t start)
{
    if (!to->uses_crlf || start == to->out.length)
        return;
    for (const char *text = take_draft(to, start); *text != '\0'; text++) {
        if (*text == '\n' && (to->out.length == start || text[-1] != '\r'))
            put_char(to, '\r');
        put_char(to, *text);
    }
}

static void end_line(printer *to)
{
    if (!to->at_line_start)
        put(to, to->uses_crlf ? "\r\n" : "\n");
    to->at_line_start = true;
}

static bool is_parsed(const printer *to, uint32_t offset)
{
    return offset <= to->module->input.length;
}

/* Whether a token could run into this byte. */
static bool is_word_byte(char byte)
{
    return byte != '\0' && !is_space(byte) && !strchr("\"()[]{}<>,;:@!~+-*/&|^?=", byte);
}

/* Whether the two bytes could be read as part of one token. A string of several lines is only taken
 * for one if white space, `,` or `;` follows. */
static bool could_join(char last, char next)
{
    return (is_word_byte(last) && is_word_byte(next)) || (last == '/' && next == '/') ||
           (last == '"' && !is_space(next) && !strchr(",;", next));
}

/* Puts a space at `seam` in the output, if old text and new would else run together there. */
static void keep_apart(printer *to, size_t seam)
{
    if (seam == 0 || seam == to->out.length ||
        !could_join(to->out.bytes[seam - 1], to->out.bytes[seam]))
        return;
    put_char(to, ' ');
    memmove(to->out.bytes + seam + 1, to->out.bytes + seam, to->out.length - 1 - seam);
    to->out.bytes[seam] = ' ';
}

/* The old word may have needed no space beside it, as in `.b32%r`. A name needs none after it: the
 * `.x` of `%r.x` is meant to join it. */
static void put_word(printer *to, ptx_node node, char next_byte)
{
    const ptx_node_kind kind = node_kind(to->module, node);
    const size_t start = to->out.length;

    put_text_of(to, node);
    if (kind != PTX_NODE_STRING)
        keep_apart(to, start);
    if ((kind == PTX_NODE_INTEGER || kind == PTX_NODE_FLOAT) && is_word_byte(next_byte))
        put_char(to, ' ');
}

/* Copies the line's text, with each changed word in the place of the old one. */
static void splice(printer *to, const line *next)
{
    const ptx_module *module = to->module;
    uint32_t at = next->text.start;

    FOR_EACH_DESCENDANT(node, module, next->node) {
        const node_data *data = node_at(module, node);
        if (node.id != next->node.id &&
            (data->field == PTX_FIELD_BODY || data->field == PTX_FIELD_STATEMENT))
            break;
        if (!(data->flags & NODE_RETEXTED))
            continue;
        const ptx_span span = node_span(module, node);
        const bool quoted = data->kind == PTX_NODE_STRING;
        lexer input = lexer_at(module->input.pieces.items, span.start);
        const uint32_t word_end = lexer_next(&input).span.end;
        put_source(to, at, span.start + quoted);
        /* The name in `%r.x` is only the start of a token. */
        at = (word_end < span.end ? word_end : span.end) - quoted;
        put_word(to, node, *source_text_at(&module->input, at));
    }
    put_source(to, at, next->text.end);
}

static void print_code(printer *to, const line *next)
{
    const unsigned flags = line_flags(to->module, next);
    const size_t start = to->out.length;
    const bool is_new = !is_parsed(to, next->text.start) || flags & NODE_RESHAPED;
    /* A statement that took the place of another has new neighbours. */
    const bool is_edit = is_new || flags & (NODE_RETEXTED | NODE_TRIVIA_SET);

    if (is_new) {
        print_canonical_code(to, next);
        match_line_ends(to, start);
    } else if (flags & NODE_RETEXTED) {
        splice(to, next);
    } else {
        put_source(to, next->text.start, next->text.end);
    }
    if (is_edit || to->ends_in_edit)
        keep_apart(to, start);
    to->ends_in_edit = is_edit;
}

static void copy_leading(printer *to, const line *next)
{
    const trivia before = trivia_before(&to->module->input, next->leading_end, &to->next_comment);
    /* A text that did not end in a line feed is not given one. */
    const bool may_lack_newline =
        next->kind == LINE_END && before.comment_count == 0 && to->copied_end != NO_OFFSET;

    /* Statements share a line only if they did so in the source. */
    if (before.span.start != to->copied_end && !may_lack_newline)
        end_line(to);
    put_source(to, before.span.start, before.span.end);
}

static void copy_trailing(printer *to, const line *next)
{
    const trivia after = trivia_after(&to->module->input, next->trailing_start, &to->next_comment);
    const size_t start = to->out.length;

    put_source(to, after.span.start, after.span.end);
    if (to->ends_in_edit)
        keep_apart(to, start);
    to->copied_end = after.span.end;
    to->at_line_start = to->out.bytes[to->out.length - 1] == '\n';
}

void print_exact_line(printer *to, const line *next)
{
    const bool took_over_trivia =
        next->is_first && next->is_last && node_has_flag(to->module, next->node, NODE_TRIVIA_SET);

    /* New text gets a line of its own, unless it stands where a statement of the source stood. */
    if (!took_over_trivia && !is_parsed(to, next->text.start)) {
        end_line(to);
        const size_t start = to->out.length;
        print_canonical_line(to, next);
        match_line_ends(to, start);
        to->copied_end = NO_OFFSET;
        if (next->trailing_start != NO_OFFSET || !next->is_last || next->depth > 0)
            end_line(to);
        return;
    }
    if (next->leading_end != NO_OFFSET)
        copy_leading(to, next);
    print_code(to, next);
    to->at_line_start = to->wants_blank = false;
    to->at_list_start = next->kind == LINE_OPEN;
    to->copied_end = NO_OFFSET;
    if (next->trailing_start != NO_OFFSET && next->kind != LINE_END)
        copy_trailing(to, next);
    /* An unknown directive would take in what shares its line. */
    if (node_kind(to->module, next->node) == PTX_NODE_UNKNOWN &&
        node_has_flag(to->module, next->node, NODE_EDITED))
        to->copied_end = NO_OFFSET;
}
