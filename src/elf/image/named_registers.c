/* The bytes are searched for DW_OP_regx, not parsed, and belong to the function whose address came
 * last. A false match is harmless: that register only gets its place sooner. */
#include "elf/image/named_registers.h"

#include "dwarf/constants.h"
#include "dwarf/registers.h"
#include "elf/image/sections.h"

enum {
    LONGEST_ULEB = 10
};

typedef struct searcher {
    const builder *build;
    arena *memory;
    const function *owner; /* of the current bytes, or NULL */
    bool *is_named;
} searcher;

static void mark(searcher *state, cursor operand)
{
    const ptx_symbols *symbols = state->build->symbols;
    register_spelling storage;
    const char *name = read_register_name(operand, &storage);

    if (!name)
        return;
    if (!state->is_named)
        state->is_named = ARENA_ARRAY(state->memory, bool, (size_t)ptx_symbols_count(symbols) + 1);
    state->is_named[ptx_symbols_find(symbols, state->owner->symbol, name).id] = true;
}

static void mark_operands(searcher *state, const uint8_t *at, const uint8_t *end, uint8_t opcode)
{
    while ((at = memchr(at, opcode, (size_t)(end - at)))) {
        const size_t left = (size_t)(end - ++at);
        mark(state, (cursor){at, .end = left < LONGEST_ULEB ? left : LONGEST_ULEB});
    }
}

static void search_bytes(searcher *state, const buffer *data, size_t start, size_t end)
{
    const uint8_t *bytes = (const uint8_t *)data->bytes;

    if (!state->owner || start == end)
        return;
    mark_operands(state, bytes + start, bytes + end, DW_OP_regx);
    mark_operands(state, bytes + start, bytes + end, DW_OP_bregx);
}

static void search_section(searcher *state, const char *name)
{
    const supplied_section *supplied = find_supplied(state->build, name);
    size_t at = 0;

    if (!supplied)
        return;
    state->owner = NULL;
    for (size_t index = 0; index < supplied->references.count; index++) {
        const reference *use = &supplied->references.items[index];
        const function *named = function_of(state->build, use->symbol);
        search_bytes(state, &supplied->output->data, at, use->offset);
        state->owner = named ? named : state->owner;
        at = use->offset + use->width;
    }
    search_bytes(state, &supplied->output->data, at, supplied->output->data.length);
}

const bool *find_named_registers(const builder *build, arena *memory)
{
    searcher state = {.build = build, .memory = memory};

    search_section(&state, ".debug_info");
    search_section(&state, ".debug_loc");
    search_section(&state, ".debug_loclists");
    return state.is_named;
}
