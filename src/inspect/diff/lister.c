#include "inspect/diff/lister.h"

#include <string.h>

#include "inspect/diff/shape.h"

typedef struct lister {
    arena *memory;
    const ptx_module *module;
    const ptx_symbols *symbols;
    shaper shapes;
    listing *list;
    uint16_t depth;
} lister;

/* Makes a line of all that was added to the shape since the last one. */
static listed_line end_line(lister *pass, ptx_node node, line_extent extent)
{
    listed_line line = {.node = node, .extent = (uint16_t)extent, .depth = pass->depth};

    shape_finish(&pass->shapes, &line);
    return line;
}

static void add_line(lister *pass, ptx_node node, line_extent extent)
{
    const listed_line line = end_line(pass, node, extent);

    VECTOR_PUSH(pass->memory, &pass->list->lines, line);
}

static void add_whole(lister *pass, ptx_node node)
{
    shape_add(&pass->shapes, node, NO_NODE);
    add_line(pass, node, SHOWS_ALL);
}

/* The line shows `node` up to its descendant `rest`. */
static void open_list(lister *pass, ptx_node node, ptx_node rest)
{
    shape_add(&pass->shapes, node, rest);
    add_line(pass, node, SHOWS_OPENING);
    pass->depth++;
}

static void close_list(lister *pass, ptx_node list)
{
    pass->depth--;
    shape_add(&pass->shapes, list, node_first_child(pass->module, list));
    add_line(pass, list, SHOWS_CLOSING);
}

static bool declares_plain_registers(const lister *pass, ptx_node declaration)
{
    const ptx_module *module = pass->module;
    const ptx_node first = node_child(module, declaration, PTX_FIELD_VARIABLE);

    for (ptx_node variable = first; variable.id; variable = node_next(module, variable)) {
        const symbol_entry *symbol = symbol_of(pass->symbols, variable);
        const ptx_node last = node_last_child(module, variable);

        if (!symbol || !symbol_is_register(symbol) || !symbol->declared->function ||
            symbol->declared->is_faulty || map_get(&pass->symbols->conflicts, variable.id) ||
            (last.id && node_field(module, last) != PTX_FIELD_COUNT))
            return false;
    }
    return first.id != 0;
}

static void add_registers(lister *pass, ptx_node declaration)
{
    listing *list = pass->list;

    shape_add(&pass->shapes, declaration,
              node_child(pass->module, declaration, PTX_FIELD_VARIABLE));
    const listed_line line = end_line(pass, declaration, SHOWS_ALL);
    VECTOR_PUSH(pass->memory, &list->registers,
                (register_declaration){line, (uint32_t)list->lines.count});
    *map_slot(pass->memory, &list->register_index, declaration.id) =
        (uint32_t)list->registers.count;
}

/* A long initialiser is cut into rows, so that one changed value does not show the whole table. */
static void add_declaration(lister *pass, ptx_node declaration)
{
    const ptx_module *module = pass->module;
    const ptx_node values = node_last_child(module, node_last_child(module, declaration));
    ptx_node element = node_first_child(module, values);

    if (node_kind(module, values) != PTX_NODE_VECTOR || !row_end(module, element).id ||
        node_count_in(module, declaration, PTX_FIELD_VARIABLE) > 1) {
        add_whole(pass, declaration);
        return;
    }
    open_list(pass, declaration, element);
    while (element.id) {
        const ptx_node first = element, end = row_end(module, first);

        for (; element.id != end.id; element = node_next_sibling(module, element))
            shape_add(&pass->shapes, element, NO_NODE);
        add_line(pass, first, SHOWS_ROW);
    }
    close_list(pass, values);
}

static void add_section(lister *pass, ptx_node section)
{
    open_list(pass, section, node_child(pass->module, section, PTX_FIELD_STATEMENT));
    FOR_EACH_FIELD(statement, pass->module, section, PTX_FIELD_STATEMENT)
        add_whole(pass, statement);
    close_list(pass, section);
}

/* Any statement but one with a body. */
static void add_statement(lister *pass, ptx_node statement)
{
    const ptx_node_kind kind = node_kind(pass->module, statement);

    if (is_debug_data(pass->module, statement) ||
        (kind == PTX_NODE_LABEL && !shape_label_is_used(&pass->shapes, statement)))
        return;
    if (kind == PTX_NODE_SECTION)
        add_section(pass, statement);
    else if (kind != PTX_NODE_DECLARATION)
        add_whole(pass, statement);
    else if (declares_plain_registers(pass, statement))
        add_registers(pass, statement);
    else
        add_declaration(pass, statement);
}

static void add_head(lister *pass, ptx_node function)
{
    const ptx_module *module = pass->module;
    const ptx_node parameters = node_child(module, function, PTX_FIELD_PARAMETERS);

    if (node_first_child(module, parameters).id) {
        open_list(pass, function, parameters);
        FOR_EACH_CHILD(parameter, module, parameters)
            add_whole(pass, parameter);
        close_list(pass, parameters);
    } else {
        const ptx_node last =
            parameters.id ? parameters : node_child(module, function, PTX_FIELD_NAME);

        shape_add(&pass->shapes, function, node_next_sibling(module, last));
        add_line(pass, function, SHOWS_OPENING);
    }
    FOR_EACH_FIELD(directive, module, function, PTX_FIELD_DIRECTIVE)
        add_whole(pass, directive);
}

static void add_body(lister *pass, ptx_node body)
{
    for (tour at = {body, false}; at.node.id; at = tour_step(pass->module, body, at)) {
        if (node_kind(pass->module, at.node) != PTX_NODE_BLOCK) {
            add_statement(pass, at.node);
            at.leaving = true;
        } else if (at.leaving) {
            close_list(pass, at.node);
        } else {
            open_list(pass, at.node, node_first_child(pass->module, at.node));
        }
    }
}

static void start_listing(lister *pass, listing *list, ptx_node node)
{
    *list = (listing){.symbols = pass->symbols, .node = node};
    VECTOR_RESERVE(pass->memory, &list->mentions, 1); /* so that line_names() has an array */
    pass->list = list;
    shape_start_listing(&pass->shapes, list);
}

module_listing list_module(arena *memory, const ptx_module *module, atom_table *shapes)
{
    const ptx_symbols *symbols = resolve_module(memory, module);
    lister pass = {memory, module, symbols, shaper_new(memory, symbols, shapes), NULL, 0};
    module_listing result = {0};

    start_listing(&pass, &result.outside, module->root);
    FOR_EACH_CHILD(statement, module, module->root) {
        if (!node_child(module, statement, PTX_FIELD_BODY).id)
            add_statement(&pass, statement);
    }
    FOR_EACH_CHILD(statement, module, module->root) {
        const ptx_node body = node_child(module, statement, PTX_FIELD_BODY);
        listing function;

        if (!body.id)
            continue;
        start_listing(&pass, &function, statement);
        const char *name = shape_name(
            &pass.shapes, node_atom(module, node_child(module, statement, PTX_FIELD_NAME)));
        function.name = atom_intern(shapes, name, strlen(name));
        add_head(&pass, statement);
        add_body(&pass, body);
        VECTOR_PUSH(memory, &result.functions, function);
    }
    return result;
}
