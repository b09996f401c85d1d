/* The model of debug information: reading, writing, joining and cutting down. */
#include <stdlib.h>

#include "dwarf/model/append.h"
#include "dwarf/model/load.h"
#include "dwarf/registers.h"
#include "edit/debug/store.h"
#include "support/debug_harness.h"

const char test_suite_name[] = "dwarf_model";

#define PARTICLES "tests/ptx-corpus/nvcc-particles-debug.ptx"
#define FIVE "tests/ptx-corpus/hand-dwarf5.ptx"

static void rewrite(editor *edit, void *context)
{
    const ptx_symbols *symbols = resolve_module(edit->scratch, edit->module);
    load_failure failure;
    const dwarf_model *model = dwarf_load(edit->scratch, symbols, &failure);
    dwarf_model *copy = dwarf_model_new(edit->scratch);

    ck_assert_msg(model, "%s", failure.message);
    dwarf_append(copy, model, context);
    debug_store(edit, copy, symbols->header.version);
}

START_TEST(reading_and_writing_again_gives_equal_dies)
{
    glob_t files = corpus_files();
    size_t with_dies = 0;

    for (size_t index = 0; index < files.gl_pathc; index++) {
        ptx_module *module = parse_file(files.gl_pathv[index]);
        char *before = dies_of(module);
        assert_ok(edit_run(module, rewrite, &(dwarf_mapping){0}));
        char *after = dies_of(module);

        ck_assert_msg(strcmp(before, after) == 0, "%s", files.gl_pathv[index]);
        assert_sound(module);
        with_dies += *before != '\0';
        free(before);
        free(after);
        ptx_module_free(module);
    }
    ck_assert_uint_ge(with_dies, 5);
    globfree(&files);
}
END_TEST

START_TEST(dwarf_5_is_read_through_its_indexes)
{
    ptx_module *module = parse_file(FIVE);

    assert_sound(module);
    assert_dies_have(module, "<2> base_type\n      name \"int\"\n      byte_size 4\n");
    assert_dies_have(module, "name \"total\"\n      type <2> \"int\"\n      location addr total\n");
    assert_dies_have(module, "low_pc $L_begin\n      high_pc 64\n");
    assert_dies_have(module, "$L_inner to $L_inner+16: regx %r1\n");
    assert_dies_have(module, "$L_begin to $L_begin+16: lit1, stack_value\n");
    assert_dies_have(module, "elsewhere: skip #2, regx %r2, nop\n");
    assert_dies_have(module, "ranges\n          $L_inner to $L_after\n");
    ptx_module_free(module);
}
END_TEST

static const char *other_name(void *context, const char *name)
{
    (void)context;
    return strcmp(name, "total") == 0 ? "sum" : name;
}

static uint64_t other_file(void *context, uint64_t index)
{
    (void)context;
    return index + 300;
}

START_TEST(appending_maps_names_and_files_and_widens_their_fields)
{
    ptx_module *module = parse_file(FIVE);

    assert_ok(edit_run(module, rewrite, &(dwarf_mapping){other_name, other_file, NULL}));
    assert_dies_have(module, "location addr sum\n");
    assert_dies_have(module, "call_file 301\n        call_line 3\n");
    ptx_module_free(module);
}
END_TEST

START_TEST(keeping_one_function_keeps_its_variables_and_only_their_types)
{
    ptx_module *module = parse_file(PARTICLES);

    assert_dies_have(module, "\"heights\"");
    assert_ok(ptx_keep_only(module, "_Z6bounceP8Particle"));
    assert_sound(module);
    assert_dies_have(module, "name \"particle\"");
    assert_dies_have(module, "name \"bounces\"");
    char *dies = dies_of(module);
    ck_assert_ptr_null(strstr(dies, "\"heights\""));
    ck_assert_ptr_null(strstr(dies, "\"step\""));
    ck_assert_ptr_null(strstr(dies, "array_type"));
    free(dies);
    ptx_module_free(module);
}
END_TEST

