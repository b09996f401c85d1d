#include "exec/debug/steer.h"

#include "exec/debug/stops.h"
#include "exec/debug/threads.h"
#include "exec/instructions/flow/call.h"
#include "exec/launch/turn.h"
#include "exec/machine/strands.h"

enum {
    BETWEEN_TICKS = 1 << 13, /* instructions */
    OTHERS_TURN = 1 << 14    /* after a lane that steps is seen to spin */
};

typedef enum step_state {
    STEP_ENDED,
    STEP_CAN_LEAD,
    STEP_NEEDS_WARP, /* its instruction involves other lanes, which must catch up */
    STEP_NEEDS_OTHERS
} step_state;

static exec_trail *trail_of(const exec_warp *warp)
{
    return warp->observed[EXEC_DEBUGGER];
}

static void mark_seen(const exec_warp *warp, unsigned lane, uint64_t address)
{
    trail_of(warp)->seen |= exec_lane_bit(lane);
    trail_of(warp)->seen_at[lane] = address;
}

static bool was_seen(const exec_warp *warp, unsigned lane, uint64_t address)
{
    return (trail_of(warp)->seen & exec_lane_bit(lane)) && trail_of(warp)->seen_at[lane] == address;
}

static void count_instruction(ptx_run_debugger *debugger, const exec_warp *warp)
{
    if (debugger->until_tick-- > 0)
        return;
    debugger->until_tick = BETWEEN_TICKS;
    exec_tell(debugger,
              (ptx_run_event){PTX_RUN_EVENT_TICK,
                              .thread = exec_name_thread(warp, exec_first_lane(warp->lanes))});
}

/* Lanes that wait in the instruction may have to run it again, which is no new visit. */
static int64_t run_instruction(ptx_run_debugger *debugger, exec_warp *warp, int64_t budget)
{
    const exec_lanes lanes = warp->lanes;

    warp->rival = 0;
    budget = exec_run_strand(warp, budget);
    FOR_EACH_LANE(lane, lanes & trail_of(warp)->seen) {
        if (!exec_strand_of(warp, lane).wait)
            trail_of(warp)->seen &= ~exec_lane_bit(lane);
    }
    if (debugger->watch_hits.count > 0)
        exec_tell_watch_hits(debugger);
    return budget;
}

static bool involves_other_lanes(const exec_op *op)
{
    return op->form && (exec_spelling(op)->participants != ISA_PARTICIPANTS_NONE ||
                        exec_spelling(op)->opcode == ISA_OP_activemask);
}

static step_state state_of_step(const ptx_run_debugger *debugger)
{
    const exec_step *step = &debugger->step;
    const exec_strand strand = exec_strand_of(step->warp, step->lane);

    if (!strand.lanes)
        return STEP_ENDED;
    if (strand.wait)
        return STEP_NEEDS_OTHERS;

    const bool is_between = exec_starts_instruction(strand.op);

    /* The closing brace has no place in the image. */
    if (is_between && strand.op->form &&
        !was_seen(step->warp, step->lane, exec_op_address(debugger->launch->module, strand.op)))
        return STEP_ENDED;
    if (debugger->others_turn > 0 && step->how != PTX_RUN_STEP_ALONE)
        return STEP_NEEDS_OTHERS;
    return is_between && involves_other_lanes(strand.op) ? STEP_NEEDS_WARP : STEP_CAN_LEAD;
}

static void end_step(ptx_run_debugger *debugger, bool is_held)
{
    const exec_step step = debugger->step;
    const exec_strand strand = exec_strand_of(step.warp, step.lane);

    debugger->step = (exec_step){0};
    if (strand.lanes)
        mark_seen(step.warp, step.lane, exec_op_address(debugger->launch->module, strand.op));
    exec_tell(debugger,
              (ptx_run_event){PTX_RUN_EVENT_STEP, .thread = exec_name_thread(step.warp, step.lane),
                              .is_held = is_held, .returned_from = step.returned_from,
                              .result = step.result_size ? debugger->result : NULL,
                              .result_size = step.result_size});
}

/* Makes the lanes that go next for the sake of the step the running ones. */
static void resume_for_step(const exec_step *step, step_state state)
{
    const exec_strand strand = exec_strand_of(step->warp, step->lane);

    if (state == STEP_CAN_LEAD)
        exec_resume_lanes(step->warp, step->how == PTX_RUN_STEP_WARP ? strand.lanes
                                                                     : exec_lane_bit(step->lane));
    else if (!exec_resume(step->warp))
        exec_resume(step->warp); /* all had yielded, and now none has */
}

