/* Each fast path of the printer against the general code that it restates. */
#include <stdlib.h>

#include "emit/canonical.h"
#include "emit/plain.h"
#include "emit/wrap.h"
#include "support/harness.h"
#include "support/random_module.h"

const char test_suite_name[] = "print";

enum {
    MODULES = 300,
    MAX_BYTES = 80
};

static printer printer_of(arena *memory, const ptx_module *module)
{
    return (printer){.module = module,
                     .out.memory = memory,
                     .draft.memory = memory,
                     .at_line_start = true,
                     .at_list_start = true,
                     .restored_end = NO_OFFSET};
}

static void assert_same_output(printer *fast, printer *general)
{
    const char *expected = buffer_text(&general->out), *actual = buffer_text(&fast->out);

    ck_assert_msg(strcmp(actual, expected) == 0, "these differ:\n%.1500s\n%.1500s", actual,
                  expected);
}

static void print_line(void *to, const line *next)
{
    print_canonical_line(to, next);
}

static void compare_lines(arena *memory, void *context)
{
    const ptx_module *module = context;
    printer fast = printer_of(memory, module), general = fast;
    char *text = print_node(module, module->root, PTX_PRINT_CANONICAL);

    put(&fast, text);
    free(text);
    general.kept = kept_layout_find(memory, module);
    for_each_line(module, module->root, false, (line_visitor){print_line, NULL, &general});
    assert_same_output(&fast, &general);
}

static void compare_statements(arena *memory, void *context)
{
    const ptx_module *module = context;
    printer fast = printer_of(memory, module), general = fast;

    FOR_EACH_DESCENDANT(node, module, module->root) {
        const size_t indent = INDENT_WIDTH * (size_t)(node.id % (MAX_INDENT_DEPTH + 1));

        if (node_field(module, node) == PTX_FIELD_STATEMENT &&
            print_plain_statement(&fast, node, indent))
            print_any_statement(&general, node, (trivia){0}, indent);
    }
    assert_same_output(&fast, &general);
}

static void compare_on(ptx_module *module, arena_work *compare)
{
    assert_ok(arena_scratch(NULL, compare, module));
    ptx_module_free(module);
}

static void compare_on_all_modules(arena_work *compare)
{
    glob_t files = corpus_files();

    for (size_t index = 0; index < files.gl_pathc; index++)
        compare_on(parse_file(files.gl_pathv[index]), compare);
    globfree(&files);
    for (uint64_t seed = 0; seed < MODULES; seed++)
        compare_on(random_module(seed, seed % 2), compare);
}

START_TEST(a_run_of_bare_lines_prints_as_they_do_one_by_one)
{
    compare_on_all_modules(compare_lines);
    compare_on(parse_body("// ptx-lint: disable=all\n.loc 1 2 3\ntrap; exit;\nret;\nret;\n"
                          "// ptxfmt: off\nret;\n ret;\n  ret;\n"),
               compare_lines);
    compare_on(
        parse_text(".section .s {\n.b8 0\n.b8 1,2\n.b8\t3\n.b8  4\n.b8 \t45\n.b8\n5\n.b8 255\r\n"
                   "a :\nb\n:\nc:\n.b8 6\n} // and room to read whole words"),
        compare_lines);
}
END_TEST

START_TEST(plain_statements_print_as_any_statement_does)
{
    compare_on_all_modules(compare_statements);
}
END_TEST

static void compare_bytes(arena *memory, void *context)
{
    uint64_t state = 1;

    (void)context;
    for (size_t count = 1; count <= MAX_BYTES; count++) {
        const size_t indent = INDENT_WIDTH * (count % 3);
        printer general = printer_of(memory, NULL);

        for (size_t index = 0; index < count; index++)
            buffer_format(&general.out, "%s %u", index ? "," : ".b8",
                          random_below(&state, 256) >> random_below(&state, 8));
        ptx_module *module =
            parse_text(arena_format(memory, ".section .s { %s }", buffer_text(&general.out)));
        printer fast = printer_of(memory, module);

        print_statement(&fast, find_node(module, PTX_NODE_BYTES, 0), (trivia){0}, indent);
        wrap_at_commas(&general, 0, indent, indent + INDENT_WIDTH);
        assert_same_output(&fast, &general);
        ptx_module_free(module);
    }
}

START_TEST(bytes_wrap_as_any_list_does)
{
    assert_ok(arena_scratch(NULL, compare_bytes, NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_run_of_bare_lines_prints_as_they_do_one_by_one);
    tcase_add_test(tests, plain_statements_print_as_any_statement_does);
    tcase_add_test(tests, bytes_wrap_as_any_list_does);
}
