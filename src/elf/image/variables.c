#include "elf/image/variables.h"

#include "elf/limit.h"

/* No device has more addresses, and sums of sizes below this cannot overflow. */
#define MAX_AREA_SIZE (UINT64_C(1) << 56)

enum {
    RESERVED_SHARED = 0x400 /* from sm_90 */
};

/* Variables get their offsets in this order, and within a turn in the order of the text. */
typedef enum turn {
    TURN_GIVEN, /* a back end has placed it */
    TURN_ORDINARY,
    TURN_KERNEL_SHARED,  /* after the shared variables that any kernel may reach */
    TURN_DYNAMIC_SHARED, /* `.extern .shared`, after the shared variables of every kernel */
    TURN_COUNT
} turn;

typedef struct planner {
    builder *build;
    VECTOR(ptx_symbol) turns[TURN_COUNT];
    area initialized, zeroed, constants, common_shared, module_locals;
    uint64_t shared_end; /* the greatest among the kernels */
} planner;

static uint64_t parameter_base(unsigned sm)
{
    return sm >= 100 ? 0x380 : sm >= 90 ? 0x210 : sm >= 70 ? 0x160 : 0x140;
}

static area *with_section(planner *state, area *space, const char *prefix, const function *owner,
                          uint32_t type, uint64_t flags)
{
    builder *build = state->build;

    if (space->home)
        return space;
    space->home = object_add_section(
        &build->output, arena_format(build->memory, "%s%s", prefix, owner ? owner->name : ""), type,
        SHF_ALLOC | flags | (owner ? SHF_INFO_LINK : 0));
    space->home->info = owner ? owner->text->index : 0;
    return space;
}

