/* Building debug directives. */
#include <inttypes.h>

#include "edit/builder.h"
#include "edit/place.h"
#include "edit/splice.h"
#include "support/file_name.h"

enum {
    BYTES_PER_LINE = 16
};

/* In the module's scope, just before the function or section that is being built. */
static ptx_place place_for_file(editor *edit, const ptx_builder *builder)
{
    const ptx_module *module = edit->module;
    ptx_place place = builder->place;

    place_require(edit, place);
    while (place.parent.id && place.parent.id != module->root.id)
        place = ptx_place_before(module, place.parent);
    return place.parent.id ? place : ptx_place_last(module, module->root, PTX_FIELD_STATEMENT);
}

uint32_t builder_file(editor *edit, ptx_builder *builder, const char *path)
{
    ptx_module *module = edit->module;

    if (!builder->knows_files) {
        builder->knows_files = true;
        FOR_EACH_DESCENDANT(node, module, module->root)
            builder_note_file(builder, node);
    }
    path = file_name_encode(edit->scratch, path);
    ptx_node file = {map_get(&builder->files, atom_intern(&module->atoms, path, strlen(path)))};

    if (!node_parent(module, file).id) {
        file = splice_text(
            edit, place_for_file(edit, builder), NO_NODE,
            arena_format(edit->scratch, ".file %" PRIu32 " \"%s\"", builder->next_file, path));
        builder_note_file(builder, file);
    }
    return (uint32_t)builder_file_index(module, file);
}

static void add_file(editor *edit, void *context)
{
    build_step *step = context;

    step->numbers[0] = builder_file(edit, step->builder, step->text);
}

uint32_t ptx_build_file(ptx_builder *builder, const char *path)
{
    return (uint32_t)builder_run(add_file, (build_step){.builder = builder, .text = path})
        .numbers[0];
}

static void add_loc(editor *edit, void *context)
{
    build_step *step = context;
    const uint64_t file = builder_file(edit, step->builder, step->text);

    step->node = builder_add(edit, step->builder,
                             arena_format(edit->scratch, ".loc %" PRIu64 " %" PRIu64 " %" PRIu64,
                                          file, step->numbers[0], step->numbers[1]));
}

ptx_node ptx_build_loc(ptx_builder *builder, const char *path, uint32_t line, uint32_t column)
{
    const build_step step = {.builder = builder, .text = path, .numbers = {line, column}};

    return builder_run(add_loc, step).node;
}

static void add_bytes(editor *edit, void *context)
{
    build_step *step = context;
    const uint8_t *bytes = step->bytes;
    buffer text = {.memory = edit->scratch};

    if (step->numbers[0] > PTX_MAX_TEXT_LENGTH)
        arena_fail(edit->scratch, PTX_ERROR_LIMIT);
    for (size_t index = 0; index < step->numbers[0]; index++) {
        const char *separator = index % BYTES_PER_LINE != 0 ? "," : index > 0 ? "\n.b8 " : ".b8 ";
        buffer_format(&text, "%s%u", separator, bytes[index]);
    }
    if (text.length > 0)
        step->node = builder_add(edit, step->builder, buffer_text(&text));
}

ptx_node ptx_build_bytes(ptx_builder *builder, const void *bytes, size_t count)
{
    const build_step step = {.builder = builder, .bytes = bytes, .numbers = {count}};

    return builder_run(add_bytes, step).node;
}
