#include "support/diagnostics.h"

/* Bytes of a long line to show on each side of the caret. */
enum {
    EXCERPT_REACH = 100
};

ptx_diagnostics *diagnostics_new(arena *memory)
{
    ptx_diagnostics *list = ARENA_NEW(memory, ptx_diagnostics);

    list->memory = memory;
    return list;
}

static ptx_diagnostic *create(ptx_diagnostics *list, ptx_severity severity, const char *message)
{
    ptx_diagnostic *diagnostic = ARENA_NEW(list->memory, ptx_diagnostic);

    diagnostic->severity = severity;
    diagnostic->message = message;
    return diagnostic;
}

ptx_diagnostic *diagnostics_add(ptx_diagnostics *list, ptx_severity severity, const char *message)
{
    ptx_diagnostic *diagnostic = create(list, severity, message);

    VECTOR_PUSH(list->memory, &list->entries, diagnostic);
    return diagnostic;
}

ptx_diagnostic *diagnostics_add_note(ptx_diagnostics *list, ptx_diagnostic *parent,
                                     const char *message)
{
    while (parent->next_note)
        parent = parent->next_note;
    return parent->next_note = create(list, PTX_NOTE, message);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static excerpt excerpt_at(arena *memory, const source_piece *piece, ptx_span span)
{
    const char *const first = piece->text + (piece->start - piece->base);
    const char *const last = piece->text + (piece->end - piece->base);
    const char *caret = piece->text + (span.start - piece->base);

    caret = caret < first ? first : caret > last ? last : caret;
    const char *start = caret, *end = caret;
    while (start > first && start[-1] != '\n' && caret - start < EXCERPT_REACH)
        start--;
    while (end < last && *end != '\n' && end - caret < EXCERPT_REACH)
        end++;
    const bool cut_before = start > first && start[-1] != '\n';
    const bool cut_after = end < last && *end != '\n';
    while (cut_before && start < caret && continues_character(*start))
        start++;
    while (end > caret && (cut_after ? continues_character(*end) : end[-1] == '\r'))
        end--;

    const uint32_t length = (uint32_t)(end - start), from = (uint32_t)(caret - start);
    const uint32_t wanted = span.end - span.start;
    const ptx_span marked = {from, wanted < length - from ? from + wanted : length};
    return (excerpt){arena_string(memory, start, length), length, marked, cut_before, cut_after};
}

void diagnostics_place(ptx_diagnostics *list, ptx_diagnostic *diagnostic, const source *input,
                       ptx_span span)
{
    diagnostic->line = excerpt_at(list->memory, source_piece_at(input, span.start), span);
    diagnostic->position = source_position(input, span.start);
    if (diagnostic->position.line != 0)
        diagnostic->span = span;
}

static int compare_places(const void *left, const void *right)
{
    const ptx_diagnostic *a = *(ptx_diagnostic *const *)left, *b = *(ptx_diagnostic *const *)right;

    return COMPARE(a->span.start, b->span.start);
}

void diagnostics_sort(ptx_diagnostics *list)
{
    sort_items(list->memory, list->entries.items, list->entries.count, sizeof(ptx_diagnostic *),
               compare_places);
}

static void build_list(arena *memory, void *out)
{
    *(ptx_diagnostics **)out = diagnostics_new(memory);
}

ptx_status ptx_diagnostics_new(const ptx_allocator *allocator, ptx_diagnostics **out)
{
    *out = NULL;
    return arena_build(allocator, build_list, out);
}

void ptx_diagnostics_free(ptx_diagnostics *list)
{
    if (list)
        arena_free(list->memory);
}

size_t ptx_diagnostics_count(const ptx_diagnostics *list)
{
    return list->entries.count;
}

size_t ptx_diagnostics_error_count(const ptx_diagnostics *list)
{
    size_t count = 0;

    for (size_t index = 0; index < list->entries.count; index++)
        count += list->entries.items[index]->severity == PTX_ERROR;
    return count;
}

size_t ptx_diagnostics_dropped_count(const ptx_diagnostics *list)
{
    return list->dropped;
}

const ptx_diagnostic *ptx_diagnostics_at(const ptx_diagnostics *list, size_t index)
{
    return index < list->entries.count ? list->entries.items[index] : NULL;
}

ptx_severity ptx_diagnostic_severity(const ptx_diagnostic *diagnostic)
{
    return diagnostic->severity;
}

const char *ptx_diagnostic_message(const ptx_diagnostic *diagnostic)
{
    return diagnostic->message;
}

size_t ptx_diagnostic_place_count(const ptx_diagnostic *diagnostic)
{
    return 1 + diagnostic->more_places;
}

const ptx_diagnostic *ptx_diagnostic_stand_in(const ptx_diagnostic *diagnostic)
{
    return diagnostic->stand_in;
}

const char *ptx_diagnostic_rule(const ptx_diagnostic *diagnostic)
{
    return diagnostic->rule;
}

const char *ptx_diagnostic_code(const ptx_diagnostic *diagnostic)
{
    static const char *const codes[] = {
#define X(name, code) [CODE_##name] = (code),
#include "support/codes.def"
#undef X
    };

    return diagnostic->rule ? diagnostic->rule : codes[diagnostic->code];
}

const char *ptx_diagnostic_fix(const ptx_diagnostic *diagnostic, ptx_span *old, bool *is_safe)
{
    /* A place in text that an edit added is no place in the parsed text. */
    if (!diagnostic->fix.replacement || diagnostic->position.line == 0)
        return NULL;
    *old = diagnostic->fix.old;
    *is_safe = diagnostic->fix.safety == FIX_IS_SAFE;
    return diagnostic->fix.replacement;
}

ptx_node ptx_diagnostic_node(const ptx_diagnostic *diagnostic)
{
    return diagnostic->node;
}

ptx_span ptx_diagnostic_span(const ptx_diagnostic *diagnostic)
{
    return diagnostic->span;
}

ptx_position ptx_diagnostic_position(const ptx_diagnostic *diagnostic)
{
    return diagnostic->position;
}

const char *ptx_diagnostic_source_file(const ptx_diagnostic *diagnostic)
{
    return diagnostic->source_file;
}

const ptx_diagnostic *ptx_diagnostic_next_note(const ptx_diagnostic *diagnostic)
{
    return diagnostic->next_note;
}
