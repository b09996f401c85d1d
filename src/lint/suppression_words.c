#include "lint/suppression_words.h"

#include <string.h>

typedef struct reader {
    arena *memory;
    const source *input;
    suppression_words found;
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

static void add_word(reader *comment, suppression_word word)
{
    skip_blanks(comment);
    word.span.start = (uint32_t)(comment->at - comment->input->pieces.items[0].text);
    word.span.end = word.span.start + (uint32_t)word_length(comment);
    comment->at += word.span.end - word.span.start;
    VECTOR_PUSH(comment->memory, &comment->found, word);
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
    suppression_word word = {.comment = index};

    comment->at = input->pieces.items[0].text + span.start;
    comment->end = input->pieces.items[0].text + span.end;
    if (!(take(comment, "//") || take(comment, "/*") || take(comment, "#")) ||
        !take(comment, "ptx-lint:"))
        return;
    if (take(comment, "disable=")) {
        word.own_line = word.next_line = source_position(input, span.start).line;
        if (starts_line(input->pieces.items, span.start)) {
            if (comment->next_code < span.end)
                comment->next_code = find_code(input, index);
            word.next_line = source_position(input, comment->next_code).line;
        }
    } else {
        word.is_stray = !take(comment, "disable-file=");
    }
    /* Whatever follows the list is the writer's reason. */
    do
        add_word(comment, word);
    while (!word.is_stray && take(comment, ","));
}

suppression_words suppression_words_of(arena *memory, const source *input)
{
    reader comment = {.memory = memory, .input = input};
    const size_t count = source_comment_from(input, input->length);

    for (size_t index = 0; index < count; index++)
        read_comment(&comment, index);
    return comment.found;
}
