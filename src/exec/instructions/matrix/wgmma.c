/* PTX ISA, "Asynchronous Warpgroup Level Matrix Multiply-Accumulate Instructions".
 *
 * Each warp computes its 16 rows when it issues the instruction. It cannot do so later, because
 * compilers move accumulators between registers while a product is in flight, and leave it to ptxas
 * to make that right. For the checks, the product is in flight until its wait all the same. */
#include "exec/instructions/matrix/wgmma.h"

#include <inttypes.h>

#include "exec/async/groups.h"
#include "exec/instructions/matrix/descriptor.h"
#include "exec/instructions/matrix/product.h"
#include "exec/machine/meeting.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"

/* The `data` of an op. */
typedef struct warpgroup_product {
    matrix_product product;
    const exec_operand *a_fragment; /* NULL if A has a descriptor */
    const exec_operand *descriptors[2], *adds;
    bool is_transposed[2];
} warpgroup_product;

static void read_factor(exec_async *async, const warpgroup_product *it, matrix_side side,
                        matrix_factor *factor)
{
    const exec_warp *warp = async->warp;

    matrix_size_factor(&it->product, side, factor);
    if (it->descriptors[side])
        matrix_read_described(
            async, exec_get(warp, it->descriptors[side], 0, 0), it->is_transposed[side],
            side == MATRIX_A ? warp->index % EXEC_WARPGROUP * factor->lines : 0, factor);
    else
        matrix_gather(warp, it->a_fragment, side, factor);
}

ROUTINE(multiply)
{
    const warpgroup_product *it = op->data;
    matrix_factor a, b;

    if (!matrix_converge(warp, lanes))
        return;

    exec_async *async = exec_new_async(warp, EXEC_ALL_LANES, ISA_PROXY_async);

    read_factor(async, it, MATRIX_A, &a);
    read_factor(async, it, MATRIX_B, &b);
    exec_issue_in_group(async, ISA_COMPLETION_wgmma_group);
    exec_perform(async, EXEC_ALL_LANES);
    matrix_multiply(warp, &it->product, &a, &b, exec_predicate(warp, it->adds->slots[0]));
}

static int32_t constant_named(const exec_op *op, const char *name)
{
    const exec_operand *operand = exec_operand_named(op, name);

    return operand ? (int32_t)operand->value : 0;
}

static void prepare_product(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    warpgroup_product *it = ARENA_NEW(with->memory, warpgroup_product);
    matrix_product *product = &it->product;

    product->shape = matrix_shape_of(spelling);
    product->shape.m /= EXEC_WARPGROUP;
    for (size_t side = MATRIX_A; side <= MATRIX_B; side++)
        product->inputs[side] = matrix_input_of(with->memory, spelling->types[1 + side],
                                                isa_type_bits(spelling->types[1 + side]));
    product->c_type = product->d_type = spelling->types[0];
    product->c = product->d = &op->operands[0];
    product->metadata = exec_operand_named(op, "sp_meta");
    product->selector = (unsigned)constant_named(op, "sp_sel");
    product->negates = constant_named(op, "scale_a") != constant_named(op, "scale_b");
    product->saturates = isa_has(spelling, ISA_MOD_satfinite);
    it->a_fragment = exec_operand_named(op, "a");
    it->descriptors[MATRIX_A] = exec_operand_named(op, "a_desc");
    it->descriptors[MATRIX_B] = exec_operand_named(op, "b_desc");
    it->adds = exec_operand_named(op, "scale_d");
    it->is_transposed[MATRIX_A] = constant_named(op, "trans_a");
    it->is_transposed[MATRIX_B] = constant_named(op, "trans_b");
    op->data = it;
}

ROUTINE(commit)
{
    if (matrix_converge(warp, lanes))
        exec_commit_group(warp, EXEC_ALL_LANES, ISA_COMPLETION_wgmma_group);
}

static void explain(buffer *text, const exec_warp *warp EXEC_UNUSED, const exec_strand *strand)
{
    buffer_format(text, "the other warps of its warpgroup to reach '%s'",
                  exec_spelling(strand->op)->text);
}

static const exec_wait for_warpgroup = {.is_for_warpgroup = true, .explain = explain};

/* Whether all of the warpgroup but the running warp is waiting. */
static bool are_others_waiting(exec_warp *warp, uint32_t first)
{
    bool are_all = true;

    for (uint32_t i = first; i < first + EXEC_WARPGROUP; i++) {
        const exec_warp *other = i < warp->launch->warps ? &warp->block->warps[i] : NULL;

        if (!other || (!other->live && !exec_has_groups_due(other, ISA_COMPLETION_wgmma_group, 0)))
            exec_fault(warp, 0, PTX_RUN_SYNC,
                       "'wgmma' needs a whole warpgroup, but warp %" PRIu32 " %s", i,
                       other ? "has exited" : "does not exist");
        are_all &= other == warp || !other->live || exec_waiting(other, &for_warpgroup, 0);
    }
    return are_all;
}

/* A product is the whole warpgroup's: once any thread has waited for it, its inputs may change. */
ROUTINE(wait_for_products)
{
    const uint32_t first = warp->index - warp->index % EXEC_WARPGROUP;
    const exec_group_wait wait = {.kind = ISA_COMPLETION_wgmma_group,
                                  .lanes = EXEC_ALL_LANES,
                                  .pending = (uint32_t)op->operands[0].value,
                                  .witnesses = &warp->block->warps[first],
                                  .witness_count = EXEC_WARPGROUP};

    if (!matrix_converge(warp, lanes) || !exec_has_groups_due(warp, wait.kind, wait.pending))
        return;
    if (!are_others_waiting(warp, first)) {
        exec_block_lanes(warp, EXEC_ALL_LANES, &for_warpgroup, 0);
        return;
    }
    for (exec_warp *member = wait.witnesses; member < wait.witnesses + EXEC_WARPGROUP; member++) {
        exec_wait_for_groups(member, &wait);
        exec_wake(member, EXEC_ALL_LANES);
    }
}

/* Registers are never in flight, and never short. */
ROUTINE(only_converge)
{
    exec_converge(warp, lanes);
}

exec_binding exec_bind_wgmma(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    if (spelling->opcode != ISA_OP_wgmma && spelling->opcode != ISA_OP_setmaxnreg)
        return (exec_binding){0};
    if (spelling->issues)
        return (exec_binding){.routine = &multiply, .prepare = prepare_product};
    if (spelling->commits)
        return (exec_binding){.routine = &commit};
    return (exec_binding){.routine = spelling->waits ? &wait_for_products : &only_converge};
}
