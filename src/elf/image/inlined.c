#include "elf/image/inlined.h"

#define HAVE_DECL_BASENAME 1 /* else libiberty declares its own */
#include <libiberty/demangle.h>

#include "elf/image/sections.h"

enum {
    /* libiberty demangles no longer name, here or in gdb. */
    MAX_MANGLED = 1024,
    /* A mangled name can refer to its own parts, so each few bytes of it can double the result. */
    MAX_DEMANGLED = 8192
};

typedef struct demangling {
    const char *mangled;
    buffer text;
} demangling;

/* libiberty keeps its state on the stack, so unwinding through it loses nothing. */
static void append(const char *piece, size_t length, void *context)
{
    buffer *text = context;

    if (length > MAX_DEMANGLED - text->length)
        arena_fail(text->memory, PTX_ERROR_LIMIT);
    buffer_append(text, piece, length);
}

static void demangle(arena *memory, void *context)
{
    demangling *job = context;

    if (!cplus_demangle_v3_callback(job->mangled, DMGL_ANSI, append, &job->text))
        arena_fail(memory, PTX_ERROR_INPUT);
}

/* `ns::f<int>`, without parameters; or the name itself if it cannot be demangled. */
static const char *qualified_name(arena *memory, const char *name)
{
    demangling job = {name, {.memory = memory}};
    const ptx_status status = arena_try(memory, demangle, &job);

    if (status == PTX_ERROR_MEMORY)
        arena_fail(memory, status);
    return status == PTX_OK ? buffer_text(&job.text) : name;
}

/* Up to the first `::` outside brackets. Those of `operator<` do not pair, but it comes last. */
static size_t first_name_length(const char *text)
{
    size_t length = 0;

    for (int depth = 0; text[length] && (depth > 0 || !starts_with(text + length, "::")); length++)
        depth += (strchr("<({", text[length]) != NULL) - (strchr(">)}", text[length]) != NULL);
    return length;
}

static inlined_function split_name(arena *memory, const char *text, uint32_t linkage_name)
{
    VECTOR(const char *) names = {0};

    for (size_t length; *text; text += length + (text[length] ? strlen("::") : 0)) {
        length = first_name_length(text);
        const char *name = arena_string(memory, text, length);
        VECTOR_PUSH(memory, &names, name);
    }
    return (inlined_function){linkage_name, names.items, names.count};
}

/* Empty if the string is too long, or has no end. */
static const char *name_at(const buffer *strings, size_t offset)
{
    const size_t limit = offset + MAX_MANGLED + 1;
    const cursor all = {(const uint8_t *)strings->bytes,
                        .end = strings->length < limit ? strings->length : limit};
    cursor in = cursor_at(all, offset);

    return read_string(&in);
}

const inlined_function *find_inlined_functions(const builder *build, size_t *count)
{
    const supplied_section *strings = find_supplied(build, ".debug_str");
    VECTOR(inlined_function) found = {0};
    map seen = {0};

    for (size_t index = 0; strings && index < build->rows.count; index++) {
        const line_row *row = &build->rows.items[index];
        if (row->call == 0 || map_get(&seen, row->name))
            continue;
        *map_slot(build->memory, &seen, row->name) = true;
        const char *name = name_at(&strings->output->data, row->name);
        if (*name)
            VECTOR_PUSH(build->memory, &found,
                        split_name(build->memory, qualified_name(build->memory, name), row->name));
    }
    *count = found.count;
    return found.items;
}
