/* PTX ISA: shfl, vote, match, redux, elect and activemask. */
#include "exec/instructions/sync/collectives.h"

#include "exec/instructions/lanewise.h"
#include "exec/machine/meeting.h"

/* The lanes that do a collective, and the means to reach their operands wherever they are. */

static bool meet(exec_warp *warp, const exec_op *op, exec_lanes lanes, exec_meeting *meeting)
{
    if (exec_spelling(op)->participants == ISA_PARTICIPANTS_member_mask)
        return exec_meet(warp, lanes, meeting);
    exec_meet_as_they_are(warp, lanes, meeting);
    return true;
}

static void gather(const exec_meeting *meeting, unsigned operand, uint64_t values[EXEC_LANES])
{
    for (uint32_t i = 0; i < meeting->party_count; i++) {
        const struct exec_party *party = &meeting->parties[i];
        const exec_operand *from = &party->op->operands[operand];

        FOR_EACH_LANE(lane, party->lanes)
            values[lane] = exec_read_cell(party->registers, from->slots[0], from->cell, lane);
    }
}

static void scatter(const exec_meeting *meeting, unsigned operand, exec_lanes lanes, uint64_t value)
{
    for (uint32_t i = 0; i < meeting->party_count; i++) {
        const struct exec_party *party = &meeting->parties[i];
        const exec_operand *to = &party->op->operands[operand];

        FOR_EACH_LANE(lane, party->lanes & lanes)
            exec_write_cell(party->registers, to->slots[0], to->cell, lane, value);
    }
}

/* Does a collective for the lanes `takers`, which all name the same mask. `group` are the lanes of
 * that mask that are present, and `values` is their source operand. */
typedef void group_fn(const exec_meeting *meeting, const exec_op *op, exec_lanes takers,
                      exec_lanes group, const uint64_t *values);

static void for_each_group(exec_warp *warp, const exec_op *op, exec_lanes lanes, unsigned from,
                           group_fn *function)
{
    exec_meeting meeting;
    uint64_t values[EXEC_LANES] = {0};

    if (!meet(warp, op, lanes, &meeting))
        return;
    gather(&meeting, from, values);
    for (exec_lanes left = meeting.lanes; left;) {
        const exec_lanes mask = meeting.members[exec_first_lane(left)];
        const exec_lanes group = mask & meeting.lanes;
        exec_lanes takers = 0;

        FOR_EACH_LANE(lane, left)
            takers |= meeting.members[lane] == mask ? exec_lane_bit(lane) : 0;
        function(&meeting, op, takers, group ? group : takers, values);
        left &= ~takers;
    }
}

#define COLLECTIVE(name, from)                                                                     \
    static group_fn name##_in_group;                                                               \
    ROUTINE(name)                                                                                  \
    {                                                                                              \
        for_each_group(warp, op, lanes, from, name##_in_group);                                    \
    }                                                                                              \
    static void name##_in_group(const exec_meeting *meeting, const exec_op *op EXEC_UNUSED,        \
                                exec_lanes takers, exec_lanes group,                               \
                                const uint64_t *values EXEC_UNUSED)

static exec_lanes lanes_with(const uint64_t *values, exec_lanes group, uint64_t value)
{
    exec_lanes found = 0;

    FOR_EACH_LANE(lane, group)
        found |= values[lane] == value ? exec_lane_bit(lane) : 0;
    return found;
}

/* `mode` is the modifier that names the vote. */
COLLECTIVE(vote, 1)
{
    const exec_lanes votes = lanes_with(values, group, 1);
    uint32_t result = votes;

    if (op->mode == ISA_MOD_all)
        result = votes == group;
    else if (op->mode == ISA_MOD_uni)
        result = votes == group || votes == 0;
    scatter(meeting, 0, takers, result);
}

COLLECTIVE(match_any, 1)
{
    FOR_EACH_LANE(lane, takers)
        scatter(meeting, 0, exec_lane_bit(lane), lanes_with(values, group, values[lane]));
}

COLLECTIVE(match_all, 2)
{
    const bool agree = lanes_with(values, group, values[exec_first_lane(group)]) == group;

    scatter(meeting, 0, takers, agree ? group : 0);
    scatter(meeting, 1, takers, agree);
}

COLLECTIVE(elect, 2)
{
    const unsigned leader = exec_first_lane(group);

    scatter(meeting, 0, takers, leader);
    scatter(meeting, 1, takers, false);
    scatter(meeting, 1, takers & exec_lane_bit(leader), true);
}

