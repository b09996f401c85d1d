#include "lint/suppression.h"

#include "support/buffer.h"

enum {
    MAX_QUOTED = 64
};

typedef struct reader {
    arena *memory;
    const source *input;
    ptx_diagnostics *list;
    lint_suppressions found;
    uint32_t next_code; /* where the code resumes after the latest comment on a line of its own */

    const char *at, *end; /* what is left of the comment */
} reader;

static void skip_blanks(reader *comment)
{
    while (comment->at < comment->end && is_space(*comment->at))
        comment->at++;
}

static bool take(reader *comment, const char *word)
{
    const size_t length = strlen(word);

    skip_blanks(comment);
    if ((size_t)(comment->end - comment->at) < length || memcmp(comment->at, word, length) != 0)
        return false;
    comment->at += length;
    return true;
}

static size_t word_length(const reader *comment)
{
    const char *past = comment->at;

    while (past < comment->end && !is_space(*past) && !strchr(",:;*", *past))
        past++;
    return (size_t)(past - comment->at);
}

/* The warning is about the word that comes next. */
static void warn(reader *comment, const char *message)
{
    const uint32_t start = (uint32_t)(comment->at - comment->input->pieces.items[0].text);

    diagnostics_place(comment->list, diagnostics_add(comment->list, PTX_WARNING, message),
                      comment->input, (ptx_span){start, start + (uint32_t)word_length(comment)});
}

static void warn_of_selector(reader *comment, size_t length)
{
    const char *nearest = lint_nearest_selector(comment->at, length);
    buffer message = {.memory = comment->list->memory};

    buffer_format(&message, "no rule or group is named '%.*s'",
                  (int)(length < MAX_QUOTED ? length : MAX_QUOTED), comment->at);
    if (nearest)
        buffer_format(&message, "; did you mean '%s'?", nearest);
    warn(comment, length ? buffer_text(&message) : "expected the name of a rule or a group");
}

/* Whatever follows the list is the writer's reason. */
static lint_mask read_selectors(reader *comment)
{
    lint_mask rules = 0;
    bool has_warned = false;

    do {
        skip_blanks(comment);

        const size_t length = word_length(comment);
        const lint_mask selected = lint_select(comment->at, length);

        if (!selected && !has_warned)
            warn_of_selector(comment, length);
        has_warned |= !selected;
        rules |= selected;
        comment->at += length;
    } while (take(comment, ","));
    return rules;
}

static void suppress_line(reader *comment, uint32_t offset, lint_mask rules)
{
    lint_suppressions *found = &comment->found;
    uint32_t *slot =
        map_slot(comment->memory, &found->by_line, source_position(comment->input, offset).line);

    if (!*slot) {
        VECTOR_PUSH(comment->memory, &found->masks, 0);
        *slot = (uint32_t)found->masks.count;
    }
    found->masks.items[*slot - 1] |= rules;
}

static bool starts_line(const source_piece *parsed, uint32_t offset)
{
    while (offset > parsed->start && parsed->text[offset - 1] != '\n') {
        if (!is_space(parsed->text[--offset]))
            return false;
    }
    return true;
}

/* The first byte after comment `index` that is neither white space nor a comment. */
static uint32_t find_code(const source *input, size_t index)
{
    const source_piece *parsed = input->pieces.items;
    uint32_t offset;

    do {
        offset = input->comments.items[index++].end;
        while (offset < parsed->end && is_space(parsed->text[offset]))
            offset++;
    } while (index < input->comments.count && input->comments.items[index].start == offset &&
             offset < parsed->end);
    return offset;
}

static void read_comment(reader *comment, size_t index)
{
    const source *input = comment->input;
    const ptx_span span = input->comments.items[index];

    comment->at = input->pieces.items[0].text + span.start;
    comment->end = input->pieces.items[0].text + span.end;
    if (!(take(comment, "//") || take(comment, "/*")) || !take(comment, "ptx-lint:"))
        return;
    if (take(comment, "disable-file=")) {
        comment->found.in_file |= read_selectors(comment);
    } else if (!take(comment, "disable=")) {
        warn(comment, "expected 'disable=RULE' or 'disable-file=RULE' after 'ptx-lint:'");
    } else {
        const lint_mask rules = read_selectors(comment);

        suppress_line(comment, span.start, rules);
        if (starts_line(input->pieces.items, span.start)) {
            if (comment->next_code < span.end)
                comment->next_code = find_code(input, index);
            suppress_line(comment, comment->next_code, rules);
        }
    }
}

lint_suppressions lint_read_suppressions(arena *memory, const ptx_module *module,
                                         ptx_diagnostics *list)
{
    reader comment = {.memory = memory, .input = &module->input, .list = list};
    const size_t count = source_comment_from(&module->input, module->input.length);

    for (size_t index = 0; index < count; index++)
        read_comment(&comment, index);
    return comment.found;
}

lint_mask lint_suppressed_at(const lint_suppressions *suppressions, const ptx_module *module,
                             uint32_t offset)
{
    if (suppressions->masks.count == 0)
        return 0;

    const uint32_t slot =
        map_get(&suppressions->by_line, source_position(&module->input, offset).line);

    return slot ? suppressions->masks.items[slot - 1] : 0;
}

lint_mask lint_suppressed_for(const lint_suppressions *suppressions, const ptx_module *module,
                              ptx_node node)
{
    lint_mask rules = 0;
    ptx_span span;

    if (node_place(module, node, &span))
        rules |= lint_suppressed_at(suppressions, module, span.start);
    while (node.id && node_field(module, node) != PTX_FIELD_STATEMENT)
        node = node_parent(module, node);
    if (node.id && node_place(module, node, &span) && span.end > span.start)
        rules |= lint_suppressed_at(suppressions, module, span.start) |
                 lint_suppressed_at(suppressions, module, span.end - 1);
    return rules;
}
