/* The words that start a declaration, which the grammar takes in any order:
 *
 *     variable    linkage? (space | .align | .attribute)* vector? type
 *     parameter   the same without linkage; for a kernel, then (.ptr space?)? .align?
 *     function    linkage? (.entry | .func .attribute?) */
#include "check/module/checks.h"
#include "support/suggest.h"

/* In the order in which they must stand. */
typedef enum role {
    ROLE_UNKNOWN,
    ROLE_LINKAGE,
    ROLE_STORAGE, /* a space, an alignment or attributes */
    ROLE_VECTOR,
    ROLE_TYPE,
    ROLE_POINTER,
    ROLE_POINTEE,
    ROLE_POINTEE_ALIGNMENT
} role;

typedef struct reading {
    check_context *checker;
    ptx_node owner;
    bool is_kernel_parameter;
    role reached;
    ptx_node previous, space, type, attribute;
} reading;

static isa_space declarable_space(const char *word)
{
    const isa_space space = isa_space_find(word, strlen(word));

    return space != ISA_SPACE_SREG && space != ISA_SPACE_TMEM && !strchr(word, ':')
               ? space
               : ISA_SPACE_GENERIC;
}

static role role_of(const reading *state, ptx_node qualifier)
{
    const char *word = text_of(state->checker, qualifier);
    const atom name = node_atom(state->checker->module, qualifier);
    const isa_space space = declarable_space(word);
    const isa_type type =
        space || name == ATOM_ALIGN ? ISA_TYPE_NONE : isa_type_find(word, strlen(word));
    const bool can_be_pointee =
        isa_type_kind_of(type) == ISA_KIND_OPAQUE ||
        (space && space != ISA_SPACE_REG && space != ISA_SPACE_PARAM && space != ISA_SPACE_TEX);

    if (state->reached == ROLE_POINTER && can_be_pointee)
        return ROLE_POINTEE;
    if (name == ATOM_ALIGN && state->reached >= ROLE_TYPE && state->is_kernel_parameter)
        return ROLE_POINTEE_ALIGNMENT;
    if (space || name == ATOM_ALIGN || name == ATOM_ATTRIBUTE)
        return ROLE_STORAGE;
    if (type)
        return ROLE_TYPE;
    if (vector_length_named(word))
        return ROLE_VECTOR;
    if (strcmp(word, ".ptr") == 0)
        return ROLE_POINTER;
    return linkage_named(word) ? ROLE_LINKAGE : ROLE_UNKNOWN;
}