static ptx_node variable_named(const ptx_module *module, const char *name)
{
    for (size_t index = 0;; index++) {
        const ptx_node node = find_node(module, PTX_NODE_VARIABLE, index);
        if (strcmp(ptx_node_text(module, node), name) == 0)
            return node;
    }
}

START_TEST(renaming_a_register_updates_its_locations_and_the_jumps_around_them)
{
    ptx_module *module = parse_file(FIVE);

    assert_ok(ptx_rename(module, variable_named(module, "%r"), "%value"));
    assert_sound(module);
    assert_dies_have(module, "$L_inner+16: regx %value1\n");
    assert_dies_have(module, "elsewhere: skip #2, regx %value2, nop\n");
    ptx_module_free(module);
}
END_TEST

START_TEST(renaming_leaves_the_registers_of_other_functions)
{
    ptx_module *module = parse_file(PARTICLES);

    assert_ok(ptx_rename(module, variable_named(module, "%r"), "%a"));
    assert_sound(module);
    assert_dies_have(module, "regx %r1\n");
    ptx_module_free(module);
}
END_TEST

START_TEST(a_name_that_would_hide_a_variable_is_refused)
{
    ptx_module *module = parse_file(FIVE);

    ck_assert_int_eq(ptx_rename(module, variable_named(module, "%r"), _i ? "r" : "%counter"),
                     PTX_ERROR_ARGUMENT);
    assert_dies_have(module, "regx %r1\n");
    assert_sound(module);
    ptx_module_free(module);
}
END_TEST

static void spell_names(arena *memory, void *context)
{
    static const char longest[] = "%abcdefghijklmnopqrstuvwxyz_0123456789";
    register_spelling storage;

    (void)context;
    for (size_t length = 2; length < sizeof longest; length++) {
        const char *name = arena_string(memory, longest, length);
        buffer out = {.memory = memory};
        put_register_name(&out, name);
        const cursor in = {(uint8_t *)out.bytes, .end = out.length};
        ck_assert_str_eq(read_register_name(in, &storage), name);
        if (length == 4)
            ck_assert_uint_eq(read_uleb(&(cursor){in.bytes, .end = in.end}), 0x25616263);
    }
}

START_TEST(register_names_of_any_length_are_written_and_read)
{
    assert_ok(arena_scratch(NULL, spell_names, NULL));
}
END_TEST

static bool discard(void *context, const char *bytes, size_t length)
{
    (void)context, (void)bytes, (void)length;
    return true;
}

static ptx_status edit_and_read(const ptx_allocator *allocator, void *context)
{
    const char *text = context;
    ptx_module *module;
    ptx_status status = ptx_parse(
        text, strlen(text),
        &(ptx_module_options){.size = sizeof(ptx_module_options), .allocator = allocator}, &module);

    if (status == PTX_OK)
        status = ptx_rename(module, variable_named(module, "%r"), "%v");
    status = status ? status : ptx_keep_only(module, "five");
    status = status ? status : ptx_debug_check(module, NULL);
    status = status ? status : ptx_debug_print(module, NULL, discard, NULL);
    ptx_module_free(module);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    char *text = read_file(FIVE, NULL);

    fail_each_allocation(edit_and_read, text);
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reading_and_writing_again_gives_equal_dies);
    tcase_add_test(tests, dwarf_5_is_read_through_its_indexes);
    tcase_add_test(tests, appending_maps_names_and_files_and_widens_their_fields);
    tcase_add_test(tests, keeping_one_function_keeps_its_variables_and_only_their_types);
    tcase_add_test(tests, renaming_a_register_updates_its_locations_and_the_jumps_around_them);
    tcase_add_test(tests, renaming_leaves_the_registers_of_other_functions);
    tcase_add_loop_test(tests, a_name_that_would_hide_a_variable_is_refused, 0, 2);
    tcase_add_test(tests, register_names_of_any_length_are_written_and_read);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
}
