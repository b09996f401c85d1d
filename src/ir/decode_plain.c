#include "ir/decode_plain.h"

#include "ast/literal.h"
#include "ast/near.h"

enum {
    LONGEST_VECTOR = 8,
    /* Of one instruction here, with their parts. */
    MOST_OPERANDS = 1 + ISA_MAX_OPERANDS * (1 + LONGEST_VECTOR)
};

/* What the shape of an operand owes to its role. */
typedef struct operand_plan {
    uint32_t use;      /* never 0 */
    uint32_t brackets; /* the whole shape if it is an address; 0 if that would not be plain */
} operand_plan;

/* How to decode the instructions of one spelling, either with a guard or without. */
typedef struct ir_plan {
    ir_instruction
        instruction; /* but for its node and start; it has no form if they are not plain */
    uint32_t length; /* the operands and the guard */
    const operand_plan *operands; /* one more is zeroed */
} ir_plan;

static operand_plan plan_operand(isa_role role, bool is_guarded)
{
    if (isa_role_writes(role))
        return (operand_plan){.use = IR_SHAPE(.is_read = isa_role_reads(role), .is_written = true,
                                              .is_partial = is_guarded)};
    return (operand_plan){IR_SHAPE(.is_read = true),
                          IR_SHAPE(.kind = IR_ADDRESS, .is_read = isa_role_loads(role),
                                   .is_written = isa_role_stores(role))};
}

static ir_plan plan_spelling(arena *memory, const ir_form *forms, bool is_guarded)
{
    const isa_spelling *spelling = forms->spelling;

    if (spelling->signature_count != 1 || spelling->opcode == ISA_OP_call ||
        isa_has_effect(spelling, ISA_EFFECT_reads_carry | ISA_EFFECT_writes_carry) ||
        spelling->signatures->operand_count == 0)
        return (ir_plan){0};

    const uint8_t count = (uint8_t)spelling->signatures->operand_count;
    operand_plan *operands = ARENA_ARRAY(memory, operand_plan, is_guarded + count + 1U);

    operands->use = IR_SHAPE(.place = IR_IN_GUARD, .is_read = true);
    for (size_t i = 0; i < count; i++)
        operands[is_guarded + i] = plan_operand(spelling->signatures->operands[i].role, is_guarded);
    return (ir_plan){{.form = &forms[1], .operand_count = count, .is_guarded = is_guarded},
                     (uint32_t)is_guarded + count,
                     operands};
}

/* Each spelling number has two plans, also the 0 of those that the program has not met. */
NOT_INLINED static void plan_new_spellings(ir_program *program)
{
    for (size_t next = program->plans.count; next / 2 <= program->spellings.count; next++) {
        const ir_plan plan =
            next / 2
                ? plan_spelling(program->memory, program->spellings.items[next / 2 - 1], next % 2)
                : (ir_plan){0};

        VECTOR_PUSH(program->memory, &program->plans, plan);
    }
}

/* Each of these is false if the operand is not plain. */

static inline bool decode_name(ir_decoder *decoder, near_node name, uint32_t use, ir_operand *out)
{
    const uint32_t id = decoder->bindings[name.node.id];

    if (decoder->symbols[id].is_label) {
        *out = (ir_operand){
            .node = name.node, .shape = use | IR_SHAPE(.kind = IR_LABEL), .symbol = id};
        return true;
    }

    const symbol_facts *declared = decoder->symbols[id].declared;
    const ir_operand_kind kind = ir_kind_of_name(declared);

    if (RARELY(declared->is_faulty || declared->vector_length))
        return false;
    out->node = name.node;
    use |= IR_SHAPE(.type = declared->type);
    if (RARELY(kind != IR_REGISTER)) {
        out->shape = use | IR_SHAPE(.kind = (uint8_t)kind);
        out->symbol = id;
        out->first_part = 0;
        return kind != IR_UNDECLARED;
    }
    out->shape = use | IR_SHAPE(.kind = IR_REGISTER);
    out->reg = ir_register_number(decoder, id);
    out->first_part = 0;
    return true;
}

