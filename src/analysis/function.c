#include "analysis/function.h"

#include "ir/blocks.h"

flow_function *flow_function_new(ir_function *code)
{
    flow_function *flow = ARENA_NEW(code->memory, flow_function);
    const ir_program *program = code->program;

    if (!code->blocks)
        ir_find_blocks(code);
    *flow = (flow_function){.code = code,
                            .memory = code->memory,
                            .module = program->module,
                            .symbols = program->symbols,
                            .launch = ir_launch_of(program->module, code->symbol),
                            .dominators = flow_dominators_new(code->memory, &code->successors,
                                                              &code->predecessors, IR_ENTRY)};
    return flow;
}
