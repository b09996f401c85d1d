/* Building statements. */
#include "edit/builder.h"

#include "ast/literal.h"
#include "edit/place.h"
#include "edit/splice.h"
#include "lexer/lexer.h"

static void create(arena *memory, void *context)
{
    ptx_builder **out = context;
    ptx_builder made = **out;

    made.memory = made.comments.memory = arena_child(memory);
    *out = ARENA_NEW(made.memory, ptx_builder);
    **out = made;
}

ptx_status ptx_builder_new(ptx_module *module, ptx_builder **out)
{
    ptx_builder start = {.module = module,
                         .place = ptx_place_last(module, module->root, PTX_FIELD_STATEMENT),
                         .next_file = 1};
    ptx_builder *builder = &start;
    const ptx_status status = arena_try(module->memory, create, (void *)&builder);

    *out = status == PTX_OK ? builder : NULL;
    return status;
}

void ptx_builder_free(ptx_builder *builder)
{
    if (builder)
        arena_free(builder->memory);
}

ptx_status ptx_builder_status(const ptx_builder *builder)
{
    return builder->status;
}

ptx_place ptx_builder_place(const ptx_builder *builder)
{
    return builder->place;
}

void ptx_builder_set_place(ptx_builder *builder, ptx_place place)
{
    builder->place = place;
}

build_step builder_run(edit_work *work, build_step step)
{
    ptx_builder *builder = step.builder;

    if (builder->status == PTX_OK)
        builder->status = edit_run(builder->module, work, &step);
    return builder->status == PTX_OK ? step : (build_step){.name = ""};
}

uint64_t builder_file_index(const ptx_module *module, ptx_node file)
{
    return node_integer(module, node_child(module, file, PTX_FIELD_INDEX)).value;
}

void builder_note_file(ptx_builder *builder, ptx_node file)
{
    const ptx_module *module = builder->module;

    if (!builder->knows_files || node_kind(module, file) != PTX_NODE_FILE ||
        builder_file_index(module, file) >= UINT32_MAX)
        return;
    if (builder_file_index(module, file) >= builder->next_file)
        builder->next_file = (uint32_t)builder_file_index(module, file) + 1;
    if (!node_child(module, file, PTX_FIELD_DIRECTORY).id)
        *map_slot(builder->memory, &builder->files,
                  node_atom(module, node_child(module, file, PTX_FIELD_PATH))) = file.id;
}

static bool holds_only_comments(const char *text)
{
    lexer input = {.text = text};

    return lexer_next_code(&input).kind == TOKEN_END;
}

ptx_node builder_add(editor *edit, ptx_builder *builder, const char *text)
{
    const ptx_module *module = edit->module;
    const ptx_place place = builder->place;
    buffer whole = {.memory = edit->scratch};

    if (place.field != PTX_FIELD_STATEMENT)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "the builder's place holds no statements");
    if (holds_only_comments(text)) {
        buffer_format(&builder->comments, "%s\n", text);
        return NO_NODE;
    }
    buffer_append(&whole, builder->comments.bytes, builder->comments.length);
    buffer_string(&whole, text);
    builder->comments.length = 0;

    const ptx_node first = splice_text(edit, place, NO_NODE, buffer_text(&whole));

    for (ptx_node added = first; added.id != place.before.id; added = node_next(module, added))
        builder_note_file(builder, added);
    return first;
}

ptx_node builder_function(editor *edit, const ptx_builder *builder)
{
    place_require(edit, builder->place);
    const ptx_node function =
        node_enclosing(edit->module, builder->place.parent, PTX_NODE_FUNCTION);

    if (!function.id)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "the builder's place is in no function");
    return function;
}

/* The compiler checked the format where the user called. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static const char *formatted(const editor *edit, const build_step *step)
{
    return arena_vformat(edit->scratch, step->text, *step->arguments);
}
#pragma GCC diagnostic pop

static void add_statements(editor *edit, void *context)
{
    build_step *step = context;

    step->node = builder_add(edit, step->builder, formatted(edit, step));
}

ptx_node ptx_build(ptx_builder *builder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const build_step done = builder_run(
        add_statements, (build_step){.builder = builder, .text = format, .arguments = &arguments});
    va_end(arguments);
    return done.node;
}

static void open_statement(editor *edit, void *context)
{
    build_step *step = context;
    const ptx_module *module = edit->module;
    ptx_place *place = &step->builder->place;

    builder_add(edit, step->builder, arena_format(edit->scratch, "%s\n}", formatted(edit, step)));
    step->node = place->before.id ? node_previous_sibling(module, place->before)
                                  : node_last_child(module, place->parent);
    *place = ptx_place_last(module, step->node, PTX_FIELD_STATEMENT);
}

ptx_node ptx_build_open(ptx_builder *builder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const build_step done = builder_run(
        open_statement, (build_step){.builder = builder, .text = format, .arguments = &arguments});
    va_end(arguments);
    return done.node;
}

static void close_statement(editor *edit, void *context)
{
    const build_step *step = context;
    const ptx_module *module = edit->module;
    ptx_node open = node_checked(module, step->builder->place.parent);

    if (node_field(module, open) == PTX_FIELD_BODY)
        open = node_parent(module, open);
    if (node_field(module, open) != PTX_FIELD_STATEMENT)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "the builder has no brace to close");
    step->builder->place = ptx_place_after(module, open);
}

void ptx_build_close(ptx_builder *builder)
{
    builder_run(close_statement, (build_step){.builder = builder});
}

static void add_parameter(editor *edit, void *context)
{
    build_step *step = context;
    const ptx_module *module = edit->module;
    const ptx_node function = builder_function(edit, step->builder);
    ptx_node list = node_child(module, function, PTX_FIELD_PARAMETERS);

    if (!list.id)
        list = splice_text(edit, ptx_place_last(module, function, PTX_FIELD_PARAMETERS), NO_NODE,
                           "()");
    const ptx_node parameter = splice_text(edit, ptx_place_last(module, list, PTX_FIELD_ELEMENT),
                                           NO_NODE, formatted(edit, step));
    step->name = node_text(module, node_last_child(module, parameter));
}

const char *ptx_build_parameter(ptx_builder *builder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const build_step done = builder_run(
        add_parameter, (build_step){.builder = builder, .text = format, .arguments = &arguments});
    va_end(arguments);
    return done.name;
}
