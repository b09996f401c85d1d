#include "isa/generator/reader.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINE = 256
};

static void trim_comment_and_space(char *text)
{
    size_t length = strcspn(text, "#\n");

    while (length > 0 && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
}

list read_lines(const char *path)
{
    FILE *file = fopen(path, "r");
    list lines = {0};
    line *open = NULL;
    char text[MAX_LINE];

    if (!file)
        die("%s: cannot open", path);
    for (unsigned number = 1; fgets(text, sizeof text, file); number++) {
        if (!strchr(text, '\n'))
            die("%s:%u: line is too long or lacks its end", path, number);
        trim_comment_and_space(text);
        if (!text[0])
            continue;
        if (!open) {
            open = allocate(sizeof *open);
            *open = (line){.path = path, .number = number, .text = ""};
            append(&lines, open);
        }

        char last = text[strlen(text) - 1];

        open->text = formatted("%s%.*s", open->text, (int)strlen(text) - (last == '\\'), text);
        if (last != ',' && last != '\\')
            open = NULL;
    }
    (void)fclose(file);
    return lines;
}

void fail(const cursor *in, const char *format, ...)
{
    char message[MAX_LINE];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    die("%s:%u: error: %s, at '%.30s'", in->line->path, in->line->number, message, in->at);
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

char peek(cursor *in)
{
    in->at += strspn(in->at, " ");
    return *in->at;
}

bool take(cursor *in, const char *token)
{
    size_t length = strlen(token);

    if (!peek(in) || strncmp(in->at, token, length) != 0)
        return false;
    if (is_word_character(token[length - 1]) && is_word_character(in->at[length]))
        return false;
    in->at += length;
    return true;
}

/* Takes `symbol` only when no space comes before it. */
bool take_adjacent(cursor *in, char symbol)
{
    if (in->at[0] != symbol || in->at[-1] == ' ')
        return false;
    in->at++;
    return true;
}

void expect(cursor *in, const char *token)
{
    if (!take(in, token))
        fail(in, "expected '%s'", token);
}

void expect_end(cursor *in)
{
    if (peek(in))
        fail(in, "expected the end of the line");
}

const char *peek_word(cursor *in)
{
    size_t length = 0;

    if (isdigit((unsigned char)peek(in)))
        return intern("", 0);
    while (is_word_character(in->at[length]))
        length++;
    return intern(in->at, length);
}

const char *read_word(cursor *in)
{
    const char *word = peek_word(in);

    if (!word[0])
        fail(in, "expected a name");
    in->at += strlen(word);
    return word;
}

const char *read_until(cursor *in, const char *stops)
{
    size_t length = peek(in) ? strcspn(in->at, stops) : 0;

    if (length == 0)
        fail(in, "expected more");
    in->at += length;
    return intern(in->at - length, length);
}

list read_names(cursor *in)
{
    list names = {0};

    do
        append(&names, read_until(in, " |),"));
    while (take_adjacent(in, '|'));
    return names;
}

const char *read_optional_string(cursor *in)
{
    if (!take(in, "\""))
        return intern("", 0);

    const char *text = read_until(in, "\"");

    expect(in, "\"");
    return text;
}

long read_number(cursor *in)
{
    char *end = NULL;
    long value = strtol(in->at, &end, 10);

    if (end == in->at)
        fail(in, "expected a number");
    in->at = end;
    return value;
}
