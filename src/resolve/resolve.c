/* One pass over a module, in the order of the text, that fills the side table. */
#include "resolve/declaration.h"
#include "resolve/literal.h"
#include "resolve/resolver.h"
#include "support/buffer.h"

/* How many more names than nodes the `L<N>` of a module may stand for. */
enum {
    SPARE_RANGE_TARGETS = 1000000
};

static symbol_entry *entry_at(const resolver *pass, uint32_t id)
{
    return &pass->table->symbols.items[id];
}

/* The resolver made it, and is the only one to change it. */
static symbol_facts *facts_of(const resolver *pass, uint32_t id)
{
    const union {
        const symbol_facts *shared;
        symbol_facts *own;
    } facts = {entry_at(pass, id)->declared};

    return facts.own;
}

/* `generic` in `generic(a)` and both sides of `filter_mode = linear` are words, not symbols. */
static bool is_keyword(const ptx_module *module, ptx_node name)
{
    const node_data *parent = node_at(module, node_parent(module, name));

    return (parent->kind == PTX_NODE_APPLY && node_field(module, name) == PTX_FIELD_BASE) ||
           (parent->kind == PTX_NODE_BINARY && parent->text == ATOM_ASSIGN);
}

NOT_INLINED static void use_names(resolver *pass, ptx_node root)
{
    FOR_EACH_DESCENDANT(node, pass->module, root) {
        if (node_kind(pass->module, node) == PTX_NODE_NAME && !is_keyword(pass->module, node))
            scope_use(&pass->scopes, node_atom(pass->module, node), node, 0);
    }
}

/* For a child of an instruction, of its address or of the sum in that: none is a keyword. */
static inline void use_term(resolver *pass, ptx_node term)
{
    const node_data *data = node_at(pass->module, term);

    if (data->kind == PTX_NODE_NAME)
        scope_use_name(&pass->scopes, data->text, term);
    else if (data->kind != PTX_NODE_INTEGER)
        use_names(pass, term);
}

static inline void resolve_instruction(resolver *pass, ptx_node instruction)
{
    const ptx_module *module = pass->module;

    FOR_EACH_CHILD(operand, module, instruction) {
        if (node_kind(module, operand) != PTX_NODE_ADDRESS) {
            use_term(pass, operand);
            continue;
        }
        FOR_EACH_CHILD(element, module, operand) {
            if (node_kind(module, element) == PTX_NODE_BINARY &&
                node_atom(module, element) == ATOM_PLUS) {
                use_term(pass, node_first_child(module, element));
                use_term(pass, node_next_sibling(module, node_first_child(module, element)));
            } else {
                use_term(pass, element);
            }
        }
    }
}

/* Stops at the first name that the module never spells, so a huge count costs nothing. */
static void use_name_range(resolver *pass, ptx_node range)
{
    const uint64_t count = literal_integer(pass->module, node_first_child(pass->module, range));
    buffer name = {.memory = pass->scopes.memory};

    for (uint32_t index = 0; index < count; index++) {
        name.length = 0;
        buffer_format(&name, "%s%u", node_text(pass->module, range), index);

        const atom spelled = atom_find(&pass->module->atoms, name.bytes, name.length);

        if (!spelled)
            break;
        if (pass->range_budget-- == 0)
            arena_fail(pass->table->memory, PTX_ERROR_LIMIT);
        scope_use(&pass->scopes, spelled, range, index);
        pass->table->bindings[range.id]++;
    }
    arena_release(name.bytes);
}

/* `.extern` declarations and one definition make one variable. */
static bool merge_variable(resolver *pass, uint32_t earlier, bool is_range, symbol_facts facts)
{
    symbol_facts *known = facts_of(pass, earlier);

    if (pass->function || known->kind != PTX_SYMBOL_VARIABLE ||
        is_range != symbol_is_range(pass->table, entry_at(pass, earlier)) ||
        (known->definition.id && facts.definition.id))
        return false;
    if (facts.definition.id) {
        facts.node = known->node;
        facts.range = known->range;
        *known = facts;
    }
    return true;
}

static uint32_t create_variable(resolver *pass, atom name, symbol_facts facts)
{
    const uint32_t symbol = symbol_create(pass->table, name, facts);

    VECTOR_PUSH(pass->table->memory, &pass->table->variables, symbol);
    return symbol;
}

static uint32_t declare_variable(resolver *pass, symbol_facts facts)
{
    const atom name = node_atom(pass->module, facts.node);
    const ptx_node count = node_child(pass->module, facts.node, PTX_FIELD_COUNT);
    const uint32_t length = (uint32_t)literal_integer(pass->module, count);
    const uint32_t earlier = count.id ? scope_range_clash(&pass->scopes, name, length)
                                      : scope_clash(&pass->scopes, name, facts.kind);

    if (earlier && merge_variable(pass, earlier, count.id != 0, facts))
        return earlier;
    if (earlier)
        record_conflict(pass, facts.node, earlier);
    if (count.id)
        facts.range = (uint32_t)pass->table->symbols.count;

    const uint32_t symbol = create_variable(pass, name, facts);

    entry_at(pass, symbol)->index = length;
    scope_declare(&pass->scopes, symbol);
    return symbol;
}

