/* A name with a dot, such as `.str` or `.L1`, breaks each statement that has it, and each in its
 * own way. Its declaration gets an error that names the cause, and the other errors are dropped. */
#include "check/module/checks.h"
#include "parser/errors.h"
#include "support/prefix.h"

enum {
    WIDEST_VIEW = 1024 /* bytes of a line, on either side of an error */
};

typedef struct stretch {
    const char *start, *end;
} stretch;

static bool is_word_character(char character)
{
    return is_name_character(character) || character == '.' || character == '%';
}

static size_t length_of(stretch text)
{
    return (size_t)(text.end - text.start);
}

static bool spells(stretch word, const char *text)
{
    return length_of(word) == strlen(text) && memcmp(word.start, text, length_of(word)) == 0;
}

static stretch line_around(const char *text, uint32_t offset)
{
    stretch line = {text + offset, text + offset};

    while (line.start > text && line.start[-1] != '\n' && text + offset - line.start < WIDEST_VIEW)
        line.start--;
    while (*line.end && *line.end != '\n' && line.end - (text + offset) < WIDEST_VIEW)
        line.end++;
    return line;
}

/* Moves `word` on to the next one before any comment or string. */
static bool next_word(stretch line, stretch *word)
{
    const char *at = word->end;

    while (at < line.end && !is_word_character(*at) && *at != '/' && *at != '"')
        at++;
    for (word->start = word->end = at; word->end < line.end && is_word_character(*word->end);)
        word->end++;
    return word->end > word->start;
}

static stretch last_part(stretch word)
{
    const char *dot = word.end;

    while (dot > word.start && *--dot != '.')
        continue;
    return (stretch){dot, word.end};
}

static bool is_type(stretch word)
{
    return word.end > word.start && isa_type_find(word.start, length_of(word)) != ISA_TYPE_NONE;
}

static bool is_qualifier(stretch word)
{
    return is_type(last_part(word)) || isa_space_find(word.start, length_of(word)) ||
           starts_with(word.start, ".ptr") || spells(word, ".noreturn");
}

/* Whether the word starts with a dot, and stands where only a new name can. */
static bool declares(stretch line, stretch before, stretch word)
{
    const char *next = word.end + strspn(word.end, " \t");
    const char first = line.start[strspn(line.start, " \t")];

    if (word.start[word.start[0] == '%'] != '.' || is_qualifier(word))
        return false;
    if (*next == ':')
        return next[1] != ':' && length_of(before) == 0;
    if (spells(before, ".func") || spells(before, ".entry"))
        return !spells(word, ".attribute");
    if (*next == '(')
        return first == '.' && memchr(before.end, ')', (size_t)(word.start - before.end));
    return first == '.' && is_type(last_part(before)) && strchr("[<=,;)\r\n", *next);
}

/* Empty if the error has no such cause. */
static stretch name_declared_at(const char *text, const ptx_diagnostic *error)
{
    const stretch line = line_around(text, error->span.start);
    const bool is_known = strcmp(error->message, DOT_IN_NAME) == 0;
    stretch before = {line.start, line.start};

    for (stretch word = before; next_word(line, &word); before = word) {
        if (is_known ? word.end >= text + error->span.start : declares(line, before, word))
            return word;
    }
    return (stretch){text, text};
}

static uint64_t hash_of(const char *start, const char *end)
{
    return hash_mix_text(0, start, (size_t)(end - start));
}

/* Also one of `name<3>`, and a parameter that is named after its function. */
static bool is_among(const map *names, stretch word)
{
    static const char parameter[] = "_param_";
    const size_t length = strlen(parameter);
    const char *stem = word.end;

    while (stem > word.start && is_digit(stem[-1]))
        stem--;
    return map_get(names, hash_of(word.start, word.end)) ||
           map_get(names, hash_of(word.start, stem)) ||
           ((size_t)(stem - word.start) > length && memcmp(stem - length, parameter, length) == 0 &&
            map_get(names, hash_of(word.start, stem - length)));
}

static bool uses_any(const char *text, const ptx_diagnostic *error, const map *names)
{
    const stretch line = line_around(text, error->span.start);

    for (stretch word = {line.start, line.start}; next_word(line, &word);) {
        if (is_among(names, word))
            return true;
    }
    return false;
}

static bool is_error_in_text(const ptx_diagnostic *entry)
{
    return entry->severity == PTX_ERROR && !entry->rule && entry->position.line != 0;
}

static void blame(check_context *checker, ptx_diagnostic *error, stretch name)
{
    const source *input = &checker->module->input;
    const uint32_t start = (uint32_t)(name.start - source_text_at(input, 0));

    if (strcmp(error->message, DOT_IN_NAME) == 0)
        return;
    *error = (ptx_diagnostic){
        .severity = PTX_ERROR, .code = CODE_SYNTAX, .message = DOT_IN_NAME, .node = error->node};
    diagnostics_place(checker->diagnostics, error, input,
                      (ptx_span){start, start + (uint32_t)length_of(name)});
}

void blame_dotted_names(check_context *checker)
{
    ptx_diagnostic **entries = checker->diagnostics->entries.items;
    const size_t count = checker->diagnostics->entries.count;
    const char *text = source_text_at(&checker->module->input, 0);
    bool *is_cause = ARENA_ARRAY(checker->memory, bool, count);
    map names = {0};
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        if (!is_error_in_text(entries[i]))
            continue;

        const stretch name = name_declared_at(text, entries[i]);

        is_cause[i] = memchr(name.start, '.', length_of(name)) &&
                      is_first_time(checker, &names, hash_of(name.start, name.end));
        if (is_cause[i])
            blame(checker, entries[i], name);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_cause[i] || names.count == 0 || !is_error_in_text(entries[i]) ||
            !uses_any(text, entries[i], &names))
            entries[kept++] = entries[i];
    }
    checker->diagnostics->entries.count = kept;
}