/* Tells of the first running lane that has newly come to a breakpoint; false if none has. */
static bool tell_of_breakpoint(ptx_run_debugger *debugger, const exec_warp *warp)
{
    if (debugger->breakpoint_count == 0 || !exec_starts_instruction(warp->op))
        return false;

    const uint64_t address = exec_op_address(debugger->launch->module, warp->op);
    const bool had_step = debugger->step.warp != NULL;

    FOR_EACH_LANE(lane, warp->lanes) {
        if (!map_get(&debugger->breakpoints, address))
            return false;
        if (was_seen(warp, lane, address))
            continue;
        mark_seen(warp, lane, address);
        exec_tell(debugger, (ptx_run_event){PTX_RUN_EVENT_BREAKPOINT, .address = address,
                                            .thread = exec_name_thread(warp, lane)});
        if (had_step || debugger->step.warp)
            return true;
    }
    return false;
}

/* Serves steps for as long as they need no other warp. No lanes are running, before or after. */
static void lead(ptx_run_debugger *debugger)
{
    while (debugger->step.warp) {
        const exec_step step = debugger->step;
        const step_state state = state_of_step(debugger);

        if (state == STEP_ENDED || (state != STEP_CAN_LEAD && step.how == PTX_RUN_STEP_ALONE)) {
            end_step(debugger, state != STEP_ENDED);
            continue;
        }
        if (state == STEP_NEEDS_OTHERS)
            return;
        resume_for_step(&step, state);
        if (state == STEP_NEEDS_WARP && tell_of_breakpoint(debugger, step.warp)) {
            exec_suspend(step.warp, step.warp->op, false);
            continue;
        }
        count_instruction(debugger, step.warp);
        step.warp->worker->work++;
        step.warp->worker->has_progressed = true;
        run_instruction(debugger, step.warp, INT32_MAX);
        if (exec_strand_of(step.warp, step.lane).has_yielded)
            debugger->others_turn = OTHERS_TURN;
    }
}

static bool step_comes_first(const ptx_run_debugger *debugger)
{
    return debugger->step.warp && (debugger->step.how == PTX_RUN_STEP_ALONE ||
                                   state_of_step(debugger) != STEP_NEEDS_OTHERS);
}

int64_t exec_steer(exec_warp *warp, int64_t budget)
{
    ptx_run_debugger *debugger = exec_debugger_of(warp->launch);

    count_instruction(debugger, warp);
    if (step_comes_first(debugger) || tell_of_breakpoint(debugger, warp)) {
        exec_suspend(warp, warp->op, false);
        budget--;
    } else {
        budget = run_instruction(debugger, warp, budget);
        debugger->others_turn -= debugger->others_turn > 0;
    }
    lead(debugger);
    return budget;
}

void exec_note_return(exec_warp *warp, exec_frame *frame, exec_lanes lanes)
{
    ptx_run_debugger *debugger = exec_debugger_of(warp->launch);
    exec_step *step = &debugger->step;
    const exec_function *callee = frame->function;

    if (step->warp != warp || !(lanes & exec_lane_bit(step->lane)))
        return;
    step->returned_from.id = symbol_id(warp->launch->module->symbols, callee->code->symbol);
    if (callee->results.count == 0)
        return;
    step->result_size = exec_min(callee->results.items->size, sizeof debugger->result);
    exec_read_carrier(frame, callee->results.items, step->lane, debugger->result,
                      (uint32_t)step->result_size);
}

ptx_status ptx_run_debug_step(ptx_run_debugger *debugger, ptx_run_thread thread, ptx_run_step how)
{
    exec_warp *warp = exec_warp_of(debugger, thread);
    const unsigned lane = thread.index % EXEC_LANES;
    const exec_strand strand = exec_strand_of(warp, lane);

    if (!strand.lanes)
        return PTX_ERROR_NOT_FOUND;
    if (!debugger->launch->steer || how > PTX_RUN_STEP_ALONE)
        return PTX_ERROR_ARGUMENT;
    mark_seen(warp, lane, exec_op_address(debugger->launch->module, strand.op));
    debugger->step = (exec_step){.warp = warp, .lane = lane, .how = how};
    return PTX_OK;
}

void ptx_run_debug_cancel_step(ptx_run_debugger *debugger)
{
    debugger->step = (exec_step){0};
}