static void report_unknown(check_context *checker, ptx_node qualifier)
{
    static const char words[][12] = {".reg",   ".const",     ".global", ".local",
                                     ".param", ".shared",    ".align",  ".ptr",
                                     ".entry", ".attribute", ".func"};
    const char *word = text_of(checker, qualifier);
    const isa_space space = isa_space_find(word, strlen(word));
    suggestion search = suggestion_for(word, strlen(word));

    for (int type = 1; type < ISA_TYPE_COUNT; type++) {
        if (isa_type_is_declarable((isa_type)type))
            suggestion_offer(&search, isa_type_name((isa_type)type));
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        suggestion_offer(&search, words[i]);
    if (space && strchr(word, ':'))
        search.best = isa_space_name(space);
    check_error(checker, CODE_BAD_DECLARATION, qualifier,
                "'%s' is not a type, state space or attribute of a declaration", word);
    check_suggest(checker, word, search.best);
}

static void check_linkage(check_context *checker, ptx_node qualifier)
{
    static const isa_gate weak = ISA_GATE(31, 0), common = ISA_GATE(50, 0);
    const ptx_linkage linkage = linkage_named(text_of(checker, qualifier));

    if (linkage == PTX_LINKAGE_WEAK || linkage == PTX_LINKAGE_COMMON)
        check_require(checker, qualifier, linkage == PTX_LINKAGE_WEAK ? &weak : &common, "'%s'",
                      text_of(checker, qualifier));
}

static bool check_alignment(check_context *checker, ptx_node qualifier)
{
    const ptx_node value = node_first_child(checker->module, qualifier);
    const uint64_t bytes = literal_integer(checker->module, value);

    if (!check_literal(checker, value, 32))
        return false;
    if (bytes != 0 && (bytes & (bytes - 1)) == 0)
        return true;
    check_error(checker, CODE_BAD_DECLARATION, value,
                "the alignment must be a power of two, but it is %s", text_of(checker, value));
    return false;
}

static bool check_attribute(check_context *checker, ptx_node attribute, bool is_of_function)
{
    static const isa_gate managed = ISA_GATE(40, 30), unified = ISA_GATE(80, 90);
    const ptx_module *module = checker->module;
    const char *word = text_of(checker, attribute);
    const bool is_unified = strcmp(word, ".unified") == 0;
    const size_t given = node_count_in(module, attribute, PTX_FIELD_OPERAND);

    if (!is_unified && strcmp(word, ".managed") != 0) {
        check_error(checker, CODE_BAD_DECLARATION, attribute,
                    "unknown attribute '%s'; there are '.managed' and '.unified'", word);
        return false;
    }
    if (is_of_function && !is_unified) {
        check_error(checker, CODE_BAD_DECLARATION, attribute, "a function cannot be '.managed'");
        return false;
    }
    if (given != (is_unified ? 2 : 0)) {
        check_error(checker, CODE_BAD_DECLARATION, attribute, "'%s' takes %s", word,
                    is_unified ? "the two halves of a UUID" : "no arguments");
        return false;
    }
    FOR_EACH_CHILD(half, module, attribute)
        check_literal(checker, half, 64);
    return check_require(checker, attribute, is_unified ? &unified : &managed, "'%s'", word);
}

static bool check_data_attributes(reading *state, ptx_node qualifier)
{
    check_context *checker = state->checker;

    state->attribute = node_first_child(checker->module, qualifier);
    FOR_EACH_CHILD(attribute, checker->module, qualifier) {
        if (!check_attribute(checker, attribute, false))
            return false;
    }
    return true;
}

static bool declares_only_open_arrays(const ptx_module *module, ptx_node declaration)
{
    FOR_EACH_FIELD(variable, module, declaration, PTX_FIELD_VARIABLE) {
        const ptx_node dimension = node_child(module, variable, PTX_FIELD_DIMENSION);

        if (!dimension.id || dimension_length(module, dimension) > 0)
            return false;
    }
    return true;
}

/* PTX ISA, "Banked Constant State Space (deprecated)". */
static bool check_bank(const reading *state, ptx_node bank)
{
    static const isa_gate gate = ISA_GATE_REMOVED(22, 0);
    check_context *checker = state->checker;
    const ptx_module *module = checker->module;
    const uint64_t number = literal_integer(module, bank), last_bank = 10;

    if (!node_is(module, state->space, ".const"))
        return refuse(checker, CODE_BAD_DECLARATION, bank, "only '.const' has banks");
    if (!check_require(checker, state->space, &gate, "a numbered bank of constants"))
        return false;
    if (number > last_bank)
        return refuse(checker, CODE_BAD_DECLARATION, bank, "the banks of '.const' are 0 to 10");
    return number == 0 || declares_only_open_arrays(module, state->owner) ||
           refuse(checker, CODE_BAD_DECLARATION, bank,
                  "banks 1 to 10 hold only '.extern' arrays without a length");
}

static bool check_space(reading *state, ptx_node qualifier)
{
    const ptx_node bank = node_first_child(state->checker->module, qualifier);
    check_context *checker = state->checker;

    if (state->space.id) {
        check_error(checker, CODE_BAD_DECLARATION, qualifier,
                    "the declaration already has the state space '%s'",
                    text_of(checker, state->space));
        return false;
    }
    state->space = qualifier;
    return !bank.id || check_bank(state, bank);
}

static bool check_type(reading *state, ptx_node qualifier)
{
    static const isa_gate wide = ISA_GATE(83, 70), packed = ISA_GATE(42, 53);
    static const isa_gate opaque = ISA_GATE(15, 0);
    check_context *checker = state->checker;
    const char *word = text_of(checker, qualifier);
    const isa_type type = isa_type_find(word, strlen(word));
    const isa_gate *gate = type == ISA_TYPE_b128                       ? &wide
                           : type == ISA_TYPE_f16x2                    ? &packed
                           : isa_type_kind_of(type) == ISA_KIND_OPAQUE ? &opaque
                                                                       : NULL;

    state->type = qualifier;
    if (gate)
        check_require(checker, qualifier, gate, "the type '%s'", word);
    if (isa_type_is_declarable(type))
        return true;

    const unsigned bits = isa_type_bits(type);
    const isa_type holder = isa_type_with(ISA_KIND_BITS, bits < 8 ? 8 : bits);

    check_error(checker, CODE_BAD_DECLARATION, qualifier, "'%s' is a type of instructions only",
                word);
    if (isa_type_is_declarable(holder))
        check_note(checker, NO_NODE, "declare such values as '%s'", isa_type_name(holder));
    return false;
}

static bool check_vector_length(check_context *checker, ptx_node qualifier)
{
    const unsigned length = vector_length_named(text_of(checker, qualifier));

    if (length != 2 && length != 4)
        check_error(checker, CODE_BAD_DECLARATION, qualifier,
                    "a vector variable must be '.v2' or '.v4'");
    return length == 2 || length == 4;
}

static bool check_role(reading *state, ptx_node qualifier, role part)
{
    static const isa_gate pointer = ISA_GATE(22, 0), opaque_pointer = ISA_GATE(43, 0);
    check_context *checker = state->checker;
    const atom word = node_atom(checker->module, qualifier);

    if (word == ATOM_ALIGN)
        return check_alignment(checker, qualifier);
    if (word == ATOM_ATTRIBUTE)
        return check_data_attributes(state, qualifier);
    switch (part) {
    case ROLE_LINKAGE:
        check_linkage(checker, qualifier);
        return true;
    case ROLE_STORAGE:
        return check_space(state, qualifier);
    case ROLE_VECTOR:
        return check_vector_length(checker, qualifier);
    case ROLE_TYPE:
        return check_type(state, qualifier);
    case ROLE_POINTER:
        return check_require(checker, qualifier, &pointer, "'.ptr'");
    case ROLE_POINTEE:
        return declarable_space(text_of(checker, qualifier)) ||
               check_require(checker, qualifier, &opaque_pointer, "a '.ptr' to '%s'",
                             text_of(checker, qualifier));
    default:
        return true;
    }
}

static bool check_place(const reading *state, ptx_node qualifier, role part)
{
    check_context *checker = state->checker;
    const char *word = text_of(checker, qualifier);
    const bool is_in_module =
        !checker->function && node_kind(checker->module, state->owner) == PTX_NODE_DECLARATION;

    if (part == ROLE_LINKAGE && !is_in_module)
        check_error(checker, CODE_BAD_DECLARATION, qualifier,
                    "only a variable of the module's scope can be '%s'", word);
    else if (part == ROLE_POINTER && !state->is_kernel_parameter)
        check_error(checker, CODE_BAD_DECLARATION, qualifier,
                    "only a parameter of a kernel can have '.ptr'");
    else if (part == ROLE_POINTER && state->reached < ROLE_TYPE)
        check_error(checker, CODE_BAD_DECLARATION, qualifier, "'.ptr' must come after the type");
    else if (part < state->reached && state->reached == ROLE_POINTER && declarable_space(word))
        check_error(checker, CODE_BAD_DECLARATION, qualifier, "a parameter cannot point into '%s'",
                    word);
    else if (part < state->reached && part != ROLE_TYPE)
        check_error(checker, CODE_BAD_DECLARATION, qualifier, "'%s' must come before '%s'", word,
                    text_of(checker, state->previous));
    else if (part <= state->reached && part != ROLE_STORAGE)
        check_error(checker, CODE_BAD_DECLARATION, qualifier,
                    "the declaration already has '%s', and cannot have '%s' too",
                    text_of(checker, part == ROLE_TYPE ? state->type : state->previous), word);
    else
        return true;
    return false;
}

bool check_data_qualifiers(check_context *checker, ptx_node owner, bool is_kernel_parameter)
{
    reading state = {
        .checker = checker, .owner = owner, .is_kernel_parameter = is_kernel_parameter};

    FOR_EACH_FIELD(qualifier, checker->module, owner, PTX_FIELD_QUALIFIER) {
        const role part = role_of(&state, qualifier);

        if (part == ROLE_UNKNOWN) {
            report_unknown(checker, qualifier);
            return false;
        }
        if (!check_place(&state, qualifier, part) || !check_role(&state, qualifier, part))
            return false;
        state.reached = part;
        state.previous = qualifier;
    }
    if (!state.space.id)
        check_error(checker, CODE_BAD_DECLARATION, owner,
                    "the declaration needs a state space, such as '%s'",
                    node_kind(checker->module, owner) == PTX_NODE_PARAMETER ? ".param"
                    : checker->function                                     ? ".reg"
                                                                            : ".global");
    else if (!state.type.id)
        check_error(checker, CODE_BAD_DECLARATION, owner,
                    "the declaration needs a type, such as '.b32'");
    else if (state.attribute.id && !node_is(checker->module, state.space, ".global"))
        check_error(checker, CODE_BAD_DECLARATION, state.attribute,
                    "only a '.global' variable can be '%s'", text_of(checker, state.attribute));
    else
        return true;
    return false;
}

bool check_function_qualifiers(check_context *checker, ptx_node function)
{
    const ptx_module *module = checker->module;
    ptx_node next = node_first_child(module, function);
    const ptx_linkage linkage = linkage_named(text_of(checker, next));

    if (linkage && linkage != PTX_LINKAGE_COMMON) {
        check_linkage(checker, next);
        next = node_next(module, next);
    }

    const atom keyword = node_atom(module, next);

    if (keyword == ATOM_ENTRY || keyword == ATOM_FUNC)
        next = node_next(module, next);
    if (keyword == ATOM_FUNC && node_atom(module, next) == ATOM_ATTRIBUTE) {
        const ptx_node attribute = node_first_child(module, next);
        const ptx_node another = node_next_sibling(module, attribute);

        if (!check_attribute(checker, attribute, true))
            return false;
        next = another.id ? another : node_next(module, next);
    }
    if (next.id)
        check_error(checker, CODE_BAD_DECLARATION, next, "a %s cannot have '%s' here",
                    node_has_qualifier(module, function, ".entry") ? "kernel" : "function",
                    text_of(checker, next));
    return !next.id;
}
