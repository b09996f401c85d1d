#include "resolve/declaration.h"

#include <stdio.h>

#include "resolve/literal.h"

ptx_linkage linkage_named(const char *word)
{
    static const char names[][12] = {[PTX_LINKAGE_EXTERN] = ".extern",
                                     [PTX_LINKAGE_VISIBLE] = ".visible",
                                     [PTX_LINKAGE_WEAK] = ".weak",
                                     [PTX_LINKAGE_COMMON] = ".common"};

    for (size_t i = PTX_LINKAGE_EXTERN; i < COUNT_OF(names); i++) {
        if (strcmp(word, names[i]) == 0)
            return (ptx_linkage)i;
    }
    return PTX_LINKAGE_NONE;
}

unsigned vector_length_named(const char *word)
{
    const bool matches = word[0] == '.' && word[1] == 'v' && is_digit(word[2]) && word[3] == '\0';

    return matches ? (unsigned)(word[2] - '0') : 0;
}

static bool has_operand(const ptx_module *module, ptx_node qualifier, const char *word)
{
    FOR_EACH_CHILD(operand, module, qualifier) {
        if (node_is(module, operand, word))
            return true;
    }
    return false;
}

static void read_alignment(const ptx_module *module, ptx_node qualifier, symbol_facts *facts)
{
    const uint32_t bytes = (uint32_t)literal_integer(module, node_first_child(module, qualifier));

    /* After the type it describes what a parameter points to, even without `.ptr`. */
    if (facts->type)
        facts->pointee_alignment = bytes;
    else if (bytes > facts->alignment)
        facts->alignment = bytes;
}

static void read_word(const char *word, size_t length, symbol_facts *facts)
{
    const isa_space space = isa_space_find(word, length);
    const isa_type type = space ? ISA_TYPE_NONE : isa_type_find(word, length);

    if (space && facts->is_pointer)
        facts->pointee_space = (uint8_t)space;
    else if (space)
        facts->space = (uint8_t)(facts->space ? facts->space : space);
    else if (type)
        facts->type = (uint8_t)(facts->type ? facts->type : type);
    else if (vector_length_named(word))
        facts->vector_length = (uint8_t)vector_length_named(word);
    else if (strcmp(word, ".ptr") == 0)
        facts->is_pointer = true;
    else if (!facts->linkage)
        facts->linkage = (uint8_t)linkage_named(word);
}

symbol_facts declaration_read_qualifiers(const ptx_module *module, ptx_node owner)
{
    symbol_facts facts = {.kind = PTX_SYMBOL_VARIABLE};

    FOR_EACH_FIELD(qualifier, module, owner, PTX_FIELD_QUALIFIER) {
        const atom word = node_atom(module, qualifier);

        if (word == ATOM_ALIGN)
            read_alignment(module, qualifier, &facts);
        else if (word == ATOM_ATTRIBUTE)
            facts.is_unified |= has_operand(module, qualifier, ".unified");
        else if (word == ATOM_ENTRY || word == ATOM_FUNC)
            facts.kind = word == ATOM_ENTRY ? PTX_SYMBOL_KERNEL : PTX_SYMBOL_FUNCTION;
        else
            read_word(node_text(module, qualifier), node_text_length(module, qualifier), &facts);
    }
    if (node_kind(module, owner) == PTX_NODE_FUNCTION)
        return (symbol_facts){
            .kind = facts.kind, .linkage = facts.linkage, .is_unified = facts.is_unified};

    const unsigned size = scalar_size(facts.type) * (facts.vector_length ? facts.vector_length : 1);

    facts.size = size;
    facts.is_faulty = !facts.space || !isa_type_is_declarable(facts.type);
    if (facts.alignment < size)
        facts.alignment = size;
    return facts;
}

uint64_t dimension_length(const ptx_module *module, ptx_node dimension)
{
    const uint64_t length = literal_integer(module, node_first_child(module, dimension));

    if (length > 0 || node_previous_sibling(module, dimension).id)
        return length;

    const ptx_node last = node_last_child(module, node_parent(module, dimension));

    return node_kind(module, last) == PTX_NODE_VECTOR
               ? node_count_in(module, last, PTX_FIELD_ELEMENT)
               : 0;
}

symbol_facts declaration_read_variable(const ptx_module *module, symbol_facts qualified,
                                       ptx_node variable)
{
    qualified.node = variable;
    if (qualified.linkage != PTX_LINKAGE_EXTERN)
        qualified.definition = variable;
    FOR_EACH_FIELD(dimension, module, variable, PTX_FIELD_DIMENSION) {
        qualified.is_array = true;
        qualified.size = saturating_product(qualified.size, dimension_length(module, dimension));
    }
    return qualified;
}

ptx_node function_directive(const ptx_module *module, const symbol_entry *function,
                            const char *name)
{
    const symbol_facts *declared = function->declared;
    const bool has_body = node_kind(module, declared->definition) == PTX_NODE_FUNCTION;

    FOR_EACH_FIELD(directive, module, has_body ? declared->definition : declared->node,
                   PTX_FIELD_DIRECTIVE) {
        if (node_is(module, directive, name))
            return directive;
    }
    return NO_NODE;
}

/* Gives the end of the digits, or NULL if there are none. */
static const char *read_version_part(const char *text, unsigned *part)
{
    const unsigned largest = 999;

    if (!is_digit(*text))
        return NULL;
    for (*part = 0; is_digit(*text); text++) {
        *part = *part * 10 + (unsigned)(*text - '0');
        *part = *part > largest ? largest : *part;
    }
    return text;
}

isa_version version_named(const char *text)
{
    unsigned major, minor;

    text = read_version_part(text, &major);
    if (!text || *text != '.')
        return 0;
    text = read_version_part(text + 1, &minor);
    return text && *text == '\0' ? ISA_VERSION(major, minor) : 0;
}

isa_target target_named(const char *text)
{
    const char *number = strchr(text, '_');
    isa_target target = {0};
    char plain[24];

    if (!number || strlen(text) >= sizeof plain)
        return target;
    number++;
    (void)snprintf(plain, sizeof plain, "%.*s%s", (int)(number - text), text,
                   number + strspn(number, "0"));
    (void)isa_target_parse(plain, strlen(plain), &target);
    return target;
}

unsigned target_option_named(const char *word)
{
    return strcmp(word, "texmode_unified") == 0       ? TARGET_TEXMODE_UNIFIED
           : strcmp(word, "texmode_independent") == 0 ? TARGET_TEXMODE_INDEPENDENT
           : strcmp(word, "debug") == 0               ? TARGET_DEBUG
           : strcmp(word, "map_f64_to_f32") == 0      ? TARGET_MAP_F64_TO_F32
                                                      : 0;
}
