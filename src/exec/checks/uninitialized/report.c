#include "exec/checks/uninitialized/report.h"

#include <inttypes.h>

#include "exec/checks/once.h"
#include "exec/device/wording.h"

static const char *const uses[] = {
    [GAP_DECIDES_BRANCH] = "decides a branch",
    [GAP_DECIDES_GUARD] = "decides whether this instruction runs",
    [GAP_DECIDES_ADDRESS] = "decides an address",
    [GAP_DECIDES_THREADS] = "decides which threads synchronize",
    [GAP_REACHES_GLOBAL] = "reaches global memory",
};

static const char *describe(const exec_warp *warp, const gap_origin *origin)
{
    const ir_function *code = origin->op->function->code;
    buffer text = {.memory = warp->worker->memory};

    if (origin->kind == GAP_IN_REGISTER) {
        buffer_format(&text, "the register '%s'",
                      symbol_name(code->program->symbols, code->registers[origin->detail]));
    } else if (origin->region) {
        buffer_format(&text, "offset %" PRIu64 " of ", origin->detail);
        exec_word_region(&text, origin->region);
    } else {
        buffer_string(&text, "memory from 'alloca'");
    }
    return buffer_text(&text);
}

void gap_report(exec_warp *warp, const exec_op *op, unsigned lane, gap_use use,
                const gap_origin *origin)
{
    const exec_site used = {op, op == warp->op ? warp->frame : NULL, warp->block->number,
                            exec_thread(warp, lane)};
    const exec_site read = {origin->op, NULL, warp->block->number, origin->thread};
    ptx_run_finding *finding;

    if (!exec_is_new_pair(warp, &gap_worker_of(warp)->reported, op, origin->op))
        return;
    if (origin->kind == GAP_FROM_SHUFFLE) {
        finding = exec_finding_at(warp, read, PTX_RUN_SYNC,
                                  "'%s' reads lane %" PRIu64
                                  ", which takes no part in it, and the undefined result %s",
                                  exec_spelling(origin->op)->text, origin->detail, uses[use]);
        exec_note(warp, finding, used, "it %s here", uses[use]);
    } else {
        finding = exec_finding_at(warp, used, PTX_RUN_UNINITIALIZED,
                                  "a value that nothing wrote %s", uses[use]);
        exec_note(warp, finding, read, "it was read here, from %s", describe(warp, origin));
    }
    exec_report_once(warp, finding);
}
