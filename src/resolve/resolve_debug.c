/* Resolving `.file`, `.loc` and the names in debug data. */
#include "ast/near.h"
#include "resolve/literal.h"
#include "resolve/resolver.h"
#include "support/file_name.h"
#include "support/prefix.h"

static uint32_t *data_symbols(resolver *pass)
{
    if (!pass->data_symbols)
        pass->data_symbols =
            ARENA_ARRAY(pass->scopes.memory, uint32_t, atom_limit(&pass->module->atoms));
    return pass->data_symbols;
}

/* Sections and their labels share a name space of their own. A section may come in parts. */
static void declare_data(resolver *pass, ptx_node node, ptx_node name, ptx_symbol_kind kind)
{
    const atom spelling = node_atom(pass->module, name);
    uint32_t *first = &data_symbols(pass)[spelling];
    uint32_t symbol = *first;

    if (symbol && kind == PTX_SYMBOL_DATA_LABEL)
        record_conflict(pass, node, symbol);
    if (!symbol || kind == PTX_SYMBOL_DATA_LABEL)
        symbol =
            symbol_create(pass->table, spelling,
                          (symbol_facts){.kind = (uint8_t)kind, .node = node, .definition = node});
    if (!*first)
        *first = symbol;
    pass->table->bindings[node.id] = pass->table->bindings[name.id] = symbol;
    if (kind == PTX_SYMBOL_SECTION)
        *map_slot(pass->table->memory, &pass->table->declaring_names, name.id) = symbol;
}

static inline void defer_if_name(resolver *pass, ptx_node node)
{
    if (node_kind(pass->module, node) == PTX_NODE_NAME)
        VECTOR_PUSH(pass->scopes.memory, &pass->data_names,
                    (data_name){node, node_atom(pass->module, node)});
}

static void defer_names(resolver *pass, ptx_node root)
{
    FOR_EACH_DESCENDANT(node, pass->module, root)
        defer_if_name(pass, node);
}

static inline void defer_values(resolver *pass, ptx_node data)
{
    FOR_EACH_CHILD(value, pass->module, data) {
        defer_if_name(pass, value);
        if (node_first_child(pass->module, value).id)
            defer_names(pass, value);
    }
}

void resolve_section(resolver *pass, ptx_node section)
{
    const ptx_module *module = pass->module;

    declare_data(pass, section, node_first_child(module, section), PTX_SYMBOL_SECTION);
    FOR_EACH_CHILD(statement, module, section) {
        statement = skip_byte_lines(module, statement);
        if (node_kind(module, statement) == PTX_NODE_DATA)
            defer_values(pass, statement);
        else if (node_kind(module, statement) == PTX_NODE_LABEL)
            declare_data(pass, statement, statement, PTX_SYMBOL_DATA_LABEL);
    }
}

void resolve_dwarf_line(resolver *pass, ptx_node line)
{
    const ptx_node value = node_first_child(pass->module, line);
    const ptx_node name = node_first_child(pass->module, value);

    if (node_kind(pass->module, value) == PTX_NODE_DATA)
        defer_names(pass, value);
    else if (node_kind(pass->module, name) == PTX_NODE_NAME)
        declare_data(pass, line, name, PTX_SYMBOL_SECTION);
}

/* Now, while they are in the cache. */
void note_local_symbols(resolver *pass)
{
    for (uint32_t id = pass->scopes.first_local; id < pass->table->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(pass->table, id);
        const symbol_facts *facts = symbol->declared;

        if (!pass->first_locals[symbol->name] && facts->function && facts->definition.id &&
            facts->range != id)
            pass->first_locals[symbol->name] = id;
    }
}

/* What a section declares comes first, then a symbol of the module, then one of any function. */
static uint32_t meaning_in_data(resolver *pass, atom name)
{
    if (data_symbols(pass)[name])
        return pass->data_symbols[name];
    const uint32_t global = scope_find_in_module(&pass->scopes, name);

    return global ? global : pass->first_locals[name];
}

/* Each name is looked up once, and in the order of the atoms, so that the tables are read in order.
 */
