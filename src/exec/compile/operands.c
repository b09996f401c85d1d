#include "exec/compile/operands.h"

#include "exec/compile/slots.h"
#include "exec/instructions/data/move.h"
#include "exec/instructions/data/special.h"
#include "ir/call_graph.h"

static const isa_operand helper_description = {.name = ""};
static const isa_operand carry_description = {.name = "carry"};

/* How an operand is used, and as what. */
typedef struct use {
    isa_type type;
    unsigned bits; /* of one element; fewer than the type's where a vector is packed into it */
    bool is_read, is_written;
    bool is_flushed; /* as by .ftz */
    bool is_generic; /* a variable stands for its generic address */
} use;

typedef struct scalar {
    exec_slot slot;
    exec_cell cell;
    bool is_constant; /* then it has no slot yet */
    uint64_t value;
} scalar;

static scalar constant(uint64_t value)
{
    return (scalar){.cell = EXEC_LONG, .is_constant = true, .value = value};
}

static scalar temporary(exec_lowering *lowering, exec_cell cell)
{
    return (scalar){.slot = exec_temporary_slot(lowering, cell), .cell = cell};
}

static scalar obstacle(exec_lowering *lowering, const char *what, const symbol_entry *symbol)
{
    lowering->obstacle = arena_format(lowering->memory, "'%s' is %s",
                                      symbol_name(lowering->module->symbols, symbol), what);
    return constant(0);
}

exec_op exec_make_op(const exec_lowering *lowering, const exec_binding *binding,
                     const exec_operand *operands, size_t count)
{
    exec_operand *copies = ARENA_ARRAY(lowering->memory, exec_operand, count);
    exec_op op = lowering->common;
    size_t hot = 0;

    op.run = exec_choose(binding->routine, lowering->module->device->has_avx2);
    op.mode = binding->mode;
    op.data = binding->data;
    op.is_prepared = !binding->prepare;
    op.operands = copies;
    op.operand_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        copies[i] = operands[i];
        for (uint32_t element = 0; element < operands[i].count && hot < EXEC_HOT_SLOTS; element++)
            op.slots[hot++] = operands[i].slots[element];
    }
    return op;
}

static exec_slot slot_of(exec_lowering *lowering, scalar it)
{
    return it.is_constant ? exec_constant_slot(lowering, it.cell, it.value) : it.slot;
}

static exec_operand single(exec_lowering *lowering, const isa_operand *description, scalar it,
                           bool is_read, bool is_written)
{
    exec_slot *slot = ARENA_NEW(lowering->memory, exec_slot);

    *slot = slot_of(lowering, it);
    return (exec_operand){.description = description,
                          .slots = slot,
                          .count = 1,
                          .cell = it.cell,
                          .is_read = is_read,
                          .is_written = is_written,
                          .is_constant = it.is_constant,
                          .value = it.value};
}

/* An op from the other scalars, of which there are at most two, to the first. */
static exec_op helper_op(exec_lowering *lowering, exec_binding binding, const scalar *scalars,
                         size_t count)
{
    exec_operand operands[3];

    for (size_t i = 0; i < count; i++)
        operands[i] = single(lowering, &helper_description, scalars[i], i > 0, i == 0);

    exec_op helper = exec_make_op(lowering, &binding, operands, count);

    helper.is_helper = true;
    helper.varies = binding.routine == exec_helper_routine(EXEC_LOCAL_ADDRESS);
    return helper;
}

static scalar compute_first(exec_lowering *lowering, exec_binding binding, const scalar *scalars,
                            size_t count)
{
    const exec_op helper = helper_op(lowering, binding, scalars, count);

    VECTOR_PUSH(lowering->memory, &lowering->ops, helper);
    return scalars[0];
}

static exec_binding helper_binding(exec_helper helper, uint32_t mode)
{
    return (exec_binding){.routine = exec_helper_routine(helper), .mode = mode};
}

static scalar derive(exec_lowering *lowering, exec_helper helper, exec_cell cell, scalar from)
{
    return compute_first(lowering, helper_binding(helper, 0),
                         (scalar[]){temporary(lowering, cell), from}, 2);
}

/* start + index * scale */
static scalar add_index(exec_lowering *lowering, scalar start, scalar index, uint32_t scale)
{
    return compute_first(lowering, helper_binding(EXEC_ADD_INDEX, scale),
                         (scalar[]){temporary(lowering, EXEC_LONG), start, index}, 3);
}