/* An initialiser sees none of the variables of its own declaration. */
static void resolve_declaration(resolver *pass, ptx_node declaration)
{
    symbol_facts qualified = declaration_read_qualifiers(pass->module, declaration);

    qualified.function = pass->function;
    FOR_EACH_FIELD(variable, pass->module, declaration, PTX_FIELD_VARIABLE)
        use_names(pass, node_child(pass->module, variable, PTX_FIELD_INITIALIZER));
    FOR_EACH_FIELD(variable, pass->module, declaration, PTX_FIELD_VARIABLE)
        pass->table->bindings[variable.id] =
            declare_variable(pass, declaration_read_variable(pass->module, qualified, variable));
}

/* Those of a prototype belong to no scope. */
static void declare_parameters(resolver *pass, ptx_node owner, ptx_field field, bool has_body)
{
    const ptx_module *module = pass->module;
    uint32_t *bindings = pass->table->bindings;

    FOR_EACH_CHILD(parameter, module, node_child(module, owner, field)) {
        const ptx_node variable = node_last_child(module, parameter);
        symbol_facts facts = declaration_read_variable(
            module, declaration_read_qualifiers(module, parameter), variable);

        facts.kind = field == PTX_FIELD_RESULTS ? PTX_SYMBOL_RESULT : PTX_SYMBOL_PARAMETER;
        facts.function = bindings[owner.id];
        facts.definition = has_body ? variable : NO_NODE;
        bindings[parameter.id] = bindings[variable.id] =
            has_body ? declare_variable(pass, facts)
                     : create_variable(pass, node_atom(module, variable), facts);
    }
}

static void declare_signature(resolver *pass, ptx_node owner, bool has_body)
{
    declare_parameters(pass, owner, PTX_FIELD_RESULTS, has_body);
    declare_parameters(pass, owner, PTX_FIELD_PARAMETERS, has_body);
}

/* A prototype inside a body declares its function in the module's scope. */
static void declare_function(resolver *pass, ptx_node function, bool has_body)
{
    const ptx_node name = node_child(pass->module, function, PTX_FIELD_NAME);
    const atom spelling = node_atom(pass->module, name);
    symbol_facts facts = declaration_read_qualifiers(pass->module, function);
    const uint32_t local = pass->function ? scope_clash(&pass->scopes, spelling, facts.kind) : 0;
    uint32_t symbol = scope_find_global(&pass->scopes, spelling);
    const bool merges = symbol && facts_of(pass, symbol)->kind == facts.kind &&
                        !(has_body && facts_of(pass, symbol)->definition.id);

    if (!merges && (local || symbol))
        record_conflict(pass, function, local ? local : symbol);
    if (!merges) {
        facts.node = function;
        symbol = symbol_create(pass->table, spelling, facts);
        scope_declare_global(&pass->scopes, symbol);
    }
    if (has_body)
        facts_of(pass, symbol)->definition = function;
    pass->table->bindings[function.id] = pass->table->bindings[name.id] = symbol;
    *map_slot(pass->table->memory, &pass->table->declaring_names, name.id) = symbol;
}

static void declare_label(resolver *pass, ptx_node node, ptx_symbol_kind kind)
{
    const atom name = node_atom(pass->module, node);
    const uint32_t earlier = scope_clash(&pass->scopes, name, kind);
    const uint32_t symbol = symbol_create(pass->table, name,
                                          (symbol_facts){.kind = (uint8_t)kind,
                                                         .node = node,
                                                         .definition = node,
                                                         .function = pass->function,
                                                         .loc = pass->loc});

    pass->table->bindings[node.id] = symbol;
    entry_at(pass, symbol)->is_label = kind == PTX_SYMBOL_LABEL;
    entry_at(pass, symbol)->slot = pass->slot_count + 1;
    if (earlier)
        record_conflict(pass, node, earlier);
    else
        scope_declare(&pass->scopes, symbol);
}

static void resolve_targets(resolver *pass, ptx_node list, ptx_symbol_kind kind)
{
    FOR_EACH_CHILD(target, pass->module, list) {
        if (node_kind(pass->module, target) == PTX_NODE_NAME_RANGE)
            use_name_range(pass, target);
        else
            use_names(pass, target);
    }
    declare_label(pass, list, kind);
}

static void resolve_alias(resolver *pass, ptx_node alias)
{
    use_names(pass, alias);

    const uint32_t symbol = pass->table->bindings[node_first_child(pass->module, alias).id];
    symbol_facts *facts = facts_of(pass, symbol);

    if (facts->kind == PTX_SYMBOL_FUNCTION && !facts->definition.id)
        facts->definition = alias;
}

