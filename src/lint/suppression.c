#include "lint/suppression.h"

#include "support/buffer.h"

#define UNUSED_RULE "unused-declaration"

enum {
    MAX_QUOTED = 64
};

typedef struct reader {
    arena *memory;
    const source *input;
    ptx_diagnostics *list; /* for mistakes; may be NULL */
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

        if (!selected && !has_warned && comment->list)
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
    if (!(take(comment, "//") || take(comment, "/*") || take(comment, "#")) ||
        !take(comment, "ptx-lint:"))
        return;
    if (take(comment, "disable-file=")) {
        comment->found.in_file |= read_selectors(comment);
    } else if (!take(comment, "disable=")) {
        if (comment->list)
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

static reader read_comments(arena *memory, const source *input, ptx_diagnostics *list)
{
    reader comment = {.memory = memory, .input = input, .list = list};
    const size_t count = source_comment_from(input, input->length);

    for (size_t index = 0; index < count; index++)
        read_comment(&comment, index);
    return comment;
}

lint_suppressions lint_read_comments(arena *memory, const source *input)
{
    return read_comments(memory, input, NULL).found;
}

/* Of the rules that are off on a statement's line, those that were meant for a later statement,
 * since this one cannot have their findings. */
static lint_mask passed_on(ptx_node_kind kind, lint_mask rules)
{
    const lint_mask about_names = rules ? lint_select(UNUSED_RULE, strlen(UNUSED_RULE)) : 0;

    switch (kind) {
    case PTX_NODE_LOC:
    case PTX_NODE_PRAGMA:
    case PTX_NODE_BLOCK:
        return rules;
    case PTX_NODE_LABEL:
    case PTX_NODE_CALL_PROTOTYPE:
    case PTX_NODE_CALL_TARGETS:
    case PTX_NODE_BRANCH_TARGETS:
        return rules & ~about_names;
    case PTX_NODE_DECLARATION:
        return rules & about_names ? 0 : rules;
    default:
        return 0;
    }
}

/* `outermost` is a statement of the module itself. */
static void pass_on_within(reader *comment, const ptx_module *module, ptx_node outermost)
{
    uint32_t settled_line = 0; /* has a statement that its comment may be about */
    lint_mask passed = 0;

    FOR_EACH_DESCENDANT(node, module, outermost) {
        const ptx_field field = node_field(module, node);
        ptx_span span;

        if ((field != PTX_FIELD_STATEMENT && field != PTX_FIELD_BODY) ||
            !node_place(module, node, &span))
            continue;
        if (passed)
            suppress_line(comment, span.start, passed);

        const uint32_t line = source_position(&module->input, span.start).line;

        passed = passed_on(node_kind(module, node), lint_suppressed_on(&comment->found, line));
        if (line == settled_line)
            passed = 0;
        if (!passed)
            settled_line = line;
    }
}

lint_suppressions lint_read_suppressions(arena *memory, const ptx_module *module,
                                         ptx_diagnostics *list)
{
    reader comment = read_comments(memory, &module->input, list);

    if (comment.found.masks.count > 0) {
        FOR_EACH_CHILD(statement, module, module->root)
            pass_on_within(&comment, module, statement);
    }
    return comment.found;
}

lint_mask lint_suppressed_on(const lint_suppressions *suppressions, uint32_t line)
{
    const uint32_t slot = map_get(&suppressions->by_line, line);

    return slot ? suppressions->masks.items[slot - 1] : 0;
}

lint_mask lint_suppressed_at(const lint_suppressions *suppressions, const ptx_module *module,
                             uint32_t offset)
{
    if (suppressions->masks.count == 0)
        return 0;
    return lint_suppressed_on(suppressions, source_position(&module->input, offset).line);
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
