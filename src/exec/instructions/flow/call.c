/* PTX ISA, "Control Flow Instructions: call" and "ret". */
#include "exec/instructions/flow/call.h"

#include <inttypes.h>

#include "exec/instructions/flow/device_runtime.h"
#include "exec/machine/exit.h"
#include "exec/machine/frames.h"
#include "exec/machine/observer.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"
#include "ir/call_graph.h"

enum {
    MAX_REGISTER_BYTES = 32 /* of a vector, with room to spare */
};

static uint8_t *variable_bytes(const exec_frame *frame, const exec_carrier *variable, unsigned lane)
{
    return frame->locals + (size_t)lane * frame->function->local_bytes + variable->start;
}

void exec_read_carrier(const exec_frame *frame, const exec_carrier *from, unsigned lane,
                       void *bytes, uint32_t size)
{
    size = (uint32_t)exec_min(size, from->size);
    if (!from->is_register) {
        memcpy(bytes, variable_bytes(frame, from, lane), size);
        return;
    }
    for (uint32_t at = 0, slot = from->start; at < size; at += from->element_size) {
        const uint64_t value = exec_read_cell(frame->registers, slot, from->cell, lane);

        memcpy((uint8_t *)bytes + at, &value, exec_min(from->element_size, size - at));
        slot += exec_slot_bytes(from->cell);
    }
}

void exec_write_carrier(const exec_frame *frame, const exec_carrier *to, unsigned lane,
                        const void *bytes, uint32_t size)
{
    size = (uint32_t)exec_min(size, to->size);
    if (!to->is_register) {
        memcpy(variable_bytes(frame, to, lane), bytes, size);
        return;
    }
    for (uint32_t at = 0, slot = to->start; at < size; at += to->element_size) {
        uint64_t value = 0;

        memcpy(&value, (const uint8_t *)bytes + at, exec_min(to->element_size, size - at));
        exec_write_cell(frame->registers, slot, to->cell, lane, value);
        slot += exec_slot_bytes(to->cell);
    }
}

static void pass(const exec_frame *to_frame, const exec_carrier *to, const exec_frame *from_frame,
                 const exec_carrier *from, exec_lanes lanes)
{
    FOR_EACH_LANE(lane, lanes) {
        uint8_t bytes[MAX_REGISTER_BYTES] = {0};

        if (!from->is_register) {
            exec_write_carrier(to_frame, to, lane, variable_bytes(from_frame, from, lane),
                               from->size);
            continue;
        }
        exec_read_carrier(from_frame, from, lane, bytes, sizeof bytes);
        if (from->is_double_constant && to->size == sizeof(float)) {
            double wide;

            memcpy(&wide, bytes, sizeof wide);
            memcpy(bytes, &(float){(float)wide}, sizeof(float));
        }
        exec_write_carrier(to_frame, to, lane, bytes, sizeof bytes);
    }
}

static void call_system(exec_warp *warp, const exec_call *call, const char *name, exec_lanes lanes)
{
    exec_system_fn *function = exec_system_call_named(name);

    if (!function)
        function = exec_runtime_call_named(name);
    if (!function && exec_in_device_runtime(name))
        exec_fault(warp, exec_first_lane(lanes), PTX_RUN_UNSUPPORTED,
                   "cuda%s is not supported in a kernel", exec_in_device_runtime(name));
    if (!function)
        exec_fault(warp, exec_first_lane(lanes), PTX_RUN_UNSUPPORTED,
                   "the function '%s' is not defined in this module", name);
    FOR_EACH_LANE(lane, lanes) {
        exec_argument arguments[EXEC_MAX_SYSTEM_ARGUMENTS] = {0};

        for (size_t i = 0; i < exec_min(call->arguments.count, COUNT_OF(arguments)); i++)
            exec_read_carrier(warp->frame, &call->arguments.items[i], lane, &arguments[i],
                              sizeof arguments[i]);

        const uint64_t result = function(warp, lane, arguments);

        if (call->results.count > 0)
            exec_write_carrier(warp->frame, call->results.items, lane, &result, sizeof result);
    }
}

