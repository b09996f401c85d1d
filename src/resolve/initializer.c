#include "resolve/initializer.h"

#include "resolve/declaration.h"
#include "resolve/literal.h"

initial_cursor initializer_start(arena *memory, const ptx_symbols *table, symbol_facts facts)
{
    const ptx_module *module = table->module;
    const ptx_node root = node_child(module, facts.definition, PTX_FIELD_INITIALIZER);
    initial_cursor cursor = {
        .memory = memory, .table = table, .facts = facts, .root = root, .next = root};
    uint64_t stride = scalar_size(facts.type);

    FOR_EACH_FIELD(dimension, module, facts.definition, PTX_FIELD_DIMENSION)
        VECTOR_PUSH(memory, &cursor.levels,
                    (initial_level){.length = dimension_length(module, dimension)});
    if (facts.vector_length)
        VECTOR_PUSH(memory, &cursor.levels, (initial_level){.length = facts.vector_length});
    for (size_t i = cursor.levels.count; i-- > 0;) {
        cursor.levels.items[i].stride = stride;
        stride = saturating_product(stride, cursor.levels.items[i].length);
    }
    return cursor;
}

static initial_fault fail_at(initial_item *item, ptx_node node, initial_fault fault)
{
    item->node = node;
    return fault;
}

/* Takes `0xFF00(...)` off an item, and gives what is inside. */
static initial_fault read_mask(const ptx_module *module, initial_item *item, ptx_node *inside)
{
    const ptx_node mask = node_first_child(module, item->node);

    *inside = item->node;
    if (node_kind(module, item->node) != PTX_NODE_APPLY ||
        node_kind(module, mask) != PTX_NODE_INTEGER)
        return INITIAL_VALID;
    *inside = node_next_sibling(module, mask);
    item->mask = literal_integer(module, mask);
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (item->mask == UINT64_C(0xFF) << shift)
            return INITIAL_VALID;
    }
    return fail_at(item, mask, INITIAL_BAD_MASK);
}

static initial_fault read_constant(isa_type type, initial_item *item)
{
    const isa_type_kind kind = isa_type_kind_of(type);
    const bool is_integer = constant_is_integer(item->value);

    if (item->mask && !is_integer)
        return INITIAL_MISMATCH;
    if (item->mask)
        item->value.bits = (item->value.bits & item->mask) >> __builtin_ctzll(item->mask);
    if (is_integer)
        return isa_type_is_integer(type) ? INITIAL_VALID : INITIAL_MISMATCH;
    return kind == ISA_KIND_BITS || type == ISA_TYPE_f32 || type == ISA_TYPE_f64 ? INITIAL_VALID
                                                                                 : INITIAL_MISMATCH;
}

static initial_fault read_address(const initial_cursor *cursor, initial_item *item, ptx_node whole)
{
    const ptx_module *module = cursor->table->module;
    const ptx_node base = item->value.base;
    const isa_type type = cursor->facts.type;

    item->is_generic = node_kind(module, base) == PTX_NODE_APPLY &&
                       node_atom(module, node_first_child(module, base)) == ATOM_GENERIC;
    item->name = item->is_generic ? node_last_child(module, base) : base;
    if (node_kind(module, item->name) != PTX_NODE_NAME)
        return fail_at(item, item->name, INITIAL_MALFORMED);
    item->target = symbol_of(cursor->table, item->name);
    if (!item->target)
        return fail_at(item, item->name, INITIAL_UNDECLARED);

    const symbol_facts *target = item->target->declared;

    if (target->kind == PTX_SYMBOL_FUNCTION || target->kind == PTX_SYMBOL_KERNEL) {
        if (item->name.id != whole.id)
            return INITIAL_FUNCTION_OFFSET;
    } else if (target->space != ISA_SPACE_GLOBAL && target->space != ISA_SPACE_CONST) {
        return fail_at(item, item->name, INITIAL_BAD_TARGET);
    }
    return type == ISA_TYPE_u32 || type == ISA_TYPE_u64 || (type == ISA_TYPE_u8 && item->mask)
               ? INITIAL_VALID
               : INITIAL_MISMATCH;
}

static initial_fault read_scalar(const initial_cursor *cursor, initial_item *item)
{
    const ptx_module *module = cursor->table->module;
    const bool is_braced = node_kind(module, item->node) == PTX_NODE_VECTOR;
    ptx_node inside;

    if (isa_type_kind_of(cursor->facts.type) == ISA_KIND_OPAQUE)
        return is_braced ? INITIAL_VALID : INITIAL_NEEDS_BRACES;
    if (is_braced)
        return INITIAL_EXTRA_BRACES;
    /* ptxas ignores the name in `{width = 1}` for an array. */
    if (cursor->depth > 0 && node_atom(module, item->node) == ATOM_ASSIGN)
        item->node = node_last_child(module, item->node);
    if (read_mask(module, item, &inside) != INITIAL_VALID)
        return INITIAL_BAD_MASK;
    item->value = constant_evaluate(cursor->memory, module, inside);
    if (item->value.fault != CONSTANT_VALID)
        return INITIAL_EXPRESSION;
    return item->value.base.id ? read_address(cursor, item, inside)
                               : read_constant(cursor->facts.type, item);
}

static initial_fault read_list(const initial_cursor *cursor, initial_item *item)
{
    const ptx_module *module = cursor->table->module;

    item->length = cursor->levels.items[cursor->depth].length;
    if (node_kind(module, item->node) != PTX_NODE_VECTOR)
        return INITIAL_NEEDS_BRACES;

    const size_t count = node_count_in(module, item->node, PTX_FIELD_ELEMENT);

    if (cursor->facts.vector_length && cursor->depth == cursor->levels.count - 1)
        return count == item->length ? INITIAL_VALID : INITIAL_VECTOR_LENGTH;
    return count <= item->length ? INITIAL_VALID : INITIAL_TOO_MANY;
}

/* Moves past the whole of the current node. */
static void advance(initial_cursor *cursor)
{
    const ptx_module *module = cursor->table->module;

    while (cursor->depth > 0 && !node_next_sibling(module, cursor->next).id) {
        cursor->next = node_parent(module, cursor->next);
        cursor->depth--;
    }
    if (cursor->depth == 0) {
        cursor->next = NO_NODE;
        return;
    }
    cursor->next = node_next_sibling(module, cursor->next);
    cursor->levels.items[cursor->depth - 1].index++;
}

static uint64_t current_offset(const initial_cursor *cursor)
{
    if (cursor->depth == 0)
        return 0;

    const initial_level *level = &cursor->levels.items[cursor->depth - 1];

    return saturating_sum(level->offset, saturating_product(level->index, level->stride));
}

bool initializer_next(initial_cursor *cursor, initial_item *item)
{
    while (cursor->next.id) {
        const bool is_scalar = cursor->depth == cursor->levels.count;
        const ptx_node first = node_first_child(cursor->table->module, cursor->next);

        *item = (initial_item){.node = cursor->next, .offset = current_offset(cursor)};
        item->fault = is_scalar ? read_scalar(cursor, item) : read_list(cursor, item);
        if (is_scalar || item->fault != INITIAL_VALID) {
            advance(cursor);
            return true;
        }
        if (first.id) {
            cursor->levels.items[cursor->depth].index = 0;
            cursor->levels.items[cursor->depth++].offset = item->offset;
            cursor->next = first;
        } else {
            advance(cursor);
        }
    }
    arena_release(cursor->levels.items);
    cursor->levels.items = NULL;
    return false;
}