static scalar address_of(exec_lowering *lowering, const symbol_entry *symbol, uint64_t offset,
                         bool is_generic)
{
    const ptx_run_kernel *kernel = lowering->kernel;
    const uint32_t id = symbol_id(lowering->module->symbols, symbol);
    const uint32_t local = map_get(&lowering->function->variable_numbers, id);
    const uint32_t shared = map_get(&kernel->shared_numbers, id);
    const uint32_t parameter = map_get(&kernel->parameter_offsets, id);
    uint64_t address;

    if (local)
        return derive(lowering, EXEC_LOCAL_ADDRESS, EXEC_LONG,
                      constant(lowering->function->variables.items[local - 1].start + offset +
                               (is_generic ? EXEC_LOCAL_WINDOW : 0)));
    if (shared)
        address = kernel->shared.items[shared - 1].start;
    else if (parameter)
        address = EXEC_PARAM_WINDOW + EXEC_PARAM_START + parameter - 1;
    else if (lowering->module->variables[id])
        address = lowering->module->variables[id]->region.start;
    else if (isa_type_kind_of(symbol->declared->type) == ISA_KIND_OPAQUE)
        return obstacle(lowering, "a reference; only texture and surface objects are supported",
                        symbol);
    else
        return obstacle(lowering, "not defined in this module", symbol);
    return constant(address + offset - (is_generic ? 0 : exec_window(symbol->declared->space)));
}

