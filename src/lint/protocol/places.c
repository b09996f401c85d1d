#include "lint/protocol/places.h"

#include "analysis/changes.h"
#include "analysis/loops.h"
#include "analysis/threads/ranges.h"
#include "support/buffer.h"

enum {
    MOST_CONDITIONS = 16,
    SMALLEST_BULK_COPY = 16,
    FAR = 1 << 30 /* past the end of any shared memory */
};

static bool may_be_shared(const flow_function *flow, const flow_access *access)
{
    const flow_value *address = &access->address;
    const symbol_entry *variable = flow_variable_of(flow, address);

    if (access->space != ISA_SPACE_SHARED && access->space != ISA_SPACE_GENERIC)
        return false;
    if (variable)
        return variable->declared->space == ISA_SPACE_SHARED;
    return access->space == ISA_SPACE_SHARED || address->space == ISA_SPACE_SHARED ||
           (address->space == ISA_SPACE_GENERIC && address->form != FLOW_ARGUMENT &&
            !address->is_pointee);
}

static int32_t within_reach(int64_t offset)
{
    return (int32_t)(offset < -FAR ? -FAR : offset > FAR ? FAR : offset);
}

/* If the kernel does not say how many threads it has, only the first of them counts. */
static void find_first_offsets(flow_function *flow, lint_place *place)
{
    flow_shape shape;
    const bool knows_threads = flow_declared_shape(flow, &shape);
    flow_trial *trial = flow_witness_trial(flow);
    const flow_reach reach = flow_reach_of_access(trial, place->access);
    const flow_numbers offsets = flow_offsets_in(trial, place->access);

    if (offsets.certainty != FLOW_EXACT)
        return;
    FOR_EACH_THREAD(thread, &reach.threads.may) {
        const int32_t offset = within_reach(flow_offset_in(&offsets, thread));

        if (!place->has_first || offset < place->first.lowest)
            place->first.lowest = offset;
        if (!place->has_first || offset > place->first.highest)
            place->first.highest = offset;
        place->has_first = true;
        if (!knows_threads)
            break;
    }
}

/* A peer's copy of a variable counts as not known. */
static const symbol_entry *own_variable(const flow_function *flow, const flow_value *address)
{
    return address->sources & FLOW_FROM_PEER ? NULL : flow_variable_of(flow, address);
}

static lint_place locate(flow_function *flow, const flow_access *access,
                         const isa_operand *description)
{
    lint_place place = {.access = access,
                        .description = description,
                        .variable = own_variable(flow, &access->address),
                        .variable_key = lint_variable_key(flow, &access->address),
                        .origin = lint_origin_of(flow, access->instruction, access->operand),
                        .bounds = {-FAR, FAR},
                        .loop = NO_INDEX};
    flow_range range;

    if (!place.variable)
        return place;
    if (access->address.known == FLOW_ALL_BITS) {
        const int32_t offset = within_reach((int64_t)access->address.bits);

        place.first = place.bounds = (lint_offsets){offset, offset};
        place.has_first = true;
        return place;
    }
    find_first_offsets(flow, &place);
    place.loop = flow_changing_loop(flow, flow_definition_read(flow, ir_base(access->operand)));
    if (flow_offset_range(flow, access, &range))
        place.bounds = (lint_offsets){within_reach(range.lowest), within_reach(range.highest)};
    return place;
}

uint32_t lint_variable_key(const flow_function *flow, const flow_value *address)
{
    const symbol_entry *variable = own_variable(flow, address);

    if (!variable)
        return 0;
    return variable->declared->linkage == PTX_LINKAGE_EXTERN ? NO_INDEX : address->base;
}

static void add_place(lint_places *places, lint_place place)
{
    arena *memory = places->flow->memory;

    *map_slot(memory, &places->variables, place.variable_key) = place.variable_key != 0;
    *map_slot(memory, &places->origins, place.origin.value) = place.origin.value != 0;
    VECTOR_PUSH(memory, &places->all, place);
}

lint_places lint_find_places(flow_function *flow, lint_place_filter *is_wanted)
{
    const ir_function *code = flow->code;
    const flow_accesses *accesses = flow_accesses_of(flow);
    uint32_t *first_of = no_index_array(flow->memory, code->instruction_count);
    lint_places places = {.flow = flow, .first_of = first_of};

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        const uint32_t at = access->instruction;
        const isa_operand *description = flow_description_of(flow, access);

        if (!is_wanted(ir_spelling(code, at), description) || !may_be_shared(flow, access))
            continue;
        if (first_of[at] == NO_INDEX)
            first_of[at] = (uint32_t)places.all.count;
        add_place(&places, locate(flow, access, description));
    }
    return places;
}

bool lint_has_place(const void *places, uint32_t instruction)
{
    return lint_place_at(places, instruction) != NULL;
}

index_list lint_instructions_of(const lint_places *places)
{
    index_list instructions = {0};

    FOR_EACH_PLACE(place, places)
        VECTOR_PUSH(places->flow->memory, &instructions, lint_place_instruction(place));
    return instructions;
}

bool lint_has_operand(const isa_spelling *spelling, lint_place_filter *is_wanted)
{
    for (size_t i = 0; i < spelling->signature_count; i++) {
        const isa_signature *signature = &spelling->signatures[i];

        for (size_t j = 0; j < signature->operand_count; j++) {
            if (is_wanted(spelling, &signature->operands[j]))
                return true;
        }
    }
    return false;
}

bool lint_writes_data(const isa_spelling *spelling, const isa_operand *description)
{
    (void)spelling;
    return (description->role == ISA_ROLE_STORE || description->role == ISA_ROLE_UPDATE) &&
           description->purpose != ISA_PURPOSE_mbarrier;
}

