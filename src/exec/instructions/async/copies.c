/* PTX ISA, "Data Movement and Conversion Instructions: Asynchronous copy", st.async and red.async.
 */
#include "exec/instructions/async/copies.h"

#include <inttypes.h>

#include "exec/async/groups.h"
#include "exec/async/spots.h"
#include "exec/instructions/async/bulk.h"
#include "exec/instructions/data/atomic.h"
#include "exec/machine/report.h"

enum {
    BULK_GRAIN = 16
};

/* How many bytes a lane's `cp.async` reads. `mode` is the operand that limits that, or 0. */
static uint32_t bytes_read(exec_warp *warp, const exec_op *op, unsigned lane, uint32_t size)
{
    const exec_operand *limit = &op->operands[op->mode];
    const uint32_t value = op->mode ? (uint32_t)exec_get(warp, limit, 0, lane) : size;

    if (limit->cell == EXEC_PREDICATE)
        return value ? 0 : size;
    if (value > size)
        exec_fault(warp, lane, PTX_RUN_TRAP,
                   "the source size of %" PRIu32 " bytes is more than the %" PRIu32 " copied",
                   value, size);
    return value;
}

ROUTINE(copy_by_lane)
{
    const exec_operand *destination = &op->operands[0], *origin = &op->operands[1];
    const uint32_t size = (uint32_t)op->operands[2].value;
    exec_finder writes = exec_finder_for(destination), reads = exec_finder_for(origin);
    exec_async *async = exec_new_async(warp, lanes, ISA_PROXY_GENERIC);

    writes.alignment = reads.alignment = size;
    FOR_EACH_LANE(lane, lanes) {
        const uint32_t read = bytes_read(warp, op, lane, size);
        const exec_spot to =
            exec_find_spot(warp, &writes, lane, exec_address(warp, destination, lane), size);

        if (read > 0)
            exec_add_transfer(
                async,
                (exec_transfer){
                    to, exec_find_spot(warp, &reads, lane, exec_address(warp, origin, lane), read),
                    read, lane});
        if (read < size)
            exec_add_transfer(async, (exec_transfer){.to = exec_spot_after(to, read),
                                                     .bytes = size - read,
                                                     .lane = lane});
    }
    exec_issue_in_group(async, ISA_COMPLETION_copy_group);
}

static void prepare_copy(const exec_preparation *with EXEC_UNUSED, exec_op *op)
{
    const exec_operand *limit = exec_operand_named(op, "src_size");

    limit = limit ? limit : exec_operand_named(op, "ignore_src");
    op->mode = limit ? (uint32_t)(limit - op->operands) : 0;
}

/* Each bit of `mask` stands for one of every 16 bytes. */
static void add_masked(exec_async *async, exec_transfer whole, uint64_t mask)
{
    for (uint32_t at = 0; at < whole.bytes; at++) {
        if (mask >> at % BULK_GRAIN & 1)
            exec_add_transfer(async,
                              (exec_transfer){exec_spot_after(whole.to, at),
                                              exec_spot_after(whole.from, at), 1, whole.lane});
    }
}

static void plan_bulk(exec_async *async, unsigned lane, uint64_t to)
{
    exec_warp *warp = async->warp;
    const exec_op *op = async->op;
    const exec_operand *mask = exec_operand_named(op, "byte_mask");
    exec_finder writes = exec_finder_for(&op->operands[0]),
                reads = exec_finder_for(&op->operands[1]);
    exec_transfer whole = {.bytes = (uint32_t)exec_get(warp, &op->operands[2], 0, lane),
                           .lane = lane};

    if (whole.bytes % BULK_GRAIN != 0)
        exec_fault(warp, lane, PTX_RUN_MISALIGNED,
                   "the size of a bulk copy must be a multiple of %d bytes, not %" PRIu32,
                   BULK_GRAIN, whole.bytes);
    if (whole.bytes == 0)
        return;
    whole.to = exec_find_spot(warp, &writes, lane, to, whole.bytes);
    whole.from =
        exec_find_spot(warp, &reads, lane, exec_address(warp, &op->operands[1], lane), whole.bytes);
    if (mask)
        add_masked(async, whole, exec_get(warp, mask, 0, lane));
    else
        exec_add_transfer(async, whole);
    async->counted_bytes = whole.bytes;
    if (writes.direction == EXEC_UPDATE)
        exec_reduce_as(async, exec_spelling(op)->types[0]);
}

