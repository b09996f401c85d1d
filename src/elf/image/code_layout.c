#include "elf/image/code_layout.h"

#include "elf/limit.h"

enum {
    TEXT_ALIGNMENT = 128
};

/* The code of one instruction. */
typedef struct site {
    uint32_t offset, ptx_line;
    uint32_t loc; /* the `.loc` in force, from 1 in its function; 0 before the first */
} site;

typedef struct surveyor {
    builder *build;
    function *current;         /* NULL between functions */
    uint32_t label_place;      /* the number of the place of its labels */
    VECTOR(ptx_symbol) labels; /* those that wait for an instruction */
    VECTOR(site) sites;        /* of the current function, after one for its head */
    uint64_t code_size;        /* of the module */
} surveyor;

static void place_labels(surveyor *state, uint32_t offset)
{
    const bool stand_first = state->sites.count == 1;

    for (size_t index = 0; index < state->labels.count; index++)
        state->build->symbol_rows[state->labels.items[index].id].label_offset =
            stand_first ? 0 : offset;
    state->labels.count = 0;
}

static int compare_offsets(const void *a, const void *b)
{
    return COMPARE(((const site *)a)->offset, ((const site *)b)->offset);
}

/* Keeps what the line tables need of the function's sites, in far less room. */
static void record_sites(surveyor *state)
{
    builder *build = state->build;
    function *current = state->current;
    const size_t first_byte = build->ptx_rows.length, first_run = build->runs.count;
    site last = {.ptx_line = 1};

    for (size_t index = 0; index < state->sites.count; index++) {
        const site next = state->sites.items[index];
        line_advance(&build->ptx_rows, next.offset - last.offset,
                     (int64_t)next.ptx_line - last.ptx_line);
        if (next.loc != 0 && next.loc != last.loc)
            VECTOR_PUSH(build->memory, &build->runs, (loc_run){next.offset, next.loc});
        last = next;
    }
    line_end_sequence(&build->ptx_rows, current->size - last.offset);
    current->ptx_rows =
        (slice){(uint32_t)first_byte, (uint32_t)(build->ptx_rows.length - first_byte)};
    current->runs = (slice){(uint32_t)first_run, (uint32_t)(build->runs.count - first_run)};
    state->sites.count = 0;
}

static void end_function(surveyor *state)
{
    function *current = state->current;

    if (!current)
        return;
    place_labels(state, current->size);
    if (current->given->code)
        sort_items(state->build->memory, state->sites.items, state->sites.count, sizeof(site),
                   compare_offsets);
    record_sites(state);
    if (current->prologue_size > current->size)
        report(state->build->faults, PTX_ERROR, current->node,
               "the layout gives '%s' a prologue that is longer than its code", current->name);
    state->code_size += current->size;
    require_image_size(state->build->faults, current->node, state->code_size);
    state->current = NULL;
}

static void begin_function(surveyor *state, ptx_node node)
{
    builder *build = state->build;
    const ptx_symbol symbol = ptx_symbol_of(build->symbols, node);
    const function_layout *given = layout_of_function(build->options->layout, node);
    const char *name = ptx_node_name(build->module, node);

    if (!claim_name(build, node))
        stop_on_errors(build->faults);
    section *text =
        object_add_section(&build->output, arena_format(build->output.memory, ".text.%s", name),
                           SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
    text->alignment = TEXT_ALIGNMENT;
    VECTOR_PUSH(build->memory, &build->functions,
                (function){
                    .node = node,
                    .symbol = symbol,
                    .name = name,
                    .is_kernel = ptx_symbol_kind_of(build->symbols, symbol) == PTX_SYMBOL_KERNEL,
                    .given = given,
                    .text = text,
                    .size = given->code ? given->code_size : SLOT_SIZE,
                    .prologue_size = given->has_frame ? given->prologue_size
                                     : given->code    ? 0
                                                      : SLOT_SIZE,
                    .locs.first = (uint32_t)build->locs.count,
                });
    VECTOR_PUSH(build->memory, &state->sites, (site){.ptx_line = listing_line(&build->text, node)});
    state->current = &VECTOR_LAST(&build->functions);
    *own_place(build, symbol) = (place){.home = text, .function = (uint32_t)build->functions.count};
    state->label_place = (uint32_t)build->places.count;
    VECTOR_PUSH(
        build->memory, &build->places,
        (place){.home = text, .function = (uint32_t)build->functions.count, .is_code_label = true});
}

/* False if the layout gives the node no offset, or one past `limit`. */
static bool given_offset(const surveyor *state, ptx_node node, uint32_t limit, uint32_t *offset)
{
    if (!layout_offset(state->build->options->layout, node, offset))
        return false;
    if (state->current->given->code && *offset <= limit)
        return true;
    report(state->build->faults, PTX_ERROR, node,
           "the layout puts this at offset %u, but gives '%s' %u bytes of code", *offset,
           state->current->name, state->current->given->code_size);
    return false;
}

static void add_instruction(surveyor *state, ptx_node node)
{
    builder *build = state->build;
    function *current = state->current;
    uint32_t offset;

    if (!given_offset(state, node, current->size - 1, &offset)) {
        if (current->given->code)
            return;
        offset = current->size;
        current->size += SLOT_SIZE;
        require_image_size(build->faults, node, current->size);
    }
    place_labels(state, offset);
    VECTOR_PUSH(build->memory, &state->sites,
                (site){offset, listing_line(&build->text, node), current->locs.count});
}

static void add_label(surveyor *state, ptx_node node)
{
    builder *build = state->build;
    const ptx_symbol label = ptx_symbol_of(build->symbols, node);
    symbol_row *row = &build->symbol_rows[label.id];

    row->place = state->label_place;
    if (!given_offset(state, node, state->current->size, &row->label_offset))
        VECTOR_PUSH(build->memory, &state->labels, label);
}

static void survey(surveyor *state, ptx_node node, ptx_node_kind kind)
{
    builder *build = state->build;

    if (is_unlisted(kind))
        listing_omit(&build->text, node);
    if (kind == PTX_NODE_INSTRUCTION && state->current) {
        add_instruction(state, node);
    } else if (kind == PTX_NODE_LABEL && state->current) {
        add_label(state, node);
    } else if (kind == PTX_NODE_LOC && state->current) {
        VECTOR_PUSH(build->memory, &build->locs, read_position(build->module, node));
        state->current->locs.count++;
    } else if (kind == PTX_NODE_FILE) {
        VECTOR_PUSH(build->memory, &build->files, node);
    } else if (kind == PTX_NODE_ALIAS) {
        VECTOR_PUSH(build->memory, &build->aliases, node);
    } else if (kind == PTX_NODE_SECTION || kind == PTX_NODE_DWARF) {
        VECTOR_PUSH(build->memory, &build->section_statements, node);
    }
}

ALL_INLINED void lay_out_code(builder *build)
{
    const ptx_module *module = build->module;
    surveyor state = {.build = build};

    build->ptx_rows.memory = build->memory;
    PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        const ptx_node after = ptx_node_next_sibling(module, statement);
        if (ptx_node_kind_of(module, statement) == PTX_NODE_FUNCTION &&
            ptx_node_child(module, statement, PTX_FIELD_BODY).id != 0)
            begin_function(&state, statement);
        for (ptx_node node = statement; node.id != after.id;) {
            const ptx_node_kind kind = ptx_node_kind_of(module, node);
            survey(&state, node, kind);
            node = next_statement(module, node, kind);
        }
        end_function(&state);
    }
    arena_release(state.sites.items);
}