bool lint_loads_data(const isa_spelling *spelling, const isa_operand *description)
{
    return spelling->work_class == ISA_CLASS_load && description->role == ISA_ROLE_LOAD;
}

bool lint_share_variable(const lint_place *a, const lint_place *b)
{
    return a->variable && a->variable_key == b->variable_key;
}

bool lint_may_meet_any(const lint_places *places, const lint_place *place)
{
    return map_get(&places->variables, place->variable_key) ||
           map_get(&places->origins, place->origin.value);
}

static bool ends_before(const lint_place *low, const lint_place *high)
{
    return low->access->size > 0 &&
           (int64_t)low->bounds.highest + low->access->size <= high->bounds.lowest;
}

bool lint_may_meet(const lint_place *a, const lint_place *b)
{
    if (!a->variable || !b->variable)
        return true;
    return lint_share_variable(a, b) && !ends_before(a, b) && !ends_before(b, a);
}

int64_t lint_fewest_bytes(const lint_place *place)
{
    if (place->access->size > 0)
        return place->access->size;
    if (place->description->access.rows > 0)
        return place->description->access.row_bytes;
    return place->description->access.proxy == ISA_PROXY_async ? SMALLEST_BULK_COPY : 1;
}

static bool overlap_at(const lint_place *a, int64_t a_offset, const lint_place *b, int64_t b_offset)
{
    return a_offset < b_offset + lint_fewest_bytes(b) && b_offset < a_offset + lint_fewest_bytes(a);
}

/* Many threads may leave gaps between their bytes, but none that a bulk copy would fit into. */
static bool spreads_into(const lint_place *threads, const lint_place *copy)
{
    return copy->description->access.proxy == ISA_PROXY_async &&
           threads->first.highest >= copy->first.lowest &&
           threads->first.lowest < copy->first.lowest + lint_fewest_bytes(copy);
}

static bool first_offsets_meet(const lint_place *a, const lint_place *b)
{
    return a->has_first && b->has_first && lint_share_variable(a, b) &&
           (overlap_at(a, a->first.lowest, b, b->first.lowest) || spreads_into(a, b) ||
            spreads_into(b, a));
}

static bool origins_meet(const lint_place *a, const lint_place *b)
{
    return lint_share_origin(a->origin, b->origin) &&
           overlap_at(a, a->origin.offset, b, b->origin.offset);
}

bool lint_meet_at_first(const lint_place *a, const lint_place *b)
{
    return origins_meet(a, b) || first_offsets_meet(a, b);
}

uint32_t lint_find_intruder(flow_function *flow, const lint_place *copy, const lint_place *place)
{
    flow_trial *trial = flow_witness_trial(flow);
    const flow_reach copiers = flow_reach_of_access(trial, copy->access);
    const flow_reach reach = flow_reach_of_access(trial, place->access);
    const flow_thread_set threads = flow_witnesses(flow, &reach.threads, IR_WARP_SIZE);
    const flow_numbers offsets = flow_offsets_in(trial, place->access);

    if (offsets.certainty != FLOW_EXACT || !copy->has_first || !lint_share_variable(copy, place))
        return NO_INDEX;
    FOR_EACH_THREAD(thread, &threads) {
        if (!thread_set_has(&copiers.threads.may, thread) &&
            overlap_at(copy, copy->first.lowest, place, flow_offset_in(&offsets, thread)))
            return thread;
    }
    return NO_INDEX;
}

/* False for NO_INDEX. */
static bool lies_in_loop(flow_function *flow, uint32_t instruction, uint32_t loop)
{
    return loop != NO_INDEX &&
           flow_loop_contains(flow_loops_of(flow), loop, flow_block_of(flow, instruction));
}

bool lint_meets_latest(flow_function *flow, const lint_place *earlier, const lint_place *later)
{
    const uint32_t first = lint_place_instruction(earlier), second = lint_place_instruction(later);
    const bool is_same_turn = first != second && flow_instruction_dominates(flow, first, second);

    if (origins_meet(earlier, later) && (is_same_turn || earlier->origin.is_steady))
        return true;
    if (!first_offsets_meet(earlier, later))
        return false;
    if (earlier->loop == NO_INDEX)
        return !lies_in_loop(flow, first, later->loop);
    return is_same_turn && earlier->loop == later->loop && lies_in_loop(flow, second, later->loop);
}

/* Whether the guard of `decider` changes with the turns of a loop that holds `inside`. */
static bool tests_turn(flow_function *flow, uint32_t decider, uint32_t inside)
{
    return decider != NO_INDEX &&
           lies_in_loop(flow, inside,
                        flow_changing_loop(flow, flow_guard_definition(flow, decider)));
}

bool lint_may_skip_turns(flow_function *flow, uint32_t earlier, uint32_t later)
{
    const flow_loops *loops = flow_loops_of(flow);
    const uint32_t goal = flow_block_of(flow, earlier);
    uint32_t block = flow_block_of(flow, later);

    if (loops->innermost[goal] == NO_INDEX || flow_instruction_dominates(flow, earlier, later) ||
        !lies_in_loop(flow, later, loops->items[loops->innermost[goal]].outermost))
        return false;
    for (size_t count = 0; count < MOST_CONDITIONS; count++) {
        if (flow_dominates(&flow->dominators, block, goal))
            break;
        block = flow->dominators.parent[block];
        if (tests_turn(flow, ir_last_instruction(flow->code, block), earlier))
            return true;
    }
    return tests_turn(flow, later, earlier);
}

const char *lint_place_name(const flow_function *flow, const lint_place *place)
{
    return place->variable
               ? arena_format(flow->memory, "'%s'", symbol_name(flow->symbols, place->variable))
               : "shared memory";
}
