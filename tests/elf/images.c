#include "images.h"

#include <stdio.h>
#include <stdlib.h>

static void free_module(void *module)
{
    ptx_module_free(module);
}

static void free_images(void *images)
{
    ptx_images_free(images);
}

static void free_list(void *list)
{
    ptx_diagnostics_free(list);
}

static void free_lookup(void *lookup)
{
    ptx_lookup_free(lookup);
}

ptx_module *module_of(const char *text)
{
    ptx_module *module = parse_text(text);

    arena_defer(test_memory(), free_module, module);
    return module;
}

const char *text_of(const char *path, size_t *length)
{
    char *text = read_file(path, length);

    arena_defer(test_memory(), free, text);
    return text;
}

const char *replaced(const char *text, const char *old, const char *replacement)
{
    const char *found = strstr(text, old);

    ck_assert_msg(found, "no \"%s\" to replace", old);
    return arena_format(test_memory(), "%.*s%s%s", (int)(found - text), text, replacement,
                        found + strlen(old));
}

static cubin open_copy(const ptx_images *images, ptx_image_kind kind)
{
    const size_t size = ptx_images_size(images);
    uint8_t *bytes = ARENA_ARRAY(test_memory(), uint8_t, size);

    assert_ok(ptx_images_copy(images, kind, bytes, size));
    return cubin_open(&(reporter){.memory = test_memory()}, bytes, size);
}

static pair pair_of(ptx_images *images, const ptx_diagnostics *list)
{
    ck_assert_msg(images, "no images: %.1000s", messages_in(list));
    arena_defer(test_memory(), free_images, images);
    return (pair){images, open_copy(images, PTX_IMAGE_NONRELOCATED),
                  open_copy(images, PTX_IMAGE_RELOCATED)};
}

static void assert_writes(ptx_image_writer *writer, ptx_image_kind kind, const cubin *expected)
{
    FILE *file = tmpfile();
    uint8_t *bytes = ARENA_ARRAY(test_memory(), uint8_t, expected->size + 1);

    ck_assert_ptr_nonnull(file);
    assert_ok(ptx_image_writer_write(writer, kind, fileno(file)));
    ck_assert_uint_eq(fread(bytes, 1, expected->size + 1, file), expected->size);
    ck_assert(memcmp(bytes, expected->bytes, expected->size) == 0);
    fclose(file);
}

/* The writer relocates its own sections, and ptx_images_build() the bytes of a file. */
static void assert_writer_agrees(const ptx_module *module, const ptx_image_options *options,
                                 const pair *expected, const ptx_diagnostics *warnings)
{
    ptx_diagnostics *list = new_list();
    ptx_image_writer *writer;

    assert_ok(ptx_image_writer_new(module, options, list, &writer));
    ck_assert_str_eq(messages_in(list), messages_in(warnings));
    assert_writes(writer, PTX_IMAGE_RELOCATED, &expected->loaded);
    assert_writes(writer, PTX_IMAGE_NONRELOCATED, &expected->plain);
    ptx_image_writer_free(writer);
}

pair pair_of_module(const ptx_module *module, const ptx_image_options *options)
{
    ptx_diagnostics *list = new_list();
    ptx_images *images;

    ptx_images_build(module, options, list, &images);

    const pair made = pair_of(images, list);
    assert_writer_agrees(module, options, &made, list);
    return made;
}

pair pair_of_text(const char *text)
{
    return pair_of_module(module_of(text), NULL);
}

pair pair_of_cubin(const char *path, const ptx_image_options *options)
{
    ptx_diagnostics *list = new_list();
    ptx_images *images;
    size_t size;
    const char *bytes = text_of(path, &size);

    ptx_images_relocate(bytes, size, options, list, &images);
    return pair_of(images, list);
}

ptx_diagnostics *new_list(void)
{
    ptx_diagnostics *list;

    assert_ok(ptx_diagnostics_new(NULL, &list));
    arena_defer(test_memory(), free_list, list);
    return list;
}

const char *messages_in(const ptx_diagnostics *list)
{
    buffer text = {.memory = test_memory()};

    for (size_t index = 0; index < ptx_diagnostics_count(list); index++) {
        const ptx_diagnostic *each = ptx_diagnostics_at(list, index);
        buffer_format(&text, "%u: %s%s\n", ptx_diagnostic_position(each).line,
                      ptx_diagnostic_severity(each) == PTX_WARNING ? "warning: " : "",
                      ptx_diagnostic_message(each));
    }
    return buffer_text(&text);
}

const char *build_messages(const ptx_module *module, const ptx_image_options *options,
                           ptx_status expected)
{
    ptx_diagnostics *list = new_list();
    ptx_images *images;
    const ptx_status status = ptx_images_build(module, options, list, &images);

    ck_assert_msg(status == expected, "%s: %.1000s", ptx_status_message(status), messages_in(list));
    ck_assert((images != NULL) == (status == PTX_OK));
    ptx_images_free(images);
    return messages_in(list);
}

const cubin_section *section_in(const cubin *file, const char *name)
{
    uint32_t index = 0;

    while (index < file->section_count && strcmp(file->sections[index].name, name) != 0)
        index++;
    ck_assert_msg(index < file->section_count, "no section %s", name);
    return &file->sections[index];
}

const cubin_symbol *symbol_in(const cubin *file, const char *name)
{
    size_t index = 0;

    while (index < file->symbol_count && strcmp(file->symbols[index].name, name) != 0)
        index++;
    ck_assert_msg(index < file->symbol_count, "no symbol %s", name);
    return &file->symbols[index];
}

uint64_t value_in(const cubin *file, const char *section_name, size_t offset, size_t width)
{
    cursor in = cursor_at(section_in(file, section_name)->contents, offset);
    const uint64_t value = read_integer(&in, width);

    ck_assert_msg(!in.overrun, "%s is too short", section_name);
    return value;
}

ptx_lookup *lookup_of(const cubin *file)
{
    ptx_diagnostics *list = new_list();
    ptx_lookup *lookup;

    assert_ok(ptx_lookup_new(file->bytes, file->size, NULL, list, &lookup));
    arena_defer(test_memory(), free_lookup, lookup);
    ck_assert_str_eq(messages_in(list), "");
    return lookup;
}

const char *frames_at(const ptx_lookup *lookup, const char *function, uint64_t offset)
{
    buffer text = {.memory = test_memory()};
    ptx_locations *found;

    assert_ok(ptx_lookup_symbol(lookup, function, offset, &found));
    for (const ptx_frame *frame = ptx_location_frame(ptx_locations_at(found, 0)); frame;
         frame = ptx_frame_caller(frame)) {
        const ptx_position position = ptx_frame_position(frame);
        buffer_format(
            &text, "%s%s %s:%u:%u", text.length > 0 ? " < " : "", ptx_frame_function(frame),
            ptx_frame_file(frame) ? ptx_frame_file(frame) : "?", position.line, position.column);
    }
    ptx_locations_free(found);
    return buffer_text(&text);
}
