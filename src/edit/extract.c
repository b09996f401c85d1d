#include "edit/extract.h"

#include "ast/literal.h"
#include "ast/report.h"
#include "ast/schema.h"
#include "dwarf/model/drop.h"
#include "dwarf/model/load.h"
#include "edit/debug/store.h"
#include "edit/prune.h"
#include "resolve/intermediate.h"
#include "support/buffer.h"
#include "support/graph.h"
#include "support/suggest.h"

enum {
    MAX_NEAR_NAMES = 10
};

/* A part is a node that stays or goes as a whole: a function, an alias, a section, or one variable
 * of the module's scope. */
typedef struct extraction {
    editor *edit;
    const ptx_module *module;
    const ptx_symbols *table;
    ptx_node *last_part;    /* by symbol id */
    ptx_node *earlier_part; /* by node id: another part of the same symbol */
    bool *needed;           /* by symbol id */
    VECTOR(uint32_t) pending;
    map files;         /* the indexes that the needed `.loc`s have */
    dwarf_model *dies; /* NULL unless the module has DIEs that can be cut down */
    digraph described; /* from the id of a function to the variables that its DIEs name */
} extraction;

static bool is_function(const symbol_entry *symbol)
{
    return symbol->declared->kind == PTX_SYMBOL_KERNEL ||
           symbol->declared->kind == PTX_SYMBOL_FUNCTION;
}

/* Lists names that are a typo away or that hold the wanted one, as a mangled name does. */
static size_t note_names(const extraction *job, ptx_diagnostic *error, const char *wanted)
{
    size_t count = 0;

    for (uint32_t id = 1; id < job->table->symbols.count && count < MAX_NEAR_NAMES; id++) {
        const symbol_entry *symbol = symbol_at(job->table, id);
        const char *name = symbol_name(job->table, symbol);
        suggestion search = suggestion_for(wanted, strlen(wanted));

        if (!is_function(symbol) || !(strstr(name, wanted) || suggestion_offer(&search, name)))
            continue;
        report_note(job->module->edit_errors, error, job->module, NO_NODE,
                    *wanted != '\0' ? "did you mean '%s'?" : "the module has '%s'", name);
        count++;
    }
    return count;
}

static _Noreturn void refuse_name(const extraction *job, const char *name)
{
    ptx_diagnostic *error = report(job->module->edit_errors, PTX_ERROR, job->module, NO_NODE,
                                   "no kernel or function is named '%s'", name);
    if (note_names(job, error, name) == 0)
        note_names(job, error, "");
    arena_fail(job->module->memory, PTX_ERROR_NOT_FOUND);
}

/* The symbol that must stay for another to be declared: the section of a data label, the function
 * of a local name, or else that symbol itself. 0 if none must. */
static uint32_t owner_of_symbol(const extraction *job, const symbol_entry *symbol)
{
    if (!symbol || symbol->declared->kind == PTX_SYMBOL_SPECIAL_REGISTER)
        return 0;
    if (symbol->declared->kind == PTX_SYMBOL_DATA_LABEL)
        return job->table->bindings[node_parent(job->module, symbol->declared->node).id];
    if (symbol->declared->function)
        return symbol->declared->function;
    return symbol->declared->range ? symbol->declared->range : symbol_id(job->table, symbol);
}

static uint32_t owner_of(const extraction *job, ptx_node name)
{
    return owner_of_symbol(job, symbol_of(job->table, name));
}

static void add_part(extraction *job, ptx_node part, ptx_node name)
{
    const uint32_t owner = owner_of(job, name);

    job->earlier_part[part.id] = job->last_part[owner];
    job->last_part[owner] = part;
}

static void find_parts(extraction *job)
{
    const ptx_module *module = job->module;

    FOR_EACH_CHILD(statement, module, module->root) {
        if (kind_in(node_kind(module, statement), KIND(FUNCTION) | KIND(ALIAS) | KIND(SECTION)))
            add_part(job, statement, node_child(module, statement, PTX_FIELD_NAME));
        if (node_kind(module, statement) != PTX_NODE_DECLARATION)
            continue;
        FOR_EACH_FIELD(variable, module, statement, PTX_FIELD_VARIABLE)
            add_part(job, variable, variable);
    }
}

static void need(extraction *job, uint32_t symbol)
{
    if (symbol && !job->needed[symbol]) {
        job->needed[symbol] = true;
        VECTOR_PUSH(job->edit->scratch, &job->pending, symbol);
    }
}