#define SIGN_BIT UINT32_C(0x80000000)
#define INFINITY_BITS UINT32_C(0x7f800000)
#define CANONICAL_NAN UINT32_C(0x7fffffff)

/* Compares as an unsigned number the way that the value does in its type; -0 is less than +0. */
static uint32_t sort_key(uint32_t bits, isa_type type)
{
    if (type == ISA_TYPE_f32 && (bits & SIGN_BIT))
        return ~bits;
    return type == ISA_TYPE_u32 ? bits : bits ^ SIGN_BIT;
}

static uint32_t combine(isa_modifier operation, isa_type type, uint32_t a, uint32_t b)
{
    switch (operation) {
    case ISA_MOD_add:
        return a + b;
    case ISA_MOD_and:
        return a & b;
    case ISA_MOD_or:
        return a | b;
    case ISA_MOD_xor:
        return a ^ b;
    default:
        return (sort_key(a, type) < sort_key(b, type)) == (operation == ISA_MOD_min) ? a : b;
    }
}

/* `mode` is the modifier that names the operation. */
COLLECTIVE(reduce, 1)
{
    const isa_spelling *spelling = exec_spelling(op);
    const isa_type type = spelling->types[0];
    const uint32_t kept = isa_has(spelling, ISA_MOD_abs) ? ~SIGN_BIT : UINT32_MAX;
    uint32_t result = CANONICAL_NAN;
    bool is_first = true, has_nan = false;

    FOR_EACH_LANE(lane, group) {
        const uint32_t value = (uint32_t)values[lane] & kept;

        if (type == ISA_TYPE_f32 && (value & ~SIGN_BIT) > INFINITY_BITS) {
            has_nan = true;
            continue;
        }
        result = is_first ? value : combine(op->mode, type, result, value);
        is_first = false;
    }
    scatter(meeting, 0, takers, has_nan && isa_has(spelling, ISA_MOD_NaN) ? CANONICAL_NAN : result);
}

ROUTINE(active_mask)
{
    FOR_EACH_LANE(lane, lanes)
        exec_words(warp, op->slots[0])[lane] = lanes;
}

EXEC_INLINE exec_lanes find_sources_by(isa_operation kind, const exec_word *b, const exec_word *c,
                                       uint32_t *sources)
{
    /* All bits, or none: the loop vectorises only without branches. */
    const int32_t up = -(kind == ISA_OPERATION_shuffle_up),
                  down = -(kind == ISA_OPERATION_shuffle_down);
    const int32_t across = -(kind == ISA_OPERATION_shuffle_butterfly),
                  index = ~(up | down | across);
    exec_lanes in_range = 0;

    EXEC_INDEPENDENT
    for (int32_t lane = 0; lane < EXEC_LANES; lane++) {
        const int32_t distance = (int32_t)b[lane] & 31, segment = (int32_t)(c[lane] >> 8) & 31;
        const int32_t first = lane & segment, bound = first | ((int32_t)c[lane] & 31 & ~segment);
        const int32_t from = (up & (lane - distance)) | (down & (lane + distance)) |
                             (across & (lane ^ distance)) |
                             (index & (first | (distance & ~segment)));
        const int32_t is_valid = (up & -(from >= bound)) | (~up & -(from <= bound));

        sources[lane] = (uint32_t)((from & is_valid) | (lane & ~is_valid));
        in_range |= exec_lane_bits[lane] & (uint32_t)is_valid;
    }
    return in_range;
}

exec_lanes exec_shuffle_sources(isa_operation kind, const exec_word *b, const exec_word *c,
                                uint32_t sources[EXEC_LANES])
{
    return find_sources_by(kind, b, c, sources);
}

/* For lanes that have come from several places. */
static void shuffle_across(const exec_meeting *meeting, isa_operation kind)
{
    uint64_t values[EXEC_LANES] = {0};

    gather(meeting, SHUFFLE_VALUE, values);
    for (uint32_t i = 0; i < meeting->party_count; i++) {
        const struct exec_party *party = &meeting->parties[i];
        const exec_slot *slots = party->op->slots;
        uint32_t sources[EXEC_LANES];
        const exec_lanes in_range =
            exec_shuffle_sources(kind, (const void *)(party->registers + slots[SHUFFLE_DISTANCE]),
                                 (const void *)(party->registers + slots[SHUFFLE_CLAMP]), sources);

        FOR_EACH_LANE(lane, party->lanes) {
            exec_write_cell(party->registers, slots[SHUFFLE_RESULT], EXEC_WORD, lane,
                            values[sources[lane]]);
            exec_write_cell(party->registers, slots[SHUFFLE_IS_IN_RANGE], EXEC_PREDICATE, lane,
                            in_range & exec_lane_bit(lane));
        }
    }
}

