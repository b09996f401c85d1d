#include "exec/checks/uninitialized/arithmetic.h"

#include "exec/checks/uninitialized/registers.h"

enum {
    MAX_RESULTS = 8 /* slots, of an op that moves bits */
};

/* Which bits of the results a gap reaches. */
typedef enum spread {
    TO_ALL,
    TO_SAME_BITS,
    TO_HIGHER_BITS,
    TO_SAME_HALF,
    TO_OWN_HALF,    /* of a pair that two sources are converted to */
    WHERE_BITS_MOVE /* each bit of a result is one of a source, or follows several in step */
} spread;

static bool is_pair_of_halves(isa_type type)
{
    return type == ISA_TYPE_f16x2 || type == ISA_TYPE_bf16x2 || type == ISA_TYPE_u16x2 ||
           type == ISA_TYPE_s16x2;
}

static spread spread_of_conversion(const exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);

    if (isa_type_is_integer(spelling->types[0]) && isa_type_is_integer(spelling->types[1]) &&
        !spelling->clamps)
        return WHERE_BITS_MOVE;
    return is_pair_of_halves(spelling->types[0]) && op->operand_count == 3 ? TO_OWN_HALF : TO_ALL;
}

static spread spread_of(const exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);

    if (op->is_helper)
        return WHERE_BITS_MOVE;
    switch (spelling->opcode) {
    case ISA_OP_mov:
    case ISA_OP_and:
    case ISA_OP_or:
    case ISA_OP_not:
    case ISA_OP_shl:
    case ISA_OP_shr:
    case ISA_OP_shf:
    case ISA_OP_prmt:
    case ISA_OP_bfe:
    case ISA_OP_bfi:
    case ISA_OP_brev:
    case ISA_OP_szext:
    case ISA_OP_selp:
    case ISA_OP_slct:
        return WHERE_BITS_MOVE;
    case ISA_OP_xor:
    case ISA_OP_lop3:
        return TO_SAME_BITS;
    case ISA_OP_cvt:
        return spread_of_conversion(op);
    default:
        break;
    }
    if (is_pair_of_halves(spelling->types[0]) && op->operands[0].cell == EXEC_WORD)
        return TO_SAME_HALF;
    if (isa_type_is_integer(spelling->types[0]) && !spelling->clamps &&
        (spelling->operation == ISA_OPERATION_add ||
         spelling->operation == ISA_OPERATION_subtract ||
         spelling->operation == ISA_OPERATION_multiply))
        return TO_HIGHER_BITS;
    return TO_ALL;
}

/* The operands from this one on say where the bits go. */
static uint32_t first_control(const exec_op *op)
{
    switch (op->is_helper ? ISA_OP_mov : exec_spelling(op)->opcode) {
    case ISA_OP_shl:
    case ISA_OP_shr:
    case ISA_OP_bfe:
    case ISA_OP_szext:
        return 2;
    case ISA_OP_shf:
    case ISA_OP_prmt:
    case ISA_OP_bfi:
    case ISA_OP_selp:
    case ISA_OP_slct:
        return 3;
    default:
        return op->operand_count;
    }
}

gap gap_in_sources(const exec_warp *warp, const exec_op *op, unsigned lane)
{
    gap found = {0};

    FOR_EACH_EXEC_OPERAND(operand, op) {
        if (operand->is_read && !found.bits)
            found = gap_in_operand(warp, operand, lane);
    }
    return found;
}

static uint64_t bits_reached(spread how, uint64_t bits, size_t operand)
{
    switch (how) {
    case TO_SAME_BITS:
        return bits;
    case TO_HIGHER_BITS:
        return bits | -bits;
    case TO_SAME_HALF:
        return (bits & UINT16_MAX ? UINT16_MAX : 0U) | (bits >> 16 ? 0xffff0000U : 0U);
    case TO_OWN_HALF:
        return bits ? (uint64_t)UINT16_MAX << (operand == 1 ? 16 : 0) : 0;
    default:
        return bits ? UINT64_MAX : 0;
    }
}

/* Whether the predicate that a comparison is combined with settles the results. */
static bool is_settled(const exec_warp *warp, const exec_op *op, unsigned lane)
{
    const isa_combiner combiner = exec_spelling(op)->combiner;
    const exec_operand *last = &op->operands[op->operand_count - 1];

    return (combiner == ISA_COMBINER_and || combiner == ISA_COMBINER_or) &&
           exec_spelling(op)->opcode != ISA_OP_lop3 && !gap_in_operand(warp, last, lane).bits &&
           exec_get(warp, last, 0, lane) == (combiner == ISA_COMBINER_or);
}

