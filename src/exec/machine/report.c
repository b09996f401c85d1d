#include "exec/machine/report.h"

#include "exec/machine/observer.h"
#include "resolve/constant.h"
#include "resolve/literal.h"

enum {
    MAX_LEVELS = 128 /* of a stack in a finding; the innermost are kept */
};

typedef struct stack_maker {
    arena *memory;
    const ptx_run_module *module;
    const ptx_run_frame **link;
    uint32_t levels;
} stack_maker;

static uint32_t loc_number(const ptx_module *tree, ptx_node loc, ptx_field field)
{
    return (uint32_t)literal_integer(tree, node_child(tree, loc, field));
}

static bool has_string_at(const buffer *bytes, uint64_t start)
{
    return start < bytes->length && memchr(bytes->bytes + start, 0, bytes->length - start);
}

/* The text in `.debug_str` that the `function_name` of a `.loc` points to; "" if there is none. */
static const char *inlined_name(const stack_maker *maker, ptx_node loc)
{
    const ptx_module *tree = maker->module->tree;
    const ptx_node named = node_child(tree, loc, PTX_FIELD_FUNCTION_NAME);
    const constant_value start =
        named.id ? constant_evaluate(maker->memory, tree, named) : (constant_value){0};
    const symbol_entry *label = symbol_of(maker->module->symbols, start.base);
    buffer bytes = {.memory = maker->memory};

    if (!label)
        return "";

    const ptx_node first = label->declared->kind == PTX_SYMBOL_SECTION
                               ? node_child(tree, label->declared->node, PTX_FIELD_STATEMENT)
                               : label->declared->node;

    for (ptx_node data = first; data.id && !has_string_at(&bytes, start.bits);
         data = node_next_sibling(tree, data)) {
        size_t count;
        const uint8_t *plain = ptx_node_bytes(tree, data, &count);

        buffer_append(&bytes, (const char *)plain, count);
        FOR_EACH_FIELD(operand, tree, data, PTX_FIELD_OPERAND)
            buffer_char(&bytes, (char)literal_integer(tree, operand));
    }
    return start.bits < bytes.length ? buffer_text(&bytes) + start.bits : "";
}

/* Adds the op's function, after those that are inlined into it there. */
static void add_levels(stack_maker *maker, const exec_op *op)
{
    const ptx_module *tree = maker->module->tree;
    const ptx_symbols *symbols = maker->module->symbols;
    const ir_function *code = op->function->code;
    const ptx_node node = op->form ? code->instructions[op->instruction].node : code->node;
    ptx_node loc = op->form ? ptx_symbols_loc(symbols, node) : NO_NODE;

    do {
        const ptx_node call = loc.id ? ptx_symbols_inlined_at(symbols, loc) : NO_NODE;
        ptx_run_frame *level = ARENA_NEW(maker->memory, ptx_run_frame);

        level->function = call.id ? inlined_name(maker, loc) : op->function->name;
        level->is_inlined = call.id != 0;
        level->instruction = node;
        level->position = ptx_module_position(tree, node_span(tree, node).start);
        if (loc.id && loc_number(tree, loc, PTX_FIELD_LINE)) {
            level->source_file =
                ptx_symbols_file_path(symbols, loc_number(tree, loc, PTX_FIELD_FILE));
            level->source_position = (ptx_position){loc_number(tree, loc, PTX_FIELD_LINE),
                                                    loc_number(tree, loc, PTX_FIELD_COLUMN)};
        }
        *maker->link = level;
        maker->link = &level->caller;
        loc = call;
    } while (++maker->levels < MAX_LEVELS && loc.id);
}

const ptx_run_frame *exec_stack_at(arena *memory, const ptx_run_module *module, const exec_op *op,
                                   const ptx_run_frame *caller)
{
    const ptx_run_frame *stack = NULL;
    stack_maker maker = {memory, module, &stack, 0};

    add_levels(&maker, op);
    *maker.link = caller;
    return stack;
}

PRINTF_LIKE(4, 0)
static ptx_run_finding *make(const exec_warp *warp, exec_site site, ptx_run_kind kind,
                             const char *format, va_list arguments)
{
    const exec_launch *launch = warp->launch;
    arena *memory = warp->worker->memory;
    ptx_run_finding *finding = ARENA_NEW(memory, ptx_run_finding);
    stack_maker maker = {memory, launch->module, &finding->stack, 0};

    finding->kind = kind;
    finding->message = arena_vformat(memory, format, arguments);
    if (!site.op)
        return finding;
    finding->module = launch->module;
    finding->path = launch->module->path;
    finding->kernel = launch->kernel->info.name;
    finding->block = exec_position(site.block, launch->grid);
    finding->thread = exec_position(site.thread, launch->block);
    add_levels(&maker, site.op);
    for (const exec_frame *frame = site.frame; frame && frame->call && maker.levels < MAX_LEVELS;
         frame = frame->caller)
        add_levels(&maker, frame->call);
    return finding;
}

ptx_run_finding *exec_finding_at(const exec_warp *warp, exec_site site, ptx_run_kind kind,
                                 const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    ptx_run_finding *finding = make(warp, site, kind, format, arguments);

    va_end(arguments);
    return finding;
}

void exec_note(const exec_warp *warp, ptx_run_finding *finding, exec_site site, const char *format,
               ...)
{
    va_list arguments;

    va_start(arguments, format);

    const ptx_run_finding *note = make(warp, site, finding->kind, format, arguments);

    va_end(arguments);
    /* The list is const for users, but all of it is the worker's own. */
    while (finding->next_note)
        memcpy(&finding, &finding->next_note, sizeof(ptx_run_finding *));
    finding->next_note = note;
}

void exec_report(exec_warp *warp, const ptx_run_finding *finding)
{
    exec_launch *launch = warp->launch;

    EXEC_NOTIFY(launch, on_finding, warp, finding);
    pthread_mutex_lock(&launch->lock);

    const bool is_kept = exec_add_finding(launch->device, finding);

    if (finding->is_fatal)
        exec_set_error(launch->device, "%s", finding->message);
    pthread_mutex_unlock(&launch->lock);
    if (!is_kept) {
        launch->status = PTX_ERROR_MEMORY; /* not a fault without its finding */
        arena_fail(warp->worker->memory, PTX_ERROR_MEMORY);
    }
    EXEC_NOTIFY(launch, after_finding, warp, finding);
}

void exec_stop(exec_warp *warp, ptx_run_finding *finding)
{
    ptx_status running = PTX_OK;

    finding->is_fatal = true;
    if (atomic_compare_exchange_strong(&warp->launch->status, &running, PTX_ERROR_FAULT))
        exec_report(warp, finding);
    arena_fail(warp->worker->memory, PTX_ERROR_FAULT);
}

void exec_fault(exec_warp *warp, unsigned lane, ptx_run_kind kind, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    ptx_run_finding *finding = make(warp, exec_here(warp, lane), kind, format, arguments);

    va_end(arguments);
    exec_stop(warp, finding);
}