/* Where each lane reads. */
typedef struct shuffle_pattern {
    uint32_t sources[EXEC_LANES];
    exec_lanes in_range;
} shuffle_pattern;

EXEC_INLINE void follow(exec_warp *warp, const exec_op *op, exec_lanes lanes,
                        const shuffle_pattern *pattern)
{
    exec_set_predicate(warp, op->slots[SHUFFLE_IS_IN_RANGE], lanes, pattern->in_range);
    exec_permute(warp, exec_open(warp, op->slots[SHUFFLE_RESULT], lanes),
                 exec_words(warp, op->slots[SHUFFLE_VALUE]), pattern->sources);
    exec_close(warp, op->slots[SHUFFLE_RESULT], lanes, EXEC_WORD);
}

/* Whether just the running lanes do the shuffle, now. Else this has done all that can be done. */
NOT_INLINED static bool is_left_to_lanes(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    exec_meeting meeting;

    if (meet(warp, op, lanes, &meeting) && meeting.lanes == lanes)
        return true;
    shuffle_across(&meeting, op->mode);
    return false;
}

EXEC_INLINE bool goes_alone(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    return (lanes == EXEC_ALL_LANES && warp->launch->observer_count == 0) ||
           is_left_to_lanes(warp, op, lanes);
}

/* `mode` is the isa_operation. */
VECTOR_ROUTINE(shuffle)
{
    shuffle_pattern pattern;

    if (!goes_alone(warp, op, lanes))
        return;
    pattern.in_range = find_sources_by(op->mode, exec_words(warp, op->slots[SHUFFLE_DISTANCE]),
                                       exec_words(warp, op->slots[SHUFFLE_CLAMP]), pattern.sources);
    follow(warp, op, lanes, &pattern);
}

ROUTINE(shuffle_by_constants)
{
    if (goes_alone(warp, op, lanes))
        follow(warp, op, lanes, op->data);
}

static void prepare_shuffle(const exec_preparation *with, exec_op *op)
{
    const exec_constant *distance = exec_constant_in(with, op, op->slots[SHUFFLE_DISTANCE]);
    const exec_constant *clamp = exec_constant_in(with, op, op->slots[SHUFFLE_CLAMP]);
    uint32_t b[EXEC_LANES], c[EXEC_LANES];

    if (!distance || !clamp)
        return;

    shuffle_pattern *pattern = ARENA_NEW(with->memory, shuffle_pattern);

    for (size_t lane = 0; lane < EXEC_LANES; lane++) {
        b[lane] = (uint32_t)distance->value;
        c[lane] = (uint32_t)clamp->value;
    }
    pattern->in_range = exec_shuffle_sources(op->mode, b, c, pattern->sources);
    op->data = pattern;
    op->run = shuffle_by_constants.portable;
}

/* The first modifier of the spelling that names what it computes. */
static uint32_t operation_of(const isa_spelling *spelling)
{
    static const isa_modifier operations[] = {ISA_MOD_all, ISA_MOD_uni, ISA_MOD_add, ISA_MOD_and,
                                              ISA_MOD_or,  ISA_MOD_xor, ISA_MOD_min, ISA_MOD_max};

    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (isa_has(spelling, operations[i]))
            return operations[i];
    }
    return ISA_MOD_NONE;
}

exec_binding exec_bind_collective(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    switch (spelling->opcode) {
    case ISA_OP_shfl:
        return (exec_binding){
            .routine = &shuffle, .mode = spelling->operation, .prepare = prepare_shuffle};
    case ISA_OP_vote:
        return (exec_binding){.routine = &vote, .mode = operation_of(spelling)};
    case ISA_OP_match:
        return (exec_binding){.routine = isa_has(spelling, ISA_MOD_all) ? &match_all : &match_any};
    case ISA_OP_redux:
        return (exec_binding){.routine = &reduce, .mode = operation_of(spelling)};
    case ISA_OP_elect:
        return (exec_binding){.routine = &elect};
    case ISA_OP_activemask:
        return (exec_binding){.routine = &active_mask};
    default:
        return (exec_binding){0};
    }
}