NOT_INLINED static bool decode_any_constant(const ir_decoder *decoder, ptx_node term, uint32_t use,
                                            ir_operand *out)
{
    const constant_value value = constant_evaluate(decoder->memory, decoder->program->module, term);

    *out = (ir_operand){.node = term, .shape = use};
    ir_set_constant(out, &value);
    return constant_is_plain(value);
}

static inline bool decode_constant(const ir_decoder *decoder, near_node term, uint32_t use,
                                   ir_operand *out)
{
    const bool is_negative = near_is(term, PTX_NODE_UNARY) && term.data->text == ATOM_MINUS;
    const near_node digits = is_negative ? near_follow(term, LINK_FIRST_CHILD) : term;

    if (!near_is(digits, PTX_NODE_INTEGER))
        return near_is(digits, PTX_NODE_FLOAT) && decode_any_constant(decoder, term.node, use, out);

    const int64_t value = small_decimal(&decoder->program->module->atoms, digits.data->text);

    if (RARELY(value < 0))
        return decode_any_constant(decoder, term.node, use, out);
    *out = (ir_operand){.node = term.node,
                        .shape = use | IR_SHAPE(.kind = IR_INTEGER, .type = ISA_TYPE_s64),
                        .bits = (uint64_t)(is_negative ? -value : value)};
    return true;
}

static inline bool decode_inversion(ir_decoder *decoder, near_node inversion, uint32_t use,
                                    ir_operand *out)
{
    const near_node name = near_follow(inversion, LINK_FIRST_CHILD);

    if (!near_is(name, PTX_NODE_NAME) ||
        !decode_name(decoder, name, use | IR_SHAPE(.is_inverted = true), out))
        return false;
    out->node = inversion.node;
    return true;
}

/* These two put the parts at `parts`, and return the end of them instead of true. */

static inline ir_operand *decode_address(ir_decoder *decoder, near_node brackets, uint32_t shape,
                                         ir_operand *out, ir_operand *parts)
{
    const uint32_t use = IR_SHAPE(.is_read = true, .is_pointer = true);
    const near_node term = near_follow(brackets, LINK_FIRST_CHILD);
    const bool has_offset = near_is(term, PTX_NODE_BINARY) && term.data->text == ATOM_PLUS;
    const near_node name = has_offset ? near_follow(term, LINK_FIRST_CHILD) : term;

    if (!near_is(name, PTX_NODE_NAME) || near_has(term, LINK_NEXT) || !shape ||
        !decode_name(decoder, name, use | IR_SHAPE(.place = IR_IN_ADDRESS), parts))
        return NULL;
    *out = (ir_operand){
        .node = brackets.node, .shape = shape, .count = 1, .first_part = (uint32_t)(parts - out)};
    if (!has_offset)
        return parts + 1;
    parts->node = term.node;
    parts->has_offset = true;
    parts->first_part = 1;
    return decode_constant(decoder, near_follow(name, LINK_NEXT),
                           use | IR_SHAPE(.place = IR_IN_INDEX), parts + 1) &&
                   parts[1].type == ISA_TYPE_s64
               ? parts + 2
               : NULL;
}

static inline ir_operand *decode_vector(ir_decoder *decoder, near_node braces, uint32_t use,
                                        ir_operand *out, ir_operand *parts)
{
    near_node element = near_follow(braces, LINK_FIRST_CHILD);

    for (uint32_t count = 1; count <= LONGEST_VECTOR; count++) {
        if (!near_is(element, PTX_NODE_NAME) ||
            !decode_name(decoder, element, use | IR_SHAPE(.place = IR_IN_VECTOR),
                         &parts[count - 1]))
            break;
        if (!near_has(element, LINK_NEXT)) {
            *out = (ir_operand){.node = braces.node,
                                .shape = use | IR_SHAPE(.kind = IR_VECTOR),
                                .count = count,
                                .first_part = (uint32_t)(parts - out)};
            return parts + count;
        }
        element = near_follow(element, LINK_NEXT);
    }
    return NULL;
}

