#include "emit/kept_layout.h"

#include <string.h>

#include "ast/schema.h"
#include "lexer/lexer.h"
#include "support/prefix.h"

enum {
    NARROW_TAB_WIDTH = 4,
    LLVM_COMMENT_COLUMN = 40
};

typedef struct finder {
    arena *memory;
    const source_piece *parsed;
    kept_layout found;
} finder;

size_t column_at(const char *text, size_t first, size_t offset, size_t tab_width)
{
    size_t at = offset, column = 0;

    while (at > first && text[at - 1] != '\n')
        at--;
    for (; at < offset; at++) {
        const bool continues_character = (text[at] & 0xc0) == 0x80;

        column += text[at] == '\t' ? tab_width - column % tab_width : !continues_character;
    }
    return column;
}

/* Where the last span of the rule ends; 0 if there is none. */
static uint32_t end_of_last(const finder *search, layout_rule rule)
{
    return search->found.spans[rule].count > 0 ? VECTOR_LAST(&search->found.spans[rule]).end : 0;
}

/* A span that starts within the last one extends that. */
static void keep(finder *search, layout_rule rule, ptx_span span)
{
    if (span.start < end_of_last(search, rule))
        VECTOR_LAST(&search->found.spans[rule]).end = span.end;
    else
        VECTOR_PUSH(search->memory, &search->found.spans[rule], span);
    search->found.is_needed = true;
}

/* What follows `word` and the white space before it; NULL if that is not next, or `text` is NULL.
 */
static const char *after_word(const char *text, const char *end, const char *word)
{
    while (text && text < end && is_space(*text))
        text++;
    return text && text < end && *text == *word && starts_with(text, word) ? text + strlen(word)
                                                                           : NULL;
}

/* What follows `tool` and `command` at the start of a comment, or NULL. */
static const char *after_command(const finder *search, ptx_span comment, const char *tool,
                                 const char *command)
{
    const char *const text = search->parsed->text, *const end = text + comment.end;

    return after_word(after_word(text + comment.start + strlen("//"), end, tool), end, command);
}

/* A reason may follow, but not the rest of a longer word. */
static bool switches_formatting(const finder *search, ptx_span comment, const char *state)
{
    const char *rest = after_command(search, comment, "ptxfmt:", state);

    return rest && (is_space(*rest) || strchr("*:;,.", *rest));
}

static void find_unformatted(finder *search, ptx_span comment)
{
    if (end_of_last(search, KEEP_SPACING) <= comment.start) {
        if (switches_formatting(search, comment, "off"))
            keep(search, KEEP_SPACING, (ptx_span){comment.end, search->parsed->end});
    } else if (switches_formatting(search, comment, "on")) {
        VECTOR_LAST(&search->found.spans[KEEP_SPACING]).end = comment.start;
    }
}

static uint32_t end_of_line(const finder *search, uint32_t offset)
{
    return offset + (uint32_t)strcspn(search->parsed->text + offset, "\n");
}

static uint32_t end_of_next_code(const finder *search, uint32_t offset)
{
    lexer input = lexer_at(search->parsed, offset);

    return end_of_line(search, lexer_next_code(&input).span.start);
}

/* With extend_suppressed(), this must take in all the lines that src/lint/suppression.c does. */
static void find_suppressed(finder *search, ptx_span comment)
{
    const char *const text = search->parsed->text;
    uint32_t start = comment.start;
    bool starts_line = true;

    if (comment.start < end_of_last(search, KEEP_LINES) ||
        !after_command(search, comment, "ptx-lint:", "disable="))
        return;
    while (start > search->parsed->start && text[start - 1] != '\n')
        starts_line &= is_space(text[--start]);
    keep(search, KEEP_LINES,
         (ptx_span){start, starts_line ? end_of_next_code(search, comment.end)
                                       : end_of_line(search, comment.start)});
}

/* Whether the node is an instruction or data that starts on the lines, or after them, or goes on
 * past them. */
static bool ends_suppression(const ptx_module *module, ptx_node node, ptx_span lines)
{
    const ptx_span span = node_span(module, node);

    return kind_in(node_kind(module, node), KIND(INSTRUCTION) | KIND(DATA) | KIND(BYTES)) &&
           span.end <= module->input.length && (span.start >= lines.start || span.end > lines.end);
}

/* Between braces, a `.loc`, a label or a declaration passes a suppression on to the next statement.
 * So each span there is extended to the line of the next instruction. */
