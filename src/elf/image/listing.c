#include "elf/image/listing.h"

#include <ptx/print.h>

ptx_node next_statement(const ptx_module *module, ptx_node node)
{
    const ptx_node_kind kind = ptx_node_kind_of(module, node);
    ptx_node next = NO_NODE;

    if (kind == PTX_NODE_FUNCTION)
        next = ptx_node_child(module, node, PTX_FIELD_BODY);
    else if (kind == PTX_NODE_MODULE || kind == PTX_NODE_BLOCK)
        next = ptx_node_first_child(module, node);
    return next.id != 0 ? next : ptx_walk_skip(module, ptx_module_root(module), node);
}

static void free_module(void *module)
{
    ptx_module_free(module);
}

static const ptx_module *print_and_parse(arena *memory, const ptx_module *module)
{
    const ptx_print_options exactly = {.size = sizeof exactly, .style = PTX_PRINT_EXACT};
    const ptx_allocator *allocator = ptx_module_allocator(module);
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *parsed;
    char *printed;
    size_t length;

    arena_require(memory,
                  ptx_print_string(module, ptx_module_root(module), &exactly, &printed, &length));
    const ptx_status status = ptx_parse(printed, length, &options, &parsed);
    allocator->release(allocator->context, printed);
    arena_require(memory, status);
    arena_defer(memory, free_module, parsed);
    return parsed;
}

static ptx_node next_with_code(const ptx_module *module, ptx_node node)
{
    ptx_node_kind kind;

    do {
        node = next_statement(module, node);
        kind = ptx_node_kind_of(module, node);
    } while (node.id != 0 && kind != PTX_NODE_FUNCTION && kind != PTX_NODE_INSTRUCTION);
    return node;
}

static uint32_t parsed_line(const ptx_module *module, ptx_node node)
{
    return ptx_module_position(module, ptx_node_span(module, node).start).line;
}

void listing_init(listing *text, reporter *faults)
{
    const ptx_module *module = faults->module;

    *text = (listing){module, NULL};
    if (ptx_module_revision(module) > 0)
        text->parsed = print_and_parse(faults->memory, module);
    if (ptx_diagnostics_error_count(ptx_module_syntax_errors(text->parsed)) > 0)
        arena_fail(faults->memory, PTX_ERROR_SYNTAX);
    if (text->parsed == module)
        return;

    text->lines = ARENA_ARRAY(faults->memory, uint32_t, ptx_module_node_limit(module));
    ptx_node node = ptx_module_root(module), twin = ptx_module_root(text->parsed);
    while ((node = next_with_code(module, node)).id != 0) {
        twin = next_with_code(text->parsed, twin);
        text->lines[node.id] = parsed_line(text->parsed, twin);
    }
}

uint32_t listing_line(const listing *text, ptx_node node)
{
    return text->lines ? text->lines[node.id] : parsed_line(text->parsed, node);
}

/* Writes each line as a string without its comments and the white space around it. */
typedef struct lister {
    const ptx_module *module;
    buffer *out;
    size_t line_start;
} lister;

static bool is_blank(char byte)
{
    return (unsigned char)byte <= ' ';
}

static void end_line(lister *state)
{
    buffer *out = state->out;

    while (out->length > state->line_start && is_blank(out->bytes[out->length - 1]))
        out->length--;
    put_byte(out, 0);
    state->line_start = out->length;
}

/* Leaves the text out, and keeps its lines. */
static void omit(lister *state, const char *text, const char *end)
{
    const char *const start = ptx_module_text(state->module, NULL);
    const size_t lines = memchr(text, '\n', (size_t)(end - text))
                             ? ptx_module_position(state->module, (uint32_t)(end - start)).line -
                                   ptx_module_position(state->module, (uint32_t)(text - start)).line
                             : 0;

    if (lines > 0) {
        end_line(state);
        buffer_repeat(state->out, 0, lines - 1);
        state->line_start = state->out->length;
    }
}

static void keep(lister *state, const char *text, const char *end)
{
    while (text < end) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        const char *stop = newline ? newline : end;
        while (state->out->length == state->line_start && text < stop && is_blank(*text))
            text++;
        buffer_append(state->out, text, strnlen(text, (size_t)(stop - text)));
        if (!newline)
            return;
        end_line(state);
        text = newline + 1;
    }
}

static const char *find_or_end(const char *text, const char *end, char byte)
{
    const char *found = memchr(text, byte, (size_t)(end - text));

    return found ? found : end;
}

/* `text` is at a slash, and is returned if no comment starts there. */
static const char *skip_comment(const char *text, const char *end)
{
    if (end - text >= 2 && text[1] == '/')
        return find_or_end(text, end, '\n');
    if (end - text < 4 || text[1] != '*')
        return text;
    for (text += 3; text < end; text++) {
        if (text[-1] == '*' && text[0] == '/')
            return text + 1;
    }
    return end;
}

static void keep_code(lister *state, const char *text, const char *end)
{
    const char *slash = find_or_end(text, end, '/');

    for (const char *at = text; at < end;) {
        if (slash < at)
            slash = find_or_end(at, end, '/');
        const char *quote = find_or_end(at, slash, '"');
        if (quote < slash) {
            at = find_or_end(quote + 1, end, '"');
            at += at < end;
        } else if ((at = skip_comment(slash, end)) > slash) {
            keep(state, text, slash);
            omit(state, slash, at);
            text = at;
        } else {
            at += at < end;
        }
    }
    keep(state, text, end);
}

void listing_write(const listing *text, buffer *out)
{
    const ptx_module *module = text->parsed;
    size_t length;
    const char *const start = ptx_module_text(module, &length);
    const char *at = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? start + 3 : start;
    lister state = {module, out, out->length};

    buffer_grow(out, length);
    for (ptx_node node = ptx_module_root(module); node.id != 0;
         node = next_statement(module, node)) {
        const ptx_node_kind kind = ptx_node_kind_of(module, node);
        if (kind != PTX_NODE_LOC && kind != PTX_NODE_SECTION && kind != PTX_NODE_DWARF)
            continue;
        const ptx_span span = ptx_node_span(module, node);
        if (start + span.start < at)
            continue;
        keep_code(&state, at, start + span.start);
        omit(&state, start + span.start, start + span.end);
        at = start + span.end;
    }
    keep_code(&state, at, start + length);
    if (out->length > state.line_start)
        end_line(&state);
}
