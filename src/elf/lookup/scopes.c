#include "elf/lookup/scopes.h"

#include "dwarf/read/lists.h"

enum {
    /* From an inlined call to the abstract function, and on to its declaration. More is a loop. */
    MAX_ORIGINS = 8
};

typedef struct scope_reader {
    arena *scratch;
    arena *memory; /* of the table */
    const line_table *lines;
    scope_table table;
    die_reader dies;
    uint64_t program;           /* the offset of the unit's lines */
    VECTOR(uint32_t) enclosing; /* by depth: the number of the innermost scope */
    map numbers;                /* the offset of a DIE -> the number of its scope */
} scope_reader;

static bool is_scope(uint32_t tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
}

static uint32_t small_number(const scope_reader *state, unsigned name)
{
    const attribute *found = dies_attribute(&state->dies, name, VALUE_NUMBER);

    return found && found->number.value <= UINT32_MAX ? (uint32_t)found->number.value : 0;
}

static const char *own_name(const scope_reader *state)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};

    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const attribute *found = dies_attribute(&state->dies, names[index], VALUE_STRING);
        if (found)
            return arena_string(state->memory, (const char *)found->bytes.bytes + found->bytes.at,
                                found->bytes.end - found->bytes.at);
    }
    return NULL;
}

/* Returns its number. */
static uint32_t add_scope(scope_reader *state, uint32_t parent)
{
    die_reader *dies = &state->dies;
    const attribute *origin = dies_attribute(dies, DW_AT_abstract_origin, VALUE_REFERENCE);
    scope added = {.function = own_name(state)};

    if (!origin)
        origin = dies_attribute(dies, DW_AT_specification, VALUE_REFERENCE);
    added.origin = origin ? origin->number.value : 0;
    if (dies->die.tag == DW_TAG_inlined_subroutine) {
        added.parent = parent;
        added.call.file =
            line_table_path(state->lines, state->program, small_number(state, DW_AT_call_file));
        added.call.position = (ptx_position){small_number(state, DW_AT_call_line),
                                             small_number(state, DW_AT_call_column)};
    }
    VECTOR_PUSH(state->memory, &state->table.scopes, added);

    const uint32_t number = (uint32_t)state->table.scopes.count;
    *map_slot(state->scratch, &state->numbers, dies->die.offset) = number;
    list_reader code = list_open_code(dies);
    for (list_entry range; list_next(&code, &range);)
        intervals_add(state->memory, &state->table.numbers,
                      (interval){address_value(&range.start), address_value(&range.end), number});
    return number;
}

static void visit(scope_reader *state)
{
    const die_head *die = &state->dies.die;
    uint32_t number = die->depth > 0 ? state->enclosing.items[die->depth - 1] : 0;

    if (die->depth == 0)
        state->program = small_number(state, DW_AT_stmt_list);
    else if (is_scope(die->tag))
        number = add_scope(state, number);
    state->enclosing.count = die->depth;
    VECTOR_PUSH(state->scratch, &state->enclosing, number);
}

static const char *inherited_name(const scope_reader *state, const scope *heir)
{
    for (unsigned step = 0; step < MAX_ORIGINS && !heir->function; step++) {
        const uint32_t number = map_get(&state->numbers, heir->origin);
        if (number != 0)
            heir = &state->table.scopes.items[number - 1];
    }
    return heir->function;
}

static void link_scopes(const scope_reader *state)
{
    scope *scopes = state->table.scopes.items;

    for (size_t index = 0; index < state->table.scopes.count; index++) {
        scope *each = &scopes[index];
        each->function = inherited_name(state, each);
        if (each->parent == 0)
            continue;
        const scope *parent = &scopes[each->parent - 1];
        each->call.function = parent->function;
        each->call.caller = parent->parent != 0 ? &parent->call : NULL;
    }
}

scope_table scopes_read(reporter *faults, arena *memory, dwarf_input *input,
                        const line_table *lines)
{
    scope_reader state = {input->memory, memory, lines, .dies = dies_open(input)};

    while (dies_next(&state.dies)) {
        if (state.dies.die.tag != 0)
            visit(&state);
    }
    if (input->is_exhausted) {
        report(faults, PTX_ERROR, NO_NODE, "%s", VECTOR_LAST(&input->faults).message);
        arena_fail(memory, PTX_ERROR_LIMIT);
    }
    if (input->faults.count > 0) {
        const dwarf_fault *first = &input->faults.items[0];
        report(faults, PTX_WARNING, NO_NODE, "inlined calls may be missing: at %s+0x%x, %s",
               dwarf_section_name(first->place.section), first->place.offset, first->message);
    }
    link_scopes(&state);
    intervals_finish(memory, &state.table.numbers);
    return state.table;
}

const scope *scope_at(const scope_table *table, uint64_t address)
{
    const uint32_t number = intervals_find(&table->numbers, address);

    return number != 0 ? &table->scopes.items[number - 1] : NULL;
}
