#include "exec/checks/accumulators.h"

#include "exec/checks/once.h"
#include "exec/machine/access.h"

/* A warp's products in flight. */
typedef VECTOR(const exec_async *) flights;

static bool is_product(const exec_op *op)
{
    return op->form && !op->is_helper && exec_spelling(op)->issues == ISA_COMPLETION_wgmma_group;
}

static bool begin_launch(exec_launch *launch)
{
    const exec_program *program = launch->program;

    for (uint32_t i = 0; exec_is_checked(launch, PTX_RUN_RACE) && i < program->function_count;
         i++) {
        for (uint32_t op = 0; op < program->functions[i].op_count; op++) {
            if (is_product(&program->functions[i].ops[op]))
                return true;
        }
    }
    return false;
}

static void follow(exec_warp *warp, const exec_async_event *event)
{
    exec_worker *worker = warp->worker;

    if (!is_product(event->async->op))
        return;
    if (!worker->observed[EXEC_ACCUMULATOR_CHECK])
        worker->observed[EXEC_ACCUMULATOR_CHECK] = ARENA_NEW(worker->memory, map);
    if (!warp->observed[EXEC_ACCUMULATOR_CHECK])
        warp->observed[EXEC_ACCUMULATOR_CHECK] = ARENA_NEW(worker->memory, flights);

    flights *products = warp->observed[EXEC_ACCUMULATOR_CHECK];

    if (event->kind == EXEC_ASYNC_ISSUE)
        VECTOR_PUSH(worker->memory, products, event->async);
    for (size_t i = 0; event->kind == EXEC_ASYNC_RETIRE && i < products->count; i++) {
        if (products->items[i] == event->async) {
            products->items[i] = VECTOR_LAST(products);
            products->count--;
        }
    }
}

static bool overlap(const exec_operand *a, const exec_operand *b)
{
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t k = 0; k < b->count; k++) {
            if (a->slots[i] == b->slots[k])
                return true;
        }
    }
    return false;
}

/* Products may follow each other in one accumulator. */
static bool uses_accumulator(const exec_op *op, const exec_op *product)
{
    for (uint32_t i = is_product(op); i < op->operand_count; i++) {
        if (overlap(&op->operands[i], &product->operands[0]))
            return true;
    }
    return false;
}

/* A compiler does these with no regard for what is in flight, and ptxas makes them right. */
static bool is_move_or_spill(const exec_warp *warp, const exec_op *op, unsigned lane)
{
    const isa_operation operation = exec_spelling(op)->operation;

    if (operation != ISA_OPERATION_load && operation != ISA_OPERATION_store)
        return operation == ISA_OPERATION_copy;

    const exec_operand *address = &op->operands[operation == ISA_OPERATION_load];

    return exec_space_at(exec_generic(address->description->space,
                                      exec_address(warp, address, lane))) == ISA_SPACE_LOCAL;
}

static void check_op(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    const flights *products = warp->observed[EXEC_ACCUMULATOR_CHECK];

    if (!products || !lanes || !op->form || op->is_helper)
        return;
    for (size_t i = 0; i < products->count; i++) {
        const exec_op *product = products->items[i]->op;
        exec_site site = exec_here(warp, exec_first_lane(lanes));

        if (product->function != op->function ||
            !exec_is_new_pair(warp, warp->worker->observed[EXEC_ACCUMULATOR_CHECK], op, product) ||
            !uses_accumulator(op, product) || is_move_or_spill(warp, op, exec_first_lane(lanes)))
            continue;

        ptx_run_finding *finding = exec_finding_at(
            warp, site, PTX_RUN_RACE,
            "'%s' uses an accumulator that a 'wgmma.mma_async' may still be writing",
            exec_spelling(op)->text);

        site.op = product;
        exec_note(warp, finding, site, "no 'wgmma.wait_group' has covered this product yet");
        exec_report_once(warp, finding);
    }
}

const exec_observer exec_accumulator_check = {
    .on_launch = begin_launch,
    .before_op = check_op,
    .on_async = follow,
};
