#include "edit/verify.h"

#include "ast/link.h"
#include "ast/schema.h"
#include "emit/plain.h"
#include "parser/fragment.h"

enum {
    MAX_QUOTED = 60
};

static const char *kind_name(const ptx_module *module, ptx_node node)
{
    return ptx_node_kind_name(node_kind(module, node));
}

static size_t block_height(const ptx_module *module, ptx_node root)
{
    size_t depth = 0, deepest = 0;

    for (tour at = {root, false}; at.node.id; at = tour_step(module, root, at)) {
        if (node_kind(module, at.node) != PTX_NODE_BLOCK)
            at.leaving |= node_kind(module, at.node) != PTX_NODE_FUNCTION;
        else if (at.leaving)
            depth--;
        else if (++depth > deepest)
            deepest = depth;
    }
    return deepest;
}

void verify_position(editor *edit, ptx_node node)
{
    const ptx_module *module = edit->module;
    const ptx_node parent = node_parent(module, node);
    const schema_slot *slot = schema_slot_of(node_kind(module, parent), node_field(module, node));

    if (!kind_in(node_kind(module, node), slot->kinds))
        edit_refuse(edit, PTX_ERROR_MALFORMED, node, "the %s can have no %s as its %s",
                    kind_name(module, parent), kind_name(module, node),
                    ptx_field_name(slot->field));
    size_t depth = block_height(module, node);

    for (ptx_node above = parent; above.id && depth > 0; above = node_parent(module, above))
        depth += node_kind(module, above) == PTX_NODE_BLOCK;
    if (depth > PTX_MAX_BLOCK_DEPTH)
        edit_refuse(edit, PTX_ERROR_LIMIT, node, "blocks would nest deeper than the limit of %d",
                    PTX_MAX_BLOCK_DEPTH);
}

void verify_count(editor *edit, ptx_node parent, ptx_field field)
{
    const schema_slot *slot = schema_slot_of(node_kind(edit->module, parent), field);
    const ptx_node first = node_child(edit->module, parent, field);

    if (slot->required && !first.id)
        edit_refuse(edit, PTX_ERROR_MALFORMED, parent, "the %s needs its %s",
                    kind_name(edit->module, parent), ptx_field_name(field));
    if (!slot->repeats && node_next(edit->module, first).id)
        edit_refuse(edit, PTX_ERROR_MALFORMED, parent, "the %s can have only one %s",
                    kind_name(edit->module, parent), ptx_field_name(field));
}

/* For a statement, the kind of node that holds it: a module, a block or a section. For one without
 * a parent, the first of those that could. PTX_NODE_NONE for a node that is no statement. */
static ptx_node_kind home_of(const ptx_module *module, ptx_node node)
{
    static const ptx_node_kind homes[] = {PTX_NODE_MODULE, PTX_NODE_BLOCK, PTX_NODE_SECTION};
    const ptx_node parent = node_parent(module, node);

    if (parent.id)
        return node_field(module, node) == PTX_FIELD_STATEMENT ? node_kind(module, parent)
                                                               : PTX_NODE_NONE;
    for (size_t index = 0; index < COUNT_OF(homes); index++) {
        if (kind_in(node_kind(module, node),
                    schema_slot_of(homes[index], PTX_FIELD_STATEMENT)->kinds))
            return homes[index];
    }
    return PTX_NODE_NONE;
}

/* The smallest node around this one that can be printed and parsed on its own: its statement, or
 * the element of an initialiser or a parameter list. NO_NODE if it is in no statement yet: it is
 * verified when it is put in one. */
static ptx_node unit_around(const ptx_module *module, ptx_node node)
{
    ptx_node element = NO_NODE;

    for (; node.id && home_of(module, node) == PTX_NODE_NONE; node = node_parent(module, node)) {
        if (verifies_each_child(module, node_parent(module, node)))
            element = node;
    }
    return node.id && element.id ? element : node;
}

static bool is_in_head(const ptx_module *module, ptx_node child)
{
    const ptx_field field = node_field(module, child);

    return child.id && field != PTX_FIELD_BODY && field != PTX_FIELD_STATEMENT;
}

/* Like ptx_node_equal(), but leaves out the statements inside a function or a section. */
static bool same_head(const ptx_module *module, ptx_node node, const ptx_module *copy,
                      ptx_node read)
{
    const size_t length = node_text_length(module, node);

    if (node_kind(module, node) != node_kind(copy, read) ||
        length != node_text_length(copy, read) ||
        memcmp(node_text(module, node), node_text(copy, read), length) != 0)
        return false;
    node = node_first_child(module, node);
    read = node_first_child(copy, read);
    while (is_in_head(module, node) && node_field(module, node) == node_field(copy, read) &&
           ptx_node_equal(module, node, copy, read)) {
        node = node_next_sibling(module, node);
        read = node_next_sibling(copy, read);
    }
    return !is_in_head(module, node) && !is_in_head(copy, read);
}

static void print_unit(printer *to, ptx_node unit, bool in_vector)
{
    const ptx_module *module = to->module;

    put(to, in_vector ? "{" : "");
    print_statement(to, unit, (trivia){0}, 0);
    put(to, in_vector ? "}" : "");
    if (node_kind(module, unit) == PTX_NODE_SECTION ||
        node_field(module, node_last_child(module, unit)) == PTX_FIELD_BODY)
        put(to, " {}");
}

void verify_text(editor *edit, ptx_node node)
{
    const ptx_module *module = edit->module;
    const ptx_node unit = unit_around(module, node);

    if (!unit.id || node_kind(module, unit) == PTX_NODE_BLOCK)
        return;
    const ptx_node_kind home = home_of(module, unit);
    const ptx_node_kind parent = node_kind(module, node_parent(module, unit));
    const fragment_kind goal = home != PTX_NODE_NONE ? fragment_kind_for(home, PTX_FIELD_STATEMENT)
                                                     : fragment_kind_for(parent, PTX_FIELD_ELEMENT);
    arena *memory = arena_child(edit->scratch);
    ptx_module *copy = module_create(memory, "", 0);
    printer to = {.module = module, .out.memory = memory, .draft.memory = memory};

    print_unit(&to, unit, parent == PTX_NODE_VECTOR);
    ptx_node read = node_first_child(
        copy, parse_fragment(copy, goal, to.out.bytes, to.out.length, copy->syntax_errors));
    if (parent == PTX_NODE_VECTOR && !node_next_sibling(copy, read).id)
        read = node_first_child(copy, read);
    if (node_next_sibling(copy, read).id || !same_head(module, unit, copy, read))
        edit_refuse(edit, PTX_ERROR_MALFORMED, unit, "'%.*s%s' would not read back as this %s",
                    MAX_QUOTED, buffer_text(&to.out), to.out.length > MAX_QUOTED ? "..." : "",
                    kind_name(module, unit));
    arena_free(memory);
}

void verify_end(editor *edit, ptx_node statement)
{
    const ptx_module *module = edit->module;
    const ptx_node next = node_next_sibling(module, statement);

    /* A directive after a prototype without its ';' would be the prototype's. */
    if (node_kind(module, node_parent(module, statement)) == PTX_NODE_BLOCK ||
        kind_in(node_kind(module, next), KIND(PRAGMA) | KIND(UNKNOWN)))
        edit_add_semicolon(edit, statement);
    if (next.id && node_kind(module, statement) == PTX_NODE_UNKNOWN &&
        node_text(module, statement)[node_text_length(module, statement) - 1] == ',')
        edit_refuse(edit, PTX_ERROR_MALFORMED, statement,
                    "nothing can follow a directive that ends in ','");
}
