/* Kernels, functions, call prototypes and aliases, and the agreement of their declarations. */
#include "check/module/signature.h"

static const char *describe_linkage(ptx_linkage linkage)
{
    return linkage == PTX_LINKAGE_EXTERN    ? "'.extern'"
           : linkage == PTX_LINKAGE_VISIBLE ? "'.visible'"
           : linkage == PTX_LINKAGE_WEAK    ? "'.weak'"
                                            : "without linkage";
}

static void note_definition(check_context *checker, const symbol_entry *symbol)
{
    check_note(checker, name_node_of(checker->module, symbol->declared->definition),
               "'%s' is defined here", symbol_name(checker->symbols, symbol));
}

static void check_same_signature(check_context *checker, ptx_node function,
                                 const symbol_entry *symbol)
{
    const ptx_node name = name_node_of(checker->module, function);
    const signature here = signature_read(checker->symbols, function);
    const signature_difference found =
        signature_compare(checker, &here, signature_of(checker, symbol));

    if (!found.words)
        return;
    check_error(checker, CODE_CONFLICTING_DECLARATION, found.here.id ? found.here : name,
                "'%s' differs from its first declaration: %s", text_of(checker, name), found.words);
    check_note(checker,
               found.there.id ? found.there : name_node_of(checker->module, symbol->declared->node),
               "the first declaration is here");
}

/* A later declaration may leave out `.visible` or `.weak`, but cannot add or change a linkage. */
static void check_redeclaration(check_context *checker, ptx_node function,
                                const symbol_entry *symbol, ptx_linkage linkage)
{
    const ptx_node name = name_node_of(checker->module, function);
    const ptx_linkage first = symbol->declared->linkage;

    if (symbol != checker->function &&
        map_get(&checker->state->defined, symbol_id(checker->symbols, symbol))) {
        check_error(checker, CODE_CONFLICTING_DECLARATION, name,
                    "'%s' cannot be declared again after its definition", text_of(checker, name));
        note_definition(checker, symbol);
    } else if (linkage != first && (linkage || first == PTX_LINKAGE_EXTERN)) {
        check_error(checker, CODE_CONFLICTING_DECLARATION, name,
                    "'%s' is %s here, but was declared %s", text_of(checker, name),
                    describe_linkage(linkage), describe_linkage(first));
        check_note_declaration(checker, symbol);
    } else {
        check_same_signature(checker, function, symbol);
    }
}

static bool check_form(check_context *checker, ptx_node function, symbol_facts facts, bool has_body)
{
    const ptx_node name = name_node_of(checker->module, function);

    if (facts.linkage == PTX_LINKAGE_EXTERN && has_body)
        check_error(checker, CODE_BAD_DECLARATION, name,
                    "'%s' is '.extern', so it cannot have a body", text_of(checker, name));
    else if (facts.kind == PTX_SYMBOL_KERNEL && checker->function)
        check_error(checker, CODE_BAD_DECLARATION, name,
                    "a kernel cannot be declared inside a function");
    else if (has_body && checker->function)
        check_error(checker, CODE_BAD_DECLARATION, name,
                    "a function cannot be defined inside another");
    else if (facts.kind == PTX_SYMBOL_KERNEL && !has_body &&
             node_has_flag(checker->module, function, NODE_NO_SEMICOLON))
        check_error(checker, CODE_BAD_DECLARATION, name, "kernel '%s' needs a body or a ';'",
                    text_of(checker, name));
    else
        return true;
    return false;
}

void check_function(check_context *checker, ptx_node function)
{
    const symbol_entry *symbol = symbol_of(checker->symbols, function);
    const symbol_facts facts = declaration_read_qualifiers(checker->module, function);
    const bool has_body = node_child(checker->module, function, PTX_FIELD_BODY).id != 0;
    const size_t earlier_errors = checker->error_count;
    const bool is_first = symbol->declared->node.id == function.id;
    const bool is_sound = check_function_qualifiers(checker, function) &&
                          check_form(checker, function, facts, has_body) &&
                          check_name_is_free(checker, function);

    check_parameters(checker, function);
    check_function_directives(checker, function);
    if (is_sound && !is_first && is_trusted(checker, symbol->declared))
        check_redeclaration(checker, function, symbol, facts.linkage);
    if (checker->error_count > earlier_errors)
        distrust(checker, function);
    if (is_first && !symbol->declared->definition.id && facts.linkage != PTX_LINKAGE_EXTERN)
        VECTOR_PUSH(checker->memory, &checker->state->undefined_functions, symbol);
    if (has_body)
        is_first_time(checker, &checker->state->defined, symbol_id(checker->symbols, symbol));
}

