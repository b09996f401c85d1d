/* Operands that no instruction could take. The grammar lets any expression stand for one. */
#include "check/module/checks.h"

/* The forms that a term may have besides a constant or a plain name. */
enum term_form {
    WITH_OFFSET = 1 << 0,
    WITH_MEMBER = 1 << 1,
    WITH_INDEX = 1 << 2,
    WITH_SINK = 1 << 3
};

const isa_spelling *sema_spelling(check_context *checker, ptx_node instruction)
{
    sema_decoder *decoder = &checker->state->decoder;

    if (!decoder->module)
        *decoder = sema_decoder_new(checker->memory, checker->module);
    return sema_spelling_of(decoder, instruction);
}

static bool refuse_in(check_context *checker, ptx_node node, const char *what, const char *place)
{
    check_error(checker, node, "%s cannot stand in %s", what, place);
    return false;
}

/* Checks all of a term but its index, which it gives in `*index`. */
static bool check_base(check_context *checker, ptx_node node, unsigned forms, const char *place,
                       ptx_node *index)
{
    const ptx_module *module = checker->module;
    const constant_value value = constant_evaluate(checker->memory, module, node);
    const ptx_node_kind kind = node_kind(module, value.base);
    const ptx_node name = kind == PTX_NODE_NAME ? value.base : node_first_child(module, value.base);

    if (value.fault != CONSTANT_VALID) {
        report_fault(checker, value);
        return false;
    }
    if (!value.base.id)
        return true;
    if (kind == PTX_NODE_APPLY)
        return refuse(checker, value.base, "'generic()' and masks are only for initialisers");
    if (value.base.id != node.id && kind != PTX_NODE_NAME)
        return refuse(checker, node, "only a plain name can have an offset");
    if (value.base.id != node.id && !(forms & WITH_OFFSET))
        return refuse_in(checker, node, "an offset", place);
    if (node_kind(module, name) != PTX_NODE_NAME)
        return refuse_in(checker, node, "brackets", place);
    if (kind == PTX_NODE_MEMBER && !(forms & WITH_MEMBER))
        return refuse_in(checker, node, "a component of a vector", place);
    if (kind == PTX_NODE_SUBSCRIPT && !(forms & WITH_INDEX))
        return refuse_in(checker, node, "an element of an array", place);
    if (kind == PTX_NODE_SUBSCRIPT)
        *index = node_last_child(module, value.base);
    return check_name(checker, name) != NULL;
}

static bool check_term(check_context *checker, ptx_node node, unsigned forms, const char *place)
{
    ptx_node index = NO_NODE;

    switch (node_kind(checker->module, node)) {
    case PTX_NODE_NAME:
        return check_name(checker, node) != NULL;
    case PTX_NODE_SINK:
        return (forms & WITH_SINK) || refuse_in(checker, node, "'_'", place);
    case PTX_NODE_VECTOR:
        return refuse_in(checker, node, "a vector", place);
    case PTX_NODE_ADDRESS:
        return refuse_in(checker, node, "brackets", place);
    default:
        return check_base(checker, node, forms, place, &index) &&
               (!index.id || check_base(checker, index, WITH_OFFSET, "an index", &index));
    }
}

static bool check_elements(check_context *checker, ptx_node list, unsigned forms, const char *place)
{
    bool is_valid = true;

    FOR_EACH_CHILD(element, checker->module, list)
        is_valid &= check_term(checker, element, forms, place);
    return is_valid;
}

static bool check_vector(check_context *checker, ptx_node vector)
{
    if (!node_first_child(checker->module, vector).id)
        return refuse(checker, vector, "a vector cannot be empty");
    return check_elements(checker, vector, WITH_MEMBER | WITH_SINK, "a vector");
}

static bool check_brackets(check_context *checker, ptx_node address)
{
    const ptx_module *module = checker->module;
    const ptx_node first = node_first_child(module, address);

    if (!node_next_sibling(module, first).id)
        return check_term(checker, first, WITH_OFFSET, "an address");
    FOR_EACH_CHILD(part, module, address) {
        const ptx_node_kind kind = node_kind(module, part);

        if (kind != PTX_NODE_NAME && (kind != PTX_NODE_VECTOR || part.id == first.id))
            return refuse(checker, part,
                          "brackets with several parts take a name, and then names or vectors");
        if (kind == PTX_NODE_NAME ? !check_name(checker, part) : !check_vector(checker, part))
            return false;
    }
    return true;
}

