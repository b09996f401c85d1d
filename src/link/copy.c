#include "link/copy.h"

#include <string.h>

#include "ast/link.h"
#include "ast/schema.h"
#include "resolve/intermediate.h"
#include "resolve/literal.h"

static atom intern(const linker *link, const char *text)
{
    return atom_intern(&link->output->atoms, text, strlen(text));
}

uint32_t link_file_number(const linker *link, const link_unit *unit, uint64_t index)
{
    const uint32_t number = map_get(&unit->file_numbers, index);

    return number || index == 0 ? number : link->file_count + 1;
}

static const char *new_name(const linker *link, const link_unit *unit, const symbol_entry *symbol)
{
    const char *own = unit->new_names[symbol_id(unit->table, symbol)];
    const char *prefix = unit->new_names[symbol->declared->range];

    return !own && prefix ? arena_format(link->memory, "%s%u", prefix, symbol->index) : own;
}

static const char *with_new_files(const linker *link, const link_unit *unit, const char *text)
{
    buffer result = {.memory = link->memory};
    lexer input = lexer_over(text);
    uint32_t copied = 0;
    uint64_t index;

    for (ptx_span place; intermediate_next_file(&input, &index, &place); copied = place.end) {
        buffer_append(&result, text + copied, place.start - copied);
        buffer_format(&result, "%u", link_file_number(link, unit, index));
    }
    buffer_string(&result, text + copied);
    return buffer_text(&result);
}

/* NULL if the text stays. */
static const char *new_text(const linker *link, const link_unit *unit, ptx_node node)
{
    const ptx_module *module = unit->module;
    const ptx_node_kind kind = node_kind(module, node);
    const symbol_entry *symbol = symbol_of(unit->table, node);

    /* A section keeps its name: its "new name" is the label at the start of this input's part. */
    if (kind == PTX_NODE_NAME && node_kind(module, node_parent(module, node)) == PTX_NODE_SECTION)
        return NULL;
    if (symbol && schema_of(kind)->text == TEXT_NAME)
        return new_name(link, unit, symbol);
    if (node_field(module, node) == PTX_FIELD_FILE ||
        (node_field(module, node) == PTX_FIELD_INDEX &&
         node_kind(module, node_parent(module, node)) == PTX_NODE_FILE))
        return arena_format(link->memory, "%u",
                            link_file_number(link, unit, literal_integer(module, node)));
    return is_intermediate(module, node) ? with_new_files(link, unit, node_text(module, node))
                                         : NULL;
}

ptx_node link_copy_alone(linker *link, const link_unit *unit, ptx_node node)
{
    const ptx_node copy = node_clone_alone(link->output, unit->module, node);
    const char *text = new_text(link, unit, node);

    if (text) {
        const atom interned = intern(link, text);

        node_edit(link->output, copy)->text = interned;
    }
    return copy;
}

/* `array[1]` counts in elements, so it must not come to mean another's. */
static void check_subscript(linker *link, const link_unit *unit, ptx_node subscript)
{
    const ptx_node name = node_first_child(unit->module, subscript);
    const symbol_entry *symbol = symbol_of(unit->table, name);
    const link_global *global = link_global_of(unit, symbol);

    if (global &&
        isa_type_bits(symbol->declared->type) != isa_type_bits(global->symbol->declared->type))
        link_note(link,
                  link_error(link, unit, name,
                             "'%s' is indexed as an array of %s, but is one of %s",
                             node_text(unit->module, name), isa_type_name(symbol->declared->type),
                             isa_type_name(global->symbol->declared->type)),
                  global->unit, global->symbol->declared->node, "it is declared here");
}

/* The output has its prototypes and files at the top level. */
static bool is_hoisted(const ptx_module *module, ptx_node node)
{
    return kind_in(node_kind(module, node), KIND(FUNCTION) | KIND(FILE));
}

ptx_node link_copy(linker *link, const link_unit *unit, ptx_node node, ptx_node parent)
{
    const ptx_module *module = unit->module;
    ptx_node current = parent;

    for (tour at = {node, false}; at.node.id; at = tour_step(module, node, at)) {
        if (at.leaving) {
            current = node_parent(link->output, current);
        } else if (at.node.id != node.id && is_hoisted(module, at.node)) {
            at.leaving = true;
        } else {
            const ptx_node copy = link_copy_alone(link, unit, at.node);

            node_append(link->output, current, node_field(module, at.node), copy);
            current = copy;
            if (node_kind(module, at.node) == PTX_NODE_SUBSCRIPT)
                check_subscript(link, unit, at.node);
        }
    }
    return node_last_child(link->output, parent);
}

ptx_node link_add(linker *link, ptx_node parent, ptx_field field, ptx_node_kind kind,
                  const char *text)
{
    const ptx_node added = node_create(link->output, kind, intern(link, text), (ptx_span){0, 0});

    node_edit(link->output, added)->flags = NODE_UNSOURCED;
    node_append(link->output, parent, field, added);
    return added;
}