static void read_header(resolver *pass, ptx_node directive)
{
    ptx_symbols *table = pass->table;

    FOR_EACH_CHILD(value, pass->module, directive) {
        const char *text = node_text(pass->module, value);
        const ptx_node_kind kind = node_kind(pass->module, directive);

        if (kind == PTX_NODE_VERSION && !table->header.version) {
            table->header.version = version_named(text);
        } else if (kind == PTX_NODE_ADDRESS_SIZE && !table->address_size) {
            const uint64_t bits = literal_integer(pass->module, value);
            table->address_size = bits == 32 || bits == 64 ? (unsigned)bits : 0;
        } else if (kind == PTX_NODE_TARGET && target_named(text).number) {
            table->header.target = target_named(text);
            table->target_name = node_atom(pass->module, value);
        } else if (kind == PTX_NODE_TARGET) {
            table->target_options |= target_option_named(text);
        }
    }
}

/* Any statement but an instruction of a body, or one with a body. */
static void resolve_statement(resolver *pass, ptx_node statement)
{
    pass->table->bindings[statement.id] = pass->loc.id;
    switch (node_kind(pass->module, statement)) {
    case PTX_NODE_INSTRUCTION: /* the debug emitter puts the place of a global variable in one */
        use_names(pass, statement);
        break;
    case PTX_NODE_LOC:
        resolve_loc(pass, statement);
        break;
    case PTX_NODE_LABEL:
        declare_label(pass, statement, PTX_SYMBOL_LABEL);
        break;
    case PTX_NODE_DECLARATION:
        resolve_declaration(pass, statement);
        break;
    case PTX_NODE_FUNCTION:
        declare_function(pass, statement, false);
        declare_signature(pass, statement, false);
        break;
    case PTX_NODE_CALL_PROTOTYPE:
        declare_label(pass, statement, PTX_SYMBOL_CALL_PROTOTYPE);
        declare_signature(pass, statement, false);
        break;
    case PTX_NODE_CALL_TARGETS:
        resolve_targets(pass, statement, PTX_SYMBOL_CALL_TARGETS);
        break;
    case PTX_NODE_BRANCH_TARGETS:
        resolve_targets(pass, statement, PTX_SYMBOL_BRANCH_TARGETS);
        break;
    case PTX_NODE_ALIAS:
        resolve_alias(pass, statement);
        break;
    case PTX_NODE_SECTION:
        resolve_section(pass, statement);
        break;
    case PTX_NODE_DWARF:
        resolve_dwarf_line(pass, statement);
        break;
    case PTX_NODE_FILE:
        resolve_file(pass, statement);
        break;
    case PTX_NODE_VERSION:
    case PTX_NODE_TARGET:
    case PTX_NODE_ADDRESS_SIZE:
        read_header(pass, statement);
        break;
    default:
        break;
    }
}

/* The parameters are in the scope of the outermost block. */
static void resolve_definition(resolver *pass, ptx_node function, ptx_node body)
{
    declare_function(pass, function, true);
    pass->function = pass->table->bindings[function.id];
    entry_at(pass, pass->function)->slot = ++pass->slot_count;
    for (tour at = {body, false}; at.node.id; at = tour_step(pass->module, body, at)) {
        if (node_kind(pass->module, at.node) == PTX_NODE_INSTRUCTION) {
            pass->table->bindings[at.node.id] = pass->loc.id;
            resolve_instruction(pass, at.node);
            pass->slot_count++;
            at.leaving = true;
        } else if (node_kind(pass->module, at.node) != PTX_NODE_BLOCK) {
            resolve_statement(pass, at.node);
            at.leaving = true;
        } else if (at.leaving) {
            scope_close(&pass->scopes);
        } else {
            pass->table->bindings[at.node.id] = pass->loc.id;
            scope_open(&pass->scopes);
            if (at.node.id == body.id)
                declare_signature(pass, function, true);
        }
    }
    note_local_symbols(pass);
    VECTOR_PUSH(pass->table->memory, &pass->table->bodies,
                (function_body){pass->function, ++pass->slot_count});
    pass->function = 0;
    pass->loc = NO_NODE;
}

ptx_symbols *resolve_module(arena *memory, const ptx_module *module)
{
    ptx_symbols *table = ARENA_NEW(memory, ptx_symbols);
    resolver pass = {.table = table, .module = module};

    *table = (ptx_symbols){.memory = memory,
                           .module = module,
                           .revision = module->revision,
                           .node_limit = (uint32_t)module->nodes.count};
    table->bindings = ARENA_ARRAY(memory, uint32_t, table->node_limit);
    (void)symbol_create(table, ATOM_EMPTY, (symbol_facts){0});
    scopes_init(&pass.scopes, arena_child(memory), table);
    pass.first_locals = ARENA_ARRAY(pass.scopes.memory, uint32_t, atom_limit(&module->atoms));
    pass.range_budget = (size_t)table->node_limit + SPARE_RANGE_TARGETS;

    FOR_EACH_CHILD(statement, module, module->root) {
        const ptx_node body = node_last_child(module, statement);

        if (node_kind(module, statement) == PTX_NODE_FUNCTION &&
            node_kind(module, body) == PTX_NODE_BLOCK)
            resolve_definition(&pass, statement, body);
        else
            resolve_statement(&pass, statement);
    }
    resolve_data_names(&pass);
    arena_free(pass.scopes.memory);
    VECTOR_TRIM(memory, &table->symbols);
    return table;
}