ROUTINE(copy_in_bulk)
{
    exec_issue_bulk(warp, lanes, plan_bulk);
}

static void plan_store(exec_async *async, unsigned lane, uint64_t to)
{
    exec_warp *warp = async->warp;
    const exec_operand *values = &async->op->operands[1];
    exec_finder writes = exec_finder_for(&async->op->operands[0]);
    const uint32_t bytes = values->count * values->cell;

    writes.alignment = async->counted_bytes = bytes;
    exec_add_transfer(async, (exec_transfer){.to = exec_find_spot(warp, &writes, lane, to, bytes),
                                             .bytes = bytes,
                                             .lane = lane});
    for (uint32_t i = 0; i < values->count; i++) {
        const uint64_t value = exec_get(warp, values, i, lane);

        exec_stage(async, &value, values->cell);
    }
    if (writes.direction == EXEC_UPDATE)
        exec_reduce_as(async, exec_spelling(async->op)->types[0]);
}

ROUTINE(store_remotely)
{
    exec_issue_bulk(warp, lanes, plan_store);
}

/* Nothing can wait for these forms on global memory, and others see them only through the ordering
 * that they name. So they are as good as their plain twins. */
ROUTINE(release_at_once)
{
    const isa_type bits = isa_type_with(ISA_KIND_BITS, isa_type_bits(exec_spelling(op)->types[0]));
    const bool reduces = exec_spelling(op)->opcode == ISA_OP_red;
    const exec_update how =
        exec_update_of(exec_spelling(op), reduces ? exec_spelling(op)->types[0] : bits);
    exec_access access = exec_access_of(&op->operands[0]);

    access.space = ISA_SPACE_GLOBAL;
    access.bytes = access.alignment = how.bytes;
    FOR_EACH_LANE(lane, lanes) {
        uint8_t *at = exec_locate_one(warp, &access, lane, exec_address(warp, op->operands, lane));
        const uint64_t value = exec_get(warp, &op->operands[1], 0, lane);

        if (how.bytes == 1)
            __atomic_store_n(at, (uint8_t)value, __ATOMIC_RELEASE);
        else
            exec_update_element(&how, false, at, value, 0);
    }
}

ROUTINE(commit_and_wait)
{
    const isa_spelling *spelling = exec_spelling(op);

    if (spelling->commits)
        exec_commit_group(warp, lanes, spelling->commits);
    if (spelling->waits)
        exec_wait_for_groups(
            warp,
            &(exec_group_wait){.kind = spelling->waits,
                               .lanes = lanes,
                               .pending = op->operand_count ? (uint32_t)op->operands->value : 0,
                               .is_for_reads = spelling->waits_for_reads_only,
                               .witnesses = warp,
                               .witness_count = 1});
}

/* There is no cache. */
ROUTINE(prefetch)
{
}

static exec_binding bind_cp(const isa_spelling *spelling)
{
    if (spelling->commits || spelling->waits)
        return (exec_binding){.routine = &commit_and_wait};
    if (spelling->issues == ISA_COMPLETION_copy_group)
        return (exec_binding){.routine = &copy_by_lane, .prepare = prepare_copy};
    if (isa_has(spelling, ISA_MOD_prefetch))
        return (exec_binding){.routine = &prefetch};
    if (isa_has(spelling, ISA_MOD_bulk) && !isa_has(spelling, ISA_MOD_tensor) &&
        exec_is_plain_bulk(spelling))
        return (exec_binding){.routine = &copy_in_bulk};
    return (exec_binding){0};
}

exec_binding exec_bind_copy(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;
    const bool has_mbarrier =
        isa_operand_for(form->signature, ISA_PURPOSE_mbarrier) < form->signature->operand_count;

    if (spelling->opcode == ISA_OP_cp)
        return bind_cp(spelling);
    if (spelling->opcode != ISA_OP_st && spelling->opcode != ISA_OP_red)
        return (exec_binding){0};
    if (spelling->issues == ISA_COMPLETION_cta_exit)
        return (exec_binding){.routine = &release_at_once};
    return (exec_binding){.routine = has_mbarrier ? &store_remotely : NULL};
}
