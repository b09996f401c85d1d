#include "exec/instructions/data/move.h"

#include "exec/instructions/lanewise.h"
#include "exec/machine/access.h"
#include "exec/numbers/native.h"

LANEWISE1(copy_word, u32, u32, a)
LANEWISE1(copy_long, u64, u64, a)
LANEWISE2(join_words, u64, u32, u32, (uint64_t)b << 32 | a)
LANEWISE2(join_halves, u32, u16, u16, (uint32_t)b << 16 | a)

ROUTINE(copy_predicate)
{
    exec_set_predicate(warp, op->slots[0], lanes, exec_predicate(warp, op->slots[1]));
}

VECTOR_ROUTINE(split_long)
{
    uint32_t low[EXEC_LANES], high[EXEC_LANES];
    const exec_long *whole = exec_longs(warp, op->slots[2]);

    FOR_ALL_LANES(lane) {
        exec_store_u32(low, lane, (uint32_t)whole[lane]);
        exec_store_u32(high, lane, (uint32_t)(whole[lane] >> 32));
    }
    exec_blend(warp, exec_words(warp, op->slots[0]), low, EXEC_WORD, lanes);
    exec_blend(warp, exec_words(warp, op->slots[1]), high, EXEC_WORD, lanes);
}

/* Any other move: `mode` bytes, divided evenly among the slots of each side. */
ROUTINE(repack)
{
    const exec_operand *to = &op->operands[0], *from = &op->operands[1];
    const uint32_t to_size = op->mode / to->count, from_size = op->mode / from->count;
    uint8_t bytes[16 + sizeof(uint64_t)] = {0};

    FOR_EACH_LANE(lane, lanes) {
        uint64_t value;

        for (uint32_t i = 0; i < from->count; i++) {
            value = exec_get(warp, from, i, lane);
            memcpy(&bytes[i * from_size], &value, sizeof value);
        }
        for (uint32_t i = 0; i < to->count; i++) {
            memcpy(&value, &bytes[i * to_size], sizeof value);
            exec_set(warp, to, i, lane, value);
        }
    }
}

static void prepare_move(const exec_preparation *with, exec_op *op)
{
    const uint32_t to = op->operands[0].count, from = op->operands[1].count;
    const exec_routine *routine = &repack;

    if (to == 1 && from == 1)
        routine = op->mode == 8 ? &copy_long : &copy_word;
    else if (to == 1 && from == 2 && op->mode >= 4)
        routine = op->mode == 8 ? &join_words : &join_halves;
    else if (to == 2 && from == 1 && op->mode == 8)
        routine = &split_long;
    op->run = exec_choose(routine, with->has_avx2);
}

LANEWISE1(from_window, u64, u64, (uint32_t)a)
SCALAR1(parameter_to_generic, u64, u64, exec_generic(ISA_SPACE_PARAM, a))
LANEWISE1(narrow, u32, u64, a)

/* `mode` is the isa_space. */
VECTOR_ROUTINE(add_window)
{
    const uint64_t window = exec_window(op->mode);
    const exec_long *address = exec_longs(warp, op->slots[1]);
    exec_long *generic = exec_open(warp, op->slots[0], lanes);

    FOR_ALL_LANES(lane)
        generic[lane] = window + (uint32_t)address[lane];
    exec_close(warp, op->slots[0], lanes, EXEC_LONG);
}

static bool lies_in(const exec_warp *warp, const isa_spelling *spelling, uint64_t address)
{
    const isa_space space = exec_space_at(address);
    const uint32_t owner = (uint32_t)address >> EXEC_SHARED_BITS;

    /* PTX ISA, "isspacep": the window of kernel parameters lies within the global one. */
    if (space == ISA_SPACE_PARAM && spelling->spaces[0] == ISA_SPACE_GLOBAL)
        return true;
    return space == spelling->spaces[0] &&
           (space != ISA_SPACE_SHARED || isa_has(spelling, ISA_MOD_shared_cluster) || owner == 0 ||
            owner == warp->block->rank + 1);
}

ROUTINE(test_space)
{
    FOR_EACH_LANE(lane, lanes)
        exec_set(warp, &op->operands[0], 0, lane,
                 lies_in(warp, exec_spelling(op), exec_get(warp, &op->operands[1], 0, lane)));
}

static exec_binding bind_conversion(const isa_spelling *spelling)
{
    const isa_space space = spelling->spaces[0];

    /* A generic address has 64 bits. */
    if (spelling->types[0] != ISA_TYPE_u64)
        return (exec_binding){0};
    if (space == ISA_SPACE_GLOBAL)
        return (exec_binding){.routine = &copy_long};
    if (spelling->operation == ISA_OPERATION_from_generic)
        return (exec_binding){.routine = &from_window};
    return (exec_binding){.routine = space == ISA_SPACE_PARAM ? &parameter_to_generic : &add_window,
                          .mode = space};
}

exec_binding exec_bind_move(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    switch (spelling->opcode) {
    case ISA_OP_mov:
        if (spelling->types[0] == ISA_TYPE_pred)
            return (exec_binding){.routine = &copy_predicate};
        return (exec_binding){.routine = &repack,
                              .mode =
                                  spelling->vector_length * isa_type_bits(spelling->types[0]) / 8,
                              .prepare = prepare_move};
    case ISA_OP_cvta:
        return bind_conversion(spelling);
    case ISA_OP_isspacep:
        return (exec_binding){.routine = &test_space};
    default:
        return (exec_binding){0};
    }
}

LANEWISE1(widen_unsigned, u64, u32, a)
LANEWISE1(widen_signed, s64, s32, a)
SCALAR1(flush, f32, f32, f32_flush(a))
SCALAR2(add_index, u64, u64, u64, a + b * mode)

ROUTINE(invert)
{
    exec_set_predicate(warp, op->slots[0], lanes, ~exec_predicate(warp, op->slots[1]));
}

VECTOR_ROUTINE(local_address)
{
    const uint64_t address = warp->frame->local_base + op->operands[1].value;
    exec_long *out = exec_open(warp, op->slots[0], lanes);

    FOR_ALL_LANES(lane)
        out[lane] = address;
    exec_close(warp, op->slots[0], lanes, EXEC_LONG);
}

const exec_routine *exec_helper_routine(exec_helper helper)
{
    static const exec_routine *const routines[] = {[EXEC_NARROW] = &narrow,
                                                   [EXEC_WIDEN_UNSIGNED] = &widen_unsigned,
                                                   [EXEC_WIDEN_SIGNED] = &widen_signed,
                                                   [EXEC_INVERT] = &invert,
                                                   [EXEC_FLUSH] = &flush,
                                                   [EXEC_ADD_INDEX] = &add_index,
                                                   [EXEC_LOCAL_ADDRESS] = &local_address};

    return routines[helper];
}
