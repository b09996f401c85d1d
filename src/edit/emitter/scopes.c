/* The emitter's units, positions, functions and scopes. */
#include <inttypes.h>

#include "ast/literal.h"
#include "edit/debug/store.h"
#include "edit/emitter/emitter.h"
#include "resolve/declaration.h"

enum {
    DWARF_VERSION = 2, /* what ptxas and every cuda-gdb read */
    FIRST_ISA_WITH_INLINING = 70
};

static void push_scope(ptx_debug *debug, source_scope scope)
{
    scope.outer = debug->scope;
    VECTOR_PUSH(debug->memory, &debug->scopes, scope);
    debug->scope = (uint32_t)debug->scopes.count;
}

static void add_address(const ptx_debug *debug, dwarf_die *die, uint16_t name, atom label)
{
    dwarf_add_attribute(debug->model, die,
                        (dwarf_attribute){name, .class = VALUE_ADDRESS, .term.name = label});
}

static void read_header(const debug_call *call)
{
    const ptx_module *module = call->edit->module;
    ptx_debug *debug = call->debug;

    debug->address_size = 4;
    FOR_EACH_CHILD(statement, module, module->root) {
        const ptx_node value = node_first_child(module, statement);
        if (node_kind(module, statement) == PTX_NODE_VERSION)
            debug->version = version_named(node_text(module, value));
        else if (node_kind(module, statement) == PTX_NODE_ADDRESS_SIZE)
            debug->address_size = node_integer(module, value).value == 64 ? 8 : 4;
    }
    if (!debug_can_store(debug->version))
        MISUSE(call, "a unit comes after the module's header, whose version must be 2.0 or later");
}

static void start_unit(debug_call *call)
{
    ptx_debug *debug = call->debug;

    require_name(call, "a unit");
    if (debug->scope == 0)
        read_header(call);
    else if (open_scope_of(debug)->outer != 0)
        MISUSE(call, "a unit cannot start while a scope is open");
    debug->scope = 0;
    debug->position = (code_position){.file = builder_file(call->edit, debug->builder, call->name)};

    dwarf_unit *unit =
        dwarf_add_unit(debug->model, (unit_format){DWARF_VERSION, debug->address_size, 4});
    dwarf_die *root = unit->root = dwarf_die_new(debug->model, unit, DW_TAG_compile_unit);

    add_string(debug, root, DW_AT_producer, call->texts[1]);
    add_number(debug, root, DW_AT_language, DW_FORM_data2, call->numbers[0]);
    add_string(debug, root, DW_AT_name, call->name);
    dwarf_add_attribute(debug->model, root,
                        (dwarf_attribute){DW_AT_stmt_list, DW_FORM_data4, VALUE_NUMBER,
                                          .term.name = dwarf_intern(debug->model, ".debug_line")});
    add_string(debug, root, DW_AT_comp_dir, call->texts[0]);
    add_address(debug, root, DW_AT_low_pc, 0);
    push_scope(debug, (source_scope){root, .home = root});
}

void ptx_debug_unit(ptx_debug *debug, const char *path, const char *directory, const char *producer,
                    ptx_debug_language language)
{
    emitter_run(start_unit, (debug_call){debug, .name = path, .texts = {directory, producer},
                                         .numbers = {language}, .needs_no_unit = true});
}

static void put_position(buffer *text, code_position position)
{
    buffer_format(text, " %" PRIu32 " %" PRIu32 " %" PRIu32, position.file, position.line,
                  position.column);
}

static void add_loc(const debug_call *call)
{
    const ptx_debug *debug = call->debug;
    const uint32_t inlined = open_scope_of(debug)->inlined;
    buffer text = {.memory = call->edit->scratch};

    require_open_function(call);
    buffer_string(&text, ".loc");
    put_position(&text, debug->position);
    if (inlined != 0) {
        const source_scope *scope = &debug->scopes.items[inlined - 1];
        buffer_format(&text, ", function_name %s, inlined_at",
                      debug->functions.items[scope->function - 1].string);
        put_position(&text, scope->call);
    }
    builder_add(call->edit, debug->builder, buffer_text(&text));
}

static void set_position(debug_call *call)
{
    ptx_debug *debug = call->debug;

    if (call->name)
        debug->position.file = builder_file(call->edit, debug->builder, call->name);
    debug->position.line = (uint32_t)call->numbers[0];
    debug->position.column = (uint32_t)call->numbers[1];
    if (debug->body.id)
        add_loc(call);
}

void ptx_debug_at(ptx_debug *debug, const char *path, uint32_t line, uint32_t column)
{
    emitter_run(set_position, (debug_call){debug, .name = path, .numbers = {line, column}});
}

static void open_namespace(debug_call *call)
{
    ptx_debug *debug = call->debug;

    if (debug->body.id)
        MISUSE(call, "a namespace cannot be opened in a function");
    dwarf_die *die = add_die(debug, open_scope_of(debug)->die, DW_TAG_namespace, call->name);
    push_scope(debug, (source_scope){die, .home = die});
}

void ptx_debug_open_namespace(ptx_debug *debug, const char *name)
{
    emitter_run(open_namespace, (debug_call){debug, .name = name});
}

static void declare_function(debug_call *call)
{
    ptx_debug *debug = call->debug;

    require_name(call, "a function");
    if (call->type != 0)
        require_id(call, call->type, debug->types.count, "type");
    VECTOR_PUSH(debug->memory, &debug->functions,
                (function_entry){arena_string(debug->memory, call->name, strlen(call->name)),
                                 call->type, debug->position, .home = open_scope_of(debug)->home});
    call->result = (uint32_t)debug->functions.count;
}

