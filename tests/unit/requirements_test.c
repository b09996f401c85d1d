/* The lowest header of a module. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/requirements/demands.h"
#include "resolve/declaration.h"
#include "support/harness.h"

const char test_suite_name[] = "requirements";

/* The statements start on line 7. */
#define REGISTERS ".reg .pred %p; .reg .b16 %h; .reg .b32 %r; .reg .b64 %rd;\n"
#define WGMMA "wgmma.fence.sync.aligned;\n"
#define TCGEN05 "tcgen05.fence::before_thread_sync;\n"

static ptx_requirements *requirements_of(const ptx_module *module)
{
    ptx_requirements *needs;

    assert_ok(ptx_requirements_new(module, NULL, &needs));
    return needs;
}

static unsigned line_of(const ptx_module *module, const ptx_requirements *needs,
                        ptx_requirement which)
{
    const ptx_node node = ptx_requirement_node(needs, which);

    return node.id ? ptx_module_position(module, ptx_node_span(module, node).start).line : 0;
}

/* Frees the module. `expected` is "VERSION@LINE TARGET@LINE", with "+" if later targets will do. */
static void assert_requires(ptx_module *module, const char *expected)
{
    ptx_requirements *needs = requirements_of(module);
    char *errors = render_diagnostics(ptx_requirements_errors(needs)), found[64];

    ck_assert_str_eq(errors, "");
    snprintf(found, sizeof found, "%s@%u %s@%u%s",
             ptx_requirement_value(needs, PTX_REQUIRED_VERSION),
             line_of(module, needs, PTX_REQUIRED_VERSION),
             ptx_requirement_value(needs, PTX_REQUIRED_TARGET),
             line_of(module, needs, PTX_REQUIRED_TARGET),
             ptx_requirements_allow_later_targets(needs) ? "+" : "");
    ck_assert_str_eq(found, expected);
    free(errors);
    ptx_requirements_free(needs);
    ptx_module_free(module);
}

/* clang-format off */
static const char *const bodies[][2] = {
    {"\nret;", "3.1@0 sm_10@0+"},
    {REGISTERS "popc.b32 %r, %r;", "3.1@0 sm_20@7+"},
    {REGISTERS "ret;\nactivemask.b32 %r;\nadd.f16 %h, %h, %h;", "6.2@8 sm_53@9+"},
    {REGISTERS "mov.u32 %r, %clusterid.x;", "7.8@7 sm_90@7+"},
    {REGISTERS "fence.sc.gpu;", "6.0@7 sm_70@7+"},
    /* sm_32 has it too, but no version before 4.0 has sm_32. */
    {REGISTERS "ld.global.nc.b32 %r, [%rd];", "3.1@7 sm_35@7+"},
    /* The gate is on the width of an operand. */
    {REGISTERS "st.bulk.weak [%rd], %r, 0;", "9.0@7 sm_100@7+"},
    {"\n" WGMMA, "8.0@7 sm_90a@7"},
    {"\n" TCGEN05, "8.6@7 sm_100a@7"},
    {REGISTERS "vote.all.pred %p, %p;", "3.1@0 sm_12@7"},
};

static const char *const modules[][2] = {
    {"", "3.1@0 sm_10@0+"},
    {".entry k() { .reg .b32 r;\nactivemask.b32 r; }", "6.2@2 sm_30@2+"},
    {".version 9.0 .target sm_100a\n.entry k()\n{ .shared .b8 t[80000]; }", "8.0@2 sm_90a@2"},
    {".version 9.9 .target sm_990\n.entry k()\n.explicitcluster { ret; }", "7.8@3 sm_90@3+"},
    {".version 2.3 .target sm_20\n.address_size 64", "2.3@2 sm_10@0+"},
    {".version 7.0 .target sm_80 .address_size 32", "3.1@0 sm_10@0"},
    {".version 1.3 .target sm_13 .entry k { .param .u32 a; exit; }", "1.0@0 sm_10@0+"},
};
/* clang-format on */

START_TEST(a_body_needs_its_known_header)
{
    assert_requires(parse_body(bodies[_i][0]), bodies[_i][1]);
}
END_TEST

START_TEST(a_module_needs_its_known_header_whatever_it_declares)
{
    assert_requires(parse_text(modules[_i][0]), modules[_i][1]);
}
END_TEST

static bool is_valid_under(const ptx_module *module, const char *version, const char *target)
{
    const ptx_check_options options = {sizeof options, target, version, .max_errors = 1};
    ptx_diagnostics *errors;

    assert_ok(ptx_check(module, &options, &errors, NULL));
    const bool is_valid = ptx_diagnostics_error_count(errors) == 0;
    ptx_diagnostics_free(errors);
    return is_valid;
}

