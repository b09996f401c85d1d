/* A value is taken as a sum of products of the special registers below, plus anything else. Each
 * product is a set of them, and a sum is a set of products, with a bit for each. */
#include "analysis/values/flat.h"

#include <string.h>

#include "analysis/definitions.h"

enum {
    SIZE_X = 1 << 0,
    SIZE_Y = 1 << 1,
    BLOCK_X = 1 << 2,
    TID_X = 1 << 3,
    TID_Y = 1 << 4,
    TID_Z = 1 << 5
};

typedef uint64_t terms;

#define TERM(factors) ((terms)1 << (factors))

static terms terms_of_special(const flow_function *flow, const ir_operand *special)
{
    const char *name = ir_symbol(flow->code, special)->declared->special->name;
    const unsigned axis = special->component - 1U;

    if (strcmp(name, "%tid") == 0 && axis < 3)
        return TERM(TID_X << axis);
    if (strcmp(name, "%ntid") == 0 && axis < 2)
        return TERM(SIZE_X << axis);
    return strcmp(name, "%ctaid") == 0 && axis == 0 ? TERM(BLOCK_X) : 0;
}

static terms terms_of(flow_function *flow, const terms *sums, const ir_operand *operand)
{
    if (operand->kind == IR_SPECIAL)
        return terms_of_special(flow, operand);
    return operand->kind == IR_REGISTER && operand->is_read
               ? sums[flow_definition_read(flow, operand)]
               : 0;
}

static terms thread_terms(terms sum)
{
    return sum & ~(TERM(TID_X) - 1);
}

/* Whether it has a part of a thread's number, in its block or in a grid along x, but not all. */
static bool is_unfinished(terms sum)
{
    const terms plane = TERM(TID_X) | TERM(TID_Y | SIZE_X), own = thread_terms(sum);

    return own != 0 && own != plane && own != (plane | TERM(TID_Z | SIZE_X | SIZE_Y)) &&
           !(own == TERM(TID_X) && (sum & TERM(BLOCK_X | SIZE_X)));
}

/* False if a part of a thread's number is multiplied by anything but the size of the block. */
static bool multiply(terms a, terms b, terms *product)
{
    const terms sizes = TERM(SIZE_X) | TERM(SIZE_Y) | TERM(SIZE_X | SIZE_Y);

    *product = 0;
    if ((is_unfinished(a) && (!b || (b & ~sizes))) || (is_unfinished(b) && (!a || (a & ~sizes))))
        return false;
    if ((thread_terms(a) && !is_unfinished(a)) || (thread_terms(b) && !is_unfinished(b)))
        return true;
    for (; a; a &= a - 1) {
        for (terms rest = b; rest; rest &= rest - 1)
            *product |= TERM(__builtin_ctzll(a) | __builtin_ctzll(rest));
    }
    return true;
}

/* False unless the write is a copy, a sum or such a product. */
static bool follow(flow_function *flow, const terms *sums, const flow_definition *write, terms *out)
{
    const ir_operation operation = flow->code->instructions[write->instruction].form->operation;
    const ir_operand *sources = ir_operands(flow->code, write->instruction) + 1;
    terms in[IR_MAX_SOURCES] = {0};

    if ((operation.op != ISA_OPERATION_copy && operation.op != ISA_OPERATION_add &&
         operation.op != ISA_OPERATION_multiply) ||
        sources[-1].kind != IR_REGISTER || sources->kind == IR_VECTOR)
        return false;
    for (size_t i = 0; i < operation.source_count; i++)
        in[i] = terms_of(flow, sums, &sources[i]);
    if (operation.op == ISA_OPERATION_multiply && !multiply(in[0], in[1], out))
        return false;
    *out |= operation.op == ISA_OPERATION_multiply ? in[2] : in[0] | in[1];
    return true;
}

/* A division by %ntid.x takes a thread's number apart again. */
static bool tells_shape(flow_function *flow, const terms *sums, uint32_t instruction)
{
    const isa_operation operation = ir_spelling(flow->code, instruction)->operation;
    const bool divides = operation == ISA_OPERATION_divide || operation == ISA_OPERATION_remainder;

    FOR_EACH_OPERAND(operand, flow->code, instruction) {
        const terms sum = terms_of(flow, sums, operand);

        if (is_unfinished(sum) || (divides && sum == TERM(SIZE_X)))
            return true;
    }
    return false;
}

static bool only_numbers_threads(flow_function *flow, arena *scratch)
{
    const flow_definitions *all = flow_definitions_of(flow);
    terms *sums = ARENA_ARRAY(scratch, terms, all->count);
    bool *is_followed = ARENA_ARRAY(scratch, bool, flow->code->instruction_count);

    for (uint32_t i = FLOW_FIRST_DEFINITION; i < all->count; i++) {
        if (!flow_is_write(all, i) || !follow(flow, sums, &all->items[i], &sums[i]))
            continue;
        if (is_unfinished(sums[i]) && graph_degree(&all->merges, i) > 0)
            return false;
        is_followed[all->items[i].instruction] = true;
    }
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (!is_followed[i] && tells_shape(flow, sums, i))
            return false;
    }
    return true;
}

bool flow_is_flat(flow_function *flow)
{
    if (flow->is_flat)
        return *flow->is_flat;

    const ir_launch *launch = &flow->launch;
    arena *scratch = arena_child(flow->memory);
    bool *is_flat = ARENA_NEW(flow->memory, bool);

    *is_flat = launch->size[1] <= 1 && launch->size[2] <= 1 && only_numbers_threads(flow, scratch);
    arena_free(scratch);
    flow->is_flat = is_flat;
    return *is_flat;
}
