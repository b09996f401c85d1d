#include "elf/image/variables.h"

#include <ptx/areas.h>

#include "elf/limit.h"

/* No device has more addresses, and sums of sizes below this cannot overflow. */
#define MAX_AREA_SIZE (UINT64_C(1) << 56)

enum {
    RESERVED_SHARED = 0x400 /* from sm_90 */
};

typedef struct placement {
    ptx_symbol variable;
    uint64_t offset;
} placement;

typedef struct planner {
    builder *build;
    VECTOR(placement) placed;
    area initialized, zeroed, constants, common_shared, module_locals;
} planner;

static area *with_section(planner *state, area *space, const char *prefix, const function *owner,
                          uint32_t type, uint64_t flags)
{
    builder *build = state->build;

    if (space->home)
        return space;
    space->home = object_add_section(
        &build->output,
        arena_format(build->output.memory, "%s%s", prefix, owner ? owner->name : ""), type,
        SHF_ALLOC | flags | (owner ? SHF_INFO_LINK : 0));
    space->home->info = owner ? owner->text->index : 0;
    return space;
}

static area *area_of(planner *state, ptx_symbol variable)
{
    function *owner = function_of(state->build, variable);

    switch (ptx_symbol_area(state->build->symbols, variable)) {
    case PTX_AREA_ZEROED_GLOBAL:
        return with_section(state, &state->zeroed, ".nv.global", NULL, SHT_NOBITS, SHF_WRITE);
    case PTX_AREA_INITIALIZED_GLOBAL:
        return with_section(state, &state->initialized, ".nv.global.init", NULL, SHT_PROGBITS,
                            SHF_WRITE);
    case PTX_AREA_CONST:
        return with_section(state, &state->constants, ".nv.constant3", NULL, SHT_PROGBITS, 0);
    case PTX_AREA_SHARED:
    case PTX_AREA_KERNEL_SHARED:
    case PTX_AREA_DYNAMIC_SHARED:
        if (owner && owner->is_kernel)
            return with_section(state, &owner->shared, ".nv.shared.", owner, SHT_NOBITS, SHF_WRITE);
        return with_section(state, &state->common_shared, ".nv_debug.shared", NULL, SHT_NOBITS,
                            SHF_WRITE);
    case PTX_AREA_KERNEL_PARAMETER:
        return &owner->parameters;
    default:
        return owner ? &owner->locals : &state->module_locals;
    }
}

static ptx_node node_of(const builder *build, ptx_symbol variable)
{
    const ptx_node definition = ptx_symbol_definition(build->symbols, variable);

    return definition.id != 0 ? definition : ptx_symbol_declaration(build->symbols, variable);
}

/* The offset that a back end has given the variable. */
static bool given_offset(void *context, ptx_symbol variable, uint64_t *offset)
{
    const builder *build = ((const planner *)context)->build;
    uint32_t given = 0;
    const bool is_given = ptx_symbol_range(build->symbols, variable, NULL).id == 0 &&
                          layout_offset(build->options->layout, node_of(build, variable), &given);

    *offset = given;
    return is_given;
}

/* It cannot allocate, as a failure would unwind through libptx. So there is room already. */
static bool note_offset(void *context, ptx_symbol variable, uint64_t offset)
{
    planner *state = context;

    state->placed.items[state->placed.count++] = (placement){variable, offset};
    return true;
}

static void allot(planner *state, ptx_symbol variable, uint64_t offset)
{
    builder *build = state->build;
    const ptx_node node = node_of(build, variable);
    const uint64_t size = ptx_symbol_size(build->symbols, variable);
    uint64_t alignment = ptx_symbol_alignment(build->symbols, variable);
    area *space = area_of(state, variable);

    if (alignment == 0 || (alignment & (alignment - 1)) != 0)
        alignment = 1;
    if (offset > MAX_AREA_SIZE || size > MAX_AREA_SIZE - offset) {
        report(build->faults, PTX_ERROR, node, "'%s' does not fit in any device's memory",
               ptx_symbol_name(build->symbols, variable));
        return;
    }
    place *where = own_place(build, variable);
    where->offset = offset;
    where->home = space->home;
    if (space->end < offset + size)
        space->end = offset + size;
    if (!space->home)
        return;
    space->home->size = space->end;
    if (space->home->alignment < alignment)
        space->home->alignment = alignment;
    require_image_size(build->faults, node,
                       space->home->type == SHT_NOBITS ? alignment : space->end);
}

