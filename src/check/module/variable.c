/* Variables: where they may be declared, their shapes, and declarations that repeat. */
#include <inttypes.h>

#include "check/module/checks.h"

enum {
    MAX_VECTOR_BITS = 128,
    MAX_CALL_ALIGNMENT = 128,
    MAX_CONSTANT_BYTES = 65536
};

static bool is_opaque(const symbol_facts *facts)
{
    return isa_type_kind_of(facts->type) == ISA_KIND_OPAQUE;
}

/* Why the type cannot lie in the space, or NULL. */
static const char *storage_fault(const check_context *checker, const symbol_facts *facts)
{
    const bool is_of_kernel =
        facts->kind == PTX_SYMBOL_PARAMETER &&
        symbol_at(checker->symbols, facts->function)->declared->kind == PTX_SYMBOL_KERNEL;

    if (facts->type == ISA_TYPE_pred &&
        (facts->space != ISA_SPACE_REG || facts->vector_length || facts->is_array))
        return "a predicate must be a scalar in '.reg'";
    if (facts->space == ISA_SPACE_REG && facts->is_array)
        return "a register cannot be an array";
    if (is_opaque(facts) && facts->vector_length)
        return "a texture, sampler or surface cannot be a vector";
    if (isa_type_bits(facts->type) * facts->vector_length > MAX_VECTOR_BITS)
        return "a vector can have at most 128 bits";
    if (is_opaque(facts) && !is_of_kernel && (facts->function || facts->space != ISA_SPACE_GLOBAL))
        return "a texture, sampler or surface must be a '.global' of the module's scope, or a "
               "parameter of a kernel";
    if (facts->type == ISA_TYPE_samplerref &&
        !(checker->symbols->target_options & TARGET_TEXMODE_INDEPENDENT))
        return "a '.samplerref' needs 'texmode_independent' in '.target'";
    if (facts->space == ISA_SPACE_PARAM && !facts->is_array &&
        (facts->vector_length || facts->type == ISA_TYPE_f16x2))
        return "a '.param' cannot be a vector or an '.f16x2'; use an array of bytes";
    if (facts->space == ISA_SPACE_PARAM && !is_of_kernel && facts->alignment > MAX_CALL_ALIGNMENT)
        return "what is passed in a call can be aligned to at most 128 bytes";
    if (facts->space == ISA_SPACE_TEX &&
        (facts->vector_length || (facts->type != ISA_TYPE_u32 && facts->type != ISA_TYPE_u64)))
        return "a '.tex' variable must be '.u32' or '.u64'";
    return NULL;
}

bool check_storage(check_context *checker, const symbol_facts *facts)
{
    const char *fault = storage_fault(checker, facts);

    if (fault)
        check_error(checker, CODE_BAD_DECLARATION, facts->node, "%s", fault);
    return !fault;
}

/* Until PTX 1.4 a kernel declared its parameters in its body; calls have had them since 2.0. */
static bool check_parameter_in_body(check_context *checker, ptx_node declaration)
{
    static const isa_gate for_calls = ISA_GATE(20, 0);
    const isa_version first_with_lists = 14;

    return (checker->header.version < first_with_lists &&
            checker->function->declared->kind == PTX_SYMBOL_KERNEL) ||
           check_require(checker, declaration, &for_calls, "a '.param' in a body");
}

static bool check_scope(check_context *checker, ptx_node declaration, isa_space space)
{
    static const isa_gate before_abi = ISA_GATE_REMOVED(30, 0), tex = ISA_GATE_REMOVED(15, 0);

    if (space == ISA_SPACE_TEX && !check_require(checker, declaration, &tex, "'.tex'")) {
        check_note(checker, NO_NODE, "declare a texture as '.global .texref'");
        return false;
    }
    if (space == (checker->function ? ISA_SPACE_TEX : ISA_SPACE_PARAM)) {
        check_error(checker, CODE_BAD_DECLARATION, declaration,
                    "a '%s' variable cannot be declared %s a function", isa_space_name(space),
                    checker->function ? "in" : "outside");
        return false;
    }
    if (space == ISA_SPACE_PARAM)
        return check_parameter_in_body(checker, declaration);
    return checker->function || (space != ISA_SPACE_REG && space != ISA_SPACE_LOCAL) ||
           check_require(checker, declaration, &before_abi, "a '%s' variable outside a function",
                         isa_space_name(space));
}

