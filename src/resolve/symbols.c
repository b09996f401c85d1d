/* The questions of <ptx/symbols.h>. They answer from the table and never follow the links of the
 * tree, which may have changed, except into `.loc` and `.file`. */
#include "resolve/symbols.h"

#include "ast/schema.h"
#include "resolve/declaration.h"
#include "resolve/literal.h"

_Static_assert((int)PTX_SPACE_REG == ISA_SPACE_REG && (int)PTX_SPACE_TEX == ISA_SPACE_TEX,
               "ptx_space numbers the spaces as isa_space does");

const symbol_entry *range_target(const ptx_symbols *table, ptx_node range, uint64_t index)
{
    if (index > UINT32_MAX)
        return NULL;
    return symbol_at(table, map_get(&table->range_targets, map_pair(range.id, (uint32_t)index)));
}

ptx_node covering_loc(const ptx_symbols *table, ptx_node node)
{
    const ptx_module *module = table->module;

    while (node.id && node_field(module, node) != PTX_FIELD_STATEMENT)
        node = node_parent(module, node);
    if (node.id >= table->node_limit)
        return NO_NODE;
    switch (node_kind(module, node)) {
    case PTX_NODE_LABEL:
    case PTX_NODE_CALL_PROTOTYPE:
    case PTX_NODE_CALL_TARGETS:
    case PTX_NODE_BRANCH_TARGETS:
        return table->symbols.items[table->bindings[node.id]].declared->loc;
    case PTX_NODE_FUNCTION:
    case PTX_NODE_SECTION:
    case PTX_NODE_DWARF:
        return NO_NODE;
    default:
        return (ptx_node){table->bindings[node.id]};
    }
}

/* The name in the head of a function or section declares; any other name is a use. */
static bool is_use(const ptx_symbols *table, ptx_node name)
{
    const ptx_node parent = node_parent(table->module, name);

    return !kind_in(node_kind(table->module, parent),
                    KIND(FUNCTION) | KIND(SECTION) | KIND(DIRECTIVE));
}

typedef struct use {
    uint32_t symbol;
    ptx_node node;
} use;

typedef VECTOR(use) use_list;

static inline void add_use(ptx_symbols *table, use_list *found, const symbol_entry *used,
                           ptx_node node)
{
    const uint32_t id = symbol_id(table, used);

    VECTOR_PUSH(table->memory, found, (use){id, node});
    table->first_use[id]++;
    if (used->declared->range)
        table->first_use[used->declared->range]++;
}

static void find_uses_at(ptx_symbols *table, use_list *found, ptx_node node)
{
    const ptx_node_kind kind = node_kind(table->module, node);

    if (kind == PTX_NODE_NAME && table->bindings[node.id] && is_use(table, node))
        add_use(table, found, symbol_of(table, node), node);
    if (kind != PTX_NODE_NAME_RANGE)
        return;
    for (uint32_t index = 0; index < table->bindings[node.id]; index++) {
        if (range_target(table, node, index))
            add_use(table, found, range_target(table, node, index), node);
    }
}

/* Meets names in the order of the text. The parser makes them in that order, so until the first
 * edit there is no need to follow links, or to look at a node that has no binding. */
static ptx_node next_bound_node(const ptx_symbols *table, ptx_node node)
{
    if (table->revision > 0)
        return walk_next(table->module, table->module->root, node);
    while (++node.id < table->node_limit) {
        if (table->bindings[node.id])
            return node;
    }
    return NO_NODE;
}

/* A counting sort: `first_use` holds each symbol's count, then its end, and at last its start. */
static void list_uses(ptx_symbols *table)
{
    const size_t count = table->symbols.count;
    uint32_t *first = table->first_use = ARENA_ARRAY(table->memory, uint32_t, count + 1);
    use_list found = {0};

    for (ptx_node node = table->module->root; node.id; node = next_bound_node(table, node))
        find_uses_at(table, &found, node);
    for (size_t id = 1; id <= count; id++)
        first[id] += first[id - 1];
    table->uses = ARENA_ARRAY(table->memory, ptx_node, (size_t)first[count] + 1);
    while (found.count > 0) {
        const use last = VECTOR_POP(&found);
        const uint32_t range = table->symbols.items[last.symbol].declared->range;

        table->uses[--first[last.symbol]] = last.node;
        if (range)
            table->uses[--first[range]] = last.node;
    }
    arena_release(found.items);
}

