#include "link/debug.h"

#include <string.h>

#include "ast/link.h"
#include "dwarf/model/append.h"
#include "dwarf/model/drop.h"
#include "dwarf/model/load.h"
#include "edit/debug/store.h"
#include "link/copy.h"
#include "resolve/literal.h"

static uint64_t index_of(const link_unit *unit, const source_file *file)
{
    return literal_integer(unit->module, node_first_child(unit->module, file->node));
}

void link_number_files(linker *link)
{
    atom_table paths;
    map numbers = {0};

    atoms_init(&paths, link->memory);
    FOR_EACH_INPUT(unit, link) {
        for (size_t i = 0; i < unit->table->files.count; i++) {
            const source_file *file = &unit->table->files.items[i];
            uint32_t *number = map_slot(link->memory, &numbers,
                                        atom_intern(&paths, file->path, strlen(file->path)));

            if (!*number)
                *number = ++link->file_count;
            *map_slot(link->memory, &unit->file_numbers, index_of(unit, file)) = *number;
        }
    }
}

/* What the model's callbacks need to know of one input. */
typedef struct unit_mapping {
    const linker *link;
    const link_unit *unit;
    map renamed; /* from the atom of a name in a section to its symbol */
} unit_mapping;

static bool symbol_stays(void *context, const char *name, uint32_t id)
{
    const unit_mapping *mapping = context;
    const symbol_entry *symbol = symbol_at(mapping->unit->table, id);

    (void)name;
    return !symbol || link_keeps(mapping->unit, symbol);
}

static const char *map_name(void *context, const char *name)
{
    const unit_mapping *mapping = context;
    const link_unit *unit = mapping->unit;
    const uint32_t id =
        map_get(&mapping->renamed, atom_find(&unit->module->atoms, name, strlen(name)));

    return id && !dwarf_replaces_section(name) ? unit->new_names[id] : name;
}

static uint64_t map_file(void *context, uint64_t index)
{
    const unit_mapping *mapping = context;

    return link_file_number(mapping->link, mapping->unit, index);
}

static void refuse_dwarf_lines(linker *link, const link_unit *unit)
{
    FOR_EACH_DESCENDANT(node, unit->module, unit->module->root) {
        if (node_kind(unit->module, node) == PTX_NODE_DWARF) {
            link_error(link, unit, node,
                       "'@@DWARF' lines cannot be linked; 'ptxfmt --strip-debug' removes them");
            return;
        }
    }
}

static void append_dies(linker *link, const link_unit *unit, dwarf_model *merged)
{
    arena *scratch = arena_child(link->memory);
    unit_mapping mapping = {.link = link, .unit = unit};
    load_failure failure;
    dwarf_model *own = dwarf_load(scratch, unit->table, &failure);
    bool has_loser = false;

    if (!own) {
        link_error(link, unit, failure.node, "the debug information cannot be linked: %s",
                   failure.message);
        return;
    }
    for (uint32_t id = 1; id < unit->table->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(unit->table, id);

        has_loser |= !link_keeps(unit, symbol);
        if (unit->new_names[id])
            *map_slot(scratch, &mapping.renamed, symbol->name) = id;
    }
    if (has_loser)
        dwarf_drop(own, symbol_stays, &mapping);
    dwarf_append(merged, own, &(dwarf_mapping){map_name, map_file, &mapping});
    arena_free(scratch);
}

const dwarf_model *link_merge_dies(linker *link)
{
    dwarf_model *merged = dwarf_model_new(link->memory);

    FOR_EACH_INPUT(unit, link) {
        refuse_dwarf_lines(link, unit);
        append_dies(link, unit, merged);
    }
    link_stop_on_error(link, PTX_ERROR_INPUT);
    return merged;
}

static void add_files(linker *link)
{
    uint32_t added = 0;

    FOR_EACH_INPUT(unit, link) {
        for (size_t i = 0; i < unit->table->files.count; i++) {
            const source_file *file = &unit->table->files.items[i];

            if (link_file_number(link, unit, index_of(unit, file)) > added) {
                link_copy(link, unit, file->node, link->output->root);
                added++;
            }
        }
    }
}

/* Bytes of an unknown meaning cannot be cut down, so they must not describe code that goes. */
static void require_whole(linker *link, const link_unit *unit, ptx_node section)
{
    FOR_EACH_DESCENDANT(node, unit->module, section) {
        const symbol_entry *symbol = symbol_of(unit->table, node);

        if (symbol && symbol->declared->function && !link_keeps(unit, symbol)) {
            link_error(link, unit, node,
                       "the section names '%s', in a function that another module's replaces",
                       node_text(unit->module, node));
            return;
        }
    }
}

/* `joined` leads from the atom of a name to the output's section. */
static void add_section(linker *link, const link_unit *unit, ptx_node section, map *joined)
{
    const ptx_module *module = unit->module;
    const ptx_node name = node_first_child(module, section);
    const char *label = unit->new_names[symbol_id(unit->table, symbol_of(unit->table, section))];
    uint32_t *whole = map_slot(
        link->memory, joined,
        atom_intern(&link->output->atoms, node_text(module, name), node_text_length(module, name)));

    require_whole(link, unit, section);
    if (!*whole) {
        *whole = link_add(link, link->output->root, PTX_FIELD_STATEMENT, PTX_NODE_SECTION, "").id;
        link_copy(link, unit, name, (ptx_node){*whole});
    }
    if (label && symbol_of(unit->table, section)->declared->node.id == section.id &&
        symbol_of(unit->table, section)->use_count > 0)
        link_add(link, (ptx_node){*whole}, PTX_FIELD_STATEMENT, PTX_NODE_LABEL, label);
    FOR_EACH_FIELD(statement, module, section, PTX_FIELD_STATEMENT)
        link_copy(link, unit, statement, (ptx_node){*whole});
}

void link_add_files_and_sections(linker *link)
{
    map joined = {0};

    add_files(link);
    FOR_EACH_INPUT(unit, link) {
        FOR_EACH_CHILD(section, unit->module, unit->module->root) {
            if (node_kind(unit->module, section) == PTX_NODE_SECTION &&
                !debug_is_modelled(unit->module, section))
                add_section(link, unit, section, &joined);
        }
    }
}
