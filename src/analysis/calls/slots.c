/* A register that is written once, with the address of a variable plus a constant, holds that
 * wherever it is read, so one walk finds the slots' addresses. Any other use of such an address
 * lets it escape. A pointer that was itself kept in a slot is followed in the next round. */
#include "analysis/calls/slots.h"

#include <string.h>

enum {
    MOST_ROUNDS = 4,
    WIDEST_SLOT = 8,        /* bytes */
    WIDEST_ACCESS = 64,     /* that is told apart from an escape */
    LARGEST_OBJECT = 65536, /* bytes */
    MANY_WRITES = 2
};

/* A place in the memory that flow_draft numbers. */
typedef struct place {
    uint32_t object; /* 0 for a value that is no such address */
    uint32_t size;   /* of the object */
    uint32_t offset;
    /* Where the source program's variable starts, which is as far back as a pointer may go. LLVM
     * packs all of a function's into one depot, and adds the start to its address first. */
    uint32_t start;
    bool is_depot; /* and nothing has been added yet */
} place;

typedef struct slot {
    place at;
    uint32_t bytes;
    bool is_shared; /* some access touches it only in part, or with other bytes */
    const symbol_entry
        *stand_in; /* a register that it is loaded into, whose declaration it takes */
    uint32_t reg;
} slot;

typedef struct promoter {
    flow_draft *draft;
    flow_callees *callees;
    arena *scratch;
    ir_function code;
    uint8_t *write_counts; /* by register, up to MANY_WRITES */
    uint32_t *held;        /* by register: 1 + the index in `places` of what it holds, or 0 */
    VECTOR(place) places;
    bool *was_read; /* by register: so far in the walk */
    map escapes;    /* from an object to 1 + the lowest offset that escapes */
    map owners;     /* from an object and the offset of a byte to 1 + an index in `slots` */
    VECTOR(slot) slots;
    edge_list accesses; /* from an instruction to an index in `slots` */
} promoter;

static place place_of_variable(promoter *promote, uint32_t instruction, const ir_operand *name)
{
    static const char depot[] = "__local_depot";
    const symbol_entry *variable = ir_symbol(&promote->code, name);
    const symbol_facts *declared = variable->declared;
    const uint32_t frame = promote->draft->frame_of.items[instruction];

    if (declared->size > LARGEST_OBJECT || !declared->function)
        return (place){0};
    if (declared->space == ISA_SPACE_PARAM)
        return (place){.object = map_get(&promote->draft->objects, map_pair(frame, name->symbol)),
                       .size = (uint32_t)declared->size};
    if (declared->space != ISA_SPACE_LOCAL)
        return (place){0};
    return (place){.object = draft_object(promote->draft, frame, name->symbol),
                   .size = (uint32_t)declared->size,
                   .is_depot = strncmp(symbol_name(promote->code.program->symbols, variable), depot,
                                       sizeof depot - 1) == 0};
}

static place advanced(place from, uint64_t amount)
{
    from.offset += (uint32_t)amount;
    if (from.is_depot)
        from.start = from.offset;
    from.is_depot = false;
    return from;
}

static void escape(promoter *promote, const place *at)
{
    uint32_t *lowest = map_slot(promote->scratch, &promote->escapes, at->object);
    const uint32_t from = at->start < at->size ? at->start : 0;

    if (!*lowest || from + 1 < *lowest)
        *lowest = from + 1;
}

static bool is_plain_name(const ir_operand *name)
{
    return !name->has_index && !name->has_suffix && !name->component && !name->is_negated;
}

/* Whether the instruction only gives a register of one write the address, or a constant more. */
static bool follow_address(promoter *promote, uint32_t instruction, const ir_operand *name,
                           place at)
{
    const ir_instruction *user = &promote->code.instructions[instruction];
    const ir_operand *operands = ir_operands(&promote->code, instruction);
    const isa_operation operation = user->form->spelling->operation;
    const bool adds =
        user->form->operation.op == ISA_OPERATION_add && operands[2].kind == IR_INTEGER;
    const bool copies = user->form->operation.op == ISA_OPERATION_copy ||
                        operation == ISA_OPERATION_to_generic ||
                        operation == ISA_OPERATION_from_generic;

    if ((!adds && !copies) || name != &operands[1] || !is_plain_name(name) ||
        operands->kind != IR_REGISTER || !ir_is_bare(operands) ||
        promote->write_counts[operands->reg] != 1 || promote->was_read[operands->reg] ||
        !promote->code.registers[operands->reg]->declared->function)
        return false;
    if (adds || name->has_offset)
        at = advanced(at, ir_offset(name) + (adds ? operands[2].bits : 0));
    VECTOR_PUSH(promote->scratch, &promote->places, at);
    promote->held[operands->reg] = (uint32_t)promote->places.count;
    return true;
}

/* The slot of exactly these bytes, or else a new one; it and all that it overlaps are then shared.
 */
static uint32_t claim_bytes(promoter *promote, place at, uint32_t bytes)
{
    const uint32_t known = map_get(&promote->owners, map_pair(at.object, at.offset));
    slot made = {.at = at, .bytes = bytes};

    if (known && promote->slots.items[known - 1].at.offset == at.offset &&
        promote->slots.items[known - 1].bytes == bytes)
        return known - 1;
    for (uint32_t byte = at.offset; byte < at.offset + bytes; byte++) {
        uint32_t *owner = map_slot(promote->scratch, &promote->owners, map_pair(at.object, byte));

        if (*owner)
            made.is_shared = promote->slots.items[*owner - 1].is_shared = true;
        *owner = (uint32_t)promote->slots.count + 1;
    }
    VECTOR_PUSH(promote->scratch, &promote->slots, made);
    return (uint32_t)promote->slots.count - 1;
}

