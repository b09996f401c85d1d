#include "tools/common/report/wording.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/demangle.h"
#include "tools/common/text_stream.h"

#define DIGITS "0123456789"
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define PARAMETER_MARK "_param_"
#define OPERAND_MARK "operand "

/* The length of the quotation that starts at `at`, with its quotes; 0 if none does. */
static size_t quotation_length(const char *message, const char *at)
{
    const bool opens = *at == '\'' && (at == message || !isalnum((unsigned char)at[-1]));
    const char *close = opens ? strchr(at + 1, '\'') : NULL;

    return close ? (size_t)(close + 1 - at) : 0;
}

/* Compilers name a parameter by adding `_param_N` to its function's mangled name. */
static void write_readable(FILE *out, const char *quoted, size_t length)
{
    char *name = cli_allocated(strndup(quoted, length));
    char *parameter = strstr(name, PARAMETER_MARK);

    while (parameter &&
           parameter[strspn(parameter + strlen(PARAMETER_MARK), DIGITS) + strlen(PARAMETER_MARK)] !=
               '\0')
        parameter = strstr(parameter + 1, PARAMETER_MARK);
    if (parameter)
        *parameter++ = '\0';

    char *readable = demangled(name);

    fprintf(out, "'%s", readable);
    if (parameter)
        fprintf(out, "%s%s", strcmp(readable, name) == 0 ? "_" : "::", parameter);
    fputc('\'', out);
    free(readable);
    free(name);
}

char *with_readable_names(const char *message)
{
    text_stream readable;

    if (!strstr(message, "'_"))
        return cli_allocated(strdup(message));

    FILE *out = text_stream_open(&readable);

    for (const char *at = message; *at;) {
        const size_t length = quotation_length(message, at);

        if (length > 0)
            write_readable(out, at + 1, length - 2);
        else
            fputc(*at, out);
        at += length > 0 ? length : 1;
    }
    return text_stream_close(&readable);
}

void show_readable_diagnostics(FILE *stream, const char *path, const ptx_diagnostics *list)
{
    text_stream rendered;

    cli_show_diagnostics(text_stream_open(&rendered), path, list);

    char *text = text_stream_close(&rendered), *readable = with_readable_names(text);

    fputs(readable, stream);
    free(readable);
    free(text);
}

static bool is_name_character(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static hash hash_unbracketed(hash so_far, const char *name, size_t length, bool keeps_scopes)
{
    hash words = 0;
    size_t depth = 0;

    for (size_t at = 0; at < length; at++) {
        depth += strchr("(<[{", name[at]) != NULL;
        if (depth > 0) {
            depth -= strchr(")>]}", name[at]) != NULL;
        } else if (is_name_character(name[at])) {
            if (!keeps_scopes && at > 0 && !is_name_character(name[at - 1]))
                words = 0;
            words = hash_number(words, (unsigned char)name[at]);
        }
    }
    return hash_number(so_far, words);
}

hash hash_qualified_name(hash so_far, const char *name, size_t length)
{
    return hash_unbracketed(so_far, name, length, true);
}

hash hash_bare_name(hash so_far, const char *name, size_t length)
{
    return hash_unbracketed(so_far, name, length, false);
}

/* Such as `%rd12` or `r3`. Its letters tell the type, which may be a template's argument. */
static bool is_numbered_register(const char *name, size_t length)
{
    const size_t letters = strspn(name + (*name == '%'), LOWER_CASE);
    const size_t prefix = letters + (*name == '%');

    return letters > 0 && letters <= 2 && prefix < length &&
           prefix + strspn(name + prefix, DIGITS) == length;
}

/* Such as `$L__BB0_3`, `__local_depot2` or `sm_80`. */
static bool is_numbered_by_compiler(const char *name)
{
    return *name == '$' || strncmp(name, "__", 2) == 0 || strncmp(name, "sm_", 3) == 0;
}

/* `name` is followed by its closing quote. */
static hash hash_quoted(const char *name, size_t length, bool is_of_rule)
{
    const size_t word = strspn(name, LOWER_CASE);

    if (is_numbered_register(name, length))
        return hash_text(0, "%");
    if (is_numbered_by_compiler(name))
        return hash_line(name, length);
    /* To a rule, an access is the same one whatever its type. */
    if (word > 0 && name[word] == '.')
        return hash_bytes(0, name, is_of_rule ? word : length);
    if (length > 1 && (is_name_character(*name) || *name == '('))
        return hash_bare_name(0, name, length);
    return hash_bytes(0, name, length);
}

static bool numbers_an_operand(const char *message, const char *at)
{
    const size_t length = strlen(OPERAND_MARK);

    return (size_t)(at - message) >= length && strncmp(at - length, OPERAND_MARK, length) == 0;
}

gist gist_of(const char *rule, const char *message)
{
    const char *suggestion = strstr(message, "; did you mean");
    const char *const end = suggestion ? suggestion : message + strlen(message);
    hash names = 0, numbers = 0;

    for (const char *at = message; at < end;) {
        size_t length = quotation_length(message, at);

        if (length > 0 && !isdigit((unsigned char)at[1])) {
            names = hash_number(names, hash_quoted(at + 1, length - 2, rule != NULL));
        } else if (length > 0 || (isdigit((unsigned char)*at) && (length = strspn(at, DIGITS)))) {
            hash *into = numbers_an_operand(message, at) ? &names : &numbers;

            *into = hash_bytes(*into, at, length);
        }
        at += length > 0 ? length : 1;
    }
    /* A message that quotes no name has only its words. */
    if (names == 0)
        names = hash_line(message, (size_t)(end - message));
    names = hash_text(names, rule);
    return (gist){names, hash_number(names, numbers)};
}
