/* The words for what is wrong with a constant. */
#include "check/module/checks.h"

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

static void report_not_constant(check_context *checker, ptx_node culprit)
{
    const ptx_module *module = checker->module;
    const bool has_base = kind_in(node_kind(module, culprit), KIND(MEMBER) | KIND(SUBSCRIPT));
    const ptx_node name = has_base ? node_first_child(module, culprit) : culprit;

    if (node_kind(module, name) != PTX_NODE_NAME) {
        check_error(checker, CODE_BAD_CONSTANT, culprit,
                    "%s cannot be part of a constant expression",
                    describe_expression(module, culprit));
        return;
    }
    if (node_kind(module, node_parent(module, culprit)) == PTX_NODE_LIST) {
        check_error(checker, CODE_BAD_CONSTANT, culprit,
                    "'%s' is not a constant, so it cannot be in parentheses",
                    text_of(checker, name));
        return;
    }
    check_error(checker, CODE_BAD_CONSTANT, culprit, "'%s' is not a constant",
                text_of(checker, name));
    check_note(checker, NO_NODE, "the only arithmetic on a name is 'name+constant'");
}

void report_fault(check_context *checker, constant_value value)
{
    const ptx_node node = value.culprit;
    const ptx_node_kind kind = node_kind(checker->module, node);
    const char *text = kind == PTX_NODE_CONDITIONAL ? "?:" : text_of(checker, node);

    switch (value.fault) {
    case CONSTANT_VALID:
        break;
    case CONSTANT_NO_VALUE:
        report_not_constant(checker, node);
        break;
    case CONSTANT_MINUS_OFFSET:
        check_error(checker, CODE_BAD_CONSTANT, node,
                    "an offset cannot be subtracted; add a negative one, as in '+-4'");
        check_fix(
            checker,
            (ptx_span){node_span(checker->module, node_first_child(checker->module, node)).end,
                       node_span(checker->module, node).end},
            "-", "+-", FIX_IS_SAFE);
        break;
    case CONSTANT_LITERAL_OVERFLOW:
        check_error(checker, CODE_BAD_CONSTANT, node, "the number is out of the range of %s",
                    kind == PTX_NODE_FLOAT ? "a double" : "64 bits");
        break;
    case CONSTANT_EXACT_FLOAT:
        check_error(checker, CODE_BAD_CONSTANT, node,
                    "'%s' must be in parentheses to be part of an expression", text);
        break;
    case CONSTANT_NEEDS_INTEGER:
        if (kind == PTX_NODE_CAST)
            check_error(checker, CODE_BAD_CONSTANT, node, "only an integer can be cast");
        else if (node_atom(checker->module, node) == ATOM_PLUS)
            check_error(checker, CODE_BAD_CONSTANT, node, "an offset must be an integer");
        else
            check_error(checker, CODE_BAD_CONSTANT, node, "the operands of '%s' must be integers",
                        text);
        break;
    case CONSTANT_MIXED_TYPES:
        check_error(checker, CODE_BAD_CONSTANT, node,
                    "'%s' mixes an integer and a floating-point operand", text);
        break;
    case CONSTANT_DIVISION_BY_ZERO:
        check_error(checker, CODE_BAD_CONSTANT, node, "division by zero");
        break;
    case CONSTANT_DIVISION_OVERFLOW:
        check_error(checker, CODE_BAD_CONSTANT, node,
                    "the quotient is out of the range of 64 bits");
        break;
    case CONSTANT_BAD_CAST:
        check_error(checker, CODE_BAD_CONSTANT, node,
                    "a constant can be cast to .s64 or .u64, but not to %s", text);
        break;
    }
}

bool check_long_literal(check_context *checker, ptx_node integer, unsigned bits)
{
    const constant_value value = literal_value(checker->module, integer);

    if (value.fault == CONSTANT_VALID && (bits == 64 || value.bits <= UINT32_MAX))
        return true;
    check_error(checker, CODE_BAD_CONSTANT, integer, "the number is out of the range of %u bits",
                bits);
    return false;
}