/* This waits for the end, as a faulty definition may have got a symbol of its own. */
void check_functions_are_defined(check_context *checker)
{
    const module_state *state = checker->state;

    for (size_t i = 0; i < state->undefined_functions.count; i++) {
        const symbol_entry *symbol = state->undefined_functions.items[i];

        if (!is_trusted(checker, symbol->declared))
            continue;
        check_error(checker, CODE_UNDEFINED_FUNCTION,
                    name_node_of(checker->module, symbol->declared->node), "'%s' is never defined",
                    symbol_name(checker->symbols, symbol));
        check_note(checker, NO_NODE, "declare it '.extern' if another module defines it");
    }
}

void check_call_prototype(check_context *checker, ptx_node prototype)
{
    static const isa_gate gate = ISA_GATE(21, 20);

    if (!check_require(checker, prototype, &gate, "'.callprototype'"))
        return;
    check_name_is_free(checker, prototype);
    check_parameters(checker, prototype);
    check_function_directives(checker, prototype);
}

static const symbol_entry *check_alias_name(check_context *checker, ptx_node name)
{
    const symbol_entry *symbol = check_name(checker, name);

    if (!symbol || symbol->declared->kind == PTX_SYMBOL_FUNCTION)
        return symbol;
    report_wrong_symbol(checker, name, symbol, "each name of '.alias'", "a '.func'");
    return NULL;
}

static bool check_original(check_context *checker, ptx_node name, const symbol_entry *original)
{
    const symbol_facts *facts = original->declared;

    if (facts->linkage == PTX_LINKAGE_EXTERN || facts->linkage == PTX_LINKAGE_WEAK) {
        check_error(checker, CODE_BAD_ALIAS, name, "'%s' is %s, so it cannot have an alias",
                    text_of(checker, name), describe_linkage(facts->linkage));
        check_note_declaration(checker, original);
        return false;
    }
    if (node_kind(checker->module, facts->definition) == PTX_NODE_ALIAS) {
        check_error(checker, CODE_BAD_ALIAS, name, "'%s' is itself an alias, so it cannot have one",
                    text_of(checker, name));
        note_definition(checker, original);
        return false;
    }
    return true;
}

void check_alias(check_context *checker, ptx_node alias)
{
    static const isa_gate gate = ISA_GATE(63, 30);
    const ptx_node new_name = node_first_child(checker->module, alias);
    const ptx_node old_name = node_last_child(checker->module, alias);
    const symbol_entry *symbol = check_alias_name(checker, new_name);
    const symbol_entry *original = check_alias_name(checker, old_name);

    if (!symbol)
        distrust(checker, new_name);
    if (!symbol || !original || !check_require(checker, alias, &gate, "'.alias'"))
        return;
    if (symbol == original) {
        check_error(checker, CODE_BAD_ALIAS, alias, "a function cannot be an alias of itself");
    } else if (symbol->declared->definition.id != alias.id) {
        check_error(checker, CODE_REDEFINITION, new_name, "redefinition of '%s'",
                    text_of(checker, new_name));
        note_definition(checker, symbol);
    } else if (check_original(checker, old_name, original)) {
        const signature_difference found = signature_compare(checker, signature_of(checker, symbol),
                                                             signature_of(checker, original));

        if (!found.words)
            return;
        check_error(checker, CODE_BAD_ALIAS, found.here.id ? found.here : new_name,
                    "alias '%s' differs from '%s': %s", text_of(checker, new_name),
                    text_of(checker, old_name), found.words);
        check_note_declaration(checker, original);
    }
}
