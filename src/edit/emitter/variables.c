/* The emitter's variables. Their places are only parsed here: names are looked up at the end. */
#include "edit/emitter/emitter.h"
#include "parser/fragment.h"

/* The compiler checked the format where the user called. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static const char *place_text(const debug_call *call)
{
    return arena_vformat(call->edit->scratch, call->texts[0], *call->arguments);
}
#pragma GCC diagnostic pop

/* A state space before the operand becomes a modifier of the instruction. */
static ptx_node parse_place(const debug_call *call)
{
    ptx_module *module = call->edit->module;
    const char *place = place_text(call);
    const char *text =
        arena_format(call->edit->scratch, "at%s%s;", *place == '.' ? "" : " ", place);
    const ptx_node holder =
        parse_fragment(module, FRAGMENT_BODY, text, strlen(text), module->edit_errors);
    const ptx_node carrier = node_first_child(module, holder);

    if (node_kind(module, carrier) != PTX_NODE_INSTRUCTION ||
        node_next_sibling(module, carrier).id ||
        node_count_in(module, carrier, PTX_FIELD_OPERAND) != 1) {
        module->edit_errors->entries.count = 0;
        MISUSE(call, "'%s' is not a place: expected one PTX operand", place);
    }
    edit_unlink(call->edit, carrier);
    return carrier;
}

static void add_place(const debug_call *call, variable_entry *variable, atom from)
{
    ptx_debug *debug = call->debug;
    const ptx_node block = debug->body.id ? debug->builder->place.parent : call->edit->module->root;
    const place_entry place = {parse_place(call), block, from, 0};

    VECTOR_PUSH(debug->memory, &debug->places, place);
    *(variable->last_place ? &debug->places.items[variable->last_place - 1].next
                           : &variable->first_place) = (uint32_t)debug->places.count;
    variable->last_place = (uint32_t)debug->places.count;
}

static void add_variable(debug_call *call)
{
    ptx_debug *debug = call->debug;
    const source_scope *scope = open_scope_of(debug);
    const bool takes_parameters = scope->die->tag == DW_TAG_subprogram || scope->function != 0;

    require_name(call, "a variable");
    if (call->tag == DW_TAG_formal_parameter && !takes_parameters)
        MISUSE(call, "parameter '%s' must lie directly in a function or an inlined call",
               call->name);
    if (debug->body.id)
        require_open_function(call);

    dwarf_die *die = add_die(debug, scope->die, call->tag, call->name);
    add_type(call, die, call->type);
    if (call->type == 0 || !type_numbered(debug, call->type)->has_size)
        MISUSE(call, "'%s' needs a type with a size, which void and functions lack", call->name);
    add_declared_at(debug, die, debug->position);
    if (!debug->body.id)
        add_number(debug, die, DW_AT_external, DW_FORM_flag, true);
    VECTOR_PUSH(debug->memory, &debug->variables,
                (variable_entry){die, call->type, .scope = debug->scope});
    add_place(call, &VECTOR_LAST(&debug->variables), scope->start);
    call->result = (uint32_t)debug->variables.count;
}

ptx_debug_variable ptx_debug_add_variable(ptx_debug *debug, const char *name, ptx_debug_type type,
                                          const char *place, ...)
{
    va_list arguments;

    va_start(arguments, place);
    const uint32_t id = emitter_run(
        add_variable, (debug_call){debug, .name = name, .texts = {place}, .arguments = &arguments,
                                   .tag = DW_TAG_variable, .type = type.id});
    va_end(arguments);
    return (ptx_debug_variable){id};
}

ptx_debug_variable ptx_debug_add_parameter(ptx_debug *debug, const char *name, ptx_debug_type type,
                                           const char *place, ...)
{
    va_list arguments;

    va_start(arguments, place);
    const uint32_t id = emitter_run(
        add_variable, (debug_call){debug, .name = name, .texts = {place}, .arguments = &arguments,
                                   .tag = DW_TAG_formal_parameter, .type = type.id});
    va_end(arguments);
    return (ptx_debug_variable){id};
}

static void move_variable(debug_call *call)
{
    const ptx_debug *debug = call->debug;

    require_id(call, call->subject, debug->variables.count, "variable");
    variable_entry *variable = &debug->variables.items[call->subject - 1];
    const source_scope *scope = &debug->scopes.items[variable->scope - 1];

    if (!scope->start || scope->is_closed)
        MISUSE(call, "'%s' cannot move, as %s", variable_name(debug, variable),
               scope->start ? "its scope is closed" : "it is in no function");
    add_place(call, variable, label_here(call));
}

void ptx_debug_move(ptx_debug *debug, ptx_debug_variable variable, const char *place, ...)
{
    va_list arguments;

    va_start(arguments, place);
    emitter_run(move_variable, (debug_call){debug, .texts = {place}, .arguments = &arguments,
                                            .subject = variable.id});
    va_end(arguments);
}
