#include "analysis/values/accesses.h"

typedef VECTOR(flow_access) access_list;

/* The operand's value if it is there, constant and at most `most`; else 0. */
static uint32_t small_constant(flow_function *flow, uint32_t instruction, const ir_operand *operand,
                               uint32_t most)
{
    const flow_value value = flow_operand_value(flow, instruction, operand);

    return flow_is_constant(&value) && value.bits <= most ? (uint32_t)value.bits : 0;
}

/* ptxas converts a variable that the access itself names. For tcgen05.commit it keeps only the low
 * half of a generic address, which is the shared one, and Triton relies on that. */
static bool passes_as_generic(const flow_function *flow, const flow_access *access)
{
    const ir_instruction *at = &flow->code->instructions[access->instruction];

    return access->address.origin.id == at->node.id ||
           (at->form->spelling->signals == ISA_COMPLETION_tcgen05_commit &&
            access->address.space == ISA_SPACE_SHARED);
}

static flow_access evaluate(flow_function *flow, uint32_t instruction, const ir_access *written)
{
    const isa_access *how = &written->description->access;
    const uint32_t alignment =
        written->alignment ? small_constant(flow, instruction, written->alignment, UINT16_MAX) : 0;
    flow_access access = {
        .address = flow_operand_value(flow, instruction, ir_base(written->operand)),
        .operand = written->operand,
        .instruction = instruction,
        .size = written->size ? small_constant(flow, instruction, written->size, UINT32_MAX)
                              : written->bytes,
        .alignment = (uint16_t)(alignment > how->alignment ? alignment : how->alignment),
        .role = (uint8_t)written->description->role,
        .space = (uint8_t)written->space};

    if (how->is_partial || !isa_role_touches_memory(access.role))
        access.size = 0;
    if (access.space == ISA_SPACE_GENERIC && passes_as_generic(flow, &access))
        access.address.form = FLOW_GENERIC;
    return access;
}

static void add_accesses(flow_function *flow, uint32_t instruction, access_list *list)
{
    ir_access written[IR_MAX_ACCESSES];
    const size_t count = ir_accesses_of(flow->code, instruction, written);

    for (size_t i = 0; i < count; i++) {
        if (ir_access_is_plain(&written[i]) && written[i].space != ISA_SPACE_TMEM)
            VECTOR_PUSH(flow->memory, list, evaluate(flow, instruction, &written[i]));
    }
}

const flow_accesses *flow_accesses_of(flow_function *flow)
{
    if (flow->accesses)
        return flow->accesses;

    flow_accesses *result = ARENA_NEW(flow->memory, flow_accesses);
    access_list list = {0};

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (!flow->code->instructions[i].form->is_arithmetic && flow_can_run(flow, i))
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