static bool is_pair(const ptx_module *module, ptx_node node)
{
    return node_atom(module, node) == ATOM_BIT_OR &&
           kind_in(node_kind(module, node_first_child(module, node)),
                   KIND(NAME) | KIND(SINK) | KIND(VECTOR));
}

static bool check_pair(check_context *checker, ptx_node pair)
{
    const ptx_module *module = checker->module;
    const ptx_node left = node_first_child(module, pair), right = node_last_child(module, pair);

    if (!kind_in(node_kind(module, right), KIND(NAME) | KIND(SINK)))
        return refuse(checker, right, "only a predicate or '_' can follow '|'");
    if (node_kind(module, left) == PTX_NODE_SINK && node_kind(module, right) == PTX_NODE_SINK)
        return refuse(checker, pair, "only one side of '|' can be '_'");
    if (node_kind(module, left) == PTX_NODE_VECTOR)
        return check_vector(checker, left) && check_term(checker, right, WITH_SINK, "a pair");
    return check_elements(checker, pair, WITH_SINK, "a pair");
}

/* An unknown opcode may be a typo for it. */
static bool may_be_call(check_context *checker, ptx_node instruction)
{
    return strncmp(text_of(checker, instruction), "call", strlen("call")) == 0 ||
           sema_spelling(checker, instruction)->opcode == ISA_OP_NONE;
}

static bool check_operand(check_context *checker, ptx_node operand)
{
    const ptx_module *module = checker->module;
    const ptx_node first = node_first_child(module, operand);
    const atom prefix = node_atom(module, operand);

    switch (node_kind(module, operand)) {
    case PTX_NODE_ADDRESS:
        return check_brackets(checker, operand);
    case PTX_NODE_VECTOR:
        return check_vector(checker, operand);
    case PTX_NODE_MEMBER:
        if (node_kind(module, first) == PTX_NODE_ADDRESS)
            return check_brackets(checker, first);
        break;
    case PTX_NODE_UNARY:
        if ((prefix == ATOM_MINUS || prefix == ATOM_NOT) &&
            kind_in(node_kind(module, first), KIND(NAME) | KIND(MEMBER)))
            return check_term(checker, first, WITH_MEMBER, "a negation");
        break;
    case PTX_NODE_BINARY:
        if (is_pair(module, operand))
            return check_pair(checker, operand);
        break;
    case PTX_NODE_LIST:
        if (may_be_call(checker, node_parent(module, operand)))
            return check_elements(checker, operand, WITH_SINK, "the lists of a call");
        break;
    default:
        break;
    }
    return check_term(checker, operand, WITH_OFFSET | WITH_MEMBER | WITH_INDEX | WITH_SINK,
                      "an operand");
}

static void check_guard(check_context *checker, ptx_node guard)
{
    const ptx_node negated = node_first_child(checker->module, guard);
    const ptx_node name = negated.id ? negated : guard;
    const symbol_entry *symbol = check_name(checker, name);

    if (!symbol)
        return;
    if (symbol->declared->type != ISA_TYPE_pred)
        report_wrong_symbol(checker, name, symbol, "a guard", "a predicate");
    else if (symbol->declared->kind == PTX_SYMBOL_SPECIAL_REGISTER)
        check_require(checker, name, &symbol->declared->special->gate, "'%s'",
                      text_of(checker, name));
}

bool check_operand_syntax(check_context *checker, ptx_node instruction)
{
    const ptx_module *module = checker->module;
    bool is_valid = true;

    FOR_EACH_CHILD(child, module, instruction) {
        if (node_field(module, child) == PTX_FIELD_GUARD)
            check_guard(checker, child);
        else if (node_kind(module, child) == PTX_NODE_NAME)
            is_valid &= check_name(checker, child) != NULL;
        else
            is_valid &= check_operand(checker, child);
    }
    return is_valid;
}
