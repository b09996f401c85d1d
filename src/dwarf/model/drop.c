#include "dwarf/model/drop.h"

typedef struct dropper {
    dwarf_model *model;
    dwarf_stays_fn *stays;
    void *context;
    arena *scratch;
    bool found_gone; /* in what was last visited */
    /* By the id of a DIE: */
    bool *is_gone; /* what it describes goes */
    bool *is_kept;
    VECTOR(dwarf_die *) pending;
} dropper;

static bool name_stays(const dropper *state, atom name, uint32_t symbol)
{
    const char *text = dwarf_text(state->model, name);

    return !name || starts_with(text, ".debug_") || state->stays(state->context, text, symbol);
}

/* The two names of a difference are in one function, so the first decides. */
static void test_symbol(void *context, dwarf_term *term)
{
    dropper *state = context;

    state->found_gone |= !name_stays(state, term->name, term->symbol);
}

/* Returns whether nothing is left of the value. */
static bool trim_value(dropper *state, dwarf_attribute *value)
{
    const dwarf_visitor tester = {.symbol = test_symbol, .context = state};

    state->found_gone = false;
    if (value->class != VALUE_LOCATION_LIST && value->class != VALUE_RANGE_LIST) {
        dwarf_visit_attribute(value, &tester);
        return state->found_gone;
    }
    for (dwarf_range **link = &value->ranges; *link;) {
        state->found_gone = false;
        dwarf_visit_range(*link, &tester);
        if (state->found_gone)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    return state->found_gone && !value->ranges;
}

/* Takes out what names something that goes. */
static void trim_die(dropper *state, dwarf_die *die)
{
    bool has_lost_code = false, has_lost_place = false;

    for (dwarf_attribute **link = &die->attributes; *link;) {
        const unsigned name = (*link)->name;
        if (!trim_value(state, *link)) {
            link = &(*link)->next;
            continue;
        }
        has_lost_code |= name == DW_AT_low_pc || name == DW_AT_high_pc || name == DW_AT_ranges;
        has_lost_place |= name == DW_AT_location;
        *link = (*link)->next;
    }
    if (has_lost_place)
        dwarf_remove_attribute(die, DW_AT_address_class);
    if (has_lost_code) {
        dwarf_remove_attribute(die, DW_AT_low_pc);
        dwarf_remove_attribute(die, DW_AT_high_pc);
        dwarf_remove_attribute(die, DW_AT_frame_base);
    }
    /* Location lists count from their unit's low address, so it must have one. */
    if (has_lost_code && !die->parent)
        dwarf_add_attribute(state->model, die,
                            (dwarf_attribute){DW_AT_low_pc, .class = VALUE_ADDRESS});
    state->is_gone[die->id] = die->parent && (has_lost_code || has_lost_place);
}

/* What is in code that goes, goes too: its registers would mean nothing. */
static void trim_in_gone_code(dropper *state, dwarf_die *die)
{
    const dwarf_attribute *location = dwarf_find_attribute(die, DW_AT_location);
    const bool is_static = location && location->class == VALUE_EXPRESSION &&
                           location->expression.count > 0 &&
                           location->expression.operations[0].opcode == DW_OP_addr;

    if (is_static || dwarf_code_of(die) ||
        (die->tag != DW_TAG_variable && die->tag != DW_TAG_formal_parameter &&
         die->tag != DW_TAG_lexical_block))
        return;
    dwarf_remove_attribute(die, DW_AT_location);
    dwarf_remove_attribute(die, DW_AT_address_class);
    state->is_gone[die->id] = true;
}

/* Whether it only groups other DIEs, so that each of those stays or goes by itself. */
static bool is_container(const dwarf_die *die)
{
    return !die->parent || die->tag == DW_TAG_namespace || die->tag == DW_TAG_module;
}

static bool is_wanted(const dropper *state, const dwarf_die *die)
{
    const bool is_data = die->tag == DW_TAG_variable || die->tag == DW_TAG_constant;

    if (state->is_gone[die->id])
        return false;
    return dwarf_code_of(die) || die == die->unit->described_type ||
           (is_data &&
            (dwarf_find_attribute(die, DW_AT_location) ||
             (is_container(die->parent) && dwarf_find_attribute(die, DW_AT_const_value))));
}

static void keep(void *context, dwarf_die **die)
{
    dropper *state = context;

    if (*die && !state->is_kept[(*die)->id]) {
        state->is_kept[(*die)->id] = true;
        VECTOR_PUSH(state->scratch, &state->pending, *die);
    }
}

static void keep_what_is_needed(dropper *state)
{
    const dwarf_visitor keeper = {.reference = keep, .context = state};

    while (state->pending.count > 0) {
        dwarf_die *die = VECTOR_POP(&state->pending);
        keep(state, &die->parent);
        dwarf_visit_die(die, &keeper);
        if (is_container(die) || state->is_gone[die->id])
            continue;
        for (dwarf_die *child = die->first_child; child; child = child->next) {
            if (!state->is_gone[child->id])
                keep(state, &child);
        }
    }
}

/* A `using` stays if what it names does. */
static void keep_imports(dropper *state, const dwarf_unit *unit)
{
    FOR_EACH_DIE(die, unit) {
        const dwarf_attribute *import = dwarf_find_attribute(die, DW_AT_import);
        if (import && import->class == VALUE_REFERENCE && state->is_kept[import->die->id] &&
            die->parent && is_container(die->parent))
            keep(state, &die);
    }
}

static void sweep(const dropper *state, dwarf_unit *unit)
{
    size_t count = 0;

    FOR_EACH_DIE(die, unit) {
        dwarf_die *child = die->first_child;
        die->first_child = die->last_child = NULL;
        for (dwarf_die *next; child; child = next) {
            next = child->next;
            if (state->is_kept[child->id])
                dwarf_adopt(die, child);
        }
    }
    for (size_t index = 0; index < unit->public_names.count; index++) {
        const dwarf_public_name entry = unit->public_names.items[index];
        if (state->is_kept[entry.die->id] && !state->is_gone[entry.die->id])
            unit->public_names.items[count++] = entry;
    }
    unit->public_names.count = count;
}

void dwarf_drop(dwarf_model *model, dwarf_stays_fn *stays, void *context)
{
    dropper state = {model, stays, context, .scratch = arena_child(model->memory)};

    state.is_gone = ARENA_ARRAY(state.scratch, bool, model->die_limit);
    state.is_kept = ARENA_ARRAY(state.scratch, bool, model->die_limit);
    FOR_EACH_UNIT(unit, model) {
        FOR_EACH_DIE(die, unit) {
            trim_die(&state, die);
            if (die->parent && state.is_gone[die->parent->id])
                trim_in_gone_code(&state, die);
            if (is_wanted(&state, die))
                keep(&state, &die);
        }
    }
    keep_what_is_needed(&state);
    FOR_EACH_UNIT(unit, model)
        keep_imports(&state, unit);
    keep_what_is_needed(&state);

    model->last_unit = NULL;
    for (dwarf_unit **link = &model->first_unit; *link;) {
        if (state.is_kept[(*link)->root->id]) {
            sweep(&state, model->last_unit = *link);
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
    arena_free(state.scratch);
}
