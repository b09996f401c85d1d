#include "elf/image/rows.h"

#include "elf/image/references.h"

/* A `.loc`, or the position in an `inlined_at`. */
typedef struct loc {
    line_row row;        /* without its offset and `call` */
    bool names_a_line;   /* if not, its code stays with the row before */
    uint32_t caller;     /* if inlined, the number of the call's loc, from 1 */
    uint32_t row_number; /* of the last row made from it, or 0 */
} loc;

/* All but the first two members are of the current function. */
typedef struct row_maker {
    builder *build;
    const source_files *files;
    function *owner;
    VECTOR(loc) locs;       /* its `.loc`s, then calls that none of them stands for */
    map numbers;            /* the node id of a `.loc` -> its number */
    VECTOR(uint32_t) chain; /* the calls that wait for a row, innermost first */
} row_maker;

/* Code from an undeclared file gets line 0. */
static loc loc_of(const row_maker *state, written_position given)
{
    const ptx_module *module = state->build->module;
    const uint64_t index = given.file != VAST_FILE_INDEX
                               ? given.file
                               : ptx_node_integer(module, ptx_node_first_child(module, given.node));
    const line_row row = {
        .file = map_get(&state->files->numbers, index), .line = given.line, .column = given.column};

    return (loc){row.file != 0 ? row : (line_row){.file = 1}, .names_a_line = row.line != 0};
}

static void link_to_call(row_maker *state, uint32_t number, ptx_node node)
{
    builder *build = state->build;
    const ptx_node call = ptx_node_child(build->module, node, PTX_FIELD_INLINED_AT);
    const ptx_node name = ptx_node_child(build->module, node, PTX_FIELD_FUNCTION_NAME);

    if (call.id == 0 || name.id == 0)
        return;
    uint32_t caller = map_get(&state->numbers, ptx_symbols_inlined_at(build->symbols, node).id);
    if (caller == 0) {
        VECTOR_PUSH(build->memory, &state->locs, loc_of(state, read_position(build->module, call)));
        caller = (uint32_t)state->locs.count;
    }
    state->locs.items[number - 1].caller = caller;
    state->locs.items[number - 1].row.name = resolve_function_name(build, name);
}

static void read_locs(row_maker *state)
{
    builder *build = state->build;
    const written_position *given = build->locs.items + state->owner->locs.first;
    bool has_inlining = false;

    state->locs.count = 0;
    map_clear(&state->numbers);
    for (uint32_t index = 0; index < state->owner->locs.count; index++) {
        VECTOR_PUSH(build->memory, &state->locs, loc_of(state, given[index]));
        has_inlining |= given[index].has_more_fields;
    }
    for (uint32_t index = 0; has_inlining && index < state->owner->locs.count; index++) {
        if (given[index].has_more_fields)
            link_to_call(state, index + 1, given[index].node);
        *map_slot(build->memory, &state->numbers, given[index].node.id) = index + 1;
    }
}

static bool same_position(const line_row *a, const line_row *b)
{
    return a->file == b->file && a->line == b->line && a->column == b->column &&
           a->call == b->call && a->name == b->name;
}

static void add_row(row_maker *state, loc *from, uint32_t offset, bool even_if_same)
{
    builder *build = state->build;
    line_row row = from->row;

    row.offset = offset;
    row.call = from->caller != 0 ? state->locs.items[from->caller - 1].row_number : 0;
    if (even_if_same || state->owner->rows.count == 0 ||
        !same_position(&row, &VECTOR_LAST(&build->rows))) {
        VECTOR_PUSH(build->memory, &build->rows, row);
        state->owner->rows.count++;
    }
    from->row_number = state->owner->rows.count;
}

/* The calls that have no row yet get one first, outermost first, at the same offset. */
static void add_rows(row_maker *state, loc *from, uint32_t offset)
{
    loc *locs = state->locs.items;

    for (uint32_t call = from->caller; call != 0 && locs[call - 1].row_number == 0;
         call = locs[call - 1].caller)
        VECTOR_PUSH(state->build->memory, &state->chain, call);
    while (state->chain.count > 0)
        add_row(state, &locs[VECTOR_POP(&state->chain) - 1], offset, true);
    add_row(state, from, offset, false);
}

static void make_rows(row_maker *state)
{
    const function *owner = state->owner;
    loc *locs = state->locs.items;
    uint32_t first = 0;

    while (first < owner->locs.count && locs[first].row.line == 0)
        first++;
    if (first == owner->locs.count)
        return;
    /* The first line also stands for the prologue. */
    add_rows(state, &locs[first], 0);
    for (uint32_t index = 0; index < owner->runs.count; index++) {
        const loc_run *run = &state->build->runs.items[owner->runs.first + index];
        if (locs[run->loc - 1].names_a_line)
            add_rows(state, &locs[run->loc - 1], run->offset);
    }
}

void make_source_rows(builder *build, const source_files *files)
{
    row_maker state = {.build = build, .files = files};

    for (size_t index = 0; index < build->functions.count; index++) {
        state.owner = &build->functions.items[index];
        state.owner->rows = (slice){(uint32_t)build->rows.count, 0};
        if (state.owner->locs.count == 0)
            continue;
        read_locs(&state);
        make_rows(&state);
    }
}
