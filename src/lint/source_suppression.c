/* The `ptx-lint:` comments of a source file, in C++, Rust or Python. */
#include <ptx/lint.h>
#include <stdlib.h>
#include <string.h>

#include "lint/suppression_words.h"

typedef struct listed_word {
    uint32_t line; /* 0 for the whole file */
    const char *word;
} listed_word;

struct ptx_suppressions {
    arena *memory;
    VECTOR(listed_word) sorted;
};

static int compare_words(const void *left, const void *right)
{
    const listed_word *a = left, *b = right;

    return a->line != b->line ? (a->line > b->line ? 1 : -1) : strcmp(a->word, b->word);
}

/* Past the literal that starts at `quote`, or the end of its line if it is not closed there. */
static const char *skip_literal(const char *quote)
{
    const char *at = quote + 1;

    while (*at && *at != *quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == *quote);
}

/* An apostrophe also separates digits, and starts a lifetime in Rust. */
static bool starts_literal(const char *at)
{
    return at[0] == '"' || (at[0] == '\'' && at[1] && (at[1] == '\\' || at[2] == '\''));
}

/* Past the comment that starts here, if one does. A line of C's preprocessor counts as one: no
 * `.loc` names it. */
static const char *skip_comment(const char *at)
{
    if (at[0] == '#' || (at[0] == '/' && at[1] == '/'))
        return at + 1 + strcspn(at + 1, "\n#");
    if (at[0] != '/' || at[1] != '*')
        return at;

    const char *end = strstr(at + 2, "*/");

    return end ? end + 2 : at + strlen(at);
}

static void record_comments(arena *memory, source *input)
{
    const char *const text = input->pieces.items[0].text;

    for (const char *at = text; *at;) {
        const char *end = skip_comment(at);

        if (end > at) {
            const ptx_span comment = {(uint32_t)(at - text), (uint32_t)(end - text)};

            VECTOR_PUSH(memory, &input->comments, comment);
            at = end;
        } else {
            at = starts_literal(at) ? skip_literal(at) : at + 1;
        }
    }
}

static void list_words(ptx_suppressions *into, const char *text, suppression_words words)
{
    for (size_t index = 0; index < words.count; index++) {
        const suppression_word *each = &words.items[index];

        if (each->is_stray)
            continue;

        listed_word listed = {each->own_line, arena_string(into->memory, text + each->span.start,
                                                           each->span.end - each->span.start)};

        VECTOR_PUSH(into->memory, &into->sorted, listed);
        listed.line = each->next_line;
        VECTOR_PUSH(into->memory, &into->sorted, listed);
    }
    if (into->sorted.count > 0)
        qsort(into->sorted.items, into->sorted.count, sizeof(listed_word), compare_words);
}

typedef struct reading_job {
    const char *text;
    size_t length;
    ptx_suppressions *made;
} reading_job;

static void read_source(arena *memory, void *context)
{
    reading_job *job = context;
    arena *scratch = arena_child(memory);
    ptx_suppressions *made = ARENA_NEW(memory, ptx_suppressions);
    source input = {0};

    source_init(&input, scratch, arena_string(scratch, job->text, job->length), job->length);
    record_comments(scratch, &input);
    *made = (ptx_suppressions){.memory = memory};
    list_words(made, job->text, suppression_words_of(scratch, &input));
    arena_free(scratch);
    job->made = made;
}

ptx_status ptx_suppressions_read(const char *text, size_t length, const ptx_allocator *allocator,
                                 ptx_suppressions **out)
{
    reading_job job = {text, length, NULL};
    const ptx_status status =
        length > PTX_MAX_TEXT_LENGTH ? PTX_ERROR_LIMIT : arena_build(allocator, read_source, &job);

    *out = job.made;
    return status;
}

static bool lists(const ptx_suppressions *suppressions, listed_word wanted)
{
    return suppressions->sorted.count > 0 &&
           bsearch(&wanted, suppressions->sorted.items, suppressions->sorted.count, sizeof wanted,
                   compare_words) != NULL;
}

bool ptx_suppressions_cover(const ptx_suppressions *suppressions, const char *word, uint32_t line)
{
    return lists(suppressions, (listed_word){line, word}) ||
           lists(suppressions, (listed_word){0, word});
}

void ptx_suppressions_free(ptx_suppressions *suppressions)
{
    if (suppressions)
        arena_free(suppressions->memory);
}
