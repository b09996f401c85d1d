#include "tools/common/demangle.h"

#define HAVE_DECL_BASENAME 1 /* else libiberty declares its own */
#include <fnmatch.h>
#include <libiberty/demangle.h>
#include <ptx/diff.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* A mangled name can refer to its own parts, so each few bytes of it can double the result. */
enum {
    MAX_GROWTH = 64
};

enum {
    BRIEF_LENGTH = 60
};

typedef struct bounded_text {
    char *bytes;
    size_t length, limit;
    jmp_buf too_long;
} bounded_text;

typedef int demangler(const char *name, int options, demangle_callbackref write, void *context);

/* libiberty cannot be told to stop. Its callback interfaces keep their state on the stack, so
 * jumping out of them loses nothing. */
static void append(const char *piece, size_t length, void *context)
{
    bounded_text *text = context;

    if (length > text->limit - text->length)
        longjmp(text->too_long, 1);
    text->bytes = cli_allocated(realloc(text->bytes, text->length + length + 1));
    memcpy(text->bytes + text->length, piece, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static bool try_demangler(demangler *demangle, const char *name, int options, bounded_text *text)
{
    text->length = 0;
    if (setjmp(text->too_long) != 0)
        return false;
    return demangle(name, options, append, text) && text->length > 0;
}

/* NULL if the name is not mangled, or grows too much. Old Rust names are also valid in C++. */
static char *demangle(const char *name, int options)
{
    bounded_text text = {.limit = MAX_GROWTH * strlen(name)};
    char *stable = stable_name(name);
    const bool succeeded = try_demangler(rust_demangle_callback, stable, options, &text) ||
                           try_demangler(cplus_demangle_v3_callback, stable, options, &text);

    free(stable);
    if (succeeded)
        return text.bytes;
    free(text.bytes);
    return NULL;
}

char *stable_name(const char *name)
{
    char *stable = cli_allocated(malloc(strlen(name) + 1));

    ptx_stable_name(name, stable);
    return stable;
}

char *demangled_without_parameters(const char *name)
{
    char *readable = demangle(name, DMGL_ANSI);

    return readable ? readable : stable_name(name);
}

char *demangled(const char *name)
{
    char *readable = demangle(name, DMGL_ANSI | DMGL_PARAMS);

    return readable ? readable : demangled_without_parameters(name);
}

static void remove_all(char *text, const char *unwanted)
{
    const size_t length = strlen(unwanted);
    char *end = text;

    while (*text) {
        if (strncmp(text, unwanted, length) == 0)
            text += length;
        else
            *end++ = *text++;
    }
    *end = '\0';
}

static void remove_template_arguments(char *text)
{
    char *end = text;

    for (size_t depth = 0; *text; text++) {
        depth += *text == '<';
        if (depth == 0)
            *end++ = *text;
        else
            depth -= *text == '>';
    }
    *end = '\0';
}

char *demangled_briefly(const char *name)
{
    char *readable = demangled_without_parameters(name);

    if (strlen(readable) > BRIEF_LENGTH)
        remove_template_arguments(readable);
    return readable;
}

/* A pattern for fnmatch(). Brackets are those of array types, and a `*` after a word in a list is
 * that of a pointer: `k(int*)` must not mean `k(int, int)` too. To free(). */
static char *as_glob(const char *pattern)
{
    char *glob = cli_allocated(malloc(2 * strlen(pattern) + 1)), *end = glob;
    int depth = 0;

    for (; *pattern; pattern++) {
        depth += (*pattern == '(' || *pattern == '<') - (*pattern == ')' || *pattern == '>');
        if (*pattern == '[' || *pattern == '\\' ||
            (*pattern == '*' && depth > 0 && !strchr("(<,", end[-1])))
            *end++ = '\\';
        if (*pattern != ' ')
            *end++ = *pattern;
    }
    *end = '\0';
    return glob;
}

/* Takes over `spelling`, which may be NULL. */
static bool spelling_matches(const char *glob, char *spelling)
{
    if (!spelling)
        return false;
    remove_all(spelling, " ");
    bool matches = fnmatch(glob, spelling, 0) == 0;
    remove_all(spelling, "(anonymousnamespace)::");
    matches = matches || fnmatch(glob, spelling, 0) == 0;
    free(spelling);
    return matches;
}

static char *without_template_arguments(const char *name)
{
    char *readable = demangled_without_parameters(name);

    remove_template_arguments(readable);
    return readable;
}

bool function_name_matches(const char *pattern, const char *name)
{
    char *glob = as_glob(pattern);
    const bool matches =
        fnmatch(glob, name, 0) == 0 || spelling_matches(glob, stable_name(name)) ||
        spelling_matches(glob, demangled(name)) ||
        spelling_matches(glob, demangle(name, DMGL_ANSI | DMGL_PARAMS | DMGL_RET_DROP)) ||
        spelling_matches(glob, demangled_without_parameters(name)) ||
        spelling_matches(glob, without_template_arguments(name));

    free(glob);
    return matches;
}
