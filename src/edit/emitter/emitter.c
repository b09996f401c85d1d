#include "edit/emitter/emitter.h"

#include <inttypes.h>

typedef struct creation {
    ptx_builder *builder;
    ptx_debug *debug;
} creation;

static void create(arena *memory, void *context)
{
    creation *job = context;
    ptx_debug *debug = ARENA_NEW(memory, ptx_debug);

    *debug = (ptx_debug){memory, job->builder, .model = dwarf_model_new(memory)};
    job->debug = debug;
}

ptx_debug *ptx_debug_new(ptx_builder *builder)
{
    creation job = {.builder = builder};

    if (builder->status == PTX_OK)
        builder->status = arena_try(builder->memory, create, &job);
    return job.debug;
}

typedef struct invocation {
    debug_work *work;
    debug_call call;
} invocation;

static void invoke(editor *edit, void *context)
{
    invocation *job = context;
    debug_call *call = &job->call;

    call->edit = edit;
    if (call->debug->is_finished)
        MISUSE(call, "the debug information is already finished");
    if (call->debug->scope == 0 && !call->needs_no_unit)
        MISUSE(call, "debug information starts with ptx_debug_unit()");
    job->work(call);
}

uint32_t emitter_run(debug_work *work, debug_call call)
{
    ptx_builder *builder = call.debug ? call.debug->builder : NULL;
    invocation job = {work, call};

    if (!builder || builder->status != PTX_OK)
        return 0;
    builder->status = edit_run(builder->module, invoke, &job);
    return builder->status == PTX_OK ? job.call.result : 0;
}

void require_id(const debug_call *call, uint32_t id, size_t count, const char *what)
{
    if (id == 0 || id > count)
        MISUSE(call, "the emitter has no %s with id %" PRIu32, what, id);
}

void require_name(const debug_call *call, const char *what)
{
    if (!call->name || *call->name == '\0')
        MISUSE(call, "%s needs a name", what);
}

dwarf_die *add_die(const ptx_debug *debug, dwarf_die *parent, uint32_t tag, const char *name)
{
    dwarf_die *die = dwarf_die_new(debug->model, parent->unit, tag);

    dwarf_adopt(parent, die);
    add_string(debug, die, DW_AT_name, name);
    return die;
}

void add_number(const ptx_debug *debug, dwarf_die *die, uint16_t name, uint16_t form,
                uint64_t number)
{
    dwarf_add_attribute(debug->model, die,
                        (dwarf_attribute){name, form, VALUE_NUMBER, .term.number = number});
}

void add_string(const ptx_debug *debug, dwarf_die *die, uint16_t name, const char *text)
{
    if (text && *text != '\0')
        dwarf_add_attribute(debug->model, die,
                            (dwarf_attribute){name, .class = VALUE_STRING,
                                              .bytes = dwarf_intern(debug->model, text)});
}

void add_expression(const ptx_debug *debug, dwarf_die *die, uint16_t name, dwarf_operation only)
{
    dwarf_operation *copy = ARENA_NEW(debug->memory, dwarf_operation);

    *copy = only;
    dwarf_add_attribute(
        debug->model, die,
        (dwarf_attribute){name, .class = VALUE_EXPRESSION, .expression = {copy, 1}});
}

void add_type(const debug_call *call, dwarf_die *die, uint32_t type)
{
    const ptx_debug *debug = call->debug;

    if (type == 0)
        return;
    require_id(call, type, debug->types.count, "type");
    dwarf_add_attribute(debug->model, die,
                        (dwarf_attribute){DW_AT_type, .class = VALUE_REFERENCE,
                                          .die = type_numbered(debug, type)->die});
}

void add_declared_at(const ptx_debug *debug, dwarf_die *die, code_position position)
{
    if (position.line == 0)
        return;
    add_number(debug, die, DW_AT_decl_file, 0, position.file);
    add_number(debug, die, DW_AT_decl_line, 0, position.line);
}

atom fresh_label(const debug_call *call)
{
    atom_table *held = &call->edit->module->atoms;
    const char *name;

    do
        name = arena_format(call->edit->scratch, "$L__debug%" PRIu32, call->debug->next_label++);
    while (atom_find(held, name, strlen(name)));
    atom_intern(held, name, strlen(name));
    return dwarf_intern(call->debug->model, name);
}

void require_open_function(const debug_call *call)
{
    const ptx_debug *debug = call->debug;

    if (!debug->body.id)
        MISUSE(call, "no function is open: call ptx_debug_open_function() first");
    if (node_last_child(call->edit->module, builder_function(call->edit, debug->builder)).id !=
        debug->body.id)
        MISUSE(call, "the builder has left the function whose debug information is open");
}

atom label_here(const debug_call *call)
{
    ptx_debug *debug = call->debug;
    const ptx_module *module = call->edit->module;
    const ptx_place place = debug->builder->place;

    require_open_function(call);
    const ptx_node previous = place.before.id ? node_previous_sibling(module, place.before)
                                              : node_last_child(module, place.parent);
    if (!previous.id || previous.id != debug->latest_label.id)
        debug->latest_label = builder_add(
            call->edit, debug->builder,
            arena_format(call->edit->scratch, "%s:", dwarf_text(debug->model, fresh_label(call))));
    return dwarf_intern(debug->model, node_text(module, debug->latest_label));
}
