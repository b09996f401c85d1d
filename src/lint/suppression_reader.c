#include "lint/suppression_reader.h"

#include "lint/catalog.h"
#include "lint/suppression_words.h"
#include "support/buffer.h"

#define UNUSED_RULE "unused-declaration"

enum {
    MAX_QUOTED = 64
};

typedef struct reader {
    arena *memory;
    const source *input;
    ptx_diagnostics *list; /* for mistakes */
    lint_suppressions found;
    size_t next_to_warn_of; /* a comment gets one warning */
} reader;

static const char *mistake_in(const reader *comment, const suppression_word *word)
{
    const char *text = comment->input->pieces.items[0].text + word->span.start;
    const size_t length = word->span.end - word->span.start;
    buffer message = {.memory = comment->list->memory};

    if (word->is_stray)
        return "expected 'disable=RULE' or 'disable-file=RULE' after 'ptx-lint:'";
    if (length == 0)
        return "expected the name of a rule or a group";

    const char *nearest = lint_nearest_selector(text, length);

    buffer_format(&message, "no rule or group is named '%.*s'",
                  (int)(length < MAX_QUOTED ? length : MAX_QUOTED), text);
    if (nearest)
        buffer_format(&message, "; did you mean '%s'?", nearest);
    return buffer_text(&message);
}

static void suppress_line(reader *comment, uint32_t line, lint_mask rules)
{
    lint_suppressions *found = &comment->found;
    uint32_t *slot = map_slot(comment->memory, &found->by_line, line);

    if (!*slot) {
        VECTOR_PUSH(comment->memory, &found->masks, 0);
        *slot = (uint32_t)found->masks.count;
    }
    found->masks.items[*slot - 1] |= rules;
}

/* ptx-run obeys the same comments, for the kinds of finding that let a launch go on. */
static bool is_for_ptx_run(const char *text, size_t length)
{
    static const char *const kinds[] = {"out-of-bounds", "misaligned", "uninitialized", "race",
                                        "sync"};

    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (strlen(kinds[index]) == length && memcmp(kinds[index], text, length) == 0)
            return true;
    }
    return false;
}

static void read_word(reader *comment, const suppression_word *word)
{
    const char *text = comment->input->pieces.items[0].text + word->span.start;
    const lint_mask rules =
        word->is_stray ? 0 : lint_select(text, word->span.end - word->span.start);

    if (rules && word->own_line == 0) {
        comment->found.in_file |= rules;
    } else if (rules) {
        suppress_line(comment, word->own_line, rules);
        suppress_line(comment, word->next_line, rules);
    } else if (word->comment >= comment->next_to_warn_of &&
               (word->is_stray || !is_for_ptx_run(text, word->span.end - word->span.start))) {
        ptx_diagnostic *warning =
            diagnostics_add(comment->list, PTX_WARNING, mistake_in(comment, word));

        warning->code = CODE_BAD_SUPPRESSION;
        diagnostics_place(comment->list, warning, comment->input, word->span);
        comment->next_to_warn_of = word->comment + 1;
    }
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

        const uint32_t line = source_position(&module->input, span.start).line;

        if (passed)
            suppress_line(comment, line, passed);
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
    const suppression_words words = suppression_words_of(memory, &module->input);
    reader comment = {.memory = memory, .input = &module->input, .list = list};

    for (size_t index = 0; index < words.count; index++)
        read_word(&comment, &words.items[index]);
    if (comment.found.masks.count > 0) {
        FOR_EACH_CHILD(statement, module, module->root)
            pass_on_within(&comment, module, statement);
    }
    return comment.found;
}