static bool check_linkage(check_context *checker, ptx_node declaration, symbol_facts facts)
{
    if (facts.linkage != PTX_LINKAGE_COMMON ||
        (facts.space == ISA_SPACE_GLOBAL && !is_opaque(&facts)))
        return true;
    check_error(checker, CODE_BAD_DECLARATION, node_first_child(checker->module, declaration),
                "only '.global' data can be '.common'");
    return false;
}

static bool check_dimensions(check_context *checker, const symbol_facts *facts)
{
    const ptx_module *module = checker->module;
    const bool is_initialized = node_child(module, facts->node, PTX_FIELD_INITIALIZER).id != 0;

    FOR_EACH_FIELD(dimension, module, facts->node, PTX_FIELD_DIMENSION) {
        const ptx_node length = node_first_child(module, dimension);

        if (!check_literal(checker, length, 64))
            return false;
        if (literal_integer(module, length) > 0)
            continue;
        if (node_previous_sibling(module, dimension).id) {
            check_error(checker, CODE_BAD_DECLARATION, dimension,
                        "only the first dimension can be without a length");
            return false;
        }
        if (!is_initialized && facts->linkage != PTX_LINKAGE_EXTERN) {
            check_error(checker, CODE_BAD_DECLARATION, dimension,
                        "array '%s' needs a length, an initialiser or '.extern'",
                        text_of(checker, facts->node));
            return false;
        }
    }
    return true;
}

static bool check_declarator(check_context *checker, const symbol_facts *facts)
{
    const ptx_module *module = checker->module;
    const ptx_node count = node_child(module, facts->node, PTX_FIELD_COUNT);
    const ptx_node after_count = node_next_sibling(module, count);

    if (node_atom(module, facts->node) == ATOM_SINK) {
        check_error(checker, CODE_BAD_DECLARATION, facts->node, "a variable cannot be named '_'");
        return false;
    }
    if (after_count.id) {
        check_error(checker, CODE_BAD_DECLARATION, after_count,
                    "'%s<%s>' declares several variables, so it cannot have %s",
                    text_of(checker, facts->node), text_of(checker, count),
                    facts->is_array ? "dimensions" : "an initialiser");
        return false;
    }
    return check_literal(checker, count, 32) && check_storage(checker, facts) &&
           check_dimensions(checker, facts);
}

static bool have_one_type(const ptx_module *module, const symbol_facts *a, const symbol_facts *b)
{
    if (a->type != b->type || a->vector_length != b->vector_length || a->is_array != b->is_array ||
        (a->size && b->size && a->size != b->size))
        return false;

    ptx_node left = node_child(module, a->node, PTX_FIELD_DIMENSION);
    ptx_node right = node_child(module, b->node, PTX_FIELD_DIMENSION);

    do {
        left = node_next(module, left);
        right = node_next(module, right);
    } while (left.id && right.id &&
             dimension_length(module, left) == dimension_length(module, right));
    return !left.id && !right.id;
}

/* What a DECLARATION or one of its VARIABLEs says, read once. It lasts until the next call. */
static symbol_facts *recall(check_context *checker, ptx_node node, symbol_facts qualified)
{
    const ptx_module *module = checker->module;
    module_state *state = checker->state;
    uint32_t *index = map_slot(checker->memory, &state->redeclared_index, node.id);

    if (!*index) {
        VECTOR_PUSH(checker->memory, &state->redeclared,
                    node_kind(module, node) == PTX_NODE_VARIABLE
                        ? declaration_read_variable(module, qualified, node)
                        : declaration_read_qualifiers(module, node));
        *index = (uint32_t)state->redeclared.count;
    }
    return &state->redeclared.items[*index - 1];
}

/* The fullest of the earlier declarations of a variable, of which `first` is the first. */
static symbol_facts *earlier_facts(check_context *checker, ptx_node first)
{
    const ptx_node declaration = node_parent(checker->module, first);

    return recall(checker, first, *recall(checker, declaration, (symbol_facts){0}));
}