static area *area_of(planner *state, ptx_symbol variable, ptx_node node)
{
    function *owner = function_of(state->build, variable);

    switch (ptx_symbol_space(state->build->symbols, variable)) {
    case PTX_SPACE_GLOBAL:
        if (ptx_node_child(state->build->module, node, PTX_FIELD_INITIALIZER).id == 0)
            return with_section(state, &state->zeroed, ".nv.global", NULL, SHT_NOBITS, SHF_WRITE);
        return with_section(state, &state->initialized, ".nv.global.init", NULL, SHT_PROGBITS,
                            SHF_WRITE);
    case PTX_SPACE_CONST:
        return with_section(state, &state->constants, ".nv.constant3", NULL, SHT_PROGBITS, 0);
    case PTX_SPACE_SHARED:
        if (owner && owner->is_kernel)
            return with_section(state, &owner->shared, ".nv.shared.", owner, SHT_NOBITS, SHF_WRITE);
        return with_section(state, &state->common_shared, ".nv_debug.shared", NULL, SHT_NOBITS,
                            SHF_WRITE);
    case PTX_SPACE_PARAM:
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

static bool given_offset(const builder *build, ptx_symbol variable, uint32_t *offset)
{
    return ptx_symbol_range(build->symbols, variable, NULL).id == 0 &&
           layout_offset(build->options->layout, node_of(build, variable), offset);
}

static uint64_t next_offset(const planner *state, turn when, const area *space)
{
    if (when == TURN_DYNAMIC_SHARED)
        return state->shared_end;
    if (when == TURN_KERNEL_SHARED && space->end < state->common_shared.end)
        return state->common_shared.end;
    return space->end;
}

static void allot(planner *state, ptx_symbol variable, turn when)
{
    builder *build = state->build;
    const ptx_node node = node_of(build, variable);
    const uint64_t size = ptx_symbol_size(build->symbols, variable);
    uint64_t alignment = ptx_symbol_alignment(build->symbols, variable);
    area *space = area_of(state, variable, node);
    uint32_t given;

    if (alignment == 0 || (alignment & (alignment - 1)) != 0)
        alignment = 1;
    const uint64_t offset = given_offset(build, variable, &given)
                                ? given
                                : align_up(next_offset(state, when, space), alignment);
    if (offset > MAX_AREA_SIZE || size > MAX_AREA_SIZE - offset) {
        report(build->faults, PTX_ERROR, node, "'%s' does not fit in any device's memory",
               ptx_symbol_name(build->symbols, variable));
        return;
    }
    build->places[variable.id].offset = offset;
    build->places[variable.id].home = space->home;
    if (space->end < offset + size)
        space->end = offset + size;
    if (when != TURN_DYNAMIC_SHARED && state->shared_end < space->end &&
        ptx_symbol_space(build->symbols, variable) == PTX_SPACE_SHARED)
        state->shared_end = space->end;
    if (!space->home)
        return;
    space->home->size = space->end;
    if (space->home->alignment < alignment)
        space->home->alignment = alignment;
    require_image_size(build->faults, node,
                       space->home->type == SHT_NOBITS ? alignment : space->end);
}

/* Other `.param` variables live wherever the calling convention puts them. */
static bool is_kernel_parameter(const builder *build, ptx_symbol variable)
{
    const ptx_module *module = build->module;
    const function *owner = function_of(build, variable);
    const ptx_node list =
        ptx_node_parent(module, ptx_node_parent(module, node_of(build, variable)));

    if (!owner || !owner->is_kernel || ptx_node_parent(module, list).id != owner->node.id)
        return false;
    /* PTX 1.x declares them in the body, and has no others there. */
    return ptx_node_kind_of(module, list) == PTX_NODE_PARAMETERS ||
           ptx_symbols_version(build->symbols) < 20;
}

static bool is_opaque(const builder *build, ptx_symbol variable)
{
    const char *type = ptx_symbol_type(build->symbols, variable);

    return type && (strcmp(type, ".texref") == 0 || strcmp(type, ".samplerref") == 0 ||
                    strcmp(type, ".surfref") == 0);
}

/* TURN_COUNT for a variable that takes no memory of this module. */
static turn turn_of(const builder *build, ptx_symbol variable)
{
    const ptx_space space = ptx_symbol_space(build->symbols, variable);
    const bool is_external = ptx_symbol_definition(build->symbols, variable).id == 0;
    const function *owner = function_of(build, variable);
    uint32_t offset;

    if (space == PTX_SPACE_GLOBAL || space == PTX_SPACE_CONST) {
        if (is_external || is_opaque(build, variable))
            return TURN_COUNT;
    } else if (space == PTX_SPACE_PARAM) {
        if (!is_kernel_parameter(build, variable))
            return TURN_COUNT;
    } else if (space != PTX_SPACE_SHARED && space != PTX_SPACE_LOCAL) {
        return TURN_COUNT;
    }
    if (given_offset(build, variable, &offset))
        return TURN_GIVEN;
    if (space != PTX_SPACE_SHARED)
        return TURN_ORDINARY;
    if (is_external)
        return TURN_DYNAMIC_SHARED;
    return owner && owner->is_kernel ? TURN_KERNEL_SHARED : TURN_ORDINARY;
}

static void list_register(builder *build, function *owner, ptx_symbol variable)
{
    if (owner->last_register.id != 0)
        build->places[owner->last_register.id].next_register = variable;
    else
        owner->first_register = variable;
    owner->last_register = variable;
}

static void sort_into_turns(planner *state)
{
    builder *build = state->build;
    const uint32_t count = ptx_symbols_count(build->symbols);

    for (ptx_symbol symbol = {1}; symbol.id <= count; symbol.id++) {
        const ptx_symbol_kind kind = ptx_symbol_kind_of(build->symbols, symbol);
        if (kind != PTX_SYMBOL_VARIABLE && kind != PTX_SYMBOL_PARAMETER &&
            kind != PTX_SYMBOL_RESULT)
            continue;
        build->places[symbol.id].function =
            build->places[ptx_symbol_function(build->symbols, symbol).id].function;
        function *owner = function_of(build, symbol);
        const ptx_space space = ptx_symbol_space(build->symbols, symbol);
        if (owner && space == PTX_SPACE_REG) {
            list_register(build, owner, symbol);
            continue;
        }
        if (kind != PTX_SYMBOL_VARIABLE && space != PTX_SPACE_PARAM && space != PTX_SPACE_REG) {
            report(build->faults, PTX_ERROR, node_of(build, symbol),
                   "the parameter '%s' is in neither '.param' nor '.reg'",
                   ptx_symbol_name(build->symbols, symbol));
            continue;
        }
        const turn when = turn_of(build, symbol);
        if (when != TURN_COUNT)
            VECTOR_PUSH(build->memory, &state->turns[when], symbol);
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
    const char *zeros = ARENA_ARRAY(build->memory, char, (size_t)largest);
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
    planner state = {.build = build, .shared_end = build->sm >= 90 ? RESERVED_SHARED : 0};

    state.common_shared.end = state.shared_end;
    for (size_t index = 0; index < build->functions.count; index++)
        build->functions.items[index].parameters.end = parameter_base(build->sm);
    sort_into_turns(&state);
    for (turn when = 0; when < TURN_COUNT; when++) {
        for (size_t index = 0; index < state.turns[when].count; index++)
            allot(&state, state.turns[when].items[index], when);
        arena_release(state.turns[when].items);
    }
    require_image_size(build->faults, NO_NODE, state.initialized.end + state.constants.end);
    add_parameter_banks(&state);
    stop_on_errors(build->faults);
}
