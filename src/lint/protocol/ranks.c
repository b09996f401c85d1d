#include "lint/protocol/ranks.h"

#include <string.h>

#include "analysis/values/fold.h"
#include "analysis/values/transfer.h"
#include "analysis/values/values.h"
#include "resolve/declaration.h"
#include "resolve/literal.h"

struct lint_rank {
    flow_function *flow;
    lint_cluster cluster;
    uint32_t rank;
    uint64_t *values; /* by definition, like `is_known` */
    bool *is_known;
};

lint_cluster lint_declared_cluster(const flow_function *flow)
{
    const ptx_node shape =
        function_directive(flow->module, flow->code->symbol, ".reqnctapercluster");
    uint64_t size = shape.id != 0, along_x = 0;

    FOR_EACH_CHILD(extent, flow->module, shape) {
        if (node_kind(flow->module, extent) != PTX_NODE_INTEGER)
            continue;
        size = saturating_product(size, literal_integer(flow->module, extent));
        along_x = along_x ? along_x : size;
    }
    return (lint_cluster){size < UINT32_MAX ? (uint32_t)size : UINT32_MAX, along_x == size};
}

static bool read_special(const lint_rank *block, const ir_operand *operand, uint64_t *value)
{
    const char *name = ir_symbol(block->flow->code, operand)->declared->special->name;
    const bool is_along_x = block->cluster.lies_along_x && operand->component == 1;

    *value = block->rank;
    if (strcmp(name, "%cluster_ctarank") == 0 ||
        (is_along_x && (strcmp(name, "%cluster_ctaid") == 0 || strcmp(name, "%ctaid") == 0)))
        return true;
    *value = block->cluster.size;
    return strcmp(name, "%cluster_nctarank") == 0 ||
           (is_along_x && strcmp(name, "%cluster_nctaid") == 0);
}

bool lint_rank_reads(const lint_rank *block, uint32_t instruction, const ir_operand *operand,
                     uint64_t *value)
{
    const flow_value plain = flow_operand_value(block->flow, instruction, operand);

    *value = plain.bits;
    if (flow_is_constant(&plain))
        return true;
    if (operand->kind == IR_SPECIAL)
        return read_special(block, operand, value);
    if (operand->kind != IR_REGISTER || operand->component || operand->has_suffix)
        return false;

    const uint32_t definition = flow_definition_read(block->flow, operand);

    *value = (block->values[definition] + ir_offset(operand)) ^ operand->is_inverted;
    return block->is_known[definition];
}

static bool evaluate(const lint_rank *block, const flow_definition *write, uint64_t *result)
{
    const ir_operation operation = flow_operation_of(block->flow, write);
    const ir_operand *operands = ir_operands(block->flow->code, write->instruction) + 1;
    uint64_t sources[IR_MAX_SOURCES] = {0};

    for (size_t i = 0; operation.op && i < operation.source_count; i++) {
        if (!lint_rank_reads(block, write->instruction, &operands[i], &sources[i]))
            return false;
    }
    return operation.op && flow_fold(&operation, sources, result);
}

const lint_rank *lint_rank_new(flow_function *flow, lint_cluster cluster, uint32_t rank)
{
    const flow_definitions *all = flow_definitions_of(flow);
    lint_rank *block = ARENA_NEW(flow->memory, lint_rank);

    *block = (lint_rank){flow, cluster, rank, ARENA_ARRAY(flow->memory, uint64_t, all->count),
                         ARENA_ARRAY(flow->memory, bool, all->count)};
    for (uint32_t i = FLOW_FIRST_DEFINITION; i < all->count; i++)
        block->is_known[i] =
            flow_is_write(all, i) && evaluate(block, &all->items[i], &block->values[i]);
    return block;
}

bool lint_rank_guard_is(const lint_rank *block, uint32_t instruction, bool outcome)
{
    const ir_operand *guard = ir_guard(block->flow->code, instruction);
    uint64_t value;

    return guard && lint_rank_reads(block, instruction, guard, &value) && (value & 1) == outcome;
}

bool lint_rank_can_take(const lint_rank *block, uint32_t from, uint32_t to)
{
    const ir_function *code = block->flow->code;
    const uint32_t last = ir_last_instruction(code, from);

    return last == NO_INDEX || graph_degree(&code->successors, from) < 2 ||
           !lint_rank_guard_is(block, last, to == from + 1);
}
