#include "analysis/values/accesses.h"

#include "analysis/actions.h"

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
        .lanes = how->lanes,
        .role = (uint8_t)written->description->role,
        .space = (uint8_t)written->space};

    if (how->is_partial || !isa_role_touches_memory(access.role))
        access.size = 0;
    if (access.space == ISA_SPACE_GENERIC && passes_as_generic(flow, &access))
        access.address.form = FLOW_GENERIC;
    return access;
}

/* In `[map, {x, y}]` the tensor map is read, whichever way the tensor's data go. */
static flow_access evaluate_tensor_map(flow_function *flow, uint32_t instruction, ir_access written)
{
    written.description = written.description->parts;
    written.space = ISA_SPACE_GENERIC;
    written.bytes = written.description->access.bytes;
    written.size = written.alignment = NULL;

    flow_access access = evaluate(flow, instruction, &written);

    access.role = ISA_ROLE_LOAD;
    access.size = written.bytes;
    return access;
}

static void add_accesses(flow_function *flow, uint32_t instruction, access_list *list)
{
    ir_access written[IR_MAX_ACCESSES];
    const size_t count = ir_accesses_of(flow->code, instruction, written);

    for (size_t i = 0; i < count; i++) {
        if (ir_access_is_plain(&written[i]) && written[i].space != ISA_SPACE_TMEM)
            VECTOR_PUSH(flow->memory, list, evaluate(flow, instruction, &written[i]));
        else if (written[i].description->part_count > 0 &&
                 written[i].description->parts->purpose == ISA_PURPOSE_tensor_map)
            VECTOR_PUSH(flow->memory, list, evaluate_tensor_map(flow, instruction, written[i]));
    }
}

ALL_INLINED const flow_accesses *flow_accesses_of(flow_function *flow)
{
    if (flow->accesses)
        return flow->accesses;

    flow_accesses *result = ARENA_NEW(flow->memory, flow_accesses);
    access_list list = {0};

    FOR_EACH_ACTION(action, flow) {
        if (flow_can_run(flow, *action))
            add_accesses(flow, *action, &list);
    }
    *result = (flow_accesses){list.items, list.count};
    return flow->accesses = result;
}

/* How many bytes at the end of a load's vector nothing reads. */
static uint32_t unused_tail(flow_function *flow, const flow_access *load)
{
    const ir_operand *results = ir_operands(flow->code, load->instruction);
    uint32_t used = results->kind == IR_VECTOR ? results->count : 0;

    if (!used)
        return 0;
    for (; used > 0; used--) {
        const ir_operand *last = &ir_parts(results)[used - 1];

        if (last->kind == IR_REGISTER &&
            flow_is_used(flow->definitions, flow_definition_made(flow, last)))
            break;
    }
    return load->size / results->count * (results->count - used);
}

static bool takes_bits_apart(const ir_function *code, uint32_t instruction)
{
    const isa_spelling *spelling = ir_spelling(code, instruction);

    switch (spelling->operation) {
    case ISA_OPERATION_and:
    case ISA_OPERATION_extract:
    case ISA_OPERATION_shift_right:
    case ISA_OPERATION_convert:
        return true;
    case ISA_OPERATION_copy:
        return ir_operands(code, instruction)->kind == IR_VECTOR;
    default:
        return spelling->operation == ISA_OPERATION_NONE && spelling->work_class == ISA_CLASS_move;
    }
}

static bool selects(const ir_function *code, uint32_t instruction)
{
    return ir_spelling(code, instruction)->operation == ISA_OPERATION_select;
}

/* Whether only such instructions read a result. */
static bool is_only_read_by(flow_function *flow, const ir_operand *result,
                            bool (*test)(const ir_function *code, uint32_t instruction))
{
    if (result->kind != IR_REGISTER)
        return false;

    const uint32_t definition = flow_definition_made(flow, result);
    const uint32_t readers = graph_degree(&flow->definitions->readers, definition);

    FOR_EACH_TARGET(reader, &flow->definitions->readers, definition) {
        if (!test(flow->code, *reader))
            return false;
    }
    return readers > 0 && graph_degree(&flow->definitions->merges, definition) == 0;
}

static bool is_plain_load(const flow_function *flow, const flow_access *access)
{
    return ir_spelling(flow->code, access->instruction)->operation == ISA_OPERATION_load;
}

/* How far past its variable's end the access may go. */
static uint64_t harmless_excess(flow_function *flow, const flow_access *access,
                                const symbol_facts *declared)
{
    const uint64_t over = is_plain_load(flow, access) ? declared->size % access->size : 0;

    if (over == 0 || declared->alignment < access->size)
        return 0;

    const ir_operand *results = ir_operands(flow->code, access->instruction);
    const uint32_t element = access->size / (results->kind == IR_VECTOR ? results->count : 1);
    const uint64_t used = access->size - unused_tail(flow, access);

    /* The last element in use may itself hold some padding. */
    if (used <= over ||
        (used - element < over &&
         is_only_read_by(
             flow, results->kind == IR_VECTOR ? &ir_parts(results)[used / element - 1] : results,
             takes_bits_apart)))
        return access->size - over;
    return 0;
}

uint64_t flow_extent_of(flow_function *flow, const flow_access *access)
{
    if (access->size > 0)
        return access->size;

    const uint32_t at = access->instruction;
    const isa_access *how = &flow_description_of(flow, access)->access;
    const ir_operand *stride = ir_operand_for(flow->code, at, ISA_PURPOSE_row_stride);

    if (!stride)
        return (uint64_t)how->rows * how->row_bytes;

    const uint64_t bits = (uint64_t)small_constant(flow, at, stride, INT32_MAX) *
                          isa_type_bits(ir_spelling(flow->code, at)->types[0]);

    return (how->rows - 1U) * bits / 8 + how->row_bytes;
}

uint64_t flow_valid_starts(flow_function *flow, const flow_access *access)
{
    const symbol_entry *variable = flow_variable_of(flow, &access->address);
    const uint64_t extent = variable ? flow_extent_of(flow, access) : 0;

    if (extent == 0 || flow_is_wrong_space(flow, &access->address, access->space))
        return UINT64_MAX;

    const symbol_facts *declared = variable->declared;

    /* The launch decides how much shared memory lies behind an external name. */
    if (declared->size == 0 || declared->size > INT64_MAX ||
        (declared->linkage == PTX_LINKAGE_EXTERN && declared->space == ISA_SPACE_SHARED))
        return UINT64_MAX;

    const uint64_t size = declared->size + harmless_excess(flow, access, declared);

    return size < extent ? 0 : size - extent + 1;
}

bool flow_may_discard(flow_function *flow, const flow_access *load)
{
    return is_plain_load(flow, load) &&
           (unused_tail(flow, load) > 0 ||
            is_only_read_by(flow, ir_operands(flow->code, load->instruction), selects));
}
