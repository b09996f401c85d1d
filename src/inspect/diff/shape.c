#include "inspect/diff/shape.h"

#include <ptx/diff.h>

#include "ast/literal.h"
#include "inspect/diff/name_scan.h"
#include "resolve/declaration.h"
#include "resolve/intermediate.h"
#include "support/prefix.h"

/* Marks in a shape. No kind of node has these values. */
enum {
    TEXT = 0x7d,
    PRIVATE_NAME,
    END_OF_NODE
};

typedef struct name_number {
    uint32_t listing; /* the id of its node */
    uint32_t number;
} name_number;

bool is_debug_data(const ptx_module *module, ptx_node node)
{
    const ptx_node first = node_first_child(module, node);

    switch (node_kind(module, node)) {
    case PTX_NODE_LOC:
    case PTX_NODE_FILE:
    case PTX_NODE_DWARF:
        return true;
    case PTX_NODE_UNKNOWN:
        return is_intermediate(module, node);
    case PTX_NODE_SECTION:
        return starts_with(node_text(module, first), ".debug_") ||
               starts_with(node_text(module, first), ".nv_debug_");
    case PTX_NODE_TARGET:
        return node_is(module, first, "debug") && !node_next_sibling(module, first).id;
    case PTX_NODE_NAME:
        return node_kind(module, node_parent(module, node)) == PTX_NODE_TARGET &&
               node_is(module, node, "debug");
    default:
        return false;
    }
}

static void pin_names_in(shaper *state, const char *text)
{
    const atom_table *atoms = &state->symbols->module->atoms;
    lexer input = lexer_over(text);

    for (token next; (next = lexer_next(&input)).kind != TOKEN_END;) {
        const size_t length = leading_name_length(&input, next);

        if (length > 0)
            state->is_pinned[atom_find(atoms, text + next.span.start, length)] = true;
    }
}

static void use_label_range(shaper *state, ptx_node range)
{
    for (uint32_t index = 0; index < state->symbols->bindings[range.id]; index++) {
        const symbol_entry *label = range_target(state->symbols, range, index);

        if (label)
            state->is_used[symbol_id(state->symbols, label)] = true;
    }
}

static void find_uses(shaper *state, ptx_node statement)
{
    const ptx_symbols *symbols = state->symbols;
    const ptx_module *module = symbols->module;
    const bool in_section = node_kind(module, statement) == PTX_NODE_SECTION;

    for (ptx_node node = statement; node.id;) {
        const ptx_node_kind kind = node_kind(module, node);

        if (is_debug_data(module, node)) {
            node = walk_skip(module, statement, node);
            continue;
        }
        if (kind == PTX_NODE_UNKNOWN)
            pin_names_in(state, node_text(module, node));
        else if (kind == PTX_NODE_NAME && in_section)
            state->is_pinned[node_atom(module, node)] = true;
        else if (kind == PTX_NODE_NAME)
            state->is_used[symbols->bindings[node.id]] = true;
        else if (kind == PTX_NODE_NAME_RANGE)
            use_label_range(state, node);
        node = walk_next(module, statement, node);
    }
}

/* Where two names of a module differ only in their hashes, those are all that tells them apart. */
static void find_stable_names(shaper *state)
{
    const ptx_symbols *symbols = state->symbols;
    arena *memory = state->shape.memory;
    map owners = {0}; /* from a stable name to the first name that has it */

    for (uint32_t id = 1; id < symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(symbols, id);
        const char *name = symbol_name(symbols, symbol);

        if (symbol_is_register(symbol) || symbol->declared->kind == PTX_SYMBOL_LABEL)
            continue;
        char *text = ARENA_ARRAY(memory, char, strlen(name) + 1);
        ptx_stable_name(name, text);
        if (atom_find(&symbols->module->atoms, text, strlen(text)))
            continue;
        const atom stable = atom_intern(state->shapes, text, strlen(text));
        uint32_t *owner = map_slot(memory, &owners, stable);
        if (!*owner)
            *owner = symbol->name;
        *map_slot(memory, &state->stable_names, *owner) = *owner == symbol->name ? stable : 0;
    }
}

const char *shape_name(const shaper *state, atom name)
{
    const atom stable = map_get(&state->stable_names, name);

    return stable ? atom_text(state->shapes, stable)
                  : atom_text(&state->symbols->module->atoms, name);
}

shaper shaper_new(arena *memory, const ptx_symbols *symbols, atom_table *shapes)
{
    const ptx_module *module = symbols->module;
    shaper state = {.symbols = symbols,
                    .shapes = shapes,
                    .shape = {.memory = memory},
                    .numbers = ARENA_ARRAY(memory, name_number, symbols->symbols.count),
                    .is_used = ARENA_ARRAY(memory, bool, symbols->symbols.count),
                    .is_pinned = ARENA_ARRAY(memory, bool, atom_limit(&module->atoms))};

    FOR_EACH_CHILD(statement, module, module->root)
        find_uses(&state, statement);
    find_stable_names(&state);
    return state;
}

