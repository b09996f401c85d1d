/* Random kernels must harm nothing, and give one result however they are run or rewritten.
 * RANDOM_KERNELS=N runs more of them. */
#include <stdlib.h>
#include <string.h>

#include "../run/random_kernel.h"
#include "support/harness.h"

/* The example's pass, with the names that this program has too put out of the way. */
#define main example_main
#define parse_file example_parse_file
int main(int argc, char **argv);
#include "../../examples/dead_code.c" /* NOLINT(bugprone-suspicious-include) */
#undef parse_file
#undef main

const char test_suite_name[] = "run_random";

enum {
    KERNELS = 80,
    MAX_THROWS = 200
};

static uint64_t kernel_count(void)
{
    const char *asked = getenv("RANDOM_KERNELS");

    return asked ? strtoull(asked, NULL, 10) : KERNELS;
}

/* Short ones more often have no finding. */
static random_kernel kernel_of_seed(uint64_t seed)
{
    uint8_t throws[MAX_THROWS];

    return random_kernel_of(dice_of_seed(seed, throws, MAX_THROWS >> seed % 4));
}

START_TEST(a_kernel_gives_one_result_however_it_is_run)
{
    const uint64_t count = kernel_count();
    random_tally tally = {0};

    for (uint64_t seed = 0; seed < count; seed++) {
        const random_kernel kernel = kernel_of_seed(seed);
        const char *complaint = random_kernel_judge(&kernel, &tally);

        if (complaint)
            fputs(kernel.text, stderr);
        ck_assert_msg(!complaint, "kernel %lu: %s", (unsigned long)seed, complaint);
        free(kernel.text);
    }
    ck_assert_uint_gt(tally.with_shuffle, count / 20);
    ck_assert_uint_gt(tally.with_checks, count / 2);
    ck_assert_uint_lt(tally.with_checks, count);
}
END_TEST

static ptx_module *without_dead_code(ptx_module *module)
{
    remove_dead_code(module);
    return module;
}

static ptx_module *stripped(ptx_module *module)
{
    assert_ok(ptx_strip_debug(module));
    return module;
}

static ptx_module *cut_down(ptx_module *module)
{
    assert_ok(ptx_keep_only(module, "k"));
    return module;
}

/* The other module comes first, and has private names that this one has too. */
static ptx_module *linked(ptx_module *module)
{
    ptx_module *other =
        parse_text(TEST_HEADER ".const .u32 table[4]; .func twice() { trap; }\n"
                               ".entry other() { .loc 1 1 1\n call twice; }\n.file 1 \"o.cu\"\n");
    ptx_module *both;

    assert_ok(ptx_link((ptx_link_input[]){{other, "o"}, {module, "k"}}, 2, NULL, &both, NULL));
    ptx_module_free(other);
    ptx_module_free(module);
    return both;
}

/* Each takes the module over. */
static ptx_module *(*const rewrites[])(ptx_module *) = {without_dead_code, stripped, cut_down,
                                                        linked};

START_TEST(a_kernel_gives_the_same_result_after_a_rewrite)
{
    static random_run before, after;
    const uint64_t count = kernel_count() / 2;
    uint64_t compared = 0;

    for (uint64_t seed = 0; seed < count; seed++) {
        random_kernel kernel = kernel_of_seed(seed);
        ptx_module *module = rewrites[_i](parse_text(kernel.text));

        random_kernel_run(&kernel, &before);
        free(kernel.text);
        kernel.text = print_node(module, ptx_module_root(module), PTX_PRINT_CANONICAL);
        random_kernel_run(&kernel, &after);
        /* A wild address may find what a rewrite has moved. */
        if (before.has_ended && !kernel.is_wild) {
            ck_assert_msg(after.has_ended &&
                              memcmp(before.results, after.results, sizeof after.results) == 0,
                          "kernel %lu", (unsigned long)seed);
            compared++;
        }
        ptx_module_free(module);
        free(kernel.text);
    }
    ck_assert_uint_gt(compared, count / 4);
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv("RANDOM_KERNELS"))
        tcase_set_timeout(tests, 0);
    tcase_add_test(tests, a_kernel_gives_one_result_however_it_is_run);
    tcase_add_loop_test(tests, a_kernel_gives_the_same_result_after_a_rewrite, 0,
                        sizeof rewrites / sizeof rewrites[0]);
}
