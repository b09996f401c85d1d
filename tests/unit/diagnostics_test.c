/* Positions, lists of diagnostics, and showing untrusted text. */
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"
#include "support/harness.h"

const char test_suite_name[] = "diagnostics";

/* Lines run from empty to longer than the distance between the marks that make look-up quick. */
START_TEST(every_offset_has_the_position_that_counting_gives)
{
    static const uint32_t line_lengths[] = {1, 2, 40, 1000};
    char text[3000];
    uint64_t random = 3;
    ptx_position expected = {1, 1};
    ptx_module *module;

    for (size_t at = 0; at < sizeof text; at++)
        text[at] = random_below(&random, line_lengths[_i]) == 0 ? '\n' : ' ';
    assert_ok(ptx_parse(text, sizeof text, NULL, &module));
    for (uint32_t at = 0; at <= sizeof text; at++) {
        const ptx_position found = ptx_module_position(module, at);
        ck_assert_msg(found.line == expected.line && found.column == expected.column, "at %u", at);
        expected = at < sizeof text && text[at] == '\n'
                       ? (ptx_position){found.line + 1, 1}
                       : (ptx_position){found.line, found.column + 1};
    }
    ck_assert_uint_eq(ptx_module_position(module, sizeof text + 1).line, 0);
    ptx_module_free(module);
}
END_TEST

START_TEST(a_byte_order_mark_takes_no_column)
{
    ptx_module *module = parse_text("\xef\xbb\xbf.version 9.2");
    const ptx_span span = ptx_node_span(module, find_node(module, PTX_NODE_VERSION, 0));

    ck_assert_uint_eq(span.start, 3);
    ck_assert_uint_eq(ptx_module_position(module, span.start).column, 1);
    ptx_module_free(module);
}
END_TEST

static ptx_status report_on(const ptx_module *module, ptx_diagnostics *list)
{
    const ptx_node operand = find_node(module, PTX_NODE_INTEGER, 1);
    const ptx_node instruction = ptx_node_parent(module, operand);
    ptx_status status = ptx_diagnostics_add(list, PTX_WARNING, module, operand, "so soon?");

    if (status == PTX_OK)
        status = ptx_diagnostics_add(list, PTX_NOTE, module, instruction, "in here");
    if (status == PTX_OK)
        status = ptx_diagnostics_add(list, PTX_ERROR, NULL, (ptx_node){0}, "two\nlines");
    return status;
}

static ptx_diagnostics *sample_list(void)
{
    ptx_module *module = parse_body("nanosleep.u32 100;");
    ptx_diagnostics *list;

    assert_ok(ptx_diagnostics_new(NULL, &list));
    assert_ok(report_on(module, list));
    ptx_module_free(module);
    return list;
}

START_TEST(diagnostics_are_data)
{
    ptx_diagnostics *list = sample_list();
    const ptx_diagnostic *warning = ptx_diagnostics_at(list, 0);
    const ptx_diagnostic *note = ptx_diagnostic_next_note(warning);

    ck_assert_uint_eq(ptx_diagnostics_count(list), 2);
    ck_assert_uint_eq(ptx_diagnostics_error_count(list), 1);
    ck_assert_ptr_null(ptx_diagnostics_at(list, 2));
    ck_assert_int_eq(ptx_diagnostic_severity(warning), PTX_WARNING);
    ck_assert_ptr_null(ptx_diagnostic_rule(warning));
    ck_assert_uint_ne(ptx_diagnostic_node(warning).id, 0);
    ck_assert_uint_eq(ptx_diagnostic_span(warning).end - ptx_diagnostic_span(warning).start, 3);
    ck_assert_uint_eq(ptx_diagnostic_position(warning).column, 15);
    ck_assert_str_eq(ptx_diagnostic_message(note), "in here");
    ck_assert_ptr_null(ptx_diagnostic_next_note(note));
    ck_assert_uint_eq(ptx_diagnostic_position(ptx_diagnostics_at(list, 1)).line, 0);
    ptx_diagnostics_free(list);
}
END_TEST

START_TEST(a_list_is_rendered_after_its_module_is_gone)
{
    ptx_diagnostics *list = sample_list();
    char *text = render_diagnostics(list);

    ck_assert_str_eq(text, "<ptx>:6:15: warning: so soon?\n"
                           "    6 | nanosleep.u32 100;\n"
                           "      |               ^~~\n"
                           "<ptx>:6:1: note: in here\n"
                           "    6 | nanosleep.u32 100;\n"
                           "      | ^~~~~~~~~~~~~~~~~~\n"
                           "<ptx>: error: two\\x0alines\n");
    free(text);
    ptx_diagnostics_free(list);
}
END_TEST

