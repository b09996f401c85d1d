/* The grammar lets any expression stand for an operand. Those that an instruction could take are:
 *
 *     term               a constant; or a name, perhaps with `+ constant`, `.member` or `[index]`
 *     _   !name   -name  also -name.member
 *     a|b                each a name or `_`; the first may be a vector
 *     {term, ...}
 *     [term]             perhaps with `.member` after it
 *     [name, a, b]       where the later parts are names or vectors
 *     (term, ...)        in a call
 *
 * Any other becomes IR_FAULTY. */
#include "ir/decode_operand.h"

#include <string.h>

#include "ast/schema.h"

/* What a term may be besides a constant or a bare name. */
enum {
    WITH_OFFSET = 1 << 0,
    WITH_MEMBER = 1 << 1,
    WITH_INDEX = 1 << 2,
    WITH_SINK = 1 << 3
};

static const uint8_t allowed_in[] = {[IR_IN_INSTRUCTION] =
                                         WITH_OFFSET | WITH_MEMBER | WITH_INDEX | WITH_SINK,
                                     [IR_IN_NEGATION] = WITH_MEMBER,
                                     [IR_IN_INDEX] = WITH_OFFSET,
                                     [IR_IN_VECTOR] = WITH_MEMBER | WITH_SINK,
                                     [IR_IN_ADDRESS] = WITH_OFFSET,
                                     [IR_IN_PAIR] = WITH_SINK,
                                     [IR_IN_LIST] = WITH_SINK};

/* An operand's place in the function's array, which moves as it grows, and how it is used. */
typedef struct slot {
    uint32_t index;
    uint8_t place; /* ir_place */
    bool is_read, is_written, is_pointer;
} slot;

static const ptx_module *module_of(const ir_decoder *decoder)
{
    return decoder->program->module;
}

static ir_operand *operand_in(const ir_decoder *decoder, slot at)
{
    return &decoder->operands.items[at.index];
}

static ir_operand *fill(const ir_decoder *decoder, slot at, ptx_node node, ir_operand_kind kind)
{
    ir_operand *operand = operand_in(decoder, at);

    *operand = (ir_operand){.node = node,
                            .kind = (uint8_t)kind,
                            .place = at.place & 7U,
                            .is_read = at.is_read,
                            .is_written = at.is_written,
                            .is_partial = at.is_written && decoder->is_guarded,
                            .is_pointer = at.is_pointer};
    return operand;
}

/* Returns the slot of the first part. The others follow it. */
static slot add_parts(ir_decoder *decoder, slot whole, uint32_t count, ir_place place)
{
    slot first = whole;

    first.index = ir_add_operands(decoder, count);
    first.place = (uint8_t)place;
    operand_in(decoder, whole)->first_part = first.index - whole.index;
    return first;
}

/* Gives an operand one part for each child of `parent`. */
static slot add_children(ir_decoder *decoder, slot whole, ptx_node parent, ir_place place)
{
    uint32_t count = 0;

    FOR_EACH_CHILD(child, module_of(decoder), parent)
        count++;
    operand_in(decoder, whole)->count = count;
    return add_parts(decoder, whole, count, place);
}

static slot only_read(slot at)
{
    at.is_read = true;
    at.is_written = false;
    return at;
}

static ir_operand *decode_name(ir_decoder *decoder, slot at, ptx_node name)
{
    const uint32_t id = decoder->bindings[name.id];
    const symbol_facts *declared = decoder->symbols[id].declared;
    const ir_operand_kind kind = ir_kind_of_name(declared);
    ir_operand *operand = fill(decoder, at, name, kind);

    operand->type = declared->type;
    operand->is_vector = declared->vector_length != 0;
    VECTOR_RESERVE(decoder->memory, &decoder->registers, 1);
    if (kind == IR_REGISTER)
        operand->reg = ir_register_number(decoder, id);
    else
        operand->symbol = id;
    decoder->is_malformed |= kind == IR_UNDECLARED || declared->is_faulty;
    return operand;
}

static void decode_fault(ir_decoder *decoder, slot at, ptx_node node, ir_fault fault)
{
    const ptx_module *module = module_of(decoder);
    uint32_t count = 0;

    decoder->is_malformed = true;
    FOR_EACH_DESCENDANT(inner, module, node)
        count += node_kind(module, inner) == PTX_NODE_NAME;
    fill(decoder, at, node, IR_FAULTY)->fault = (uint8_t)fault;
    operand_in(decoder, at)->count = count;

    slot part = add_parts(decoder, at, count, at.place);

    FOR_EACH_DESCENDANT(inner, module, node) {
        if (node_kind(module, inner) == PTX_NODE_NAME) {
            decode_name(decoder, part, inner);
            part.index++;
        }
    }
}

void ir_set_constant(ir_operand *operand, const constant_value *value)
{
    static const uint8_t types[] = {[PTX_CONSTANT_S64] = ISA_TYPE_s64,
                                    [PTX_CONSTANT_U64] = ISA_TYPE_u64,
                                    [PTX_CONSTANT_F32] = ISA_TYPE_f32,
                                    [PTX_CONSTANT_F64] = ISA_TYPE_f64};

    operand->kind = constant_is_integer(*value) ? IR_INTEGER : IR_FLOAT;
    operand->type = types[value->kind];
    operand->bits = value->bits;
}

