#include "check/module/assembly.h"

#include <inttypes.h>

#include "ir/call.h"
#include "ir/launch.h"
#include "resolve/declaration.h"
#include "resolve/literal.h"

/* Of sm_90a, the one target that has wgmma. The last is from the messages of ptxas 13.2. */
enum {
    SCHEDULERS = 4,
    REGISTERS_PER_LANE = 512, /* of one scheduler, which its warps share */
    REGISTER_GRAIN = 8,
    MOST_WARPS = 64,
    MOST_BLOCKS = 32,
    BESIDE_MATRICES = 26
};

static uint64_t value_of(const check_context *checker, ptx_node directive)
{
    return literal_integer(checker->module, node_first_child(checker->module, directive));
}

/* The most that a thread can have, and the directive that says so; 0 if none does. */
static uint64_t register_limit(const check_context *checker, const symbol_entry *kernel,
                               ptx_node *cause)
{
    const ir_launch launch = ir_launch_of(checker->module, kernel);
    const uint64_t warps = (launch.threads + IR_WARP_SIZE - 1) / IR_WARP_SIZE;
    uint64_t blocks =
        value_of(checker, function_directive(checker->module, kernel, ".minnctapersm"));

    *cause = function_directive(checker->module, kernel, ".maxnreg");
    if (cause->id || warps == 0)
        return value_of(checker, *cause);
    *cause = launch.directive;
    if (blocks == 0 || blocks > MOST_BLOCKS || blocks * warps > MOST_WARPS)
        blocks = 1;
    return REGISTERS_PER_LANE / ((blocks * warps + SCHEDULERS - 1) / SCHEDULERS) / REGISTER_GRAIN *
           REGISTER_GRAIN;
}

/* A wgmma's matrices cannot be spilled. `setmaxnreg` does not raise the limit. */
static bool check_matrix_registers(check_context *checker, const ir_function *code,
                                   uint32_t instruction)
{
    ptx_node cause;
    const uint64_t limit = register_limit(checker, code->symbol, &cause);
    uint64_t needed = BESIDE_MATRICES;

    FOR_EACH_REGISTER(operand, code, instruction)
        needed += operand->place == IR_IN_VECTOR;
    if (limit == 0 || needed <= limit)
        return true;
    check_error(checker, CODE_RESOURCE_LIMIT, code->instructions[instruction].node,
                "this instruction needs %" PRIu64
                " registers, but a thread of '%s' can have only %" PRIu64,
                needed, symbol_name(checker->symbols, code->symbol), limit);
    check_note(checker, cause, "this sets the limit");
    return false;
}

/* `results` has the symbols of the `.param` variables that earlier calls return into. */
static void check_result_load(check_context *checker, const ir_function *code, uint32_t instruction,
                              map *results)
{
    FOR_EACH_OPERAND(operand, code, instruction) {
        const symbol_entry *symbol = operand->kind == IR_VARIABLE ? ir_symbol(code, operand) : NULL;

        if (symbol && symbol->declared->kind == PTX_SYMBOL_VARIABLE && symbol->declared->function &&
            symbol->declared->space == ISA_SPACE_PARAM &&
            (*map_slot(code->memory, results, symbol_id(checker->symbols, symbol)))++ == 0) {
            check_error(checker, CODE_BAD_CALL, operand->node,
                        "'%s' cannot be read: no earlier call returns into it",
                        symbol_name(checker->symbols, symbol));
            check_note(checker, NO_NODE,
                       "a '.param' variable only passes values; keep others in '.reg' or '.local'");
        }
    }
}

static void note_results(const ir_function *code, uint32_t instruction, map *results)
{
    const ir_call call = ir_call_of(code, instruction);

    if (!call.results)
        return;
    FOR_EACH_PART(result, call.results) {
        if (result->kind == IR_VARIABLE)
            *map_slot(code->memory, results, result->symbol) = 1;
    }
}

void check_assembly(check_context *checker, const ir_function *code, const index_list *instructions)
{
    /* Before PTX 2.0, a `.param` in the body of a kernel was a parameter of that kernel. */
    const isa_version version = checker->symbols->header.version;
    const bool has_call_variables = version == 0 || version >= ISA_VERSION(2, 0);
    map results = {0};
    bool matrices_fit = true;

    for (size_t at = 0; at < instructions->count; at++) {
        const uint32_t i = instructions->items[at];

        if (ir_has_effect(code, i, ISA_EFFECT_calls))
            note_results(code, i, &results);
        else if (ir_spelling(code, i)->issues == ISA_COMPLETION_wgmma_group)
            matrices_fit = matrices_fit && check_matrix_registers(checker, code, i);
        else if (has_call_variables)
            check_result_load(checker, code, i, &results);
    }
}
