/* Initialisers: the words for what initializer.c finds, their gates, and the named fields of
 * textures, samplers and surfaces. */
#include <inttypes.h>

#include "check/module/checks.h"
#include "resolve/initializer.h"
#include "support/suggest.h"

enum opaque_owner {
    OF_TEXTURE = 1 << 0,
    OF_SAMPLER = 1 << 1,
    OF_SURFACE = 1 << 2
};

typedef struct opaque_field {
    char name[28];
    unsigned owners; /* opaque_owner */
    isa_gate gate;
} opaque_field;

/* PTX ISA, "Texture Sampler and Surface Types". */
static const opaque_field opaque_fields[] = {
    {"width", OF_TEXTURE | OF_SURFACE, ISA_GATE(0, 0)},
    {"height", OF_TEXTURE | OF_SURFACE, ISA_GATE(0, 0)},
    {"depth", OF_TEXTURE | OF_SURFACE, ISA_GATE(0, 0)},
    {"channel_data_type", OF_TEXTURE | OF_SURFACE, ISA_GATE(21, 0)},
    {"channel_order", OF_TEXTURE | OF_SURFACE, ISA_GATE(21, 0)},
    {"array_size", OF_TEXTURE | OF_SURFACE, ISA_GATE(0, 0)},
    {"normalized_coords", OF_TEXTURE, ISA_GATE(0, 0)},
    {"num_mipmap_levels", OF_TEXTURE, ISA_GATE(0, 0)},
    {"num_samples", OF_TEXTURE, ISA_GATE(0, 0)},
    {"filter_mode", OF_TEXTURE | OF_SAMPLER, ISA_GATE(0, 0)},
    {"addr_mode_0", OF_TEXTURE | OF_SAMPLER, ISA_GATE(0, 0)},
    {"addr_mode_1", OF_TEXTURE | OF_SAMPLER, ISA_GATE(0, 0)},
    {"addr_mode_2", OF_TEXTURE | OF_SAMPLER, ISA_GATE(0, 0)},
    {"force_unnormalized_coords", OF_SAMPLER, ISA_GATE(0, 0)},
    {"memory_layout", OF_SURFACE, ISA_GATE(0, 0)},
};

static bool check_field_name(check_context *checker, ptx_node name, isa_type type)
{
    const unsigned owner = type == ISA_TYPE_texref    ? OF_TEXTURE
                           : type == ISA_TYPE_surfref ? OF_SURFACE
                                                      : OF_SAMPLER;
    const char *text = text_of(checker, name);
    suggestion search = suggestion_for(text, strlen(text));

    for (const opaque_field *field = opaque_fields; field < opaque_fields + COUNT_OF(opaque_fields);
         field++) {
        if (!(field->owners & owner))
            continue;
        if (strcmp(field->name, text) == 0)
            return check_require(checker, name, &field->gate, "the field '%s'", text);
        suggestion_offer(&search, field->name);
    }
    check_error(checker, CODE_BAD_INITIALIZER, name, "a '%s' has no field '%s'",
                isa_type_name(type), text);
    check_suggest(checker, text, search.best);
    return false;
}

static void check_field_value(check_context *checker, ptx_node node)
{
    static const char modes[][16] = {"nearest",   "linear",        "wrap",           "mirror",
                                     "clamp_ogl", "clamp_to_edge", "clamp_to_border"};
    const constant_value value = constant_evaluate(checker->memory, checker->module, node);
    const char *text = text_of(checker, node);
    suggestion search = suggestion_for(text, strlen(text));

    if (!value.base.id) {
        report_fault(checker, value);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (strcmp(text, modes[i]) == 0)
            return;
        suggestion_offer(&search, modes[i]);
    }
    check_error(checker, CODE_BAD_INITIALIZER, node,
                "a field's value must be a constant, or a filter or address mode");
    check_suggest(checker, text_of(checker, node), search.best);
}

static void check_fields(check_context *checker, ptx_node list, isa_type type)
{
    const ptx_module *module = checker->module;

    FOR_EACH_CHILD(field, module, list) {
        if (node_atom(module, field) != ATOM_ASSIGN) {
            check_error(checker, CODE_BAD_INITIALIZER, field,
                        "the values of a '%s' must be named, as in '%s'", isa_type_name(type),
                        type == ISA_TYPE_samplerref ? "filter_mode = linear" : "width = 4");
            return;
        }
        if (check_field_name(checker, node_first_child(module, field), type))
            check_field_value(checker, node_last_child(module, field));
    }
}

static void report_integer_for_float(check_context *checker, const initial_item *item,
                                     const char *type)
{
    const char *number = arena_format(checker->memory, "%" PRId64, (int64_t)item->value.bits);
    const ptx_span span = node_span(checker->module, item->node);

    check_error(checker, CODE_BAD_INITIALIZER, item->node,
                "a %s needs a floating-point initialiser; write this one as %s.0", type, number);
    /* One that is not in decimal may be meant as the bits of a float. */
    if (span.end - span.start == strlen(number))
        check_fix(checker, span, number, arena_format(checker->memory, "%s.0", number),
                  FIX_IS_SAFE);
}

static void report_mismatch(check_context *checker, const initial_item *item, isa_type type)
{
    const char *name = isa_type_name(type);

    if (item->target)
        check_error(checker, CODE_BAD_INITIALIZER, item->node,
                    "an address can initialise a .u32 or .u64, or with a mask a .u8, but not a %s",
                    name);
    else if (item->mask && !constant_is_integer(item->value))
        check_error(checker, CODE_BAD_INITIALIZER, item->node,
                    "a mask takes an integer or an address");
    else if (constant_is_integer(item->value))
        report_integer_for_float(checker, item, name);
    else
        check_error(checker, CODE_BAD_INITIALIZER, item->node, "a %s needs an integer initialiser",
                    name);
}

