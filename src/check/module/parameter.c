/* The parameters and results of kernels, functions and call prototypes. */
#include <inttypes.h>

#include "check/module/signature.h"
#include "resolve/layout.h"

enum {
    /* The room for a kernel's parameters, as it has grown. */
    FIRST_KERNEL_BYTES = 256,
    CLASSIC_KERNEL_BYTES = 4352,
    MAX_KERNEL_BYTES = 32764
};

typedef struct parameter_list {
    check_context *checker;
    ptx_symbol_kind owner;
    bool has_body;
} parameter_list;

bool check_abi_passes(check_context *checker, ptx_node node, const symbol_facts *formal)
{
    static const isa_gate before_abi = ISA_GATE_REMOVED(31, 0);
    const isa_type_kind kind = isa_type_kind_of(formal->type);
    const bool is_small = formal->size < sizeof(uint32_t) && !formal->is_array &&
                          !formal->vector_length && kind != ISA_KIND_BITS && kind != ISA_KIND_FLOAT;

    if (!is_small || !checker->state->uses_abi ||
        check_allows(checker, node, &before_abi, "a parameter of fewer than 32 bits"))
        return true;
    check_error(checker, CODE_BAD_PARAMETER, node, "a function cannot %s a %s; widen it to 32 bits",
                formal->kind == PTX_SYMBOL_RESULT ? "return" : "take", isa_type_name(formal->type));
    return false;
}

static bool check_space(const parameter_list *list, const symbol_facts *facts)
{
    static const isa_gate of_kernel = ISA_GATE(14, 0), of_function = ISA_GATE(20, 20);
    check_context *checker = list->checker;

    if (list->owner == PTX_SYMBOL_KERNEL)
        return facts->space == ISA_SPACE_PARAM
                   ? check_require(checker, facts->node, &of_kernel, "a kernel's parameter list")
                   : refuse(checker, CODE_BAD_PARAMETER, facts->node,
                            "a parameter of a kernel must be in '.param'");
    if (facts->space == ISA_SPACE_PARAM)
        return check_require(checker, facts->node, &of_function, "a '.param' of a function");
    return facts->space == ISA_SPACE_REG ||
           refuse(checker, CODE_BAD_PARAMETER, facts->node,
                  "a parameter of a function must be in '.param' or '.reg'");
}

static bool check_open_array(const parameter_list *list, ptx_node parameter,
                             const symbol_facts *facts)
{
    static const isa_gate gate = ISA_GATE(60, 30);
    check_context *checker = list->checker;

    if (list->owner == PTX_SYMBOL_KERNEL)
        return refuse(checker, CODE_BAD_PARAMETER, facts->node,
                      "an array that a kernel takes needs a length");
    if (facts->kind == PTX_SYMBOL_RESULT)
        return refuse(checker, CODE_BAD_PARAMETER, facts->node,
                      "an array that a function returns needs a length");
    if (facts->space != ISA_SPACE_PARAM || node_next_sibling(checker->module, parameter).id)
        return refuse(checker, CODE_BAD_PARAMETER, facts->node,
                      "only the last parameter, in '.param', can be an array without a length");
    return check_require(checker, facts->node, &gate, "an array parameter without a length");
}

static bool check_declarator(const parameter_list *list, ptx_node variable)
{
    check_context *checker = list->checker;
    const ptx_module *module = checker->module;
    const ptx_node first = node_first_child(module, variable);

    if (node_atom(module, variable) == ATOM_SINK && list->owner == PTX_SYMBOL_FUNCTION)
        return refuse(checker, CODE_BAD_PARAMETER, variable,
                      "a parameter of a function cannot be named '_'");
    if (first.id &&
        (node_kind(module, first) != PTX_NODE_DIMENSION || node_next_sibling(module, first).id))
        return refuse(checker, CODE_BAD_PARAMETER, variable,
                      "a parameter must be one scalar, vector or array of one dimension");
    return check_literal(checker, node_first_child(module, first), 64);
}

static bool check_parameter(const parameter_list *list, ptx_node parameter)
{
    check_context *checker = list->checker;
    const symbol_facts *facts = formal_facts(checker->symbols, parameter);
    const bool is_of_kernel = list->owner == PTX_SYMBOL_KERNEL;

    if (!check_data_qualifiers(checker, parameter, is_of_kernel) || !check_space(list, facts) ||
        !check_declarator(list, facts->node) ||
        (is_open_array(facts) && !check_open_array(list, parameter, facts)))
        return false;
    /* ptxas finds the rest when it gives the parameter a place. */
    if (!list->has_body)
        return true;
    if (!check_storage(checker, facts) || !check_name_is_free(checker, facts->node))
        return false;
    return is_of_kernel || check_abi_passes(checker, facts->node, facts);
}

static bool check_list(const parameter_list *list, ptx_node parameters)
{
    bool is_valid = true;

    FOR_EACH_CHILD(parameter, list->checker->module, parameters) {
        if (!check_parameter(list, parameter)) {
            distrust(list->checker, parameter);
            is_valid = false;
        }
    }
    return is_valid;
}

static void check_multiple_results(check_context *checker, ptx_node results)
{
    FOR_EACH_CHILD(result, checker->module, results) {
        if (formal_facts(checker->symbols, result)->space != ISA_SPACE_REG) {
            check_error(checker, CODE_BAD_PARAMETER, result,
                        "a function with several results must have all in '.reg'");
            return;
        }
    }
}

static void check_kernel_size(check_context *checker, ptx_node kernel, ptx_node parameters)
{
    static const isa_gate classic = ISA_GATE(15, 0), large = ISA_GATE(81, 70);
    const ptx_node name = name_node_of(checker->module, kernel);
    uint64_t bytes = 0;

    FOR_EACH_CHILD(parameter, checker->module, parameters) {
        const symbol_facts *facts = formal_facts(checker->symbols, parameter);

        if (isa_type_kind_of(facts->type) != ISA_KIND_OPAQUE)
            layout_append(&bytes, facts, facts->size);
    }
    if (bytes > MAX_KERNEL_BYTES)
        check_error(checker, CODE_RESOURCE_LIMIT, name,
                    "the parameters of '%s' take %" PRIu64 " bytes; the limit is %d",
                    text_of(checker, name), bytes, MAX_KERNEL_BYTES);
    else if (bytes > FIRST_KERNEL_BYTES)
        check_require(checker, name, bytes > CLASSIC_KERNEL_BYTES ? &large : &classic,
                      "a kernel with %" PRIu64 " bytes of parameters", bytes);
}

void check_parameters(check_context *checker, ptx_node owner)
{
    const ptx_module *module = checker->module;
    const ptx_node results = node_child(module, owner, PTX_FIELD_RESULTS);
    const ptx_node parameters = node_child(module, owner, PTX_FIELD_PARAMETERS);
    const parameter_list list = {checker, symbol_of(checker->symbols, owner)->declared->kind,
                                 node_child(module, owner, PTX_FIELD_BODY).id != 0};

    if (list.owner == PTX_SYMBOL_KERNEL && results.id)
        check_error(checker, CODE_BAD_PARAMETER, results, "a kernel cannot have results");
    else if (check_list(&list, results) && node_count_in(module, results, PTX_FIELD_ELEMENT) > 1)
        check_multiple_results(checker, results);
    if (check_list(&list, parameters) && list.owner == PTX_SYMBOL_KERNEL && list.has_body)
        check_kernel_size(checker, owner, parameters);
}