static bool check_redeclaration(check_context *checker, const symbol_facts *facts)
{
    const symbol_entry *symbol = symbol_of(checker->symbols, facts->node);
    const char *name = text_of(checker, facts->node);

    if (symbol->declared->node.id == facts->node.id)
        return true;

    symbol_facts *earlier = earlier_facts(checker, symbol->declared->node);

    if (!is_trusted(checker, symbol->declared))
        return false;
    if (!have_one_type(checker->module, earlier, facts)) {
        check_error(checker, CODE_CONFLICTING_DECLARATION, facts->node,
                    "'%s' is %s here, but was declared as %s", name, describe_type(checker, facts),
                    describe_type(checker, earlier));
    } else if (facts->linkage == PTX_LINKAGE_NONE) {
        check_error(checker, CODE_CONFLICTING_DECLARATION, facts->node,
                    "'%s' was declared '.extern', so its definition must be '.visible', '.weak' or "
                    "'.common'",
                    name);
    } else {
        if (earlier->size == 0)
            *earlier = *facts;
        return true;
    }
    check_note(checker, earlier->node, "'%s' is declared here", name);
    return false;
}

static void count_constant(check_context *checker, const symbol_facts *facts)
{
    const uint64_t before = checker->state->constant_bytes;
    const uint64_t after = checker->state->constant_bytes = saturating_sum(before, facts->size);

    if (before <= MAX_CONSTANT_BYTES && after > MAX_CONSTANT_BYTES)
        check_error(checker, CODE_RESOURCE_LIMIT, facts->node,
                    "'%s' brings the module's '.const' data to %" PRIu64 " bytes; the limit is %d",
                    text_of(checker, facts->node), after, MAX_CONSTANT_BYTES);
}

static bool check_variable(check_context *checker, const symbol_facts *facts)
{
    if (!check_declarator(checker, facts) || !check_name_is_free(checker, facts->node) ||
        !check_redeclaration(checker, facts))
        return false;
    if (facts->space == ISA_SPACE_CONST && facts->definition.id)
        count_constant(checker, facts);
    if (node_child(checker->module, facts->node, PTX_FIELD_INITIALIZER).id)
        check_initializer(checker, facts);
    return true;
}

static uint32_t extend_wording(check_context *checker, uint32_t wording, atom word)
{
    module_state *state = checker->state;
    uint32_t *longer = map_slot(checker->memory, &state->wordings, map_pair(wording, word));

    if (!*longer) {
        VECTOR_PUSH(checker->memory, &state->sound_wordings, (symbol_facts){0});
        *longer = (uint32_t)state->sound_wordings.count;
    }
    return *longer;
}

/* Bodies have many declarations that start with the same words. This is the place for what they
 * say, which is zeroed until they have passed; NULL if more than the words may count. */
static symbol_facts *wording_of(check_context *checker, ptx_node declaration)
{
    const ptx_module *module = checker->module;

    if (!checker->function || checker->program->takes_no_shortcut)
        return NULL;

    uint32_t wording = extend_wording(checker, 0, checker->function->declared->kind);

    FOR_EACH_FIELD(qualifier, module, declaration, PTX_FIELD_QUALIFIER) {
        const ptx_node argument = node_first_child(module, qualifier);

        if (argument.id && node_atom(module, qualifier) != ATOM_ALIGN)
            return NULL;
        wording =
            extend_wording(checker, wording, node_atom(module, argument.id ? argument : qualifier));
    }
    return &checker->state->sound_wordings.items[wording - 1];
}

/* Sets `*qualified` even if they are not sound. */
static bool check_qualifiers(check_context *checker, ptx_node declaration, symbol_facts *qualified)
{
    symbol_facts *known = wording_of(checker, declaration);
    const size_t errors = checker->error_count;

    if (known && known->kind != PTX_SYMBOL_NONE) {
        *qualified = *known;
        return true;
    }
    *qualified = declaration_read_qualifiers(checker->module, declaration);
    if (!check_data_qualifiers(checker, declaration, false) ||
        !check_scope(checker, declaration, qualified->space) ||
        !check_linkage(checker, declaration, *qualified))
        return false;
    if (known && checker->error_count == errors)
        *known = *qualified;
    return true;
}

void check_declaration(check_context *checker, ptx_node declaration)
{
    const ptx_module *module = checker->module;
    symbol_facts qualified;
    const bool is_sound = check_qualifiers(checker, declaration, &qualified);

    qualified.function = checker->function ? symbol_id(checker->symbols, checker->function) : 0;
    FOR_EACH_FIELD(variable, module, declaration, PTX_FIELD_VARIABLE) {
        const symbol_facts facts = declaration_read_variable(module, qualified, variable);

        if (!is_sound || !check_variable(checker, &facts))
            distrust(checker, variable);
    }
}