static void report_item(check_context *checker, const initial_item *item, const symbol_facts *facts)
{
    const size_t given = node_count_in(checker->module, item->node, PTX_FIELD_ELEMENT);
    const char *name = text_of(checker, facts->node);

    switch (item->fault) {
    case INITIAL_VALID:
        break;
    case INITIAL_NEEDS_BRACES:
        check_error(checker, CODE_BAD_INITIALIZER, item->node, "expected '{', as '%s' is a %s",
                    name, describe_type(checker, facts));
        break;
    case INITIAL_EXTRA_BRACES:
        check_error(checker, CODE_BAD_INITIALIZER, item->node, "too many braces, as '%s' is a %s",
                    name, describe_type(checker, facts));
        break;
    case INITIAL_TOO_MANY:
    case INITIAL_VECTOR_LENGTH:
        check_error(checker, CODE_BAD_INITIALIZER, item->node,
                    "the list has %zu element%s, but '%s' %s %" PRIu64, given,
                    given == 1 ? "" : "s", name,
                    item->fault == INITIAL_TOO_MANY ? "has room for" : "needs", item->length);
        break;
    case INITIAL_EXPRESSION:
        report_fault(checker, item->value);
        break;
    case INITIAL_MALFORMED:
        check_error(checker, CODE_BAD_INITIALIZER, item->node,
                    "an address must be 'name' or 'generic(name)', perhaps plus a constant");
        break;
    case INITIAL_BAD_MASK:
        check_error(checker, CODE_BAD_INITIALIZER, item->node,
                    "a mask must select one byte, as 0xFF or 0xFF00 does");
        break;
    case INITIAL_UNDECLARED:
        report_unbound_name(checker, item->node);
        break;
    case INITIAL_BAD_TARGET:
        report_wrong_symbol(checker, item->node, item->target, "a name in an initialiser",
                            "a function or a variable in .global or .const");
        break;
    case INITIAL_FUNCTION_OFFSET:
        check_error(checker, CODE_BAD_INITIALIZER, item->node,
                    "the address of a function can have neither 'generic()' nor an offset");
        break;
    case INITIAL_MISMATCH:
        report_mismatch(checker, item, facts->type);
        break;
    }
}

static bool check_gates(check_context *checker, const initial_item *item)
{
    static const isa_gate variable = ISA_GATE(21, 0), function = ISA_GATE(21, 20);
    static const isa_gate kernel = ISA_GATE(31, 35), generic = ISA_GATE(31, 0);
    static const isa_gate masked_address = ISA_GATE(71, 0), masked_integer = ISA_GATE(72, 0);

    if (!item->target)
        return check_require(checker, item->node, &masked_integer, "a mask of an integer");

    const ptx_symbol_kind kind = item->target->declared->kind;

    return (!item->mask || check_require(checker, item->node, &masked_address, "a mask")) &&
           (!item->is_generic || check_require(checker, item->node, &generic, "'generic()'")) &&
           check_require(checker, item->node,
                         kind == PTX_SYMBOL_KERNEL     ? &kernel
                         : kind == PTX_SYMBOL_FUNCTION ? &function
                                                       : &variable,
                         "the address of a %s in an initialiser",
                         kind == PTX_SYMBOL_KERNEL     ? "kernel"
                         : kind == PTX_SYMBOL_FUNCTION ? "function"
                                                       : "variable");
}

static bool check_can_be_initialized(check_context *checker, const symbol_facts *facts)
{
    const ptx_node initializer = node_last_child(checker->module, facts->node);

    if (facts->space != ISA_SPACE_GLOBAL && facts->space != ISA_SPACE_CONST)
        check_error(checker, CODE_BAD_INITIALIZER, initializer,
                    "a '%s' variable cannot have an initialiser; only '.global' and '.const' can",
                    isa_space_name(facts->space));
    else if (facts->linkage == PTX_LINKAGE_EXTERN)
        check_error(checker, CODE_BAD_INITIALIZER, initializer,
                    "an '.extern' variable cannot have an initialiser");
    else if (facts->type == ISA_TYPE_f16 || facts->type == ISA_TYPE_f16x2)
        check_error(checker, CODE_BAD_INITIALIZER, initializer,
                    "a %s cannot have an initialiser; declare it as .b%u",
                    isa_type_name(facts->type), isa_type_bits(facts->type));
    else if (facts->size == 0 && node_kind(checker->module, initializer) == PTX_NODE_VECTOR)
        check_error(checker, CODE_BAD_INITIALIZER, initializer,
                    "an empty list gives '%s' no length", text_of(checker, facts->node));
    else
        return true;
    return false;
}

/* A fault of shape or type most likely repeats in every element, so it is reported once. */
void check_initializer(check_context *checker, const symbol_facts *facts)
{
    if (!check_can_be_initialized(checker, facts))
        return;

    const bool is_opaque = isa_type_kind_of(facts->type) == ISA_KIND_OPAQUE;
    initial_cursor cursor = initializer_start(checker->memory, checker->symbols, *facts);
    unsigned reported = 0;
    bool gates_are_open = true;

    for (initial_item item; initializer_next(&cursor, &item);) {
        if (item.name.id && item.fault != INITIAL_MALFORMED && !check_name(checker, item.name))
            continue;
        if (item.fault != INITIAL_VALID) {
            if (!(reported >> item.fault & 1))
                report_item(checker, &item, facts);
            reported |= 1U << item.fault;
        } else if (is_opaque) {
            check_fields(checker, item.node, facts->type);
        } else if (gates_are_open && (item.target || item.mask)) {
            gates_are_open = check_gates(checker, &item);
        }
    }
}
