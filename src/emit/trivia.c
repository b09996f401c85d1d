#include "emit/trivia.h"

/* source_comment_from(), which tries the hint and the comment after it first. */
static inline size_t comment_from(const source *input, uint32_t offset, size_t *hint)
{
    const ptx_span *comments = input->comments.items;

    if (*hint < input->comments.count && comments[*hint].start < offset)
        ++*hint;
    if ((*hint > 0 && comments[*hint - 1].start >= offset) ||
        (*hint < input->comments.count && comments[*hint].start < offset))
        *hint = source_comment_from(input, offset);
    return *hint;
}

static inline const source_piece *piece_at(const source *input, uint32_t offset)
{
    return offset <= input->length ? input->pieces.items : source_piece_at(input, offset);
}

trivia trivia_before(const source *input, uint32_t offset, size_t *hint)
{
    const source_piece *piece = piece_at(input, offset);
    const size_t end = comment_from(input, offset, hint);
    trivia owned = {{offset, offset}, end, 0};
    size_t comment = end;

    for (uint32_t at = offset; at > piece->start;) {
        if (comment > 0 && input->comments.items[comment - 1].end == at) {
            at = input->comments.items[--comment].start;
            continue;
        }
        const char byte = piece->text[at - 1 - piece->base];
        if (!is_space(byte))
            return owned;
        if (byte == '\n')
            owned = (trivia){{at, offset}, comment, end - comment};
        at--;
    }
    return (trivia){{piece->start, offset}, comment, end - comment};
}

trivia trivia_after(const source *input, uint32_t offset, size_t *hint)
{
    const source_piece *piece = piece_at(input, offset);
    const size_t first = comment_from(input, offset, hint);
    const bool in_fragment = piece != input->pieces.items;
    trivia line = {{0, 0}, first, 0};
    size_t comment = first;
    uint32_t at = offset;

    while (at < piece->end) {
        const char byte = piece->text[at - piece->base];
        if (comment < input->comments.count && input->comments.items[comment].start == at) {
            at = input->comments.items[comment++].end;
        } else if (!is_space(byte)) {
            break;
        } else if (at++, byte == '\n' && line.span.end == 0) {
            line = (trivia){{offset, at}, first, comment - first};
            if (!in_fragment)
                return line;
        }
    }
    /* Nothing follows the last statement of a fragment, so that owns all the rest. */
    return line.span.end != 0 && at < piece->end ? line
                                                 : (trivia){{offset, at}, first, comment - first};
}

trivia trivia_within(const source *input, ptx_span span, size_t *hint)
{
    trivia inside = {span, comment_from(input, span.start, hint), 0};

    for (size_t index = inside.first_comment;
         index < input->comments.count && input->comments.items[index].start < span.end; index++)
        inside.comment_count++;
    return inside;
}
