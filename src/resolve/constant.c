#include "resolve/constant.h"

#include <string.h>

#include "ast/schema.h"
#include "resolve/literal.h"

#define BASE_KINDS (KIND(NAME) | KIND(MEMBER) | KIND(SUBSCRIPT) | KIND(APPLY))

typedef struct operand {
    ptx_constant_kind kind;
    uint64_t bits;
} operand;

enum {
    INLINE_DEPTH = 32
};

typedef struct evaluation {
    arena *memory;
    const ptx_module *module;
    ptx_node root, base;
    operand *stack; /* `inline_stack`, until that is full */
    size_t depth, capacity;
    operand inline_stack[INLINE_DEPTH];
} evaluation;

static bool is_float(operand value)
{
    return value.kind == PTX_CONSTANT_F32 || value.kind == PTX_CONSTANT_F64;
}

static double as_double(operand value)
{
    const uint32_t narrow_bits = (uint32_t)value.bits;
    float narrow;
    double wide;

    memcpy(&narrow, &narrow_bits, sizeof narrow);
    memcpy(&wide, &value.bits, sizeof wide);
    return value.kind == PTX_CONSTANT_F32 ? narrow : wide;
}

double constant_as_double(constant_value value)
{
    return as_double((operand){value.kind, value.bits});
}

static operand from_double(double value)
{
    operand result = {.kind = PTX_CONSTANT_F64};

    memcpy(&result.bits, &value, sizeof value);
    return result;
}

static operand from_truth(bool value)
{
    return (operand){PTX_CONSTANT_S64, value};
}

/* False if `op` is not a comparison. */
static bool compare(atom op, bool less, bool equal, bool greater, operand *result)
{
    if (op < ATOM_LESS || op > ATOM_NOT_EQUAL)
        return false;
    *result = from_truth(op == ATOM_LESS            ? less
                         : op == ATOM_GREATER       ? greater
                         : op == ATOM_LESS_EQUAL    ? less || equal
                         : op == ATOM_GREATER_EQUAL ? greater || equal
                                                    : equal == (op == ATOM_EQUAL));
    return true;
}

static constant_fault combine_floats(atom op, double a, double b, operand *result)
{
    if (compare(op, (a < b), a == b, (a > b), result))
        return CONSTANT_VALID;
    if (op != ATOM_PLUS && op != ATOM_MINUS && op != ATOM_TIMES && op != ATOM_DIVIDE)
        return CONSTANT_NEEDS_INTEGER;
    if (op == ATOM_DIVIDE && b == 0)
        return CONSTANT_DIVISION_BY_ZERO;
    *result = from_double(op == ATOM_PLUS    ? a + b
                          : op == ATOM_MINUS ? a - b
                          : op == ATOM_TIMES ? a * b
                                             : a / b);
    return CONSTANT_VALID;
}

static constant_fault divide(uint64_t a, uint64_t b, operand *result)
{
    if (b == 0)
        return CONSTANT_DIVISION_BY_ZERO;
    if (result->kind == PTX_CONSTANT_U64)
        result->bits = a / b;
    else if ((int64_t)a == INT64_MIN && (int64_t)b == -1)
        return CONSTANT_DIVISION_OVERFLOW;
    else
        result->bits = (uint64_t)((int64_t)a / (int64_t)b);
    return CONSTANT_VALID;
}

/* The count is taken modulo 64, as ptxas takes it. */
static operand shift(atom op, operand value, uint64_t count)
{
    const bool fills = value.kind == PTX_CONSTANT_S64 && (int64_t)value.bits < 0;

    count %= 64;
    if (op == ATOM_SHIFT_LEFT)
        value.bits <<= count;
    else
        value.bits = fills ? ~(~value.bits >> count) : value.bits >> count;
    return value;
}

/* PTX ISA, "Integer Constant Expression Evaluation". */
static constant_fault combine_integers(atom op, operand left, operand right, operand *result)
{
    const bool is_signed = left.kind == PTX_CONSTANT_S64 && right.kind == PTX_CONSTANT_S64;
    const uint64_t a = left.bits, b = right.bits;
    const bool less = is_signed ? (int64_t)a < (int64_t)b : a < b;

    if (compare(op, less, a == b, !less && a != b, result))
        return CONSTANT_VALID;
    result->kind = is_signed ? PTX_CONSTANT_S64 : PTX_CONSTANT_U64;
    switch (op) {
    case ATOM_DIVIDE:
        return divide(a, b, result);
    case ATOM_REMAINDER:
        if (b == 0)
            return CONSTANT_DIVISION_BY_ZERO;
        *result = (operand){PTX_CONSTANT_U64, a % b};
        break;
    case ATOM_SHIFT_LEFT:
    case ATOM_SHIFT_RIGHT:
        *result = shift(op, left, b);
        break;
    case ATOM_AND:
    case ATOM_OR:
        *result = from_truth(op == ATOM_AND ? a && b : a || b);
        break;
    default:
        result->bits = op == ATOM_PLUS      ? a + b
                       : op == ATOM_MINUS   ? a - b
                       : op == ATOM_TIMES   ? a * b
                       : op == ATOM_BIT_AND ? a & b
                       : op == ATOM_BIT_OR  ? a | b
                                            : a ^ b;
    }
    return CONSTANT_VALID;
}

