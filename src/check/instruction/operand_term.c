#include "check/instruction/operand.h"

#include <string.h>

static term_kind kind_of_symbol(const symbol_facts *declared)
{
    if (declared->space == ISA_SPACE_REG)
        return TERM_REGISTER;
    if (declared->kind == PTX_SYMBOL_SPECIAL_REGISTER)
        return TERM_SPECIAL;
    if (declared->kind == PTX_SYMBOL_KERNEL || declared->kind == PTX_SYMBOL_FUNCTION)
        return TERM_FUNCTION;
    return declared->space == ISA_SPACE_GENERIC ? TERM_LABEL : TERM_VARIABLE;
}

static void read_name(const check_context *checker, sema_term *term, ptx_node name)
{
    term->core = name;
    term->symbol = symbol_of(checker->symbols, name);
    if (term->symbol) {
        term->kind = kind_of_symbol(term->symbol->declared);
        term->type = term->symbol->declared->type;
        term->vector_length = term->symbol->declared->vector_length;
    }
}

static bool is_component(const char *suffix, unsigned vector_length)
{
    static const char letters[] = "xyzwrgba";
    const char *letter = suffix[1] && !suffix[2] ? strchr(letters, suffix[1]) : NULL;

    return letter && (unsigned)(letter - letters) % 4 < vector_length;
}

static void read_base(const check_context *checker, sema_term *term, ptx_node base)
{
    const ptx_module *module = checker->module;
    const ptx_node_kind kind = node_kind(module, base);
    const ptx_node core = kind == PTX_NODE_MEMBER || kind == PTX_NODE_SUBSCRIPT
                              ? node_first_child(module, base)
                              : base;

    if (node_kind(module, core) == PTX_NODE_ADDRESS) {
        term->kind = TERM_ADDRESS;
        term->core = core;
    } else {
        read_name(checker, term, core);
    }
    if (kind == PTX_NODE_SUBSCRIPT)
        term->index = node_last_child(module, base);
    else if (kind == PTX_NODE_MEMBER && is_component(node_text(module, base), term->vector_length))
        term->vector_length = 0;
    else if (kind == PTX_NODE_MEMBER)
        term->suffix = base;
}

static bool is_base(ptx_node_kind kind)
{
    return kind == PTX_NODE_NAME || kind == PTX_NODE_MEMBER || kind == PTX_NODE_SUBSCRIPT ||
           kind == PTX_NODE_ADDRESS;
}

static void read_expression(const check_context *checker, sema_term *term)
{
    term->value = constant_evaluate(checker->memory, checker->module, term->node);
    if (constant_is_plain(term->value)) {
        term->kind = constant_is_integer(term->value) ? TERM_INTEGER : TERM_FLOAT;
    } else if (term->value.fault == CONSTANT_VALID) {
        term->has_offset = true;
        read_base(checker, term, term->value.base);
    }
}

sema_term sema_term_of(const check_context *checker, ptx_node node)
{
    const ptx_module *module = checker->module;
    const ptx_node_kind kind = node_kind(module, node);
    sema_term term = {.node = node};

    if (is_base(kind)) {
        read_base(checker, &term, node);
    } else if (kind == PTX_NODE_SINK || kind == PTX_NODE_VECTOR) {
        term.kind = kind == PTX_NODE_SINK ? TERM_SINK : TERM_VECTOR;
    } else if (kind == PTX_NODE_UNARY &&
               is_base(node_kind(module, node_first_child(module, node)))) {
        term.prefix = node_atom(module, node);
        read_base(checker, &term, node_first_child(module, node));
    } else if (node.id) {
        read_expression(checker, &term);
    }
    return term;
}