static void call_symbol(exec_warp *warp, const exec_call *call, uint32_t symbol, exec_lanes lanes)
{
    const ptx_symbols *symbols = warp->launch->module->symbols;
    const exec_function *callee = exec_function_of(warp->launch->program, symbol);

    if (!callee) {
        call_system(warp, call, symbol_name(symbols, symbol_at(symbols, symbol)), lanes);
        return;
    }

    exec_frame *frame = exec_enter(warp, lanes, callee);

    for (size_t i = 0; i < exec_min(call->arguments.count, callee->parameters.count); i++)
        pass(frame, &callee->parameters.items[i], warp->frame, &call->arguments.items[i], lanes);
    EXEC_NOTIFY(warp->launch, on_call, warp, frame, lanes);
    exec_send(warp, lanes, frame, callee->ops);
}

ROUTINE(call_directly)
{
    const exec_call *call = op->data;

    call_symbol(warp, call, call->callee, lanes);
}

/* The symbol id of the function at an address. */
static uint32_t function_at(exec_warp *warp, unsigned lane, uint64_t address)
{
    const ptx_run_module *module = warp->launch->module;
    const uint32_t id = exec_function_at(module, address);
    const symbol_facts *declared = module->symbols->symbols.items[id].declared;

    if (declared->kind != PTX_SYMBOL_FUNCTION ||
        (declared->definition.id && !exec_function_of(warp->launch->program, id)))
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "call to 0x%" PRIx64 ", where there is no function that this kernel can call",
                   address);
    return id;
}

ROUTINE(call_through_pointer)
{
    const exec_call *call = op->data;

    while (lanes) {
        const unsigned first = exec_first_lane(lanes);
        const uint64_t address = exec_get(warp, call->pointer, 0, first);
        exec_lanes same = 0;

        FOR_EACH_LANE(lane, lanes)
            same |= exec_get(warp, call->pointer, 0, lane) == address ? exec_lane_bit(lane) : 0;
        call_symbol(warp, call, function_at(warp, first, address), same);
        lanes &= ~same;
    }
}

ROUTINE(return_from_call)
{
    exec_frame *frame = warp->frame, *caller = frame->caller;

    if (!caller) {
        exec_exit(warp, lanes);
        return;
    }

    const exec_call *call = frame->call->data;
    const exec_function *callee = frame->function;

    for (size_t i = 0; i < exec_min(call->results.count, callee->results.count); i++)
        pass(caller, &call->results.items[i], frame, &callee->results.items[i], lanes);
    EXEC_NOTIFY(warp->launch, on_return, warp, frame, lanes);
    exec_send(warp, lanes, caller, frame->call + 1);
    exec_leave(warp, frame, lanes);
}

static exec_carrier carrier_of(const exec_function *function, const exec_operand *operand)
{
    const ir_operand *given = operand->source;

    if (given->kind == IR_SINK)
        return (exec_carrier){.is_register = true};
    if (!ir_is_constant(given))
        return exec_carrier_for(function, ir_symbol(function->code, given),
                                operand->count ? operand->slots[0] : 0);
    return (exec_carrier){.is_register = true,
                          .is_double_constant = given->type == ISA_TYPE_f64,
                          .start = operand->slots[0],
                          .size = operand->cell,
                          .cell = operand->cell,
                          .element_size = operand->cell};
}

static void prepare_call(const exec_preparation *with, exec_op *op)
{
    const ir_function *code = op->function->code;
    const ptx_symbols *symbols = code->program->symbols;
    exec_call *call = ARENA_NEW(with->memory, exec_call);

    for (const exec_operand *at = op->operands; at < op->operands + op->operand_count; at++) {
        const bool has_callee = call->callee || call->pointer;

        if (at->source->place == IR_IN_LIST && has_callee)
            VECTOR_PUSH(with->memory, &call->arguments, carrier_of(op->function, at));
        else if (at->source->place == IR_IN_LIST)
            VECTOR_PUSH(with->memory, &call->results, carrier_of(op->function, at));
        else if (!has_callee && at->source->kind == IR_FUNCTION)
            call->callee =
                symbol_id(symbols, ir_without_alias(symbols, ir_symbol(code, at->source)));
        else if (!has_callee)
            call->pointer = at;
    }
    op->data = call;
    op->run = call->pointer ? call_through_pointer.portable : call_directly.portable;
}

exec_binding exec_bind_return(void)
{
    return (exec_binding){.routine = &return_from_call};
}

exec_binding exec_bind_call(const ir_form *form)
{
    if (form->spelling->opcode == ISA_OP_call)
        return (exec_binding){.routine = &call_directly, .prepare = prepare_call};
    return form->spelling->opcode == ISA_OP_ret ? exec_bind_return() : (exec_binding){0};
}