static void index_name(ptx_symbols *table, uint32_t id)
{
    const symbol_entry *symbol = &table->symbols.items[id];
    const symbol_facts *declared = symbol->declared;

    if (declared->function && !declared->definition.id)
        return;

    uint32_t *first =
        map_slot(table->memory, &table->by_name, map_pair(declared->function, symbol->name));
    const symbol_entry *known = symbol_at(table, *first);

    if (!known || symbol_is_range(table, known) || known->declared->kind == PTX_SYMBOL_DATA_LABEL)
        *first = id;
}

void resolve_uses(ptx_symbols *table)
{
    list_uses(table);
    map_reserve(table->memory, &table->by_name, table->symbols.count);
    for (uint32_t id = 1; id < table->symbols.count; id++)
        index_name(table, id);
}

typedef struct table_job {
    const ptx_module *module;
    ptx_symbols *table;
} table_job;

static void build_table(arena *memory, void *context)
{
    table_job *job = context;

    job->table = resolve_module(memory, job->module);
    resolve_uses(job->table);
}

ptx_status ptx_symbols_new(const ptx_module *module, ptx_symbols **out)
{
    table_job job = {.module = module};
    const ptx_status status = arena_build(ptx_module_allocator(module), build_table, &job);

    *out = status == PTX_OK ? job.table : NULL;
    return status;
}

void ptx_symbols_free(ptx_symbols *symbols)
{
    if (symbols)
        arena_free(symbols->memory);
}

bool ptx_symbols_are_current(const ptx_symbols *symbols)
{
    return symbols->revision == symbols->module->revision;
}

unsigned ptx_symbols_version(const ptx_symbols *symbols)
{
    return symbols->header.version;
}

const char *ptx_symbols_target(const ptx_symbols *symbols)
{
    return symbols->target_name ? atom_text(&symbols->module->atoms, symbols->target_name) : NULL;
}

bool ptx_symbols_has_target_option(const ptx_symbols *symbols, const char *option)
{
    return (symbols->target_options & target_option_named(option)) != 0;
}

unsigned ptx_symbols_address_size(const ptx_symbols *symbols)
{
    return symbols->address_size;
}

uint32_t ptx_symbols_count(const ptx_symbols *symbols)
{
    return (uint32_t)symbols->symbols.count - 1;
}

static ptx_node known_node(const ptx_symbols *symbols, ptx_node node)
{
    return node.id < symbols->node_limit ? node : NO_NODE;
}

/* The symbol that stands for none, if the table has no such id. */
static const symbol_entry *known_symbol(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return &symbols->symbols.items[symbol.id < symbols->symbols.count ? symbol.id : 0];
}

static const symbol_facts *facts_of(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return known_symbol(symbols, symbol)->declared;
}

ptx_symbol ptx_symbol_of(const ptx_symbols *symbols, ptx_node node)
{
    const symbol_entry *symbol = symbol_of(symbols, known_node(symbols, node));

    return (ptx_symbol){symbol ? symbol_id(symbols, symbol) : 0};
}

ptx_symbol ptx_symbols_find(const ptx_symbols *symbols, ptx_symbol function, const char *name)
{
    const atom spelling = atom_find(&symbols->module->atoms, name, strlen(name));

    return (ptx_symbol){map_get(&symbols->by_name, map_pair(function.id, spelling))};
}

ptx_symbol_kind ptx_symbol_kind_of(const ptx_symbols *symbols, ptx_symbol symbol)
{
    const symbol_entry *known = known_symbol(symbols, symbol);

    return symbol_is_range(symbols, known) ? PTX_SYMBOL_RANGE
                                           : (ptx_symbol_kind)known->declared->kind;
}

const char *ptx_symbol_name(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return symbol_name(symbols, known_symbol(symbols, symbol));
}

ptx_symbol ptx_symbol_function(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return (ptx_symbol){facts_of(symbols, symbol)->function};
}