/* Returns the end of all that it has put from `out` on, or NULL. */
static inline ir_operand *decode_operands(ir_decoder *decoder, near_node operand,
                                          const ir_plan *plan, ir_operand *out)
{
    ir_operand *parts = out + plan->length;

    for (const operand_plan *next = plan->operands;;
         out++, operand = near_follow(operand, LINK_NEXT)) {
        if (near_is(operand, PTX_NODE_NAME)) {
            if (!decode_name(decoder, operand, next->use, out))
                return NULL;
        } else if (near_is(operand, PTX_NODE_ADDRESS)) {
            parts = decode_address(decoder, operand, next->brackets, out, parts);
            if (!parts)
                return NULL;
        } else if (near_is(operand, PTX_NODE_VECTOR)) {
            parts = decode_vector(decoder, operand, next->use, out, parts);
            if (!parts)
                return NULL;
        } else if (near_is(operand, PTX_NODE_UNARY) && operand.data->text == ATOM_NOT) {
            if (!decode_inversion(decoder, operand, next->use, out))
                return NULL;
        } else if (!decode_constant(decoder, operand, next->use, out)) {
            return NULL;
        }
        next++;
        if (!near_has(operand, LINK_NEXT))
            return next->use ? NULL : parts;
        if (!next->use)
            return NULL;
    }
}

static inline bool has_room(const ir_decoder *decoder)
{
    return decoder->instructions.count < decoder->instructions.capacity &&
           decoder->operands.count + MOST_OPERANDS <= decoder->operands.capacity &&
           decoder->registers.count + MOST_OPERANDS <= decoder->registers.capacity;
}

/* Where this gives up, the general code numbers the same registers in the same order. */
static inline bool decode_instruction(ir_decoder *decoder, near_node at)
{
    const ir_program *program = decoder->program;
    const near_node first = near_follow(at, LINK_FIRST_CHILD);
    const ir_plan *plan =
        &program->plans.items[2 * (size_t)program->spelling_numbers[at.data->text]];

    if (first.data->field == PTX_FIELD_GUARD)
        plan++;
    if (!plan->instruction.form || !has_room(decoder))
        return false;

    ir_instruction *out = &decoder->instructions.items[decoder->instructions.count];

    *out = plan->instruction;
    out->node = at.node;
    out->start = (uint32_t)decoder->operands.count;

    const ir_operand *end =
        decode_operands(decoder, first, plan, &decoder->operands.items[decoder->operands.count]);

    if (!end)
        return false;
    decoder->operands.count = (size_t)(end - decoder->operands.items);
    decoder->instructions.count++;
    return true;
}

/* Whether it is a label whose name is its own, or a `.loc` with only short numbers. */
static inline bool is_plain_mark(const ir_program *program, near_node statement)
{
    if (statement.data->kind != PTX_NODE_LOC)
        return statement.data->kind == PTX_NODE_LABEL && program->symbols->conflicts.count == 0;
    for (near_node at = near_follow(statement, LINK_FIRST_CHILD); near_is_short_integer(at);
         at = near_follow(at, LINK_NEXT)) {
        if (!near_has(at, LINK_NEXT))
            return true;
    }
    return false;
}

static inline bool decode_statement(ir_decoder *decoder, near_node at)
{
    if (near_is(at, PTX_NODE_INSTRUCTION))
        return decode_instruction(decoder, at);
    if (at.data->kind == PTX_NODE_BLOCK || at.data->is_wide)
        return false;
    if (!is_plain_mark(decoder->program, at))
        ir_add_statement(decoder, at.node);
    return true;
}

bool ir_decode_plain(ir_decoder *decoder, ptx_node *statement)
{
    near_node at = near_at(decoder->program->module, *statement);
    bool is_done;

    if (decoder->program->plans.count / 2 <= decoder->program->spellings.count)
        plan_new_spellings(decoder->program);
    VECTOR_RESERVE(decoder->memory, &decoder->operands, MOST_OPERANDS);
    VECTOR_RESERVE(decoder->memory, &decoder->registers, MOST_OPERANDS);
    while ((is_done = decode_statement(decoder, at)) && near_has(at, LINK_NEXT))
        at = near_follow(at, LINK_NEXT);
    *statement = at.node;
    return is_done;
}