static void decode_constant(const ir_decoder *decoder, slot at, ptx_node node,
                            const constant_value *value)
{
    ir_set_constant(fill(decoder, at, node, IR_INTEGER), value);
}

/* A member is a component if the name is a vector that has it. */
static void decode_member(const ir_decoder *decoder, ir_operand *operand, ptx_node member)
{
    static const char letters[] = "xyzwrgba";
    const char *word = node_text(module_of(decoder), member);
    const char *letter = word[1] && !word[2] ? strchr(letters, word[1]) : NULL;
    const symbol_entry *symbol = symbol_of(decoder->program->symbols, operand->node);
    const unsigned component = letter ? (unsigned)(letter - letters) % 4 : 0;

    if (letter && symbol && component < symbol->declared->vector_length) {
        operand->component = (component + 1) & 7U;
        operand->is_vector = false;
    } else {
        operand->has_suffix = true;
    }
    operand->is_partial = operand->is_written;
}

/* Whether `base`, or `base + constant` if `has_offset`, is not a term that `allowed` has. */
static bool find_fault(const ptx_module *module, ptx_node base, bool has_offset, unsigned allowed,
                       ir_fault *fault)
{
    const ptx_node_kind kind = node_kind(module, base);

    if (kind == PTX_NODE_NAME) {
        *fault = IR_MISPLACED_OFFSET;
        return has_offset && !(allowed & WITH_OFFSET);
    }
    if (kind == PTX_NODE_APPLY)
        *fault = IR_INITIALIZER_SYNTAX;
    else if (has_offset)
        *fault = IR_OFFSET_AFTER_PART;
    else if (node_kind(module, node_first_child(module, base)) != PTX_NODE_NAME)
        *fault = IR_MISPLACED_BRACKETS;
    else if (kind == PTX_NODE_MEMBER && !(allowed & WITH_MEMBER))
        *fault = IR_MISPLACED_COMPONENT;
    else if (kind == PTX_NODE_SUBSCRIPT && !(allowed & WITH_INDEX))
        *fault = IR_MISPLACED_ELEMENT;
    else
        return false;
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): a term's index can have no index. */

static void decode_term(ir_decoder *decoder, slot at, ptx_node node);

static void decode_expression(ir_decoder *decoder, slot at, ptx_node node)
{
    const ptx_module *module = module_of(decoder);
    const constant_value value = constant_evaluate(decoder->memory, module, node);
    const bool has_offset = value.base.id != node.id;
    ir_fault fault = IR_BAD_CONSTANT;

    if (constant_is_plain(value)) {
        decode_constant(decoder, at, node, &value);
        return;
    }
    if (value.fault != CONSTANT_VALID ||
        find_fault(module, value.base, has_offset, allowed_in[at.place], &fault)) {
        decode_fault(decoder, at, node, fault);
        return;
    }

    ir_operand *operand =
        decode_name(decoder, at, has_offset ? value.base : node_first_child(module, node));

    if (node_kind(module, node) == PTX_NODE_MEMBER)
        decode_member(decoder, operand, node);
    operand->node = node;
    if (has_offset) {
        operand->has_offset = true;
        decode_constant(decoder, only_read(add_parts(decoder, at, 1, IR_IN_INDEX)),
                        node_last_child(module, node), &value);
    } else if (node_kind(module, node) == PTX_NODE_SUBSCRIPT) {
        operand->has_index = true;
        operand->is_partial = operand->is_written;
        decode_term(decoder, only_read(add_parts(decoder, at, 1, IR_IN_INDEX)),
                    node_last_child(module, node));
    }
}

static void decode_term(ir_decoder *decoder, slot at, ptx_node node)
{
    switch (node_kind(module_of(decoder), node)) {
    case PTX_NODE_NAME:
        decode_name(decoder, at, node);
        break;
    case PTX_NODE_SINK:
        if (allowed_in[at.place] & WITH_SINK)
            fill(decoder, at, node, IR_SINK);
        else
            decode_fault(decoder, at, node, IR_MISPLACED_SINK);
        break;
    case PTX_NODE_VECTOR:
        decode_fault(decoder, at, node, IR_MISPLACED_VECTOR);
        break;
    case PTX_NODE_ADDRESS:
        decode_fault(decoder, at, node, IR_MISPLACED_BRACKETS);
        break;
    default:
        decode_expression(decoder, at, node);
    }
}

/* NOLINTEND(misc-no-recursion) */

static void decode_terms(ir_decoder *decoder, slot at, ptx_node node, ir_operand_kind kind,
                         ir_place place)
{
    fill(decoder, at, node, kind);

    slot part = add_children(decoder, at, node, place);

    FOR_EACH_CHILD(element, module_of(decoder), node) {
        decode_term(decoder, part, element);
        part.index++;
    }
}