ptx_linkage ptx_symbol_linkage(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return (ptx_linkage)facts_of(symbols, symbol)->linkage;
}

ptx_node ptx_symbol_declaration(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return facts_of(symbols, symbol)->node;
}

ptx_node ptx_symbol_definition(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return facts_of(symbols, symbol)->definition;
}

const ptx_node *ptx_symbol_uses(const ptx_symbols *symbols, ptx_symbol symbol, size_t *count)
{
    const uint32_t *first = &symbols->first_use[symbol_id(symbols, known_symbol(symbols, symbol))];

    *count = first[1] - first[0];
    return symbols->uses + first[0];
}

ptx_space ptx_symbol_space(const ptx_symbols *symbols, ptx_symbol symbol)
{
    const unsigned space = facts_of(symbols, symbol)->space;

    return space <= PTX_SPACE_TEX ? (ptx_space)space : PTX_SPACE_NONE;
}

const char *ptx_symbol_type(const ptx_symbols *symbols, ptx_symbol symbol)
{
    const isa_type type = facts_of(symbols, symbol)->type;

    return type ? isa_type_name(type) : NULL;
}

unsigned ptx_symbol_vector_length(const ptx_symbols *symbols, ptx_symbol symbol)
{
    const symbol_facts *facts = facts_of(symbols, symbol);

    return facts->vector_length ? facts->vector_length : facts->type != ISA_TYPE_NONE;
}

uint64_t ptx_symbol_size(const ptx_symbols *symbols, ptx_symbol symbol)
{
    const symbol_facts *facts = facts_of(symbols, symbol);

    if (facts->kind == PTX_SYMBOL_SPECIAL_REGISTER)
        return scalar_size(facts->type) * ptx_symbol_vector_length(symbols, symbol);
    return facts->type ? facts->size : 0;
}

uint64_t ptx_symbol_alignment(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return facts_of(symbols, symbol)->alignment;
}

ptx_symbol ptx_symbol_range(const ptx_symbols *symbols, ptx_symbol symbol, uint32_t *index)
{
    const symbol_entry *known = known_symbol(symbols, symbol);
    const bool is_element = !symbol_is_range(symbols, known);

    if (index)
        *index = is_element ? known->index : 0;
    return (ptx_symbol){is_element ? known->declared->range : 0};
}

static source_file file_with_index(const ptx_symbols *symbols, uint64_t index)
{
    const uint32_t number = map_get(&symbols->file_numbers, index);

    return number ? symbols->files.items[number - 1] : (source_file){0};
}

ptx_node ptx_symbols_file(const ptx_symbols *symbols, uint64_t index)
{
    return file_with_index(symbols, index).node;
}

const char *ptx_symbols_file_path(const ptx_symbols *symbols, uint64_t index)
{
    return file_with_index(symbols, index).path;
}

ptx_node ptx_symbols_loc(const ptx_symbols *symbols, ptx_node statement)
{
    return covering_loc(symbols, known_node(symbols, statement));
}

ptx_node ptx_symbols_inlined_at(const ptx_symbols *symbols, ptx_node loc)
{
    const ptx_module *module = symbols->module;
    const ptx_node last = known_node(symbols, node_last_child(module, known_node(symbols, loc)));

    return node_kind(module, last) == PTX_NODE_INLINED_AT ? (ptx_node){symbols->bindings[last.id]}
                                                          : NO_NODE;
}

static uint32_t loc_number(const ptx_module *module, ptx_node loc, ptx_field field)
{
    return (uint32_t)literal_integer(module, node_child(module, loc, field));
}

ptx_position ptx_symbols_source(const ptx_symbols *symbols, ptx_node statement, const char **path)
{
    const ptx_module *module = symbols->module;
    const ptx_node loc = ptx_symbols_loc(symbols, statement);

    if (path)
        *path =
            loc.id ? ptx_symbols_file_path(symbols, loc_number(module, loc, PTX_FIELD_FILE)) : NULL;
    return (ptx_position){loc_number(module, loc, PTX_FIELD_LINE),
                          loc_number(module, loc, PTX_FIELD_COLUMN)};
}
