#include "elf/image/listing.h"

#include <ptx/print.h>

enum {
    /* Up to this many bytes, counting lines is quicker than asking the module. */
    NEAR = 512
};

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

static const char *find_or_end(const char *text, const char *end, char byte)
{
    const char *found = memchr(text, byte, (size_t)(end - text));

    return found ? found : end;
}

static uint32_t end_of_line(const listing *text, uint32_t offset)
{
    return (uint32_t)(find_or_end(text->text + offset, text->text + text->length, '\n') -
                      text->text);
}

static uint32_t line_at(listing *text, uint32_t offset)
{
    if (offset < text->in_line || offset > text->line_end + NEAR) {
        text->line = ptx_module_position(text->parsed, offset).line;
        text->line_end = end_of_line(text, offset);
    }
    for (; offset > text->line_end; text->line++)
        text->line_end = end_of_line(text, text->line_end + 1);
    text->in_line = offset;
    return text->line;
}

static bool has_line(ptx_node_kind kind)
{
    return kind == PTX_NODE_FUNCTION || kind == PTX_NODE_INSTRUCTION;
}

static ptx_node next_with_line(const ptx_module *module, ptx_node node)
{
    do
        node = next_statement(module, node, ptx_node_kind_of(module, node));
    while (node.id != 0 && !has_line(ptx_node_kind_of(module, node)));
    return node;
}

static void omit_parsed(listing *text, ptx_node statement)
{
    VECTOR_PUSH(text->memory, &text->omitted, ptx_node_span(text->parsed, statement));
}

/* Takes the lines and what to omit from the parsed twin of an edited module. */
static void read_twin(listing *text, const ptx_module *module)
{
    ptx_node node = ptx_module_root(module);

    text->lines = ARENA_ARRAY(text->memory, uint32_t, ptx_module_node_limit(module));
    for (ptx_node twin = ptx_module_root(text->parsed); twin.id != 0;) {
        const ptx_node_kind kind = ptx_node_kind_of(text->parsed, twin);
        if (is_unlisted(kind))
            omit_parsed(text, twin);
        if (has_line(kind)) {
            node = next_with_line(module, node);
            text->lines[node.id] = line_at(text, ptx_node_span(text->parsed, twin).start);
        }
        twin = next_statement(text->parsed, twin, kind);
    }
}

void listing_init(listing *text, reporter *faults)
{
    const ptx_module *module = faults->module;

    *text = (listing){arena_child(faults->memory), module, .in_line = UINT32_MAX};
    if (ptx_module_revision(module) > 0)
        text->parsed = print_and_parse(text->memory, module);
    if (ptx_diagnostics_error_count(ptx_module_syntax_errors(text->parsed)) > 0)
        arena_fail(text->memory, PTX_ERROR_SYNTAX);
    text->text = ptx_module_text(text->parsed, &text->length);
    if (text->parsed != module)
        read_twin(text, module);
}

ALL_INLINED uint32_t listing_line(listing *text, ptx_node node)
{
    return text->lines ? text->lines[node.id]
                       : line_at(text, ptx_node_span(text->parsed, node).start);
}

void listing_omit(listing *text, ptx_node statement)
{
    if (!text->lines)
        omit_parsed(text, statement);
}

/* Writes each line as a string without its comments and the white space around it. No line grows,
 * so there is room for all of them from the start. */
typedef struct lister {
    const listing *source;
    bool has_nuls; /* in the text, where one ends what is kept of a line */
    char *line_start, *out;
} lister;

static bool is_blank(char byte)
{
    return (unsigned char)byte <= ' ';
}

static void end_line(lister *state)
{
    char *end = state->out;

    while (end > state->line_start && is_blank(end[-1]))
        end--;
    *end = '\0';
    state->line_start = state->out = end + 1;
}

static uint32_t line_of(const lister *state, const char *place)
{
    return ptx_module_position(state->source->parsed, (uint32_t)(place - state->source->text)).line;
}

/* Leaves the text out, and keeps its lines. */
static void omit(lister *state, const char *text, const char *end)
{
    if (find_or_end(text, end, '\n') == end)
        return;
    end_line(state);

    const size_t empty_lines = line_of(state, end) - line_of(state, text) - 1;
    memset(state->out, 0, empty_lines);
    state->line_start = state->out += empty_lines;
}

static void keep(lister *state, const char *text, const char *end)
{
    while (text < end) {
        if (state->out == state->line_start) {
            while (text < end && is_blank(*text) && *text != '\n')
                text++;
        }
        const char *stop = find_or_end(text, end, '\n');
        const size_t whole = (size_t)(stop - text);
        const size_t length = state->has_nuls ? strnlen(text, whole) : whole;

        memcpy(state->out, text, length);
        state->out += length;
        if (stop == end)
            return;
        end_line(state);
        text = stop + 1;
    }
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

ALL_INLINED void listing_finish(listing *text, buffer *out)
{
    const char *const start = text->text;
    const char *at = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? start + 3 : start;
    char *const first = buffer_room(out, text->length + 1);
    lister state = {text, strlen(start) < text->length, first, first};

    for (size_t index = 0; index < text->omitted.count; index++) {
        const ptx_span span = text->omitted.items[index];
        if (start + span.start < at)
            continue;
        keep_code(&state, at, start + span.start);
        omit(&state, start + span.start, start + span.end);
        at = start + span.end;
    }
    keep_code(&state, at, start + text->length);
    if (state.out > state.line_start)
        end_line(&state);
    out->length += (size_t)(state.out - first);
    arena_free(text->memory);
}