static void decode_vector(ir_decoder *decoder, slot at, ptx_node vector)
{
    if (node_first_child(module_of(decoder), vector).id)
        decode_terms(decoder, at, vector, IR_VECTOR, IR_IN_VECTOR);
    else
        decode_fault(decoder, at, vector, IR_EMPTY_VECTOR);
}

static void decode_brackets(ir_decoder *decoder, slot at, ptx_node brackets, isa_role role)
{
    const ptx_module *module = module_of(decoder);
    ir_operand *address = fill(decoder, at, brackets, IR_ADDRESS);

    address->is_read = isa_role_loads(role);
    address->is_written = isa_role_stores(role);

    slot part = add_children(decoder, at, brackets, IR_IN_ADDRESS);
    const bool is_plain = operand_in(decoder, at)->count == 1;

    part.is_pointer = true;
    FOR_EACH_CHILD(inner, module, brackets) {
        const ptx_node_kind kind = node_kind(module, inner);

        if (is_plain || kind == PTX_NODE_NAME)
            decode_term(decoder, part, inner);
        else if (kind == PTX_NODE_VECTOR && !part.is_pointer)
            decode_vector(decoder, part, inner);
        else
            decode_fault(decoder, part, inner, IR_BAD_BRACKET_PART);
        part.index++;
        part.is_pointer = false;
    }
}

static void decode_pair(ir_decoder *decoder, slot at, ptx_node pair)
{
    const ptx_module *module = module_of(decoder);
    const ptx_node left = node_first_child(module, pair), right = node_last_child(module, pair);

    if (node_kind(module, left) == PTX_NODE_SINK && node_kind(module, right) == PTX_NODE_SINK) {
        decode_fault(decoder, at, pair, IR_TWO_SINKS);
        return;
    }
    fill(decoder, at, pair, IR_PAIR);

    slot part = add_children(decoder, at, pair, IR_IN_PAIR);

    (node_kind(module, left) == PTX_NODE_VECTOR ? decode_vector : decode_term)(decoder, part, left);
    part.index++;
    if (kind_in(node_kind(module, right), KIND(NAME) | KIND(SINK)))
        decode_term(decoder, part, right);
    else
        decode_fault(decoder, part, right, IR_BAD_PAIR_PART);
}

static void decode_negation(ir_decoder *decoder, slot at, ptx_node negation)
{
    const ptx_module *module = module_of(decoder);
    slot inner = at;

    inner.place = IR_IN_NEGATION;
    decode_term(decoder, inner, node_first_child(module, negation));

    ir_operand *operand = operand_in(decoder, at);

    if (operand->kind == IR_FAULTY)
        return;
    operand->node = negation;
    operand->place = at.place & 7U;
    operand->is_inverted = node_atom(module, negation) == ATOM_NOT;
    operand->is_negated = !operand->is_inverted;
}

static void decode_compound(ir_decoder *decoder, slot at, ptx_node node, isa_role role)
{
    const ptx_module *module = module_of(decoder);
    const ptx_node_kind kind = node_kind(module, node);
    const ptx_node_kind first = node_kind(module, node_first_child(module, node));
    const atom word = node_atom(module, node);

    if (kind == PTX_NODE_ADDRESS) {
        decode_brackets(decoder, at, node, role);
    } else if (kind == PTX_NODE_VECTOR) {
        decode_vector(decoder, at, node);
    } else if (kind == PTX_NODE_LIST && decoder->takes_lists) {
        decode_terms(decoder, at, node, IR_LIST, IR_IN_LIST);
    } else if (kind == PTX_NODE_MEMBER && first == PTX_NODE_ADDRESS) {
        decode_brackets(decoder, at, node_first_child(module, node), role);
        operand_in(decoder, at)->node = node;
        operand_in(decoder, at)->has_suffix = true;
    } else if (kind == PTX_NODE_UNARY && (word == ATOM_MINUS || word == ATOM_NOT) &&
               kind_in(first, KIND(NAME) | KIND(MEMBER))) {
        decode_negation(decoder, at, node);
    } else if (kind == PTX_NODE_BINARY && word == ATOM_BIT_OR &&
               kind_in(first, KIND(NAME) | KIND(SINK) | KIND(VECTOR))) {
        decode_pair(decoder, at, node);
    } else {
        at.is_pointer = kind == PTX_NODE_SUBSCRIPT;
        decode_term(decoder, at, node);
    }
}

void ir_decode_operand(ir_decoder *decoder, uint32_t index, ptx_node node, isa_role role)
{
    const slot at = {
        .index = index, .is_read = isa_role_reads(role), .is_written = isa_role_writes(role)};

    if (node_kind(module_of(decoder), node) == PTX_NODE_NAME)
        decode_name(decoder, at, node);
    else
        decode_compound(decoder, at, node, role);
}

void ir_decode_guard(ir_decoder *decoder, uint32_t index, ptx_node guard)
{
    const slot at = {.index = index, .place = IR_IN_GUARD, .is_read = true};

    (node_kind(module_of(decoder), guard) == PTX_NODE_UNARY ? decode_negation
                                                            : decode_term)(decoder, at, guard);
}