static constant_fault apply_binary(atom op, operand *left, operand right)
{
    if (is_float(*left) != is_float(right))
        return CONSTANT_MIXED_TYPES;
    if (is_float(right))
        return combine_floats(op, as_double(*left), as_double(right), left);
    return combine_integers(op, *left, right, left);
}

static constant_fault apply_unary(atom op, operand *value)
{
    if (op == ATOM_PLUS)
        return CONSTANT_VALID;
    if (op == ATOM_MINUS && is_float(*value))
        *value = from_double(-as_double(*value));
    else if (is_float(*value))
        return CONSTANT_NEEDS_INTEGER;
    else if (op == ATOM_MINUS)
        value->bits = -value->bits;
    else if (op == ATOM_NOT)
        *value = from_truth(value->bits == 0);
    else
        *value = (operand){PTX_CONSTANT_U64, ~value->bits};
    return CONSTANT_VALID;
}

static constant_fault apply_cast(const char *type, operand *value)
{
    const bool is_signed = strcmp(type, ".s64") == 0;

    if (!is_signed && strcmp(type, ".u64") != 0)
        return CONSTANT_BAD_CAST;
    if (is_float(*value))
        return CONSTANT_NEEDS_INTEGER;
    value->kind = is_signed ? PTX_CONSTANT_S64 : PTX_CONSTANT_U64;
    return CONSTANT_VALID;
}

static constant_fault apply_choice(operand *operands)
{
    if (is_float(operands[0]) || is_float(operands[1]) || is_float(operands[2]))
        return CONSTANT_NEEDS_INTEGER;
    operands[0] = operands[operands[0].bits ? 1 : 2];
    return CONSTANT_VALID;
}

static void push(evaluation *run, operand value)
{
    if (run->depth == run->capacity) {
        const bool is_inline = run->stack == run->inline_stack;

        run->capacity *= 2;
        run->stack =
            arena_resize(run->memory, is_inline ? NULL : run->stack, run->capacity, sizeof value);
        if (is_inline)
            memcpy(run->stack, run->inline_stack, sizeof run->inline_stack);
    }
    run->stack[run->depth++] = value;
}

static constant_fault push_literal(evaluation *run, ptx_node node)
{
    const constant_value value = literal_value(run->module, node);
    const ptx_node parent = node_parent(run->module, node);

    push(run, (operand){value.kind, value.bits});
    if (value.kind == PTX_CONSTANT_F32 && node_kind(run->module, parent) != PTX_NODE_LIST)
        return CONSTANT_EXACT_FLOAT;
    return value.fault;
}

/* Whether the node can be part of a constant. */
static bool has_value(const ptx_module *module, ptx_node node)
{
    const ptx_node child = node_first_child(module, node);

    if (node_kind(module, node) == PTX_NODE_LIST)
        return child.id && !node_next_sibling(module, child).id;
    if (node_kind(module, node) == PTX_NODE_BINARY)
        return node_atom(module, node) != ATOM_ASSIGN;
    return kind_in(node_kind(module, node),
                   KIND(INTEGER) | KIND(FLOAT) | KIND(UNARY) | KIND(CAST) | KIND(CONDITIONAL));
}

/* Replaces the values of the node's children, on top of the stack, with its own. */
static constant_fault reduce(evaluation *run, ptx_node node)
{
    const atom op = node_atom(run->module, node);

    switch (node_kind(run->module, node)) {
    case PTX_NODE_INTEGER:
    case PTX_NODE_FLOAT:
        return push_literal(run, node);
    case PTX_NODE_UNARY:
        return apply_unary(op, &run->stack[run->depth - 1]);
    case PTX_NODE_CAST:
        return apply_cast(node_text(run->module, node), &run->stack[run->depth - 1]);
    case PTX_NODE_BINARY:
        run->depth--;
        if (node_first_child(run->module, node).id == run->base.id &&
            is_float(run->stack[run->depth]))
            return CONSTANT_NEEDS_INTEGER;
        return apply_binary(op, &run->stack[run->depth - 1], run->stack[run->depth]);
    case PTX_NODE_CONDITIONAL:
        run->depth -= 2;
        return apply_choice(&run->stack[run->depth - 1]);
    default:
        return CONSTANT_VALID;
    }
}