void shape_start_listing(shaper *state, listing *list)
{
    state->list = list;
    state->first_name = 0;
}

bool shape_label_is_used(const shaper *state, ptx_node label)
{
    return state->is_used[state->symbols->bindings[label.id]] ||
           state->is_pinned[node_atom(state->symbols->module, label)] ||
           map_get(&state->symbols->conflicts, label.id);
}

static void add_text(shaper *state, const char *text, size_t length)
{
    const uint32_t prefix = (uint32_t)length;

    buffer_char(&state->shape, TEXT);
    buffer_append(&state->shape, &prefix, sizeof prefix);
    buffer_append(&state->shape, text, length);
}

static void add_string(shaper *state, const char *text)
{
    add_text(state, text, strlen(text));
}

/* Whether the name of a function's own symbol means anything beyond telling it from others. */
static bool spelling_matters(const shaper *state, const symbol_entry *symbol)
{
    const symbol_facts *declared = symbol->declared;

    if (state->is_pinned[symbol->name] || declared->linkage != PTX_LINKAGE_NONE)
        return true;
    if (declared->range || (symbol_is_register(symbol) && declared->kind == PTX_SYMBOL_VARIABLE))
        return !listed_register(state->list, symbol);
    return declared->space == ISA_SPACE_GLOBAL || declared->space == ISA_SPACE_CONST ||
           declared->space == ISA_SPACE_TEX;
}

static void add_private_name(shaper *state, const symbol_entry *symbol)
{
    listing *list = state->list;
    name_number *known = &state->numbers[symbol_id(state->symbols, symbol)];
    const char marks[] = {PRIVATE_NAME, (char)symbol->declared->kind,
                          (char)symbol->declared->space};
    const char *spelling = spelling_matters(state, symbol) ? shape_name(state, symbol->name) : "";

    if (known->listing != list->node.id) {
        *known = (name_number){list->node.id, (uint32_t)list->names.count};
        VECTOR_PUSH(state->shape.memory, &list->names, symbol);
    }
    VECTOR_PUSH(state->shape.memory, &list->mentions, known->number);
    buffer_append(&state->shape, marks, sizeof marks);
    add_string(state, spelling);
}

static void add_kind(shaper *state, ptx_node_kind kind, ptx_field field)
{
    buffer_char(&state->shape, (char)kind);
    buffer_char(&state->shape, (char)field);
}

/* `L<2>` gets the shape of `L0, L1`, unless one of them is not declared. */
static bool add_label_range(shaper *state, ptx_node range)
{
    const ptx_module *module = state->symbols->module;
    const uint64_t count = node_integer(module, node_first_child(module, range)).value;

    for (uint64_t index = 0; index < count; index++) {
        const symbol_entry *label = range_target(state->symbols, range, index);

        if (!label || !label->declared->function)
            return false;
        add_kind(state, PTX_NODE_NAME, node_field(module, range));
        add_private_name(state, label);
        buffer_char(&state->shape, END_OF_NODE);
    }
    return true;
}

static void add_tokens(shaper *state, const char *text)
{
    lexer input = lexer_over(text);

    for (token next; (next = lexer_next(&input)).kind != TOKEN_END;)
        add_text(state, text + next.span.start, next.span.end - next.span.start);
}

static void add_node(shaper *state, ptx_node node)
{
    const ptx_module *module = state->symbols->module;
    const ptx_node_kind kind = node_kind(module, node);
    const symbol_entry *symbol = symbol_of(state->symbols, node);

    add_kind(state, kind, node_field(module, node));
    if (kind == PTX_NODE_UNKNOWN)
        add_tokens(state, node_text(module, node));
    else if (symbol && symbol->declared->function && kind != PTX_NODE_PARAMETER)
        add_private_name(state, symbol);
    else if (symbol && map_get(&state->stable_names, node_atom(module, node)))
        add_string(state, shape_name(state, node_atom(module, node)));
    else
        add_text(state, node_text(module, node), node_text_length(module, node));
}

void shape_add(shaper *state, ptx_node root, ptx_node rest)
{
    const ptx_module *module = state->symbols->module;

    for (tour at = {root, false}; at.node.id && at.node.id != rest.id;
         at = tour_step(module, root, at)) {
        const ptx_node_kind kind = node_kind(module, at.node);

        if (at.leaving)
            buffer_char(&state->shape, END_OF_NODE);
        else if ((kind == PTX_NODE_NAME && is_debug_data(module, at.node)) ||
                 (kind == PTX_NODE_NAME_RANGE && add_label_range(state, at.node)))
            at.leaving = true;
        else
            add_node(state, at.node);
    }
}

void shape_finish(shaper *state, listed_line *line)
{
    const uint32_t end = (uint32_t)state->list->mentions.count;

    buffer_char(&state->shape, (char)line->extent);
    line->shape = atom_intern(state->shapes, state->shape.bytes, state->shape.length);
    line->first_name = state->first_name;
    line->name_count = end - state->first_name;
    state->first_name = end;
    state->shape.length = 0;
}
