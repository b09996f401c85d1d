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

/* The launch's `observed` is the first of these. */
typedef struct held_finding {
    const ptx_run_finding *finding;
    struct held_finding *next;
} held_finding;

/* Another thread may yet write those bytes. Then a race is the cause, and should be told first. A
 * debugger wants to stop at once, and after a wrong branch the launch may never end. */
static bool can_wait(const exec_launch *launch, gap_use use, const gap_origin *origin)
{
    return use == GAP_REACHES_GLOBAL && origin->region &&
           origin->region->space != ISA_SPACE_LOCAL && launch->observed[EXEC_RACE_CHECK] &&
           !launch->observed[EXEC_DEBUGGER];
}

static void hold(exec_warp *warp, const ptx_run_finding *finding)
{
    exec_launch *launch = warp->launch;
    held_finding *held = ARENA_NEW(warp->worker->memory, held_finding);

    held->finding = finding;
    pthread_mutex_lock(&launch->lock);

    held_finding *last = launch->observed[EXEC_UNINITIALIZED_CHECK];

    while (last && last->next)
        last = last->next;
    if (last)
        last->next = held;
    else
        launch->observed[EXEC_UNINITIALIZED_CHECK] = held;
    pthread_mutex_unlock(&launch->lock);
}

void gap_report_held(exec_launch *launch)
{
    pthread_mutex_lock(&launch->lock);
    for (const held_finding *held = launch->observed[EXEC_UNINITIALIZED_CHECK]; held;
         held = held->next) {
        if (!exec_add_finding(launch->device, held->finding))
            launch->status = PTX_ERROR_MEMORY;
    }
    launch->observed[EXEC_UNINITIALIZED_CHECK] = NULL;
    pthread_mutex_unlock(&launch->lock);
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
        exec_note(warp, finding, read, "read here, from %s", describe(warp, origin));
    }
    if (!can_wait(warp->launch, use, origin))
        exec_report_once(warp, finding);
    else if (exec_is_first_of_its_kind(warp->launch, finding))
        hold(warp, finding);
}