static constant_value faulty(constant_fault fault, ptx_node culprit)
{
    return (constant_value){.kind = PTX_CONSTANT_S64, .fault = fault, .culprit = culprit};
}

/* The base counts as 0, which gives all that follows its `+` the precedence that ptxas gives it. */
static constant_value evaluate_tree(evaluation *run)
{
    for (tour at = {run->root, false}; at.node.id; at = tour_step(run->module, run->root, at)) {
        constant_fault fault = CONSTANT_VALID;

        if (at.node.id == run->base.id) {
            push(run, (operand){PTX_CONSTANT_S64, 0});
            at.leaving = true;
        } else if (at.leaving) {
            fault = reduce(run, at.node);
        } else if (!has_value(run->module, at.node)) {
            fault = CONSTANT_NO_VALUE;
        }
        if (fault != CONSTANT_VALID)
            return faulty(fault, at.node);
    }
    return (constant_value){
        .kind = run->stack[0].kind, .bits = run->stack[0].bits, .base = run->base};
}

static ptx_node leftmost(const ptx_module *module, ptx_node node)
{
    while (kind_in(node_kind(module, node), KIND(BINARY) | KIND(CONDITIONAL)))
        node = node_first_child(module, node);
    return node;
}

/* `name+4`, which nearly every expression in real code is. */
static bool is_plain_offset(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_BINARY && node_atom(module, node) == ATOM_PLUS &&
           node_kind(module, node_first_child(module, node)) == PTX_NODE_NAME &&
           node_kind(module, node_last_child(module, node)) == PTX_NODE_INTEGER;
}

constant_value constant_evaluate(arena *memory, const ptx_module *module, ptx_node expression)
{
    const ptx_node_kind kind = node_kind(module, expression);

    if (kind == PTX_NODE_INTEGER || kind == PTX_NODE_FLOAT)
        return literal_value(module, expression);
    if (kind_in(kind, BASE_KINDS))
        return (constant_value){.kind = PTX_CONSTANT_S64, .base = expression};
    if (!expression.id)
        return faulty(CONSTANT_NO_VALUE, expression);

    if (is_plain_offset(module, expression)) {
        constant_value offset = literal_value(module, node_last_child(module, expression));

        offset.base =
            offset.fault == CONSTANT_VALID ? node_first_child(module, expression) : NO_NODE;
        return offset;
    }

    const ptx_node first = leftmost(module, expression);
    const ptx_node joint = node_parent(module, first);
    evaluation run = {
        .memory = memory, .module = module, .root = expression, .capacity = INLINE_DEPTH};

    run.stack = run.inline_stack;
    if (kind_in(node_kind(module, first), BASE_KINDS)) {
        if (node_atom(module, joint) == ATOM_MINUS &&
            !kind_in(node_kind(module, node_next_sibling(module, first)), BASE_KINDS))
            return faulty(CONSTANT_MINUS_OFFSET, joint);
        if (node_atom(module, joint) == ATOM_PLUS)
            run.base = first;
    }

    const constant_value value = evaluate_tree(&run);

    if (run.stack != run.inline_stack)
        arena_release(run.stack);
    return value;
}

typedef struct evaluation_job {
    const ptx_module *module;
    ptx_node expression;
    constant_value value;
} evaluation_job;

static void evaluate_constant(arena *memory, void *context)
{
    evaluation_job *job = context;

    job->value = constant_evaluate(memory, job->module, job->expression);
    if (!constant_is_plain(job->value))
        arena_fail(memory, PTX_ERROR_INPUT);
}

ptx_status ptx_evaluate(const ptx_module *module, ptx_node expression, ptx_constant_kind *kind,
                        uint64_t *bits)
{
    evaluation_job job = {.module = module, .expression = node_checked(module, expression)};

    if (!job.expression.id)
        return PTX_ERROR_ARGUMENT;

    const ptx_status status = arena_scratch(ptx_module_allocator(module), evaluate_constant, &job);

    if (status == PTX_OK) {
        *kind = job.value.kind;
        *bits = job.value.bits;
    }
    return status;
}
