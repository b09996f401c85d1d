#include "exec/compile/compile.h"

#include "exec/compile/operands.h"
#include "exec/compile/order.h"
#include "exec/compile/settle.h"
#include "exec/compile/slots.h"
#include "exec/compile/unset.h"
#include "exec/instructions/families.h"
#include "exec/instructions/flow/call.h"
#include "exec/machine/report.h"
#include "ir/blocks.h"
#include "ir/decode.h"

typedef struct compiler {
    arena *memory, *scratch;
    const ptx_run_kernel *kernel;
    exec_program *program;
    map binding_numbers; /* from a form's index to 1 + an index in `bindings` */
    VECTOR(exec_binding) bindings;
} compiler;

/* `data` says why, or is NULL if no family has the form. */
ROUTINE(unsupported)
{
    const char *reason = op->data ? op->data : "it is not implemented";

    exec_fault(warp, exec_first_lane(lanes), PTX_RUN_UNSUPPORTED, "cannot run '%s': %s",
               exec_spelling(op)->text, reason);
}

static exec_binding binding_of(compiler *it, const ir_form *form)
{
    uint32_t *number = map_slot(it->scratch, &it->binding_numbers, form->index);

    if (!*number) {
        VECTOR_PUSH(it->scratch, &it->bindings, exec_bind(form));
        *number = (uint32_t)it->bindings.count;
    }
    return it->bindings.items[*number - 1];
}

/* In `mov d, %tid.x` the last helper that fetches the source can do it all. */
static bool fold_into_helper(exec_lowering *lowering, size_t first_op)
{
    const exec_operand *operands = lowering->operands.items;

    if (lowering->common.form->spelling->opcode != ISA_OP_mov || lowering->ops.count == first_op ||
        lowering->after.count > 0 || operands[0].count != 1 || operands[1].count != 1)
        return false;

    exec_op *helper = &VECTOR_LAST(&lowering->ops);
    exec_operand *folded = ARENA_ARRAY(lowering->memory, exec_operand, helper->operand_count);

    memcpy(folded, helper->operands, helper->operand_count * sizeof *folded);
    folded[0] = operands[0];
    helper->operands = folded;
    helper->slots[0] = operands[0].slots[0];
    helper->is_helper = false;
    return true;
}

static void lower_instruction(compiler *it, exec_lowering *lowering, uint32_t instruction)
{
    exec_function *function = lowering->function;
    const ir_form *form = function->code->instructions[instruction].form;
    const ir_operand *guard = ir_guard(function->code, instruction);
    const size_t first_op = lowering->ops.count;
    exec_binding binding = form ? binding_of(it, form) : exec_bind_return();

    lowering->common =
        (exec_op){.guard = guard ? function->register_slots[guard->reg] : EXEC_TRUE_SLOT,
                  .guard_flip = guard && guard->is_inverted ? EXEC_ALL_LANES : 0,
                  .instruction = instruction,
                  .form = form,
                  .function = function};
    lowering->operands.count = lowering->after.count = 0;
    lowering->obstacle = NULL;
    memset(lowering->temporaries_used, 0, sizeof lowering->temporaries_used);
    if (form && binding.routine)
        exec_lower_operands(lowering);
    if (!binding.routine || lowering->obstacle) {
        binding = (exec_binding){.routine = &unsupported, .data = lowering->obstacle};
        lowering->ops.count = first_op;
        lowering->operands.count = lowering->after.count = 0;
    } else if (form && fold_into_helper(lowering, first_op)) {
        return;
    }
    VECTOR_PUSH(
        it->memory, &lowering->ops,
        exec_make_op(lowering, &binding, lowering->operands.items, lowering->operands.count));
    for (size_t i = 0; i < lowering->after.count; i++)
        VECTOR_PUSH(it->memory, &lowering->ops, lowering->after.items[i]);
}

static void lower_function(compiler *it, exec_function *function, const symbol_entry *symbol)
{
    const ptx_run_module *module = it->kernel->info.module;
    ir_function *code = ir_decode(it->memory, module->program, symbol->declared->definition);
    uint32_t *first_ops = ARENA_ARRAY(it->memory, uint32_t, (size_t)code->instruction_count + 2);
    exec_lowering lowering = {.memory = it->memory,
                              .scratch = arena_child(it->memory),
                              .kernel = it->kernel,
                              .module = module,
                              .function = function};

    ir_find_blocks(code);
    function->code = code;
    function->name = symbol_name(module->symbols, symbol);
    function->first_ops = first_ops;
    exec_lay_out_frame(&lowering);
    for (uint32_t i = 0; i <= code->instruction_count; i++) {
        lower_instruction(it, &lowering, i);
        first_ops[i + 1] = (uint32_t)lowering.ops.count;
        VECTOR_LAST(&lowering.ops).ends_block =
            i == code->instruction_count ||
            code->instructions[i + 1].block != code->instructions[i].block;
    }
    function->ops = lowering.ops.items;
    function->op_count = (uint32_t)lowering.ops.count;
    function->register_bytes = (uint32_t)exec_align(function->register_bytes, sizeof(max_align_t));
    for (uint32_t i = 0; i < function->op_count; i++)
        function->ops[i].number = it->program->op_count++;
    it->program->uses_reserved_shared |= lowering.uses_reserved_shared;
    exec_rank_ops(lowering.scratch, function);
    if (exec_checks(module->device, PTX_RUN_UNINITIALIZED))
        exec_find_unset_registers(it->memory, lowering.scratch, function);
    arena_free(lowering.scratch);
}

static bool polls(const exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);

    return spelling->opcode == ISA_OP_ld && spelling->spaces[0] != ISA_SPACE_SHARED &&
           (spelling->ordering != ISA_ORDERING_weak || isa_has(spelling, ISA_MOD_cg));
}

static void prepare_function(compiler *it, const exec_function *function)
{
    map constants = exec_find_constants(it->scratch, function);
    const exec_preparation with = {it->memory, it->program, &constants,
                                   it->kernel->info.module->device->has_avx2};

    for (exec_op *op = function->ops; op < function->ops + function->op_count; op++) {
        if (!op->is_prepared)
            binding_of(it, op->form).prepare(&with, op);
        it->program->polls |= op->form && polls(op);
    }
    map_clear(&constants);
    exec_settle_ops(it->scratch, function);
}

static void compile(arena *memory, void *context)
{
    ptx_run_kernel *kernel = context;
    const index_list *symbols = &kernel->functions;
    compiler it = {.memory = memory,
                   .scratch = arena_child(memory),
                   .kernel = kernel,
                   .program = ARENA_NEW(memory, exec_program)};
    exec_program *program = it.program;

    program->kernel = kernel;
    program->function_count = (uint32_t)symbols->count;
    program->functions = ARENA_ARRAY(memory, exec_function, symbols->count);
    for (uint32_t i = 0; i < symbols->count; i++) {
        program->functions[i].number = i;
        *map_slot(memory, &program->function_numbers, symbols->items[i]) = i + 1;
        lower_function(&it, &program->functions[i],
                       symbol_at(kernel->info.module->symbols, symbols->items[i]));
    }
    for (uint32_t i = 0; i < symbols->count; i++)
        prepare_function(&it, &program->functions[i]);
    arena_free(it.scratch);
    kernel->program = program;
}

ptx_status exec_compile(ptx_run_kernel *kernel)
{
    return kernel->program ? PTX_OK : arena_try(kernel->info.module->memory, compile, kernel);
}
