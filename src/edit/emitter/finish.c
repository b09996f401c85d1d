/* ptx_debug_finish(): the checks that need all of the module, and the writing. */
#include "dwarf/check/check.h"
#include "dwarf/model/append.h"
#include "dwarf/model/load.h"
#include "edit/debug/store.h"
#include "edit/emitter/locations.h"
#include "edit/emitter/names.h"
#include "edit/emitter/units.h"
#include "edit/splice.h"
#include "support/graph.h"

static edge_list find_parts(const ptx_debug *debug, arena *memory)
{
    edge_list edges = {0};

    for (uint32_t id = 1; id <= debug->types.count; id++) {
        const type_entry *type = type_numbered(debug, id);
        if (type->element != 0)
            VECTOR_PUSH(memory, &edges,
                        (graph_edge){type_numbered(debug, type->element)->plain, id});
        for (uint32_t number = type->first_member; number != 0;) {
            const member_entry *member = &debug->members.items[number - 1];
            VECTOR_PUSH(memory, &edges,
                        (graph_edge){type_numbered(debug, member->type)->plain, id});
            number = member->next;
        }
    }
    return edges;
}

/* A type is complete once all its parts are. A debugger would print any other without end. */
static void require_complete_types(const debug_call *call)
{
    const ptx_debug *debug = call->debug;
    arena *scratch = call->edit->scratch;
    const uint32_t limit = (uint32_t)debug->types.count + 1;
    uint32_t *missing = ARENA_ARRAY(scratch, uint32_t, limit);
    edge_list edges = find_parts(debug, scratch);
    index_list complete = {0};

    for (size_t index = 0; index < edges.count; index++)
        missing[edges.items[index].to]++;
    const digraph wholes = graph_new(scratch, limit, &edges);
    for (uint32_t id = 1; id < limit; id++) {
        if (missing[id] == 0)
            VECTOR_PUSH(scratch, &complete, id);
    }
    while (complete.count > 0) {
        const uint32_t part = VECTOR_POP(&complete);
        FOR_EACH_TARGET(whole, &wholes, part) {
            if (--missing[*whole] == 0)
                VECTOR_PUSH(scratch, &complete, *whole);
        }
    }
    for (uint32_t id = 1; id < limit; id++) {
        const dwarf_attribute *name =
            dwarf_find_attribute(type_numbered(debug, id)->die, DW_AT_name);
        if (missing[id] != 0)
            MISUSE(call, "type '%s' contains itself, or a type that does; use a pointer",
                   name ? dwarf_text(debug->model, name->bytes) : "");
    }
}

static void add_label(const debug_call *call, ptx_place place, atom label)
{
    splice_text(call->edit, place, NO_NODE,
                arena_format(call->edit->scratch, "%s:", dwarf_text(call->debug->model, label)));
}

/* Only now is it known where each body ends. */
static void label_functions(const debug_call *call)
{
    const ptx_module *module = call->edit->module;

    for (size_t index = 0; index < call->debug->functions.count; index++) {
        const function_entry *function = &call->debug->functions.items[index];
        if (!function->body.id)
            continue;
        ptx_place start = ptx_place_first(module, function->body, PTX_FIELD_STATEMENT);
        while (node_kind(module, start.before) == PTX_NODE_DECLARATION)
            start.before = node_next_sibling(module, start.before);
        add_label(call, start, function->start);
        add_label(call, ptx_place_last(module, function->body, PTX_FIELD_STATEMENT), function->end);
    }
}

/* The places join the tree for a moment, so that the rules of scope bind their names. */
static void locate_variables(const debug_call *call)
{
    const ptx_debug *debug = call->debug;
    editor *edit = call->edit;

    for (size_t index = 0; index < debug->places.count; index++) {
        const place_entry *place = &debug->places.items[index];
        edit_link(edit, ptx_place_last(edit->module, place->block, PTX_FIELD_STATEMENT),
                  place->carrier);
    }
    const ptx_symbols *symbols = resolve_module(edit->scratch, edit->module);
    make_names_distinct(call, symbols);
    for (size_t index = 0; index < debug->variables.count; index++)
        locate_variable(call, symbols, &debug->variables.items[index]);
    for (size_t index = 0; index < debug->places.count; index++)
        edit_unlink(edit, debug->places.items[index].carrier);
}

static const dwarf_model *with_earlier_units(const debug_call *call)
{
    editor *edit = call->edit;
    load_failure failure;

    if (!debug_find_section(edit->module, ".debug_info").id)
        return call->debug->model;
    dwarf_model *all =
        dwarf_load(edit->scratch, resolve_module(edit->scratch, edit->module), &failure);
    if (!all)
        edit_refuse(edit, failure.status, failure.node, "%s", failure.message);
    dwarf_append(all, call->debug->model, &(dwarf_mapping){0});
    return all;
}

static void add_debug_option(const debug_call *call)
{
    const ptx_module *module = call->edit->module;

    FOR_EACH_CHILD(target, module, module->root) {
        if (node_kind(module, target) != PTX_NODE_TARGET)
            continue;
        FOR_EACH_CHILD(option, module, target) {
            if (strcmp(node_text(module, option), "debug") == 0)
                return;
        }
        splice_text(call->edit, ptx_place_last(module, target, PTX_FIELD_OPERAND), NO_NODE,
                    "debug");
        return;
    }
}

/* Other edits may have moved or removed what the DIEs name. */
static void require_sound_result(const debug_call *call)
{
    arena *scratch = call->edit->scratch;
    dwarf_data *data = dwarf_data_new(scratch, resolve_module(scratch, call->edit->module));

    check_dwarf(data);
    for (size_t index = 0; index < data->input.faults.count; index++) {
        const dwarf_fault *fault = &data->input.faults.items[index];
        if (fault->kind != FAULT_ADDRESS_CLASS && fault->kind != FAULT_BEYOND_PTXAS)
            MISUSE(call, "the debug information does not fit the code: %s", fault->message);
    }
}

static void finish(debug_call *call)
{
    ptx_debug *debug = call->debug;

    if (open_scope_of(debug)->outer != 0)
        MISUSE(call, "a scope is still open: each needs a ptx_debug_close()");
    require_complete_types(call);
    label_functions(call);
    locate_variables(call);
    copy_types_into_units(debug->model, call->edit->scratch);
    debug_store(call->edit, with_earlier_units(call), debug->version);
    add_debug_option(call);
    require_sound_result(call);
    debug->is_finished = true;
}

void ptx_debug_finish(ptx_debug *debug)
{
    emitter_run(finish, (debug_call){.debug = debug});
}
