#include "exec/debug/threads.h"

exec_warp *exec_warp_of(const ptx_run_debugger *debugger, ptx_run_thread thread)
{
    const exec_worker *worker = debugger->worker;

    if (!worker || thread.index >= worker->launch->threads)
        return NULL;
    for (size_t i = 0; i < worker->clusters.count; i++) {
        exec_block *blocks = worker->clusters.items[i]->blocks;

        for (uint32_t rank = 0; rank < worker->launch->cluster_size; rank++) {
            if (blocks[rank].number == thread.block)
                return &blocks[rank].warps[thread.index / EXEC_LANES];
        }
    }
    return NULL;
}

exec_strand exec_strand_of(const exec_warp *warp, unsigned lane)
{
    const exec_lanes bit = exec_lane_bit(lane);

    if (!warp || !(warp->live & bit))
        return (exec_strand){0};
    for (uint32_t i = 0; i < warp->strand_count; i++) {
        if (warp->strands[i].lanes & bit)
            return warp->strands[i];
    }
    return (exec_strand){.op = warp->op, .frame = warp->frame, .lanes = warp->lanes | bit};
}

static exec_strand strand_of_thread(const ptx_run_debugger *debugger, ptx_run_thread thread)
{
    return exec_strand_of(exec_warp_of(debugger, thread), thread.index % EXEC_LANES);
}

exec_frame *exec_frame_of(const ptx_run_debugger *debugger, ptx_run_thread thread, uint32_t depth)
{
    exec_frame *frame = strand_of_thread(debugger, thread).frame;

    while (frame && frame->depth != depth)
        frame = frame->caller;
    return frame;
}

uint64_t exec_op_address(const ptx_run_module *module, const exec_op *op)
{
    return exec_function_address(module, symbol_id(module->symbols, op->function->code->symbol)) +
           ((uint64_t)op->instruction + 1) * EXEC_INSTRUCTION_BYTES;
}

ptx_run_thread_state ptx_run_debug_thread(ptx_run_debugger *debugger, ptx_run_thread thread,
                                          uint32_t *calls)
{
    const exec_strand strand = strand_of_thread(debugger, thread);

    if (calls)
        *calls = strand.lanes ? strand.frame->depth + 1 : 0;
    if (!strand.lanes)
        return PTX_RUN_THREAD_ABSENT;
    return strand.wait ? PTX_RUN_THREAD_WAITING : PTX_RUN_THREAD_READY;
}

ptx_status ptx_run_debug_call(ptx_run_debugger *debugger, ptx_run_thread thread, uint32_t depth,
                              ptx_run_call *out)
{
    const exec_strand strand = strand_of_thread(debugger, thread);
    const exec_op *op = strand.op;

    if (!strand.lanes || depth > strand.frame->depth)
        return PTX_ERROR_NOT_FOUND;
    for (const exec_frame *frame = strand.frame; frame->depth > depth; frame = frame->caller)
        op = frame->call;

    const ptx_run_module *module = debugger->launch->module;
    const ir_function *code = op->function->code;
    const ptx_symbol function = {symbol_id(module->symbols, code->symbol)};
    const uint64_t start = exec_function_address(module, function.id);

    *out = (ptx_run_call){
        .function = function,
        .instruction = op->form ? code->instructions[op->instruction].node : NO_NODE,
        .address = exec_op_address(module, op) +
                   (depth < strand.frame->depth ? (uint64_t)EXEC_INSTRUCTION_BYTES : 0),
        .start = start,
        .end = start + ((uint64_t)code->instruction_count + 1) * EXEC_INSTRUCTION_BYTES};
    return PTX_OK;
}