/* As in ptxas, a `0f` literal keeps its bits in any type. */
static uint64_t constant_bits(const ir_operand *literal, unsigned width)
{
    if (literal->type != ISA_TYPE_f64 || width != 32)
        return literal->bits;

    const float narrow = (float)ir_as_double(literal);
    uint32_t bits;

    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static scalar read_special(exec_lowering *lowering, const symbol_entry *symbol, unsigned component)
{
    const isa_special *special = symbol->declared->special;
    const exec_binding binding = exec_bind_special(special, component);

    if (!binding.routine)
        return obstacle(lowering, "not supported", symbol);

    const scalar to = temporary(lowering, exec_cell_for(isa_type_bits(special->type)));

    lowering->uses_reserved_shared |= strstr(special->name, "%reserved_smem") != NULL;
    compute_first(lowering, binding, &to, 1);
    VECTOR_LAST(&lowering->ops).varies = special->uniformity != ISA_SAME_IN_GRID;
    VECTOR_LAST(&lowering->ops).reads_clock = special->uniformity == ISA_VOLATILE;
    return to;
}

/* The constant index of `name[index]`, in bytes; 0 for a name without one. */
static uint64_t index_offset(exec_lowering *lowering, const ir_operand *name)
{
    const symbol_entry *symbol = ir_symbol(lowering->function->code, name);

    if (!name->has_index)
        return 0;
    if (ir_parts(name)->kind != IR_INTEGER)
        return obstacle(lowering, "indexed by a register, which is not supported here", symbol)
            .value;
    return ir_parts(name)->bits * exec_element_size(symbol);
}

static scalar register_part(exec_lowering *lowering, const ir_operand *name, unsigned part)
{
    const symbol_entry *symbol = ir_symbol(lowering->function->code, name);
    const exec_carrier whole =
        exec_carrier_for(lowering->function, symbol, lowering->function->register_slots[name->reg]);
    const uint64_t index = index_offset(lowering, name) / whole.element_size + part;

    if (index >= whole.size / whole.element_size)
        return obstacle(lowering, "used past its end", symbol);
    return (scalar){.slot = whole.start + (uint32_t)index * exec_slot_bytes(whole.cell),
                    .cell = whole.cell};
}

/* `part` counts the slots of a vector or of a .b128. */
static scalar find_scalar(exec_lowering *lowering, const ir_operand *operand, unsigned part,
                          use how)
{
    const ptx_symbols *symbols = lowering->module->symbols;
    const symbol_entry *symbol = ir_symbol(lowering->function->code, operand);

    part += operand->component ? operand->component - 1U : 0;
    switch (operand->kind) {
    case IR_REGISTER:
        return register_part(lowering, operand, part);
    case IR_SPECIAL:
        return read_special(lowering, symbol, part);
    case IR_VARIABLE:
        return address_of(lowering, symbol, ir_offset(operand) + index_offset(lowering, operand),
                          how.is_generic);
    case IR_FUNCTION:
        return constant(exec_function_address(
            lowering->module, symbol_id(symbols, ir_without_alias(symbols, symbol))));
    case IR_INTEGER:
    case IR_FLOAT:
        return constant(part == 0 ? constant_bits(operand, how.bits) : 0);
    case IR_SINK:
        return temporary(lowering, exec_cell_for(how.bits));
    default:
        return obstacle(lowering, "a label, whose address cannot be taken", symbol);
    }
}

/* Gives a scalar the cell of its use. */
static scalar adapt(exec_lowering *lowering, scalar found, use how)
{
    const exec_cell cell = exec_cell_for(how.bits);
    const exec_helper widen =
        isa_type_kind_of(how.type) == ISA_KIND_SIGNED ? EXEC_WIDEN_SIGNED : EXEC_WIDEN_UNSIGNED;

    if (found.is_constant || found.cell == cell) {
        found.cell = cell;
        return found;
    }
    if (cell == EXEC_PREDICATE || found.cell == EXEC_PREDICATE) {
        lowering->obstacle = "a predicate and a number cannot stand for each other";
        return found;
    }

    const scalar adapted =
        how.is_read ? derive(lowering, cell == EXEC_LONG ? widen : EXEC_NARROW, cell, found)
                    : temporary(lowering, cell);

    if (how.is_written)
        VECTOR_PUSH(lowering->scratch, &lowering->after,
                    helper_op(lowering, helper_binding(cell == EXEC_LONG ? EXEC_NARROW : widen, 0),
                              (scalar[]){found, adapted}, 2));
    return adapted;
}

static scalar flushed(exec_lowering *lowering, scalar it, use how)
{
    if (how.is_read)
        return derive(lowering, EXEC_FLUSH, EXEC_WORD, it);

    const scalar result = temporary(lowering, EXEC_WORD);

    /* It goes before any helper that widens it. */
    VECTOR_PUSH(lowering->scratch, &lowering->after, (exec_op){0});
    memmove(lowering->after.items + 1, lowering->after.items,
            (lowering->after.count - 1) * sizeof(exec_op));
    lowering->after.items[0] =
        helper_op(lowering, helper_binding(EXEC_FLUSH, 0), (scalar[]){it, result}, 2);
    return result;
}

static scalar lower_scalar(exec_lowering *lowering, const ir_operand *operand, unsigned part,
                           use how)
{
    scalar it = find_scalar(lowering, operand, part, how);

    if (operand->kind == IR_REGISTER && operand->has_offset)
        it = add_index(lowering,
                       adapt(lowering, it, (use){.type = how.type, .bits = 64, .is_read = true}),
                       constant(ir_offset(operand)), 1);
    it = adapt(lowering, it, how);
    if (how.is_flushed)
        it = flushed(lowering, it, how);
    return operand->is_inverted ? derive(lowering, EXEC_INVERT, EXEC_PREDICATE, it) : it;
}

/* Where several types will do, the one that is as wide as the register. */
static isa_type type_for(const isa_operand *description, const ir_operand *operand)
{
    const isa_type own = operand->kind == IR_VECTOR ? ir_parts(operand)->type : operand->type;

    for (size_t i = 1; i < ISA_MAX_OPERAND_TYPES && description->types[i]; i++) {
        if (isa_type_bits(description->types[i]) == isa_type_bits(own))
            return description->types[i];
    }
    return description->types[0] ? description->types[0] : own;
}

static uint32_t elements_in(const exec_lowering *lowering, const isa_operand *description,
                            const ir_operand *operand)
{
    if (operand->kind == IR_VECTOR)
        return operand->count;
    if (operand->is_vector && operand->kind != IR_VARIABLE)
        return ir_symbol(lowering->function->code, operand)->declared->vector_length;
    return (uint32_t)exec_max(description->length, 1);
}

/* PTX ISA, "Floating Point Instructions": before sm_20, all that can have .ftz acts as if it had.
 */
static bool flushes_by_default(const exec_lowering *lowering, const isa_operand *description)
{
    static const isa_opcode opcodes[] = {
        ISA_OP_abs, ISA_OP_add,  ISA_OP_cos, ISA_OP_cvt,  ISA_OP_div, ISA_OP_ex2, ISA_OP_lg2,
        ISA_OP_mad, ISA_OP_max,  ISA_OP_min, ISA_OP_mul,  ISA_OP_neg, ISA_OP_rcp, ISA_OP_rsqrt,
        ISA_OP_set, ISA_OP_setp, ISA_OP_sin, ISA_OP_sqrt, ISA_OP_sub};
    const isa_opcode opcode = lowering->common.form->spelling->opcode;

    if (lowering->kernel->info.target >= 20)
        return false;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        if (opcodes[i] == opcode)
            return true;
    }
    return opcode == ISA_OP_slct && strcmp(description->name, "c") == 0;
}