ptx_debug_function ptx_debug_declare_function(ptx_debug *debug, const char *name,
                                              ptx_debug_type result)
{
    return (ptx_debug_function){
        emitter_run(declare_function, (debug_call){debug, .name = name, .type = result.id})};
}

static function_entry *subject_of(const debug_call *call)
{
    require_id(call, call->subject, call->debug->functions.count, "function");
    return &call->debug->functions.items[call->subject - 1];
}

static dwarf_die *add_subprogram(const debug_call *call, const function_entry *function)
{
    dwarf_die *die = add_die(call->debug, function->home, DW_TAG_subprogram, function->name);

    add_declared_at(call->debug, die, function->position);
    add_type(call, die, function->result);
    add_number(call->debug, die, DW_AT_prototyped, DW_FORM_flag, true);
    return die;
}

static void open_function(debug_call *call)
{
    ptx_debug *debug = call->debug;
    const ptx_module *module = call->edit->module;
    function_entry *function = subject_of(call);
    const ptx_node code = builder_function(call->edit, debug->builder);
    const char *symbol = node_text(module, node_child(module, code, PTX_FIELD_NAME));

    if (debug->body.id)
        MISUSE(call, "'%s' cannot be opened before the open function is closed", function->name);
    if (function->body.id)
        MISUSE(call, "'%s' already has code", function->name);
    if ((*map_slot(debug->memory, &debug->described_bodies, code.id))++ != 0)
        MISUSE(call, "the PTX function '%s' is already the code of another", symbol);
    debug->body = function->body = node_last_child(module, code);
    function->start = fresh_label(call);
    function->end = fresh_label(call);

    dwarf_die *die = add_subprogram(call, function);
    /* gdb would show any other linkage name in place of the function's own. */
    add_string(debug, die, DW_AT_MIPS_linkage_name, starts_with(symbol, "_Z") ? symbol : NULL);
    add_number(debug, die, DW_AT_external, DW_FORM_flag, true);
    add_address(debug, die, DW_AT_low_pc, function->start);
    add_address(debug, die, DW_AT_high_pc, function->end);
    add_expression(debug, die, DW_AT_frame_base, (dwarf_operation){.opcode = DW_OP_call_frame_cfa});
    push_scope(debug, (source_scope){die, function->start, function->end, .home = function->home});
    debug->position = function->position;
    add_loc(call);
}

void ptx_debug_open_function(ptx_debug *debug, ptx_debug_function function)
{
    emitter_run(open_function, (debug_call){debug, .subject = function.id});
}

static source_scope *open_code(const debug_call *call, uint32_t tag)
{
    ptx_debug *debug = call->debug;
    const atom start = label_here(call);
    const source_scope *outer = open_scope_of(debug);

    push_scope(debug, (source_scope){add_die(debug, outer->die, tag, NULL), start,
                                     .inlined = outer->inlined, .home = outer->home});
    add_address(debug, open_scope_of(debug)->die, DW_AT_low_pc, start);
    return open_scope_of(debug);
}

static void open_block(debug_call *call)
{
    open_code(call, DW_TAG_lexical_block);
}

void ptx_debug_open_block(ptx_debug *debug)
{
    emitter_run(open_block, (debug_call){.debug = debug});
}

static void open_inlined(debug_call *call)
{
    ptx_debug *debug = call->debug;
    function_entry *function = subject_of(call);

    if (debug->version < FIRST_ISA_WITH_INLINING)
        MISUSE(call, "an inlined call needs PTX ISA version 7.0 or later");
    /* `inlined_at` refers to the latest `.loc` with the call's position. */
    add_loc(call);
    if (!function->abstract) {
        function->abstract = add_subprogram(call, function);
        add_number(debug, function->abstract, DW_AT_inline, 0, DW_INL_inlined);
        function->string = debug_add_string(call->edit, &debug->strings, function->name);
    }

    source_scope *scope = open_code(call, DW_TAG_inlined_subroutine);
    scope->inlined = debug->scope;
    scope->function = call->subject;
    scope->call = debug->position;
    dwarf_add_attribute(debug->model, scope->die,
                        (dwarf_attribute){DW_AT_abstract_origin, .class = VALUE_REFERENCE,
                                          .die = function->abstract});
    add_number(debug, scope->die, DW_AT_call_file, 0, scope->call.file);
    add_number(debug, scope->die, DW_AT_call_line, 0, scope->call.line);
    add_number(debug, scope->die, DW_AT_call_column, 0, scope->call.column);
    debug->position = function->position;
    add_loc(call);
}

void ptx_debug_open_inlined(ptx_debug *debug, ptx_debug_function function)
{
    emitter_run(open_inlined, (debug_call){debug, .subject = function.id});
}

static void close_scope(debug_call *call)
{
    ptx_debug *debug = call->debug;
    source_scope *scope = open_scope_of(debug);

    if (scope->outer == 0)
        MISUSE(call, "no scope is open");
    if (scope->start && !scope->end) {
        scope->end = label_here(call);
        add_address(debug, scope->die, DW_AT_high_pc, scope->end);
    } else {
        debug->body = NO_NODE;
    }
    scope->is_closed = true;
    debug->scope = scope->outer;
    if (scope->function != 0) {
        debug->position = scope->call;
        add_loc(call);
    }
}

void ptx_debug_close(ptx_debug *debug)
{
    emitter_run(close_scope, (debug_call){.debug = debug});
}
