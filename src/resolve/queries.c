/* The questions of <ptx/symbols.h>. They answer from the table and never follow the links of the
 * tree, which may have changed, except into `.loc` and `.file`. */
#include "ast/schema.h"
#include "resolve/declaration.h"
#include "resolve/literal.h"
#include "resolve/symbols.h"

_Static_assert((int)PTX_SPACE_REG == ISA_SPACE_REG && (int)PTX_SPACE_TEX == ISA_SPACE_TEX,
               "ptx_space numbers the spaces as isa_space does");

typedef struct table_job {
    const ptx_module *module;
    ptx_symbols *table;
} table_job;

static void build_table(arena *memory, void *context)
{
    table_job *job = context;

    job->table = resolve_module(memory, job->module);
    reserve_indexes(job->table);
}

ptx_status ptx_symbols_new(const ptx_module *module, ptx_symbols **out)
{
    table_job job = {module, NULL};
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

    return (ptx_symbol){first_symbol_named(symbols, function.id, spelling)};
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
    return symbol_uses(symbols, symbol_id(symbols, known_symbol(symbols, symbol)), count);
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
