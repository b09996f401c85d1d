#include "elf/image/listing.h"

#include <ptx/print.h>

#include "support/newlines.h"

enum {
    PIECE = 64,
    /* Up to this many bytes, counting lines is quicker than asking the module. */
    NEAR = 3 * PIECE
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

static uint32_t line_at(listing *text, uint32_t offset)
{
    if (offset < text->offset || offset - text->offset > NEAR || text->length - offset < PIECE) {
        text->line = ptx_module_position(text->parsed, offset).line;
    } else {
        for (uint32_t at = text->offset; at < offset; at += PIECE)
            text->line += newlines_in_piece(text->text + at, PIECE,
                                            (uint8_t)(offset - at < PIECE ? offset - at : PIECE));
    }
    text->offset = offset;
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

    *text = (listing){arena_child(faults->memory), module, .offset = UINT32_MAX};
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