static void need_intermediate_files(extraction *job, ptx_node node)
{
    lexer text = lexer_over(node_text(job->module, node));
    uint64_t index;
    ptx_span place;

    while (is_intermediate(job->module, node) && intermediate_next_file(&text, &index, &place))
        *map_slot(job->edit->scratch, &job->files, index) = 1;
}

static void need_all_in(extraction *job, ptx_node part)
{
    const ptx_module *module = job->module;

    FOR_EACH_DESCENDANT(node, module, part) {
        if (node_kind(module, node) == PTX_NODE_NAME)
            need(job, owner_of(job, node));
        else if (node_kind(module, node) == PTX_NODE_UNKNOWN)
            need_intermediate_files(job, node);
        else if (node_field(module, node) == PTX_FIELD_FILE)
            *map_slot(job->edit->scratch, &job->files, node_integer(module, node).value) = 1;
    }
}

typedef struct describer {
    const extraction *job;
    uint32_t function;
    edge_list edges;
} describer;

static void note_variable(void *context, dwarf_term *term)
{
    describer *state = context;
    const symbol_entry *symbol = symbol_at(state->job->table, term->symbol);

    if (state->function && symbol && symbol->declared->kind == PTX_SYMBOL_VARIABLE &&
        !symbol->declared->function)
        VECTOR_PUSH(state->job->edit->scratch, &state->edges,
                    (graph_edge){state->function, owner_of_symbol(state->job, symbol)});
}

/* A function's static variables are part of it for the debugger, even if its code has no use for
 * them. */
static void load_dies(extraction *job)
{
    arena *scratch = job->edit->scratch;
    describer state = {.job = job};
    load_failure ignored;
    dwarf_model *model = debug_can_store(job->table->header.version)
                             ? dwarf_load(scratch, job->table, &ignored)
                             : NULL;

    job->dies = model && model->first_unit ? model : NULL;
    uint32_t *functions = ARENA_ARRAY(scratch, uint32_t, model ? model->die_limit : 0);
    for (const dwarf_unit *unit = model ? model->first_unit : NULL; unit; unit = unit->next) {
        for (const dwarf_die *die = dwarf_walk(unit->root); die; die = dwarf_walk(die)) {
            const dwarf_term *code = dwarf_code_of(die);
            state.function = functions[die->id] =
                code ? owner_of_symbol(job, symbol_at(job->table, code->symbol))
                     : functions[die->parent->id];
            dwarf_visit_die(die, &(dwarf_visitor){.symbol = note_variable, .context = &state});
        }
    }
    job->described = graph_new(scratch, (uint32_t)job->table->symbols.count, &state.edges);
}

static bool is_debug_data(const ptx_module *module, ptx_node node)
{
    return kind_in(node_kind(module, node), KIND(SECTION) | KIND(DWARF));
}

/* Whether debug data describes code or variables that are to go: the data that the DIEs stand for,
 * or the rest. */
static bool debug_data_dangles(const extraction *job, bool in_dies)
{
    const ptx_module *module = job->module;

    FOR_EACH_DESCENDANT(data, module, module->root) {
        if (!is_debug_data(module, data) || debug_is_modelled(module, data) != in_dies)
            continue;
        FOR_EACH_DESCENDANT(node, module, data) {
            const uint32_t owner = owner_of(job, node);
            if (owner && !job->needed[owner] &&
                symbol_at(job->table, owner)->declared->kind != PTX_SYMBOL_SECTION)
                return true;
        }
    }
    return false;
}

static bool symbol_stays(void *context, const char *name, uint32_t symbol)
{
    const extraction *job = context;
    const symbol_entry *entry = symbol_at(job->table, symbol);
    const uint32_t owner = owner_of_symbol(job, entry);

    /* An undeclared name with a dot is Clang's for a string that it has renamed. */
    if (!entry)
        return name[0] != '.';
    return !owner || job->needed[owner] ||
           symbol_at(job->table, owner)->declared->kind == PTX_SYMBOL_SECTION;
}

typedef enum dies_fate {
    DIES_STAY,
    DIES_CUT_DOWN,
    DIES_GO /* with all other debug data that code does not need */
} dies_fate;

static dies_fate cut_down_dies(extraction *job)
{
    if (debug_data_dangles(job, false))
        return DIES_GO;
    if (!debug_data_dangles(job, true))
        return DIES_STAY;
    if (job->dies)
        dwarf_drop(job->dies, symbol_stays, job);
    return job->dies && job->dies->first_unit ? DIES_CUT_DOWN : DIES_GO;
}