static void spread_in_lane(exec_warp *warp, const exec_op *op, spread how, unsigned lane)
{
    gap result = {.origin = gap_in_sources(warp, op, lane).origin};

    result.origin.may_be_padding = false;
    FOR_EACH_EXEC_OPERAND(operand, op) {
        for (uint32_t i = 0; operand->is_read && i < operand->count; i++)
            result.bits |=
                bits_reached(how, gap_get(warp, warp->frame, operand->slots[i], lane).bits,
                             (size_t)(operand - op->operands));
    }
    if (is_settled(warp, op, lane))
        result.bits = 0;
    FOR_EACH_EXEC_OPERAND(operand, op) {
        const uint64_t bits = operand->cell == EXEC_PREDICATE
                                  ? result.bits != 0
                                  : result.bits & gap_cell_mask(operand->cell);

        for (uint32_t i = 0; operand->is_written && i < operand->count; i++)
            gap_set(warp, warp->frame, operand->slots[i], lane, (gap){bits, result.origin});
    }
}

/* Bits that move are followed by the op itself: it runs on a copy of its sources with the gaps all
 * 0, and again with them all 1. The results have gaps where they differ. */

static exec_warp *trial_warp(const exec_warp *warp)
{
    gap_worker *worker = gap_worker_of(warp);
    const exec_program *program = warp->launch->program;

    if (!worker->trial) {
        uint64_t bytes = 0;

        for (uint32_t i = 0; i < program->function_count; i++)
            bytes = exec_max(bytes, program->functions[i].register_bytes);

        uint8_t *registers = ARENA_ARRAY(warp->worker->memory, uint8_t, bytes + GAP_BUCKET_BYTES);

        worker->trial = ARENA_NEW(warp->worker->memory, exec_warp);
        worker->trial->registers = registers + (-(uintptr_t)registers & (GAP_BUCKET_BYTES - 1));
        worker->trial->worker = warp->worker;
        worker->trial->launch = warp->launch;
    }
    worker->trial->frame = warp->frame;
    worker->trial->op = warp->op;
    return worker->trial;
}

typedef uint64_t trial_results[MAX_RESULTS][EXEC_LANES];

static void try_with(const exec_warp *warp, const exec_op *op, exec_lanes lanes, bool ones,
                     trial_results results)
{
    exec_warp *trial = trial_warp(warp);
    const exec_operand *result = &op->operands[0];

    for (const exec_operand *operand = result + 1; operand < result + op->operand_count;
         operand++) {
        for (uint32_t i = 0; i < operand->count; i++) {
            const exec_slot slot = operand->slots[i];
            const gap_slot *gaps = gap_find(warp->frame, slot);

            memcpy(trial->registers + slot, warp->registers + slot, exec_slot_bytes(operand->cell));
            FOR_EACH_LANE(lane, gaps ? gaps->lanes & lanes : 0) {
                const uint64_t value = exec_get(warp, operand, i, lane), bits = gaps->of[lane].bits;

                exec_set(trial, operand, i, lane, ones ? value | bits : value & ~bits);
            }
        }
    }
    op->run(trial, op, lanes);
    for (uint32_t i = 0; i < result->count; i++) {
        FOR_EACH_LANE(lane, lanes)
            results[i][lane] = exec_get(trial, result, i, lane);
    }
}

/* Of a choice between two values that both have gaps, only one is to blame. */
static gap_origin origin_moved(const exec_warp *warp, const exec_op *op, unsigned lane)
{
    if (!op->is_helper && exec_spelling(op)->opcode == ISA_OP_selp)
        return gap_in_operand(
                   warp, &op->operands[exec_get(warp, &op->operands[3], 0, lane) ? 1 : 2], lane)
            .origin;
    return gap_in_sources(warp, op, lane).origin;
}

static void move_bits(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    const exec_operand *result = &op->operands[0];
    trial_results low, high;

    try_with(warp, op, lanes, false, low);
    try_with(warp, op, lanes, true, high);
    FOR_EACH_LANE(lane, lanes) {
        const gap_origin origin = origin_moved(warp, op, lane);

        for (uint32_t i = 0; i < result->count; i++)
            gap_set(warp, warp->frame, result->slots[i], lane,
                    (gap){low[i][lane] ^ high[i][lane], origin});
    }
}

void gap_compute(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    spread how = spread_of(op);

    if (how == WHERE_BITS_MOVE) {
        exec_lanes unsure = op->operands[0].count > MAX_RESULTS ? lanes : 0;

        for (uint32_t i = first_control(op); i < op->operand_count; i++)
            unsure |= gap_lanes_of(warp->frame, &op->operands[i]);
        if (lanes & ~unsure)
            move_bits(warp, op, lanes & ~unsure);
        lanes &= unsure;
        how = TO_ALL;
    }
    FOR_EACH_LANE(lane, lanes)
        spread_in_lane(warp, op, how, lane);
}
