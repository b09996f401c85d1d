/* Symbols and types, in the words of a message. */
#include "check/module/checks.h"

enum {
    MAX_DIMENSIONS_SHOWN = 4
};

const char *describe_type(check_context *checker, const symbol_facts *facts)
{
    const ptx_module *module = checker->module;
    buffer text = {.memory = checker->memory};
    unsigned shown = 0;

    if (facts->vector_length)
        buffer_format(&text, ".v%u ", facts->vector_length);
    buffer_string(&text, isa_type_name(facts->type));
    FOR_EACH_FIELD(dimension, module, facts->node, PTX_FIELD_DIMENSION) {
        if (shown++ == MAX_DIMENSIONS_SHOWN) {
            buffer_string(&text, "...");
            break;
        }
        buffer_format(&text, "[%.24s]", text_of(checker, node_first_child(module, dimension)));
    }

    const char *description = arena_string(checker->memory, text.bytes, text.length);

    arena_release(text.bytes);
    return description;
}

const char *describe_symbol(check_context *checker, const symbol_entry *symbol)
{
    static const char phrases[][28] = {
        [PTX_SYMBOL_SPECIAL_REGISTER] = "a special register",
        [PTX_SYMBOL_KERNEL] = "a kernel",
        [PTX_SYMBOL_FUNCTION] = "a function",
        [PTX_SYMBOL_LABEL] = "a label",
        [PTX_SYMBOL_DATA_LABEL] = "a label in a section",
        [PTX_SYMBOL_SECTION] = "a section",
        [PTX_SYMBOL_CALL_PROTOTYPE] = "a call prototype",
        [PTX_SYMBOL_CALL_TARGETS] = "a list of call targets",
        [PTX_SYMBOL_BRANCH_TARGETS] = "a list of branch targets",
    };
    const symbol_facts *facts = symbol->declared;

    if (phrases[facts->kind][0])
        return phrases[facts->kind];
    if (facts->is_faulty)
        return "a variable";
    if (symbol_is_register(symbol))
        return arena_format(checker->memory, "a %s register", describe_type(checker, facts));
    return arena_format(checker->memory, "a %s %s %s", isa_space_name(facts->space),
                        describe_type(checker, facts),
                        facts->kind == PTX_SYMBOL_VARIABLE ? "variable" : "parameter");
}

void report_wrong_symbol(check_context *checker, ptx_node node, const symbol_entry *symbol,
                         const char *what, const char *wanted)
{
    check_error(checker, CODE_WRONG_KIND_OF_NAME, node, "%s must be %s, but '%s' is %s", what,
                wanted, symbol_name(checker->symbols, symbol), describe_symbol(checker, symbol));
    check_note_declaration(checker, symbol);
}
