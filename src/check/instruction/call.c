/* Calls: `call (results), function, (arguments), prototype`, of which only the function is
 * required, against what the callee takes and returns. */
#include "ir/call.h"
#include "check/instruction/hooks.h"
#include "check/module/signature.h"

typedef struct call {
    check_context *checker;
    const ir_function *code;
    ir_call operands;
    const symbol_entry *callee; /* a function or a call prototype */
} call;

static const char *callee_name(const call *site)
{
    return symbol_name(site->checker->symbols, site->callee);
}

static bool check_shape(const call *site, ptx_node instruction)
{
    const ir_operand *stray = site->operands.stray;

    if (site->operands.callee && !stray)
        return true;
    check_error(site->checker, CODE_BAD_CALL, stray ? stray->node : instruction, "%s",
                site->operands.callee ? "unexpected operand of 'call'"
                                      : "expected the name of a function, or a register");
    check_note(site->checker, NO_NODE,
               "the form is 'call {(results),} function {, (arguments)} {, prototype}'");
    return false;
}

static bool constant_fits(const ir_operand *constant, const symbol_facts *formal)
{
    const isa_type type = formal->type;

    if (formal->is_array)
        return false;
    if (formal->vector_length || isa_type_kind_of(type) == ISA_KIND_BITS)
        return true;
    return constant->kind == IR_INTEGER
               ? isa_type_is_integer(type)
               : isa_type_kind_of(type) == ISA_KIND_FLOAT && type != ISA_TYPE_f16x2;
}

/* Vectors and packed halves are passed as plain bits. */
static bool is_untyped(const symbol_facts *facts)
{
    return isa_type_kind_of(facts->type) == ISA_KIND_BITS || facts->vector_length ||
           facts->type == ISA_TYPE_f16x2;
}

static bool variable_fits(const symbol_facts *actual, const symbol_facts *formal)
{
    if (actual->is_array != formal->is_array ||
        (actual->size != formal->size && !is_open_array(formal)))
        return false;
    if (actual->type == ISA_TYPE_pred || formal->type == ISA_TYPE_pred)
        return actual->type == formal->type;
    return actual->type == formal->type || is_untyped(actual) || is_untyped(formal) ||
           (!formal->is_array && isa_type_is_integer(actual->type) &&
            isa_type_is_integer(formal->type));
}

/* One argument or result, beside its formal parameter. */
typedef struct binding {
    const call *site;
    const ir_operand *actual;
    const symbol_facts *formal;
    size_t number;
} binding;

static bool report_binding(const binding *pair, const char *wanted, const char *found)
{
    check_context *checker = pair->site->checker;
    const bool is_result = pair->formal->kind == PTX_SYMBOL_RESULT;
    const symbol_entry *symbol = ir_symbol(pair->site->code, pair->actual);

    check_error(checker, CODE_BAD_CALL, pair->actual->node,
                "%s %zu of '%s' must be %s, but %s%s%s is %s", is_result ? "result" : "argument",
                pair->number, callee_name(pair->site), wanted, symbol ? "'" : "",
                symbol ? name_text(checker, pair->actual) : "it", symbol ? "'" : "", found);
    if (symbol)
        check_note_declaration(checker, symbol);
    check_note(checker, pair->formal->node, "the %s is declared here",
               is_result ? "result" : "parameter");
    return false;
}

static bool report_type(const binding *pair, const char *found)
{
    check_context *checker = pair->site->checker;

    return report_binding(
        pair, arena_format(checker->memory, "a %s", describe_type(checker, pair->formal)), found);
}

static bool check_variable(const binding *pair, const symbol_entry *symbol)
{
    check_context *checker = pair->site->checker;
    const symbol_facts *actual = symbol->declared, *formal = pair->formal;

    if (actual->space != ISA_SPACE_REG && actual->space != ISA_SPACE_PARAM)
        return report_binding(pair, "in .reg or .param", describe_symbol(checker, symbol));
    if (actual->space == ISA_SPACE_PARAM && actual->kind != PTX_SYMBOL_VARIABLE)
        return report_binding(pair, "a register or a .param of the body",
                              "one of the caller's own parameters");
    if (!variable_fits(actual, formal))
        return report_type(pair, describe_symbol(checker, symbol));
    if (actual->alignment != formal->alignment)
        return report_binding(pair,
                              arena_format(checker->memory, "aligned to %u", formal->alignment),
                              arena_format(checker->memory, "aligned to %u", actual->alignment));
    return true;
}

static bool check_binding(const binding *pair)
{
    const symbol_entry *symbol = ir_symbol(pair->site->code, pair->actual);
    const bool is_result = pair->formal->kind == PTX_SYMBOL_RESULT;

    if (symbol)
        return check_variable(pair, symbol);
    if (pair->actual->kind == IR_SINK)
        return is_result || report_type(pair, "'_'");
    if (is_result)
        return report_binding(pair, "in .reg or .param", "a constant");
    return constant_fits(pair->actual, pair->formal) ||
           report_type(pair, pair->actual->kind == IR_INTEGER ? "an integer constant"
                                                              : "a floating-point constant");
}