static void lower_value(exec_lowering *lowering, const isa_operand *description,
                        const ir_operand *operand)
{
    const uint32_t elements = elements_in(lowering, description, operand);
    const bool is_packed = description->length == 0 && description->shape == ISA_SHAPE_VALUE;
    use how = {.type = type_for(description, operand),
               .is_read = operand->is_read && operand->kind != IR_SINK,
               .is_written = operand->is_written};

    how.is_flushed = how.type == ISA_TYPE_f32 && flushes_by_default(lowering, description);
    how.bits = isa_type_bits(how.type) / (is_packed ? elements : 1);

    const uint32_t halves = how.bits > 64 ? 2 : 1, count = elements * halves;
    exec_slot *slots = ARENA_ARRAY(lowering->memory, exec_slot, count);
    scalar it = {0};

    for (uint32_t i = 0; i < count; i++) {
        it = operand->kind == IR_VECTOR
                 ? lower_scalar(lowering, &ir_parts(operand)[i / halves], i % halves, how)
                 : lower_scalar(lowering, operand, i, how);
        slots[i] = slot_of(lowering, it);
    }
    VECTOR_PUSH(lowering->scratch, &lowering->operands,
                (exec_operand){.description = description,
                               .source = operand,
                               .slots = slots,
                               .count = count,
                               .cell = it.cell,
                               .is_read = how.is_read,
                               .is_written = how.is_written,
                               .is_constant = count == 1 && it.is_constant,
                               .value = it.value});
}

static scalar lower_base(exec_lowering *lowering, const ir_operand *base, bool is_generic)
{
    const use how = {.type = ISA_TYPE_s64, .bits = 64, .is_read = true, .is_generic = is_generic};
    const symbol_entry *symbol = ir_symbol(lowering->function->code, base);

    if (!base->has_index || ir_parts(base)->kind != IR_REGISTER)
        return find_scalar(lowering, base, 0, how);

    const scalar index = lower_scalar(lowering, ir_parts(base), 0, how);

    return add_index(lowering, address_of(lowering, symbol, 0, is_generic), index,
                     exec_element_size(symbol));
}

static void lower_address(exec_lowering *lowering, const isa_operand *description,
                          const ir_operand *operand)
{
    const ir_operand *base = ir_base(operand);
    exec_operand address =
        single(lowering, description,
               lower_base(lowering, base, description->space == ISA_SPACE_GENERIC), true, false);

    address.source = operand;
    address.offset = base->kind == IR_REGISTER ? ir_offset(base) : 0;
    VECTOR_PUSH(lowering->scratch, &lowering->operands, address);
}

/* A label, or a part of a call. Only registers and constants get slots. */
static void lower_other(exec_lowering *lowering, const isa_operand *description,
                        const ir_operand *operand)
{
    if (operand->kind == IR_REGISTER || ir_is_constant(operand))
        lower_value(lowering, description, operand);
    else
        VECTOR_PUSH(lowering->scratch, &lowering->operands,
                    (exec_operand){.description = description, .source = operand});
}

/* NOLINTNEXTLINE(misc-no-recursion): the description bounds the depth. */
static void lower(exec_lowering *lowering, const isa_operand *description,
                  const ir_operand *operand)
{
    const ir_operand *parts[ISA_MAX_OPERANDS];

    if (description->shape == ISA_SHAPE_VALUE) {
        lower_value(lowering, description, operand);
    } else if (description->shape == ISA_SHAPE_ADDRESS) {
        lower_address(lowering, description, operand);
    } else if (operand->kind == IR_LIST) {
        FOR_EACH_PART(part, operand)
            lower_other(lowering, description, part);
    } else if (description->part_count == 0) {
        lower_other(lowering, description, operand);
    } else if (!ir_split(description, operand, parts)) {
        lowering->obstacle = "its operands have a shape that is not supported";
    } else {
        for (size_t i = 0; i < description->part_count; i++) {
            const isa_operand *part = &description->parts[i];

            if (parts[i])
                lower(lowering, part, parts[i]);
            else if (description->shape == ISA_SHAPE_PAIR)
                VECTOR_PUSH(
                    lowering->scratch, &lowering->operands,
                    single(lowering, part,
                           temporary(lowering, exec_cell_for(isa_type_bits(part->types[0]))), false,
                           true));
        }
    }
}

void exec_lower_operands(exec_lowering *lowering)
{
    const ir_function *code = lowering->function->code;
    const uint32_t instruction = lowering->common.instruction;
    const isa_signature *signature = ir_signature(code, instruction);
    const bool reads_carry = ir_has_effect(code, instruction, ISA_EFFECT_reads_carry);
    const bool writes_carry = ir_has_effect(code, instruction, ISA_EFFECT_writes_carry);
    const scalar carry = {.slot = lowering->function->register_slots[IR_CARRY]};

    for (size_t i = 0; i < signature->operand_count; i++)
        lower(lowering, &signature->operands[i], &ir_operands(code, instruction)[i]);
    if (reads_carry || writes_carry)
        VECTOR_PUSH(lowering->scratch, &lowering->operands,
                    single(lowering, &carry_description, carry, reads_carry, writes_carry));
}