static void doom_variables(const extraction *job, ptx_node declaration, bool *doomed)
{
    doomed[declaration.id] = true;
    FOR_EACH_FIELD(variable, job->module, declaration, PTX_FIELD_VARIABLE) {
        doomed[variable.id] = !job->needed[owner_of(job, variable)];
        doomed[declaration.id] &= doomed[variable.id];
    }
}

/* The debug sections refer to files by number, so every `.file` stays if they do. */
static void doom_unneeded(const extraction *job, bool dangles, bool *doomed)
{
    const ptx_module *module = job->module;
    const bool keeps_dies = !dangles && (job->dies || job->table->target_options & TARGET_DEBUG);

    FOR_EACH_DESCENDANT(node, module, module->root) {
        const ptx_node_kind kind = node_kind(module, node);
        const bool at_top = node_parent(module, node).id == module->root.id;

        if (kind == PTX_NODE_DWARF)
            doomed[node.id] = dangles;
        else if (kind == PTX_NODE_TARGET && dangles)
            doom_debug_option(module, node, doomed);
        else if (kind == PTX_NODE_FILE && !keeps_dies)
            doomed[node.id] =
                !map_get(&job->files, node_integer(module, node_first_child(module, node)).value);
        else if (at_top && kind == PTX_NODE_DECLARATION)
            doom_variables(job, node, doomed);
        else if (at_top && (kind_in(kind, KIND(FUNCTION) | KIND(ALIAS)) ||
                            (kind == PTX_NODE_SECTION && dangles)))
            doomed[node.id] = !job->needed[owner_of(job, node_child(module, node, PTX_FIELD_NAME))];
    }
}

typedef struct name_list {
    const char *const *names;
    size_t count;
} name_list;

static void need_functions(extraction *job, const name_list *wanted)
{
    map by_name = {0};

    for (uint32_t id = (uint32_t)job->table->symbols.count; --id > 0;) {
        if (is_function(symbol_at(job->table, id)))
            *map_slot(job->edit->scratch, &by_name, symbol_at(job->table, id)->name) = id;
    }
    for (size_t index = 0; index < wanted->count; index++) {
        const char *name = wanted->names[index];
        const uint32_t id = map_get(&by_name, atom_find(&job->module->atoms, name, strlen(name)));

        if (!id)
            refuse_name(job, name);
        need(job, id);
    }
}

static void find_needed(extraction *job, const name_list *wanted)
{
    arena *scratch = job->edit->scratch;

    job->last_part = ARENA_ARRAY(scratch, ptx_node, job->table->symbols.count);
    job->earlier_part = ARENA_ARRAY(scratch, ptx_node, job->module->nodes.count);
    job->needed = ARENA_ARRAY(scratch, bool, job->table->symbols.count);
    find_parts(job);
    need_functions(job, wanted);
    FOR_EACH_CHILD(statement, job->module, job->module->root)
        need_intermediate_files(job, statement);
    while (job->pending.count > 0) {
        const uint32_t symbol = VECTOR_POP(&job->pending);
        for (ptx_node part = job->last_part[symbol]; part.id; part = job->earlier_part[part.id])
            need_all_in(job, part);
        FOR_EACH_TARGET(variable, &job->described, symbol)
            need(job, *variable);
    }
}

static void keep_only(editor *edit, void *context)
{
    const ptx_module *module = edit->module;
    extraction job = {
        .edit = edit, .module = module, .table = resolve_module(edit->scratch, module)};
    bool *doomed = ARENA_ARRAY(edit->scratch, bool, module->nodes.count);

    load_dies(&job);
    find_needed(&job, context);
    const dies_fate fate = cut_down_dies(&job);
    doom_unneeded(&job, fate == DIES_GO, doomed);
    /* The old sections stay until the end, so that the labels that they name are not pruned. */
    prune(edit, job.table, doomed);
    if (fate == DIES_CUT_DOWN)
        debug_store(edit, job.dies, job.table->header.version);
}

ptx_status keep_only_these(ptx_module *module, const char *const *names, size_t count)
{
    return edit_run(module, keep_only, &(name_list){names, count});
}

ptx_status ptx_keep_only(ptx_module *module, const char *name)
{
    return keep_only_these(module, &name, 1);
}