void resolve_data_names(resolver *pass)
{
    const data_name *const names = pass->data_names.items;
    const size_t count = pass->data_names.count, limit = atom_limit(&pass->module->atoms);

    if (count == 0)
        return;
    uint8_t *uses = ARENA_ARRAY(pass->scopes.memory, uint8_t, limit);

    for (size_t i = 0; i < count; i++)
        uses[names[i].text] = (uint8_t)(uses[names[i].text] + (uses[names[i].text] < UINT8_MAX));
    for (atom name = 1; name < limit; name++) {
        if (uses[name] == 0)
            continue;
        const uint32_t symbol = meaning_in_data(pass, name);
        const char *text = atom_text(&pass->module->atoms, name);

        pass->data_symbols[name] = symbol;
        if (text[0] == '.' && !starts_with(text, ".debug_"))
            pass->table->has_odd_section_names = true;
        if (symbol)
            symbol_add_uses(&pass->table->symbols.items[symbol], uses[name]);
        else if (text[0] != '.')
            pass->table->has_unbound_data_names = true;
    }
    for (size_t i = 0; i < count; i++)
        pass->table->bindings[names[i].node.id] = pass->data_symbols[names[i].text];
}

/* Where the latest `.loc` with the file, line and column of `node` is kept. */
static uint32_t *position_slot(resolver *pass, ptx_node node)
{
    const ptx_module *module = pass->module;
    const ptx_node file = node_first_child(module, node), line = node_next_sibling(module, file);
    const uint32_t column = (uint32_t)literal_integer(module, node_next_sibling(module, line));
    uint32_t *number = map_slot(
        pass->scopes.memory, &pass->lines,
        map_pair((uint32_t)literal_integer(module, file), (uint32_t)literal_integer(module, line)));

    if (!*number)
        *number = (uint32_t)pass->lines.count;
    return map_slot(pass->scopes.memory, &pass->positions, map_pair(*number, column));
}

static void note_file_use(resolver *pass, ptx_node file)
{
    const ptx_module *module = pass->module;

    if (node_atom(module, file) != node_atom(module, node_first_child(module, pass->loc)) &&
        (*map_slot(pass->scopes.memory, &pass->used_files, literal_integer(module, file)))++ == 0)
        VECTOR_PUSH(pass->table->memory, &pass->table->first_file_uses, file);
}

void resolve_loc(resolver *pass, ptx_node loc)
{
    const ptx_node last = node_last_child(pass->module, loc);

    note_file_use(pass, node_first_child(pass->module, loc));
    if (node_kind(pass->module, last) == PTX_NODE_INLINED_AT) {
        for (size_t i = 0; i < pass->new_locs.count; i++)
            *position_slot(pass, pass->new_locs.items[i]) = pass->new_locs.items[i].id;
        pass->new_locs.count = 0;
        pass->table->bindings[last.id] = *position_slot(pass, last);
        defer_names(pass, node_child(pass->module, loc, PTX_FIELD_FUNCTION_NAME));
    }
    VECTOR_PUSH(pass->scopes.memory, &pass->new_locs, loc);
    pass->table->bindings[loc.id] = loc.id;
    pass->loc = loc;
}

static const char *decoded_name(const resolver *pass, ptx_node file, ptx_field field)
{
    const ptx_node string = node_child(pass->module, file, field);

    return string.id ? file_name_decode(pass->table->memory, node_text(pass->module, string)) : "";
}

void resolve_file(resolver *pass, ptx_node file)
{
    ptx_symbols *table = pass->table;
    const uint64_t index = literal_integer(pass->module, node_first_child(pass->module, file));
    uint32_t *number = map_slot(table->memory, &table->file_numbers, index);

    if (*number)
        return;
    const char *path = file_name_join(table->memory, decoded_name(pass, file, PTX_FIELD_DIRECTORY),
                                      decoded_name(pass, file, PTX_FIELD_PATH));
    VECTOR_PUSH(table->memory, &table->files, (source_file){file, path});
    *number = (uint32_t)table->files.count;
}