static void list_register(builder *build, ptx_symbol variable)
{
    function *owner = function_of(build, variable);

    if (owner->last_register.id != 0)
        build->symbol_rows[owner->last_register.id].next_register = variable;
    else
        owner->first_register = variable;
    owner->last_register = variable;
}

/* `range` is the one that it is an element of, or none. */
static void survey_variable(builder *build, ptx_symbol variable, ptx_symbol range)
{
    const uint32_t number =
        place_of(build, ptx_symbol_function(build->symbols, variable))->function;
    const ptx_space space = ptx_symbol_space(build->symbols, variable);

    own_place(build, variable)->function = number;
    if (number != 0 && space == PTX_SPACE_REG) {
        if (range.id != 0)
            build->symbol_rows[range.id].place = build->symbol_rows[variable.id].place;
        list_register(build, variable);
        return;
    }
    if (ptx_symbol_kind_of(build->symbols, variable) != PTX_SYMBOL_VARIABLE &&
        space != PTX_SPACE_PARAM && space != PTX_SPACE_REG)
        report(build->faults, PTX_ERROR, node_of(build, variable),
               "the parameter '%s' is in neither '.param' nor '.reg'",
               ptx_symbol_name(build->symbols, variable));
    VECTOR_PUSH(build->memory, &build->stored, variable);
}

/* Gives each variable its function, and lists the registers apart from what is stored. */
static void survey_symbols(builder *build)
{
    const uint32_t count = ptx_symbols_count(build->symbols);

    for (ptx_symbol symbol = {1}; symbol.id <= count; symbol.id++) {
        if (place_of(build, symbol)->is_code_label)
            continue;
        const ptx_symbol range = ptx_symbol_range(build->symbols, symbol, NULL);
        if (range.id != 0 && build->symbol_rows[range.id].place != 0) {
            build->symbol_rows[symbol.id].place = build->symbol_rows[range.id].place;
            list_register(build, symbol);
            continue;
        }
        const ptx_symbol_kind kind = ptx_symbol_kind_of(build->symbols, symbol);
        if (kind == PTX_SYMBOL_VARIABLE || kind == PTX_SYMBOL_PARAMETER ||
            kind == PTX_SYMBOL_RESULT)
            survey_variable(build, symbol, range);
        else if (kind == PTX_SYMBOL_KERNEL || kind == PTX_SYMBOL_FUNCTION)
            VECTOR_PUSH(build->memory, &build->stored, symbol);
    }
}

/* A kernel's bank of parameters holds only zeros, so they all share the bytes of the largest. */
static void add_parameter_banks(planner *state)
{
    builder *build = state->build;
    uint64_t largest = 0;

    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        require_image_size(build->faults, each->node, each->parameters.end);
        if (largest < each->parameters.end)
            largest = each->parameters.end;
    }
    const char *zeros = ARENA_ARRAY(build->output.memory, char, (size_t)largest);
    for (size_t index = 0; index < build->functions.count; index++) {
        function *each = &build->functions.items[index];
        if (!each->is_kernel)
            continue;
        with_section(state, &each->parameters, ".nv.constant0.", each, SHT_PROGBITS, 0);
        each->parameters.home->alignment = sizeof(uint32_t);
        each->parameters.home->borrowed = zeros;
        each->parameters.home->size = each->parameters.end;
    }
}

void lay_out_variables(builder *build)
{
    const ptx_area_options options = {.size = sizeof options,
                                      .shared_start = build->sm >= 90 ? RESERVED_SHARED : 0,
                                      .parameter_start = parameter_base(build->sm),
                                      .fixed = given_offset};
    planner state = {.build = build, .common_shared.end = options.shared_start};

    survey_symbols(build);
    stop_on_errors(build->faults);
    VECTOR_RESERVE(build->memory, &state.placed, build->stored.count);
    arena_require(build->memory,
                  ptx_symbols_lay_out(build->symbols, &options, note_offset, &state));
    for (size_t index = 0; index < build->functions.count; index++)
        build->functions.items[index].parameters.end = options.parameter_start;
    for (size_t index = 0; index < state.placed.count; index++)
        allot(&state, state.placed.items[index].variable, state.placed.items[index].offset);
    arena_release(state.placed.items);
    require_image_size(build->faults, NO_NODE, state.initialized.end + state.constants.end);
    add_parameter_banks(&state);
    stop_on_errors(build->faults);
}
