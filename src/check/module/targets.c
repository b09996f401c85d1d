/* `.calltargets` and `.branchtargets`. */
#include "check/module/signature.h"

enum {
    MOST_SIGNATURES = 64 /* of one list */
};

typedef struct target_list {
    check_context *checker;
    ptx_node node;
    bool is_of_calls;
} target_list;

static bool is_callable(const symbol_entry *symbol)
{
    return symbol && (symbol->declared->kind == PTX_SYMBOL_FUNCTION ||
                      symbol->declared->kind == PTX_SYMBOL_KERNEL);
}

const symbol_entry *first_call_target(const check_context *checker, ptx_node list)
{
    const ptx_node first = node_first_child(checker->module, list);
    const symbol_entry *symbol = node_kind(checker->module, first) == PTX_NODE_NAME
                                     ? symbol_of(checker->symbols, first)
                                     : range_target(checker->symbols, first, 0);

    return is_callable(symbol) ? symbol : NULL;
}

const symbol_entry *odd_call_target(const check_context *checker, ptx_node list, uint32_t index)
{
    return symbol_at(checker->symbols,
                     map_get(&checker->state->odd_callees, map_pair(list.id, index)));
}

static bool are_alike(check_context *checker, const symbol_entry *one, const symbol_entry *other)
{
    const signature a = *signature_of(checker, one), b = *signature_of(checker, other);

    return a.results.hash == b.results.hash && a.parameters.hash == b.parameters.hash;
}

/* Each call is then checked against one function of each signature, however many there are. False
 * after a report. */
static bool note_odd_callee(const target_list *list, ptx_node node, const symbol_entry *callee)
{
    check_context *checker = list->checker;
    const symbol_entry *known = first_call_target(checker, list->node);

    for (uint32_t index = 0; known && !are_alike(checker, known, callee); index++) {
        if (index + 1 == MOST_SIGNATURES) {
            check_error(checker, CODE_RESOURCE_LIMIT, node,
                        "these call targets have more different signatures than the limit of %d",
                        MOST_SIGNATURES);
            return false;
        }
        known = odd_call_target(checker, list->node, index);
        if (!known)
            *map_slot(checker->memory, &checker->state->odd_callees,
                      map_pair(list->node.id, index)) = symbol_id(checker->symbols, callee);
    }
    return true;
}

static bool check_listed(const target_list *list, ptx_node node, const symbol_entry *symbol)
{
    if (list->is_of_calls && is_callable(symbol))
        return note_odd_callee(list, node, symbol);
    if (!list->is_of_calls && symbol->declared->kind == PTX_SYMBOL_LABEL)
        return true;
    report_wrong_symbol(list->checker, node, symbol,
                        list->is_of_calls ? "a call target" : "a branch target",
                        list->is_of_calls ? "a function" : "a label");
    return false;
}

static void check_name_range(const target_list *list, ptx_node range)
{
    check_context *checker = list->checker;
    const ptx_node count = node_first_child(checker->module, range);

    if (!check_literal(checker, count, 32))
        return;
    for (uint32_t index = 0; index < literal_integer(checker->module, count); index++) {
        const symbol_entry *symbol = range_target(checker->symbols, range, index);

        if (!symbol || (is_callable(symbol) && map_get(&checker->symbols->premature, range.id))) {
            check_error(checker, CODE_UNDECLARED_NAME, range,
                        "'%s<%s>' stands for '%s%u', which is not declared%s",
                        text_of(checker, range), text_of(checker, count), text_of(checker, range),
                        index, symbol ? " yet" : "");
            return;
        }
        if (!check_listed(list, range, symbol))
            return;
    }
}

static void check_list(const target_list *list)
{
    check_context *checker = list->checker;

    check_name_is_free(checker, list->node);
    FOR_EACH_CHILD(entry, checker->module, list->node) {
        if (node_kind(checker->module, entry) == PTX_NODE_NAME_RANGE) {
            check_name_range(list, entry);
            continue;
        }

        const symbol_entry *symbol = check_name(checker, entry);

        if (symbol)
            check_listed(list, entry, symbol);
    }
}

void check_call_targets(check_context *checker, ptx_node list)
{
    static const isa_gate gate = ISA_GATE(21, 20);

    if (check_require(checker, list, &gate, "'.calltargets'"))
        check_list(&(target_list){checker, list, true});
}

void check_branch_targets(check_context *checker, ptx_node list)
{
    static const isa_gate gate = ISA_GATE(60, 30);

    if (check_require(checker, list, &gate, "'.branchtargets'"))
        check_list(&(target_list){checker, list, false});
}