/* Frees the module. */
static void assert_checker_agrees(ptx_module *module, const char *name)
{
    ptx_requirements *needs = requirements_of(module);

    ck_assert_msg(ptx_requirements_header_count(needs) > 0, "%s has no header", name);
    for (size_t index = 0; index < ptx_requirements_header_count(needs); index++) {
        const char *version = ptx_requirements_header_at(needs, index, PTX_REQUIRED_VERSION);
        const char *target = ptx_requirements_header_at(needs, index, PTX_REQUIRED_TARGET);
        const isa_version before = version_before(version_named(version));
        char earlier[16];

        snprintf(earlier, sizeof earlier, "%u.%u", ISA_VERSION_MAJOR(before),
                 ISA_VERSION_MINOR(before));
        ck_assert_msg(is_valid_under(module, version, target), "%s: %s %s", name, version, target);
        if (before >= ISA_VERSION(3, 1))
            ck_assert_msg(!is_valid_under(module, earlier, target), "%s: %s %s", name, earlier,
                          target);
    }
    ptx_requirements_free(needs);
    ptx_module_free(module);
}

START_TEST(the_checker_takes_each_header_and_not_the_version_before)
{
    glob_t files = corpus_files();

    for (size_t file = 0; file < files.gl_pathc; file++)
        assert_checker_agrees(parse_file(files.gl_pathv[file]), files.gl_pathv[file]);
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        assert_checker_agrees(parse_body(bodies[i][0]), bodies[i][0]);
    globfree(&files);
}
END_TEST

static const char *const impossible[][3] = {
    {WGMMA "ret;\n" TCGEN05, "<ptx>:8:1: error: no version and target", "<ptx>:6:1: note: 'wgmma"},
    {"mov.b32 %nowhere, 0;", "<ptx>:6:9: error: ", "%nowhere"},
    {"ret", "error: ", "';'"},
};

START_TEST(a_module_that_no_header_saves_says_why)
{
    char text[256];
    ptx_module *module;

    snprintf(text, sizeof text, TEST_HEADER ".entry k()\n{\n%s\n}", impossible[_i][0]);
    assert_ok(ptx_parse(text, strlen(text), NULL, &module));
    ptx_requirements *needs = requirements_of(module);
    ptx_module_free(module);

    char *errors = render_diagnostics(ptx_requirements_errors(needs));
    ck_assert_uint_eq(ptx_diagnostics_count(ptx_requirements_errors(needs)), 1);
    ck_assert_msg(strstr(errors, impossible[_i][1]) && strstr(errors, impossible[_i][2]), "%s",
                  errors);
    ck_assert_ptr_null(ptx_requirement_value(needs, PTX_REQUIRED_VERSION));
    ck_assert_ptr_null(ptx_requirements_header_at(needs, 0, PTX_REQUIRED_TARGET));
    ck_assert(!ptx_requirements_allow_later_targets(needs));
    free(errors);
    ptx_requirements_free(needs);
}
END_TEST

START_TEST(errors_in_a_newer_module_come_with_a_warning)
{
    ptx_module *module = parse_text(".version 9.9\n.target sm_90\n.entry k() { teleport; }");
    ptx_requirements *needs = requirements_of(module);
    char *errors = render_diagnostics(ptx_requirements_errors(needs));

    ck_assert_uint_eq(ptx_diagnostics_error_count(ptx_requirements_errors(needs)), 1);
    ck_assert_ptr_nonnull(strstr(errors, ":1:1: warning: the module may need its PTX ISA 9.9"));
    free(errors);
    ptx_requirements_free(needs);
    ptx_module_free(module);
}
END_TEST

START_TEST(options_must_state_their_size)
{
    const ptx_requirements_options unsized = {0};
    ptx_module *module = parse_body("");
    ptx_requirements *needs;

    ck_assert_int_eq(ptx_requirements_new(module, &unsized, &needs), PTX_ERROR_ARGUMENT);
    ck_assert_ptr_null(needs);
    ptx_module_free(module);
}
END_TEST

static ptx_status find_header(const ptx_allocator *allocator, void *text)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *module;
    ptx_requirements *needs = NULL;
    ptx_status status = ptx_parse(text, strlen(text), &options, &module);

    if (status == PTX_OK)
        status = ptx_requirements_new(module, NULL, &needs);
    ptx_requirements_free(needs);
    ptx_module_free(module);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_value)
{
    char possible[] = ".entry k() {" WGMMA "}", conflicting[] = ".entry k() {" WGMMA TCGEN05 "}";

    fail_each_allocation(find_header, possible);
    fail_each_allocation(find_header, conflicting);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_body_needs_its_known_header, 0, COUNT_OF(bodies));
    tcase_add_loop_test(tests, a_module_needs_its_known_header_whatever_it_declares, 0,
                        COUNT_OF(modules));
    tcase_add_test(tests, the_checker_takes_each_header_and_not_the_version_before);
    tcase_add_loop_test(tests, a_module_that_no_header_saves_says_why, 0, COUNT_OF(impossible));
    tcase_add_test(tests, errors_in_a_newer_module_come_with_a_warning);
    tcase_add_test(tests, options_must_state_their_size);
    tcase_add_test(tests, running_out_of_memory_is_an_error_value);
}
