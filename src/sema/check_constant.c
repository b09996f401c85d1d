/* The words for what is wrong with a constant. */
#include "sema/checks.h"

static const char *describe_expression(const ptx_module *module, ptx_node node)
{
    switch (node_kind(module, node)) {
    case PTX_NODE_SINK:
        return "'_'";
    case PTX_NODE_VECTOR:
        return "a vector";
    case PTX_NODE_ADDRESS:
        return "an address";
    case PTX_NODE_LIST:
        return "a list";
    case PTX_NODE_BINARY:
        return "an assignment";
    default:
        return "this";
    }
}

static void report_not_constant(sema_checker *checker, ptx_node culprit)
{
    const ptx_module *module = checker->module;
    const bool has_base = kind_in(node_kind(module, culprit), KIND(MEMBER) | KIND(SUBSCRIPT));
    const ptx_node name = has_base ? node_first_child(module, culprit) : culprit;

    if (node_kind(module, name) != PTX_NODE_NAME) {
        sema_error(checker, culprit, "%s cannot be part of a constant expression",
                   describe_expression(module, culprit));
        return;
    }
    if (node_kind(module, node_parent(module, culprit)) == PTX_NODE_LIST) {
        sema_error(checker, culprit, "'%s' is not a constant, so it cannot be in parentheses",
                   text_of(checker, name));
        return;
    }
    sema_error(checker, culprit, "'%s' is not a constant", text_of(checker, name));
    sema_note(checker, NO_NODE, "the only arithmetic on a name is 'name+constant'");
}

void report_fault(sema_checker *checker, sema_value value)
{
    const ptx_node node = value.culprit;
    const ptx_node_kind kind = node_kind(checker->module, node);
    const char *text = kind == PTX_NODE_CONDITIONAL ? "?:" : text_of(checker, node);

    switch (value.fault) {
    case SEMA_NO_FAULT:
        break;
    case SEMA_NOT_CONSTANT:
        report_not_constant(checker, node);
        break;
    case SEMA_MINUS_OFFSET:
        sema_error(checker, node,
                   "an offset cannot be subtracted; add a negative one, as in '+-4'");
        break;
    case SEMA_LITERAL_OVERFLOW:
        sema_error(checker, node, "the number is out of the range of %s",
                   kind == PTX_NODE_FLOAT ? "a double" : "64 bits");
        break;
    case SEMA_EXACT_FLOAT:
        sema_error(checker, node, "'%s' must be in parentheses to be part of an expression", text);
        break;
    case SEMA_NEEDS_INTEGER:
        if (kind == PTX_NODE_CAST)
            sema_error(checker, node, "only an integer can be cast");
        else if (node_atom(checker->module, node) == ATOM_PLUS)
            sema_error(checker, node, "an offset must be an integer");
        else
            sema_error(checker, node, "the operands of '%s' must be integers", text);
        break;
    case SEMA_MIXED_TYPES:
        sema_error(checker, node, "'%s' mixes an integer and a floating-point operand", text);
        break;
    case SEMA_DIVISION_BY_ZERO:
        sema_error(checker, node, "division by zero");
        break;
    case SEMA_DIVISION_OVERFLOW:
        sema_error(checker, node, "the quotient is out of the range of 64 bits");
        break;
    case SEMA_BAD_CAST:
        sema_error(checker, node, "a constant can be cast to .s64 or .u64, but not to %s", text);
        break;
    }
}

bool check_literal(sema_checker *checker, ptx_node integer, unsigned bits)
{
    const size_t always_fits = strlen("999999999");

    if (node_text_length(checker->module, integer) <= always_fits)
        return true;

    const sema_value value = sema_literal(checker->module, integer);

    if (value.fault == SEMA_NO_FAULT && (bits == 64 || value.bits <= UINT32_MAX))
        return true;
    sema_error(checker, integer, "the number is out of the range of %u bits", bits);
    return false;
}