static bool check_count(const call *site, const ir_operand *list, formals wanted, const char *verb,
                        const char *noun)
{
    check_context *checker = site->checker;
    const size_t given = list ? list->count : 0;

    if (given == wanted.count || (list && wanted.ends_in_open_array && given + 1 == wanted.count))
        return true;
    check_error(checker, CODE_BAD_CALL, (list ? list : site->operands.callee)->node,
                "'%s' %s %zu %s%s, but the call has %zu", callee_name(site), verb, wanted.count,
                noun, wanted.count == 1 ? "" : "s", given);
    check_note_declaration(checker, site->callee);
    return false;
}

static bool check_list(const call *site, const ir_operand *list, formals wanted)
{
    check_context *checker = site->checker;
    /* A definition has had its own error. */
    const bool is_defined =
        node_kind(checker->module, site->callee->declared->definition) == PTX_NODE_FUNCTION;
    ptx_node parameter = wanted.first;
    size_t number = 0;

    if (!list)
        return true;
    FOR_EACH_PART(actual, list) {
        const binding pair = {site, actual, formal_facts(checker->symbols, parameter), ++number};

        if (is_trusted(checker, pair.formal) &&
            (!check_binding(&pair) ||
             (!is_defined && !check_abi_passes(checker, actual->node, pair.formal))))
            return false;
        parameter = node_next_sibling(checker->module, parameter);
    }
    return true;
}

/* Accepts NULL. */
static bool check_against(call *site, const symbol_entry *callee)
{
    if (!callee)
        return true;

    const signature *wanted = signature_of(site->checker, callee);

    site->callee = callee;
    return check_count(site, site->operands.results, wanted->results, "returns", "value") &&
           check_count(site, site->operands.arguments, wanted->parameters, "takes", "argument") &&
           check_list(site, site->operands.results, wanted->results) &&
           check_list(site, site->operands.arguments, wanted->parameters);
}

/* The function that starts an array's initialiser, or NULL. */
static const symbol_entry *first_in_table(const check_context *checker, const symbol_facts *table)
{
    const ptx_module *module = checker->module;
    const ptx_node first = node_first_child(module, node_last_child(module, table->definition));
    const ptx_node name =
        node_kind(module, first) == PTX_NODE_APPLY ? node_last_child(module, first) : first;
    const symbol_entry *symbol = table->is_array ? symbol_of(checker->symbols, name) : NULL;

    return symbol && symbol->declared->kind == PTX_SYMBOL_FUNCTION ? symbol : NULL;
}

static void check_indirect(call *site)
{
    check_context *checker = site->checker;
    const symbol_entry *prototype = ir_symbol(site->code, site->operands.prototype);
    const symbol_facts *facts = prototype->declared;

    if (facts->kind == PTX_SYMBOL_CALL_PROTOTYPE)
        check_against(site, prototype);
    else if (facts->kind == PTX_SYMBOL_CALL_TARGETS) {
        const symbol_entry *callee = first_call_target(checker, facts->node);

        for (uint32_t index = 0; callee && check_against(site, callee); index++)
            callee = odd_call_target(checker, facts->node, index);
    } else if (first_in_table(checker, facts))
        check_against(site, first_in_table(checker, facts));
    else
        report_wrong_symbol(checker, site->operands.prototype->node, prototype,
                            "the last operand of an indirect call",
                            "a '.callprototype', a '.calltargets' or an array of functions");
}

static bool holds_address(const symbol_entry *symbol)
{
    const symbol_facts *facts = symbol->declared;
    const unsigned bits = isa_type_bits(facts->type);

    return symbol_is_register(symbol) && isa_type_is_integer(facts->type) &&
           !facts->vector_length && (bits == 32 || bits == 64);
}

void check_hook_call(const instruction_check *instruction)
{
    static const isa_gate indirect = ISA_GATE(21, 20);
    check_context *checker = instruction->checker;
    call site = {.checker = checker,
                 .code = instruction->code,
                 .operands = ir_call_of(instruction->code, instruction->index)};

    if (!check_shape(&site, instruction->node))
        return;

    const ir_operand *prototype = site.operands.prototype;
    const symbol_entry *function = ir_symbol(site.code, site.operands.callee);
    const ptx_node callee = site.operands.callee->node;

    if (function->declared->kind == PTX_SYMBOL_FUNCTION && prototype)
        check_error(checker, CODE_BAD_CALL, prototype->node,
                    "only a call through a register takes a prototype");
    else if (function->declared->kind == PTX_SYMBOL_FUNCTION)
        check_against(&site, function);
    else if (!holds_address(function))
        report_wrong_symbol(checker, callee, function, "the callee",
                            "a '.func' or a register with an address");
    else if (!prototype)
        check_error(checker, CODE_BAD_CALL, callee,
                    "a call through a register must end in a '.callprototype' or '.calltargets'");
    else if (check_require(checker, callee, &indirect, "a call through a register"))
        check_indirect(&site);
}
