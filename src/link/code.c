#include "link/code.h"

#include <string.h>

#include "ast/link.h"
#include "link/copy.h"
#include "resolve/declaration.h"

static ptx_node add_like(linker *link, const link_unit *unit, ptx_node statement)
{
    const ptx_node copy = link_copy_alone(link, unit, statement);

    node_append(link->output, link->output->root, PTX_FIELD_STATEMENT, copy);
    return copy;
}

/* Of the directives of a function, only those about calling it may stand on a prototype. */
static bool belongs_to_prototype(const ptx_module *module, ptx_node part)
{
    if (node_field(module, part) != PTX_FIELD_DIRECTIVE)
        return node_field(module, part) != PTX_FIELD_BODY;
    return node_is(module, part, ".noreturn") || node_is(module, part, ".abi_preserve") ||
           node_is(module, part, ".abi_preserve_control");
}

/* A function that its input declares twice may have its linkage on the first declaration alone. */
static void add_prototype(linker *link, const link_global *global)
{
    const link_unit *unit = global->unit;
    const symbol_facts *facts = global->symbol->declared;

    if (!global->is_used && facts->node.id == facts->definition.id)
        return;

    const ptx_node prototype = add_like(link, unit, facts->node);

    FOR_EACH_CHILD(part, unit->module, facts->node) {
        if (belongs_to_prototype(unit->module, part))
            link_copy(link, unit, part, prototype);
    }
}

/* One variable in a declaration of its own: as its input has it, or as an `.extern`. */
static void add_declaration(linker *link, link_global *global, bool is_forward)
{
    const link_unit *unit = global->unit;
    const ptx_module *module = unit->module;
    const symbol_facts *facts = global->symbol->declared;
    const ptx_node variable = link_node_of(facts);
    const ptx_node declaration = add_like(link, unit, node_parent(module, variable));
    const bool realigns = global->alignment > facts->alignment;

    if (is_forward)
        link_add(link, declaration, PTX_FIELD_QUALIFIER, PTX_NODE_QUALIFIER, ".extern");
    FOR_EACH_FIELD(qualifier, module, node_parent(module, variable), PTX_FIELD_QUALIFIER) {
        const char *word = node_text(module, qualifier);

        if (!(is_forward && linkage_named(word) != PTX_LINKAGE_NONE) &&
            !(realigns && node_is(module, qualifier, ".align")))
            link_copy(link, unit, qualifier, declaration);
        if (realigns && isa_space_find(word, strlen(word)))
            link_add(link,
                     link_add(link, declaration, PTX_FIELD_QUALIFIER, PTX_NODE_QUALIFIER, ".align"),
                     PTX_FIELD_OPERAND, PTX_NODE_INTEGER,
                     arena_format(link->memory, "%u", global->alignment));
    }

    const ptx_node copy = link_copy_alone(link, unit, variable);

    node_append(link->output, declaration, PTX_FIELD_VARIABLE, copy);
    FOR_EACH_CHILD(part, module, variable) {
        if (!is_forward || node_field(module, part) != PTX_FIELD_INITIALIZER)
            link_copy(link, unit, part, copy);
    }
    global->is_declared = true;
}

/* The initialisers of two inputs may name each other's variables, so no order would do. */
static void add_variable(linker *link, link_global *global)
{
    const link_unit *unit = global->unit;
    const ptx_node definition = global->symbol->declared->definition;

    FOR_EACH_DESCENDANT(node, unit->module,
                        node_child(unit->module, definition, PTX_FIELD_INITIALIZER)) {
        link_global *named = link_global_of(unit, symbol_of(unit->table, node));

        if (named && named->symbol->declared->space && !named->is_declared)
            add_declaration(link, named, true);
    }
    if (definition.id || !global->is_declared)
        add_declaration(link, global, false);
}

static void add_globals(linker *link, bool wants_variables)
{
    FOR_EACH_INPUT(unit, link) {
        for (uint32_t id = 1; id < unit->table->symbols.count; id++) {
            link_global *global = unit->globals[id];

            if (!global || global->symbol != symbol_at(unit->table, id) ||
                wants_variables != (global->symbol->declared->space != 0))
                continue;
            if (wants_variables)
                add_variable(link, global);
            else
                add_prototype(link, global);
        }
    }
}

/* Whether the statement is a definition that prevails. */
static bool defines(const link_unit *unit, ptx_node statement)
{
    const symbol_entry *symbol =
        symbol_of(unit->table, node_child(unit->module, statement, PTX_FIELD_NAME));

    return symbol && symbol->declared->definition.id == statement.id && link_keeps(unit, symbol);
}

static void add_statements(linker *link, ptx_node_kind kind)
{
    const bool names_function = kind == PTX_NODE_FUNCTION || kind == PTX_NODE_ALIAS;

    FOR_EACH_INPUT(unit, link) {
        FOR_EACH_CHILD(statement, unit->module, unit->module->root) {
            if (node_kind(unit->module, statement) == kind &&
                (!names_function || defines(unit, statement)))
                link_copy(link, unit, statement, link->output->root);
        }
    }
}

void link_add_code(linker *link)
{
    add_statements(link, PTX_NODE_PRAGMA);
    add_statements(link, PTX_NODE_UNKNOWN);
    add_globals(link, false);
    add_globals(link, true);
    add_statements(link, PTX_NODE_FUNCTION);
    add_statements(link, PTX_NODE_ALIAS);
}
