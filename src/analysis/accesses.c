#include "analysis/accesses.h"

#include "analysis/operation.h"

enum {
    MATRIX_ROW_SIZE = 16,
    BULK_ALIGNMENT = 16
};

typedef VECTOR(flow_access) access_list;

static void measure_copy(flow_function *flow, const sema_operands *operands, flow_access *access)
{
    const ptx_node operand = sema_operand_named(flow->module, operands, "size");
    const flow_value size = flow_operand_value(flow, access->instruction, operand);
    const bool is_bulk = isa_has(operands->spelling, ISA_MOD_bulk);
    /* These may leave out some of the bytes. */
    const bool is_partial =
        isa_has(operands->spelling, ISA_MOD_cp_mask) ||
        (access->role == ISA_ROLE_LOAD &&
         (is_bulk ? isa_has(operands->spelling, ISA_MOD_ignore_oob) : operands->count > 3));

    if (is_bulk)
        access->alignment = BULK_ALIGNMENT;
    if (!flow_is_constant(&size) || size.bits == 0 || size.bits > UINT32_MAX)
        return;
    if (!is_bulk)
        access->alignment = (uint16_t)size.bits;
    if (!is_partial)
        access->size = (uint32_t)size.bits;
}

static void measure(flow_function *flow, const sema_operands *operands, flow_access *access)
{
    const isa_spelling *spelling = operands->spelling;

    if (access->role == ISA_ROLE_IN)
        return;
    if (access->operand.id == sema_operand_named(flow->module, operands, "mbar").id ||
        (spelling->opcode == ISA_OP_cp && isa_has(spelling, ISA_MOD_mbarrier)))
        access->size = access->alignment = ISA_MBARRIER_SIZE;
    else if (isa_moved_bytes(spelling) > 0)
        access->size = access->alignment = (uint16_t)isa_moved_bytes(spelling);
    else if (spelling->opcode == ISA_OP_ldmatrix || spelling->opcode == ISA_OP_stmatrix)
        access->size = access->alignment = MATRIX_ROW_SIZE;
    else if (spelling->opcode == ISA_OP_cp)
        measure_copy(flow, operands, access);
}

/* The `base + offset` of `[base + offset]`, with or without `.unified`, or of `array[index]`. */
static ptx_node inside_brackets(const ptx_module *module, ptx_node operand)
{
    if (node_kind(module, operand) == PTX_NODE_MEMBER)
        operand = node_first_child(module, operand);
    return node_kind(module, operand) == PTX_NODE_ADDRESS ? node_first_child(module, operand)
                                                          : operand;
}

/* ptxas converts a variable that the access itself names. For tcgen05.commit it keeps only the low
 * half of a generic address, which is the shared one, and Triton relies on that. */
static bool passes_as_generic(const flow_function *flow, const flow_access *access)
{
    const flow_instruction *at = &flow->instructions[access->instruction];

    return access->address.origin.id == at->node.id ||
           (at->spelling->opcode == ISA_OP_tcgen05 && isa_has(at->spelling, ISA_MOD_commit) &&
            access->address.space == ISA_SPACE_SHARED);
}

static void add_accesses(flow_function *flow, uint32_t instruction, access_list *list)
{
    sema_operands operands;

    flow_operands_of(flow, instruction, &operands);
    for (size_t i = 0; operands.signature && i < operands.count; i++) {
        const isa_operand *operand = &operands.signature->operands[i];

        if (operand->shape != ISA_SHAPE_ADDRESS || operand->space == ISA_SPACE_TMEM)
            continue;

        flow_access access = {
            .address = flow_operand_value(flow, instruction,
                                          inside_brackets(flow->module, operands.nodes[i])),
            .instruction = instruction,
            .operand = operands.nodes[i],
            .alignment = 1,
            .role = (uint8_t)operand->role,
            .space = (uint8_t)operand->space};

        if (access.space == ISA_SPACE_GENERIC && passes_as_generic(flow, &access))
            access.address.form = FLOW_GENERIC;
        measure(flow, &operands, &access);
        VECTOR_PUSH(flow->memory, list, access);
    }
}

const flow_accesses *flow_accesses_of(flow_function *flow)
{
    if (flow->accesses)
        return flow->accesses;

    flow_accesses *result = ARENA_NEW(flow->memory, flow_accesses);
    access_list list = {0};

    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        if (!flow_is_arithmetic(flow->instructions[i].spelling) && flow_can_run(flow, i))
            add_accesses(flow, i, &list);
    }
    *result = (flow_accesses){list.items, list.count};
    return flow->accesses = result;
}

bool flow_is_out_of_bounds(const flow_function *flow, const flow_access *access)
{
    const symbol_entry *variable = flow_variable_of(flow, &access->address);

    if (!variable || access->size == 0 || access->address.known != FLOW_ALL_BITS ||
        flow_is_wrong_space(flow, &access->address, access->space))
        return false;

    const symbol_facts *declared = variable->declared;

    /* The launch decides how much shared memory lies behind an external name. */
    if (declared->size == 0 ||
        (declared->linkage == PTX_LINKAGE_EXTERN && declared->space == ISA_SPACE_SHARED))
        return false;
    return access->size > declared->size || access->address.bits > declared->size - access->size;
}
