/* The emitter of debug information, and source positions across modules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/debug_harness.h"

const char test_suite_name[] = "debug";

static const ptx_debug_type no_type;
static ptx_module *module;
static ptx_builder *out;
static ptx_debug *debug;
static ptx_debug_type integer;

static void open_kernel(const char *name)
{
    ptx_build_open(out, ".entry %s(.param .u32 n) {", name);
    ptx_debug_open_function(debug, ptx_debug_declare_function(debug, name, no_type));
    ptx_build(out, ".reg .b32 %%r<2>, plain, %%counter<5>; .local .u32 slot;");
}

static void close_kernel(void)
{
    ptx_build(out, "ret;");
    ptx_debug_close(debug);
    ptx_build_close(out);
}

static void start_unit(void)
{
    ptx_build(out, TEST_HEADER);
    debug = ptx_debug_new(out);
    ptx_debug_unit(debug, "a.src", "/work", "test", PTX_DEBUG_C);
    ptx_debug_at(debug, NULL, 1, 0);
    integer = ptx_debug_base_type(debug, "int", PTX_DEBUG_SIGNED, 4);
    open_kernel("k");
}

static void start(void)
{
    assert_ok(ptx_module_new(NULL, &module));
    assert_ok(ptx_builder_new(module, &out));
    start_unit();
}

static void stop(void)
{
    ptx_builder_free(out);
    ptx_module_free(module);
}

static void finish(void)
{
    close_kernel();
    ptx_debug_finish(debug);
    ck_assert_msg(ptx_builder_status(out) == PTX_OK, "%s",
                  render_diagnostics(ptx_edit_errors(module)));
    assert_sound(module);
}

static void assert_misuse(const char *message)
{
    close_kernel();
    ptx_debug_finish(debug);
    ck_assert_int_eq(ptx_builder_status(out), PTX_ERROR_ARGUMENT);
    char *said = render_diagnostics(ptx_edit_errors(module));
    ck_assert_msg(strstr(said, message), "%s", said);
    free(said);
}

START_TEST(a_place_gives_its_address_class)
{
    ptx_debug_add_parameter(debug, "n", integer, "[n]");
    ptx_debug_add_variable(debug, "a", integer, "%%r1");
    ptx_debug_add_variable(debug, "b", integer, ".shared [%%r0+-4]");
    finish();
    assert_dies_have(module, "location addr n\n        address_class 7");
    assert_dies_have(module, "location regx %r1\n        address_class 2");
    assert_dies_have(module, "location bregx %r0 -4\n        address_class 8");
}
END_TEST

START_TEST(registers_that_a_debugger_could_not_find_are_renamed)
{
    ptx_build(out, "mov.b32 plain, %%counter3;");
    ptx_debug_add_variable(debug, "a", integer, "plain");
    ptx_debug_add_variable(debug, "b", integer, "%%counter3");
    ptx_build_open(out, "{ .reg .b32 %%r<2>;");
    ptx_debug_add_variable(debug, "shadowing", integer, "%%r1");
    ptx_build_close(out);
    finish();
    assert_dies_have(module, "regx %A_0\n");
    assert_dies_have(module, "regx %B_3\n");
    assert_dies_have(module, "regx %C_1\n");
    assert_prints(module, find_node(module, PTX_NODE_INSTRUCTION, 0), PTX_PRINT_EXACT,
                  "mov.b32             %A_0, %B_3;");
}
END_TEST

START_TEST(a_variable_is_not_taken_for_its_namesake_in_another_function)
{
    close_kernel();
    open_kernel("second");
    ptx_debug_add_variable(debug, "a", integer, "[slot]");
    finish();
    assert_dies_have(module, "addr slot_0\n");
}
END_TEST

START_TEST(the_builders_registers_always_suit_the_debugger)
{
    const char *name = "";

    for (int count = 0; count < 1200; count++) {
        name = ptx_build_register(out, _i ? ".v4 .b32" : ".s32");
        ck_assert_uint_le(strlen(name), 8);
    }
    ptx_debug_add_variable(debug, "a", integer, "%s", name);
    finish();
    assert_dies_have(module, name);
}
END_TEST

START_TEST(a_second_emitter_adds_to_the_units_of_the_first)
{
    finish();
    debug = ptx_debug_new(out);
    ptx_debug_unit(debug, "b.src", NULL, NULL, PTX_DEBUG_C);
    open_kernel("second");
    finish();
    assert_dies_have(module, "name \"a.src\"");
    assert_dies_have(module, "name \"b.src\"");
}
END_TEST

static const struct {
    const char *place, *message;
} bad_places[] = {{"%r2", "names '%r2', which is not declared"},
                  {"slot", "'slot', which is no register"},
                  {"[slot+1]", "4 bytes at offset 1, but 'slot' has only 4"},
                  {"[k]", "no address that a debugger knows"},
                  {".shared [slot]", "both local and shared memory"},
                  {".tex [%r0]", "cannot be in '.tex'"},
                  {".shared %r0", "needs an address in brackets"},
                  {"{%r0, %r1}", "more registers than bytes"},
                  {"1.5", "does not fit the type"},
                  {"0x100000000", "does not fit the type"},
                  {"%r0; ret", "is not a place"},
                  {"", "is not a place"}};

START_TEST(a_bad_place_is_refused_with_its_cause)
{
    ptx_debug_add_variable(debug, "a", integer, "%s", bad_places[_i].place);
    assert_misuse(bad_places[_i].message);
}
END_TEST

START_TEST(a_member_must_lie_in_its_record)
{
    ptx_debug_add_member(debug, ptx_debug_struct_type(debug, "S", 6), "m", integer, 4);
    assert_misuse("member 'm' has 4 bytes at offset 4, but its record has only 6");
}
END_TEST

START_TEST(a_type_cannot_contain_itself)
{
    const ptx_debug_type outer = ptx_debug_struct_type(debug, "Outer", 4);
    const ptx_debug_type inner = ptx_debug_union_type(debug, "Inner", 4);

    ptx_debug_add_member(debug, outer, "a", ptx_debug_array_type(debug, inner, 1), 0);
    ptx_debug_add_member(debug, inner, "b", ptx_debug_typedef(debug, "T", outer), 0);
    assert_misuse("type 'Outer' contains itself");
}
END_TEST

START_TEST(a_foreign_type_is_refused)
{
    ptx_debug_add_variable(debug, "a", (ptx_debug_type){99}, "_");
    assert_misuse("no type with id 99");
}
END_TEST

START_TEST(a_scope_must_be_closed)
{
    ptx_debug_open_block(debug);
    assert_misuse("a scope is still open");
}
END_TEST

START_TEST(a_variable_cannot_move_after_its_scope)
{
    ptx_debug_open_block(debug);
    const ptx_debug_variable variable = ptx_debug_add_variable(debug, "a", integer, "_");
    ptx_debug_close(debug);
    ptx_debug_move(debug, variable, "1");
    assert_misuse("'a' cannot move, as its scope is closed");
}
END_TEST

static ptx_debug_type make_every_kind_of_type(void)
{
    const ptx_debug_type record = ptx_debug_union_type(debug, "U", 4);
    const ptx_debug_type choice = ptx_debug_enum_type(debug, "E", integer);
    const ptx_debug_type call = ptx_debug_function_type(debug, choice, &record, 1);

    ptx_debug_add_enumerator(debug, choice, "first", 1);
    ptx_debug_add_member(debug, record, "all", ptx_debug_array_type(debug, integer, 1), 0);
    ptx_debug_add_bit_field(debug, record, "some", integer, 0, 3);
    ptx_debug_add_member(debug, record, "next",
                         ptx_debug_pointer_type(debug, call, PTX_SPACE_NONE, 4), 0);
    return ptx_debug_typedef(debug, "T", record);
}

static ptx_status emit_with(const ptx_allocator *allocator, void *context)
{
    ptx_module *const outer_module = module;
    ptx_builder *const outer_builder = out;
    ptx_status status = ptx_module_new(
        &(ptx_module_options){.size = sizeof(ptx_module_options), .allocator = allocator}, &module);

    (void)context;
    out = NULL;
    if (status == PTX_OK)
        status = ptx_builder_new(module, &out);
    if (status == PTX_OK) {
        start_unit();
        ptx_debug_open_inlined(debug, ptx_debug_declare_function(debug, "f", integer));
        ptx_debug_move(debug, ptx_debug_add_variable(debug, "a", integer, "plain"), "[slot]");
        ptx_debug_close(debug);
        ptx_debug_open_block(debug);
        ptx_debug_add_variable(debug, "b", make_every_kind_of_type(), "[slot]");
        ptx_debug_close(debug);
        close_kernel();
        ptx_debug_finish(debug);
        status = ptx_builder_status(out);
    }
    stop();
    module = outer_module;
    out = outer_builder;
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    fail_each_allocation(emit_with, NULL);
}
END_TEST

#define INLINING                                                                                   \
    ".entry f() {\n.loc 1 1 0\n.loc 2 5 0, function_name $s+1, inlined_at 1 1 0\nret;\n}\n"        \
    ".file 1 \"b.cu\"\n.file 2 \"a.cu\"\n.section .debug_str {\n$s: .b8 120, 103, 0\n}\n"

static void append_clone(ptx_module *into, const ptx_module *from, ptx_node node)
{
    ptx_node copy;

    assert_ok(ptx_clone(into, from, node, &copy));
    assert_ok(
        ptx_insert(into, ptx_place_last(into, ptx_module_root(into), PTX_FIELD_STATEMENT), copy));
}

START_TEST(a_cloned_function_keeps_its_files_and_inlined_names)
{
    ptx_module *from = parse_text(TEST_HEADER INLINING);
    ptx_module *into = parse_text(TEST_HEADER ".file 1 \"a.cu\"\n");

    append_clone(into, from, find_node(from, PTX_NODE_FUNCTION, 0));
    assert_sound(into);
    char *text = print_node(into, ptx_module_root(into), PTX_PRINT_CANONICAL);
    ck_assert_msg(strstr(text, ".file 2 \"b.cu\"") && strstr(text, ".loc 1 5 0") &&
                      strstr(text, "inlined_at 2 1 0") && strstr(text, ".b8 103"),
                  "%s", text);
    free(text);
    ptx_module_free(from);
    ptx_module_free(into);
}
END_TEST

START_TEST(cloning_every_statement_declares_nothing_twice)
{
    ptx_module *from = parse_text(TEST_HEADER INLINING), *into;

    assert_ok(ptx_module_new(NULL, &into));
    PTX_FOR_EACH(statement, from, ptx_module_root(from), PTX_FIELD_STATEMENT)
        append_clone(into, from, statement);
    assert_sound(into);
    char *text = print_node(into, ptx_module_root(into), PTX_PRINT_CANONICAL);
    ck_assert_ptr_null(strstr(strstr(text, ".section") + 1, ".section"));
    free(text);
    ptx_module_free(from);
    ptx_module_free(into);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_place_gives_its_address_class);
    tcase_add_test(tests, registers_that_a_debugger_could_not_find_are_renamed);
    tcase_add_test(tests, a_variable_is_not_taken_for_its_namesake_in_another_function);
    tcase_add_loop_test(tests, the_builders_registers_always_suit_the_debugger, 0, 2);
    tcase_add_test(tests, a_second_emitter_adds_to_the_units_of_the_first);
    tcase_add_loop_test(tests, a_bad_place_is_refused_with_its_cause, 0,
                        sizeof bad_places / sizeof *bad_places);
    tcase_add_test(tests, a_member_must_lie_in_its_record);
    tcase_add_test(tests, a_type_cannot_contain_itself);
    tcase_add_test(tests, a_foreign_type_is_refused);
    tcase_add_test(tests, a_scope_must_be_closed);
    tcase_add_test(tests, a_variable_cannot_move_after_its_scope);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
    tcase_add_test(tests, a_cloned_function_keeps_its_files_and_inlined_names);
    tcase_add_test(tests, cloning_every_statement_declares_nothing_twice);
}
