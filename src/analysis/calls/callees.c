#include "analysis/calls/callees.h"

#include "ir/call_graph.h"
#include "ir/decode.h"
#include "ir/launch.h"

enum {
    LARGEST_CALLEE = 4096, /* in statements */
    FIRST_BUDGET = 12288,
    SMALL_FUNCTION = 768,
    COPY_SIZES = 4 /* 1, 2, 4 and 8 bytes */
};

struct flow_callees {
    arena *memory;
    ir_program *program;
    map numbers; /* from a function's id to 1 + an index in `bodies` */
    VECTOR(const ir_function *) bodies;
    size_t budget;
    uint16_t *threads; /* by symbol; NULL until asked for */
    const ir_form *branch, *copies[2][COPY_SIZES];
};

flow_callees *flow_callees_new(arena *memory, ir_program *program)
{
    flow_callees *callees = ARENA_NEW(memory, flow_callees);

    *callees = (flow_callees){.memory = memory, .program = program, .budget = FIRST_BUDGET};
    return callees;
}

bool flow_can_be_copied(const ir_function *code)
{
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const ir_instruction *at = &code->instructions[i];

        if (!at->form->signature || at->is_malformed)
            return false;
        if (!ir_has_effect(code, i, ISA_EFFECT_branches))
            continue;

        const symbol_entry *target = ir_symbol(code, &ir_operands(code, i)[at->operand_count - 1]);

        if (!target || target->declared->kind != PTX_SYMBOL_LABEL ||
            target->declared->function != symbol_id(code->program->symbols, code->symbol) ||
            ir_place_of_label(code, target) > code->instruction_count)
            return false;
    }
    return true;
}

static bool is_huge(const ptx_module *module, ptx_node function)
{
    const ptx_node body = node_last_child(module, function);
    size_t count = 0;

    for (ptx_node node = body; node.id && count <= LARGEST_CALLEE; count++)
        node = walk_statements(module, body, node);
    return count > LARGEST_CALLEE;
}

static const ir_function *decode_callee(flow_callees *callees, const symbol_entry *function)
{
    ir_program *program = callees->program;
    const ptx_node definition = function->declared->definition;

    if (function->declared->kind != PTX_SYMBOL_FUNCTION || !definition.id ||
        !ir_has_body(program->module, definition) || ir_never_returns(program, function) ||
        is_huge(program->module, definition))
        return NULL;

    const ir_function *code = ir_decode(callees->memory, program, definition);

    return flow_can_be_copied(code) ? code : NULL;
}

const ir_function *flow_callee_body(flow_callees *callees, const symbol_entry *function)
{
    const ptx_symbols *symbols = callees->program->symbols;

    function = ir_without_alias(symbols, function);

    uint32_t *number = map_slot(callees->memory, &callees->numbers, symbol_id(symbols, function));

    if (!callees->budget)
        return NULL;
    if (!*number) {
        const ir_function *body = decode_callee(callees, function);

        VECTOR_PUSH(callees->memory, &callees->bodies, body);
        *number = (uint32_t)callees->bodies.count;
    }
    return callees->bodies.items[*number - 1];
}

bool flow_start_copy(flow_callees *callees, const ir_function *code)
{
    const bool is_kernel = code->symbol->declared->kind == PTX_SYMBOL_KERNEL;

    if (code->instruction_count <= SMALL_FUNCTION) {
        callees->budget += is_kernel ? SMALL_FUNCTION : 0;
        return true;
    }
    return is_kernel && code->instruction_count <= callees->budget &&
           flow_spend_copies(callees, code->instruction_count);
}

bool flow_spend_copies(flow_callees *callees, uint32_t instructions)
{
    const bool has_enough = instructions <= callees->budget;

    callees->budget = has_enough ? callees->budget - instructions : 0;
    return has_enough;
}

static int compare_by_threads(const void *left, const void *right)
{
    return COMPARE(((const graph_edge *)right)->to, ((const graph_edge *)left)->to);
}

/* From each function that is entered from outside to its threads, with the most first. */
static edge_list find_entries(flow_callees *callees, const ir_call_graph *graph)
{
    const ptx_symbols *symbols = callees->program->symbols;
    edge_list entries = {0};

    for (uint32_t id = 1; id < symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(symbols, id);
        const bool is_kernel = symbol->declared->kind == PTX_SYMBOL_KERNEL;
        const uint32_t threads = is_kernel ? ir_launch_of(symbols->module, symbol).threads : 0;

        if (is_kernel || graph->is_address_taken[id])
            VECTOR_PUSH(callees->memory, &entries,
                        (graph_edge){id, threads ? threads : IR_MAX_THREADS});
    }
    sort_items(callees->memory, entries.items, entries.count, sizeof(graph_edge),
               compare_by_threads);
    return entries;
}

uint32_t flow_callers_threads(flow_callees *callees, const symbol_entry *function)
{
    const ptx_symbols *symbols = callees->program->symbols;

    if (callees->threads)
        return callees->threads[symbol_id(symbols, function)];

    const ir_call_graph *graph = ir_call_graph_of(callees->program);
    const edge_list entries = find_entries(callees, graph);
    index_list pending = {0};

    callees->threads = ARENA_ARRAY(callees->memory, uint16_t, symbols->symbols.count);
    for (size_t i = 0; i < entries.count; i++) {
        VECTOR_PUSH(callees->memory, &pending, entries.items[i].from);
        while (pending.count) {
            const uint32_t reached = VECTOR_POP(&pending);

            if (callees->threads[reached])
                continue;
            callees->threads[reached] = (uint16_t)entries.items[i].to;
            FOR_EACH_TARGET(callee, &graph->calls, reached)
                VECTOR_PUSH(callees->memory, &pending, *callee);
        }
    }
    return callees->threads[symbol_id(symbols, function)];
}

const ir_form *flow_branch_form(flow_callees *callees)
{
    if (!callees->branch)
        callees->branch = ir_form_named(callees->program, "bra");
    return callees->branch;
}

const ir_form *flow_copy_form(flow_callees *callees, unsigned bytes, bool is_signed)
{
    static const char *const names[2][COPY_SIZES] = {
        {"cvt.u8.u8", "cvt.u16.u16", "cvt.u32.u32", "cvt.u64.u64"},
        {"cvt.s8.s8", "cvt.s16.s16", "cvt.s32.s32", "cvt.s64.s64"}};
    const int size = __builtin_ctz(bytes);
    const ir_form **form = &callees->copies[is_signed][size];

    if (!*form)
        *form = ir_form_named(callees->program, names[is_signed][size]);
    return *form;
}