enum {
    PAGE_SIZE = 100
};

static bool write_to_page(void *page, const char *bytes, size_t length)
{
    if (strlen(page) + length >= PAGE_SIZE)
        return false;
    strncat(page, bytes, length);
    return true;
}

START_TEST(colour_is_an_option_and_ends_with_the_line)
{
    const ptx_render_options options = {.size = sizeof options, .path = "a.ptx", .color = true};
    ptx_diagnostics *list = sample_list();
    char page[PAGE_SIZE] = "";

    assert_ok(ptx_diagnostic_render(ptx_diagnostics_at(list, 1), &options, write_to_page, page));
    ck_assert_str_eq(page, "\033[1ma.ptx: \033[1;31merror: \033[0m\033[1mtwo\\x0alines\033[0m\n");
    ck_assert_int_eq(ptx_diagnostic_render(ptx_diagnostics_at(list, 0), NULL, write_to_page, page),
                     PTX_ERROR_WRITE);
    ptx_diagnostics_free(list);
}
END_TEST

START_TEST(a_note_needs_something_to_join)
{
    ptx_diagnostics *list;

    assert_ok(ptx_diagnostics_new(NULL, &list));
    ck_assert_int_eq(ptx_diagnostics_add(list, PTX_NOTE, NULL, (ptx_node){0}, "alone"),
                     PTX_ERROR_ARGUMENT);
    ck_assert_uint_eq(ptx_diagnostics_count(list), 0);
    ptx_diagnostics_free(list);
}
END_TEST

static ptx_status report_with(const ptx_allocator *allocator, void *module)
{
    ptx_diagnostics *list;
    ptx_status status = ptx_diagnostics_new(allocator, &list);

    if (status == PTX_OK)
        status = report_on(module, list);
    ptx_diagnostics_free(list);
    return status;
}

START_TEST(reporting_survives_each_failed_allocation)
{
    ptx_module *module = parse_body("nanosleep.u32 100;");

    fail_each_allocation(report_with, module);
    ptx_module_free(module);
}
END_TEST

static const struct {
    const char *bytes, *shown;
} escapes[] = {
    {"plain\ttext", "plain\ttext"},
    {"\303\251\342\202\254\360\237\230\200", "\303\251\342\202\254\360\237\230\200"},
    {"\033[2J\r\n\177", "\\x1b[2J\\x0d\\x0a\\x7f"},
    {"\302\233", "\\xc2\\x9b"},                                     /* a C1 control */
    {"\342\200\256\342\200\254", "\\xe2\\x80\\xae\\xe2\\x80\\xac"}, /* right to left, and back */
    {"\300\257", "\\xc0\\xaf"},                                     /* overlong */
    {"\355\240\200", "\\xed\\xa0\\x80"},                            /* a surrogate */
    {"\364\220\200\200", "\\xf4\\x90\\x80\\x80"},                   /* past U+10FFFF */
    {"caf\351 noir", "caf\\xe9 noir"},                              /* Latin-1 */
    {"\342\202", "\\xe2\\x82"},                                     /* cut short */
};

START_TEST(only_what_a_terminal_would_misread_is_escaped)
{
    char page[PAGE_SIZE] = "";

    assert_ok(ptx_print_escaped(escapes[_i].bytes, strlen(escapes[_i].bytes), write_to_page, page));
    ck_assert_str_eq(page, escapes[_i].shown);
}
END_TEST

START_TEST(each_status_has_a_message_of_its_own)
{
    for (int status = PTX_OK; status <= PTX_ERROR_WRITE; status++) {
        ck_assert_str_ne(ptx_status_message(status), ptx_status_message(1000));
        for (int earlier = PTX_OK; earlier < status; earlier++)
            ck_assert_str_ne(ptx_status_message(status), ptx_status_message(earlier));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_offset_has_the_position_that_counting_gives, 0, 4);
    tcase_add_test(tests, a_byte_order_mark_takes_no_column);
    tcase_add_test(tests, diagnostics_are_data);
    tcase_add_test(tests, a_list_is_rendered_after_its_module_is_gone);
    tcase_add_test(tests, colour_is_an_option_and_ends_with_the_line);
    tcase_add_test(tests, a_note_needs_something_to_join);
    tcase_add_test(tests, reporting_survives_each_failed_allocation);
    tcase_add_loop_test(tests, only_what_a_terminal_would_misread_is_escaped, 0, COUNT_OF(escapes));
    tcase_add_test(tests, each_status_has_a_message_of_its_own);
}