/* Whether the instruction is a load or a store at the address, within its object. */
static bool follow_access(promoter *promote, uint32_t instruction, const ir_operand *name, place at)
{
    const ir_function *code = &promote->code;
    const isa_operation operation = ir_spelling(code, instruction)->operation;
    const bool is_load = operation == ISA_OPERATION_load;

    if ((!is_load && operation != ISA_OPERATION_store) || name->place != IR_IN_ADDRESS ||
        !is_plain_name(name) || code->instructions[instruction].operand_count != 2)
        return false;

    const uint32_t bytes = ir_signature(code, instruction)->operands[is_load].access.bytes;
    const ir_operand *data = &ir_operands(code, instruction)[!is_load];

    at.offset += (uint32_t)ir_offset(name);
    if (bytes == 0 || bytes > WIDEST_ACCESS || bytes > at.size || at.offset > at.size - bytes ||
        at.offset % bytes != 0)
        return false;

    const uint32_t index = claim_bytes(promote, at, bytes);
    slot *touched = &promote->slots.items[index];
    const bool is_register = data->kind == IR_REGISTER && ir_is_bare(data) && !data->is_vector;

    touched->is_shared |= bytes > WIDEST_SLOT || !(is_register || ir_is_constant(data));
    if (is_load && is_register)
        touched->stand_in = code->registers[data->reg];
    VECTOR_PUSH(promote->scratch, &promote->accesses, (graph_edge){instruction, index});
    return true;
}

static void find_slots(promoter *promote)
{
    const ir_function *code = &promote->code;

    for (uint32_t i = 0; i < code->operand_count; i++) {
        const ir_operand *operand = &code->operands[i];

        if (operand->kind == IR_REGISTER && operand->is_written &&
            promote->write_counts[operand->reg] < MANY_WRITES)
            promote->write_counts[operand->reg]++;
    }
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        FOR_EACH_OPERAND(name, code, i) {
            const bool is_register = name->kind == IR_REGISTER && name->is_read;

            if (is_register)
                promote->was_read[name->reg] = true;
            if (is_register ? !promote->held[name->reg] : name->kind != IR_VARIABLE)
                continue;

            const place at = is_register ? promote->places.items[promote->held[name->reg] - 1]
                                         : place_of_variable(promote, i, name);

            if (at.object && !follow_address(promote, i, name, at) &&
                !follow_access(promote, i, name, at))
                escape(promote, &at);
        }
    }
}

static void rewrite_access(promoter *promote, uint32_t instruction, const slot *target)
{
    ir_instruction *at = &promote->draft->instructions.items[instruction];
    ir_operand *operands = &promote->draft->operands.items[at->start + at->is_guarded];
    const isa_spelling *spelling = at->form->spelling;
    const bool is_load = spelling->operation == ISA_OPERATION_load;

    for (ir_operand *part = operands + 2; part < &promote->draft->operands.items[at[1].start];
         part++)
        *part = (ir_operand){.kind = IR_SINK, .node = part->node};
    operands[is_load] = (ir_operand){.kind = IR_REGISTER,
                                     .node = operands[is_load].node,
                                     .type = target->stand_in->declared->type,
                                     .reg = target->reg,
                                     .is_read = is_load,
                                     .is_written = !is_load,
                                     .is_partial = !is_load && at->is_guarded};
    at->form = flow_copy_form(promote->callees, target->bytes,
                              is_load && isa_type_kind_of(spelling->types[0]) == ISA_KIND_SIGNED);
}

static bool rewrite_accesses(promoter *promote)
{
    flow_draft *draft = promote->draft;
    bool has_changed = false;

    for (size_t i = 0; i < promote->accesses.count; i++) {
        const graph_edge access = promote->accesses.items[i];
        slot *target = &promote->slots.items[access.to];
        const uint32_t lowest = map_get(&promote->escapes, target->at.object);

        if (target->is_shared || !target->stand_in ||
            (lowest && target->at.offset + target->bytes >= lowest))
            continue;
        if (!target->reg) {
            target->reg = (uint32_t)draft->registers.count;
            VECTOR_PUSH(draft->memory, &draft->registers, target->stand_in);
        }
        rewrite_access(promote, access.from, target);
        has_changed = true;
    }
    return has_changed;
}

bool flow_promote_slots(flow_draft *draft, flow_callees *callees, const ir_function *original)
{
    bool has_promoted = false, may_find_more = true;

    for (int round = 0; round < MOST_ROUNDS && may_find_more; round++) {
        arena *scratch = arena_child(draft->memory);
        const size_t registers = draft->registers.count;
        promoter promote = {.draft = draft,
                            .callees = callees,
                            .scratch = scratch,
                            .code = draft_view(draft, original),
                            .write_counts = ARENA_ARRAY(scratch, uint8_t, registers),
                            .held = ARENA_ARRAY(scratch, uint32_t, registers),
                            .was_read = ARENA_ARRAY(scratch, bool, registers)};

        VECTOR_RESERVE(scratch, &promote.slots, 1); /* so that the array is never NULL */
        find_slots(&promote);

        const bool has_changed = rewrite_accesses(&promote);

        has_promoted |= has_changed;
        may_find_more = has_changed && promote.escapes.count > 0;
        arena_free(scratch);
    }
    return has_promoted;
}
