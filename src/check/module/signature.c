#include "check/module/signature.h"

static formals read_formals(const ptx_symbols *table, ptx_node list)
{
    const ptx_module *module = table->module;
    formals read = {.first = node_first_child(module, list)};

    FOR_EACH_CHILD(parameter, module, list) {
        const symbol_facts *facts = formal_facts(table, parameter);
        const uint64_t traits[] = {facts->type, facts->vector_length, facts->is_array, facts->size,
                                   facts->alignment};

        for (size_t i = 0; i < COUNT_OF(traits); i++)
            read.hash = hash_mix(read.hash, traits[i]);
        read.count++;
        read.ends_in_open_array = is_open_array(facts);
    }
    return read;
}

signature signature_read(const ptx_symbols *table, ptx_node owner)
{
    const ptx_module *module = table->module;
    signature read = {0};

    FOR_EACH_CHILD(part, module, owner) {
        if (node_field(module, part) == PTX_FIELD_RESULTS)
            read.results = read_formals(table, part);
        else if (node_field(module, part) == PTX_FIELD_PARAMETERS)
            read.parameters = read_formals(table, part);
        else if (node_atom(module, part) == ATOM_ATTRIBUTE)
            read.unified = node_first_child(module, part);
        else if (node_is(module, part, ".noreturn"))
            read.noreturn = part;
        else if (node_is(module, part, ".abi_preserve"))
            read.preserve = part;
        else if (node_is(module, part, ".abi_preserve_control"))
            read.preserve_control = part;
    }
    return read;
}

const signature *signature_of(check_context *checker, const symbol_entry *symbol)
{
    module_state *state = checker->state;
    uint32_t *index =
        map_slot(checker->memory, &state->signature_index, symbol_id(checker->symbols, symbol));

    if (!*index) {
        signature *read = ARENA_NEW(checker->memory, signature);

        *read = signature_read(checker->symbols, symbol->declared->node);
        VECTOR_PUSH(checker->memory, &state->signatures, read);
        *index = (uint32_t)state->signatures.count;
    }
    return state->signatures.items[*index - 1];
}

static const char *formal_difference(check_context *checker, const symbol_facts *here,
                                     const symbol_facts *there)
{
    if (!is_trusted(checker, here) || !is_trusted(checker, there))
        return NULL;
    if (here->space != there->space || here->type != there->type || here->size != there->size ||
        here->vector_length != there->vector_length || here->is_array != there->is_array)
        return arena_format(checker->memory, "is %s %s here and %s %s there",
                            isa_space_name(here->space), describe_type(checker, here),
                            isa_space_name(there->space), describe_type(checker, there));
    if (here->alignment != there->alignment)
        return arena_format(checker->memory, "is aligned to %u here and to %u there",
                            here->alignment, there->alignment);
    return NULL;
}

static signature_difference compare_formals(check_context *checker, formals here, formals there,
                                            const char *noun)
{
    const ptx_module *module = checker->module;
    signature_difference found = {NULL, here.first, there.first};

    if (here.count != there.count)
        return (signature_difference){
            .words = arena_format(checker->memory, "it has %zu %s%s here and %zu there", here.count,
                                  noun, here.count == 1 ? "" : "s", there.count)};
    for (size_t i = 0; i < here.count; i++) {
        const char *words = formal_difference(checker, formal_facts(checker->symbols, found.here),
                                              formal_facts(checker->symbols, found.there));

        if (words) {
            found.words = arena_format(checker->memory, "%s %zu %s", noun, i + 1, words);
            break;
        }
        found.here = node_next_sibling(module, found.here);
        found.there = node_next_sibling(module, found.there);
    }
    return found;
}

/* The nodes are directives or attributes, with at most two numbers if they are valid. */
static signature_difference compare_words(check_context *checker, ptx_node here, ptx_node there)
{
    const ptx_module *module = checker->module;
    const bool have_same_values = literal_integer(module, node_first_child(module, here)) ==
                                      literal_integer(module, node_first_child(module, there)) &&
                                  literal_integer(module, node_last_child(module, here)) ==
                                      literal_integer(module, node_last_child(module, there));
    signature_difference found = {NULL, here, there};

    if (!here.id != !there.id)
        found.words =
            arena_format(checker->memory, "it has '%s' only %s",
                         text_of(checker, here.id ? here : there), here.id ? "here" : "there");
    else if (!have_same_values)
        found.words =
            arena_format(checker->memory, "'%s' has another value there", text_of(checker, here));
    return found;
}

signature_difference signature_compare(check_context *checker, const signature *here,
                                       const signature *there)
{
    signature_difference found = compare_formals(checker, here->results, there->results, "result");

    if (!found.words)
        found = compare_formals(checker, here->parameters, there->parameters, "parameter");
    if (!found.words)
        found = compare_words(checker, here->noreturn, there->noreturn);
    if (!found.words)
        found = compare_words(checker, here->preserve, there->preserve);
    if (!found.words)
        found = compare_words(checker, here->preserve_control, there->preserve_control);
    if (!found.words && here->unified.id && there->unified.id)
        found = compare_words(checker, here->unified, there->unified);
    return found;
}