static void extend_suppressed(finder *search, const ptx_module *module)
{
    ptx_span *lines = search->found.spans[KEEP_LINES].items;
    const size_t count = search->found.spans[KEEP_LINES].count;
    size_t index = 0;
    uint32_t reach = 0;

    for (ptx_node outer = node_first_child(module, module->root); outer.id && index < count;
         outer = node_next_sibling(module, outer)) {
        const ptx_node list = node_kind(module, outer) == PTX_NODE_SECTION
                                  ? outer
                                  : node_child(module, outer, PTX_FIELD_BODY);
        const ptx_span inside = node_span(module, list);

        if (inside.end > module->input.length)
            continue;
        for (ptx_node node = list; index < count && lines[index].end < inside.end; index++) {
            if (lines[index].end < inside.start)
                continue;
            while (node.id && !ends_suppression(module, node, lines[index]))
                node = walk_next(module, list, node);
            const uint32_t last = node.id ? node_span(module, node).start : inside.end;

            if (last > reach)
                reach = end_of_line(search, last);
            if (reach > lines[index].end)
                lines[index].end = reach;
        }
    }
}

/* Whether code is before the comment on its line. `above` is the comment before, of which
 * `above_follows_code` says the same. */
static bool follows_code(const finder *search, ptx_span comment, ptx_span above,
                         bool above_follows_code)
{
    const char *const text = search->parsed->text;

    for (uint32_t at = comment.start; at > search->parsed->start && text[at - 1] != '\n'; at--) {
        if (!is_space(text[at - 1]))
            return at != above.end || above_follows_code;
    }
    return false;
}

/* LLVM lists its notes on a function or a block in one column, but each is a comment of its own. */
static bool is_llvm_note(const char *line)
{
    static const char *const notes[] = {"// @",  "// %",     "// =>",           "//   ",
                                        "// --", "// kill:", "// implicit-def:"};

    if (strspn(line, " ") != LLVM_COMMENT_COLUMN)
        return false;
    for (size_t index = 0; index < COUNT_OF(notes); index++) {
        if (starts_with(line + LLVM_COMMENT_COLUMN, notes[index]))
            return true;
    }
    return false;
}

static bool share_column(const source_piece *parsed, uint32_t a, uint32_t b, size_t tab_width)
{
    return column_at(parsed->text, parsed->start, a, tab_width) ==
           column_at(parsed->text, parsed->start, b, tab_width);
}

/* Whether both are `//` comments, and one stands right under the other. */
static bool is_under(const source_piece *parsed, ptx_span comment, ptx_span above)
{
    const char *const text = parsed->text;

    if (text[above.end] != '\n')
        return false;
    const char *const line = text + above.end + 1;

    return line + strspn(line, " \t") == text + comment.start && text[comment.start + 1] == '/' &&
           text[above.start + 1] == '/' && !is_llvm_note(line) &&
           (share_column(parsed, above.start, comment.start, TAB_WIDTH) ||
            share_column(parsed, above.start, comment.start, NARROW_TAB_WIDTH));
}

/* Whether the comment has further lines, none of which starts to the left of the first. */
static bool hangs_in_its_column(const source_piece *parsed, ptx_span comment)
{
    const char *const text = parsed->text;

    if (!memchr(text + comment.start, '\n', comment.end - comment.start))
        return false;
    const size_t column = column_at(text, parsed->start, comment.start, TAB_WIDTH);

    for (size_t at = comment.start; at < comment.end; at++) {
        if (text[at] != '\n')
            continue;
        while (is_space(text[at]))
            at++;
        if (column_at(text, parsed->start, at, TAB_WIDTH) < column)
            return false;
    }
    return true;
}

kept_layout kept_layout_find(arena *memory, const ptx_module *module)
{
    const source *input = &module->input;
    finder search = {.memory = memory, .parsed = input->pieces.items};
    const size_t count = source_comment_from(input, input->length);
    const char *const text = search.parsed->text;
    ptx_span above = {0, 0};
    bool trails = false, continues = false;

    for (size_t index = 0; index < count; index++) {
        const ptx_span comment = input->comments.items[index];

        if (after_word(text + comment.start + strlen("//"), text + comment.end, "ptx")) {
            find_unformatted(&search, comment);
            find_suppressed(&search, comment);
        }
        continues = (trails || continues) && is_under(search.parsed, comment, above);
        trails = follows_code(&search, comment, above, trails);
        if (continues)
            keep(&search, KEEP_ALIGNMENT, (ptx_span){above.start, comment.end});
        else if (trails && hangs_in_its_column(search.parsed, comment))
            keep(&search, KEEP_ALIGNMENT, comment);
        above = comment;
    }
    extend_suppressed(&search, module);
    return search.found;
}

ptx_span kept_span_from(const kept_layout *kept, layout_rule rule, uint32_t offset)
{
    const ptx_span *spans = kept->spans[rule].items;
    size_t low = 0, high = kept->spans[rule].count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (spans[middle].end < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < kept->spans[rule].count ? spans[low] : (ptx_span){UINT32_MAX, UINT32_MAX};
}

uint32_t kept_layout_next(const kept_layout *kept, uint32_t offset)
{
    uint32_t next = UINT32_MAX;

    for (layout_rule rule = 0; rule < LAYOUT_RULE_COUNT; rule++) {
        const uint32_t start = kept_span_from(kept, rule, offset).start;
        next = start < next ? start : next;
    }
    return next > offset ? next : offset;
}
