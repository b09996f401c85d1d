/* The executor judges the examples of the correctness rules. docs/lint-rules.md explains each 0
 * below. */
#include <stdio.h>
#include <string.h>

#include "../run/rig.h"

const char test_suite_name[] = "run_rules";

static const struct trial {
    const char *rule;
    uint32_t threads;  /* 0 if the example has no kernel */
    ptx_run_kind kind; /* of the bad example's first finding; 0 if it has none */
} trials[] = {
    {"address-space-mismatch", 1, PTX_RUN_OUT_OF_BOUNDS},
    {"misaligned-access", 1, PTX_RUN_MISALIGNED},
    {"out-of-bounds", 1, PTX_RUN_OUT_OF_BOUNDS},
    {"uninit-read", 1, PTX_RUN_UNINITIALIZED},
    {"missing-barrier", 64, PTX_RUN_RACE},
    {"divergent-barrier", 64, PTX_RUN_RACE},
    {"divergent-aligned", 128, PTX_RUN_SYNC},
    {"bad-warp-operand", 32, PTX_RUN_SYNC},
    {"wgmma-sync", 128, PTX_RUN_RACE},
    {"cp-async-wait", 1, PTX_RUN_RACE},
    {"missing-proxy-fence", 1, PTX_RUN_RACE},
    {"bulk-copy-wait", 1, PTX_RUN_RACE},
    {"tcgen05-wait", 0, 0},
    {"tensor-memory-bounds", 0, 0},
    {"uninit-mbarrier", 128, PTX_RUN_RACE},
    {"cluster-lifetime", 1, PTX_RUN_RACE},
    {"setmaxnreg-ignored", 128, 0},
    {"atomic-on-local", 1, PTX_RUN_OUT_OF_BOUNDS},
    {"call-prototype-mismatch", 1, PTX_RUN_OUT_OF_BOUNDS},
    {"missing-return-value", 1, PTX_RUN_UNINITIALIZED},
};

static const struct trial *trial_of(const ptx_rule *rule)
{
    for (size_t i = 0; i < sizeof trials / sizeof trials[0]; i++) {
        if (strcmp(trials[i].rule, ptx_rule_name(rule)) == 0)
            return &trials[i];
    }
    return NULL;
}

/* The arguments are the address of some zeroes, and two descriptors of a matrix in shared memory.
 */
static void assert_finds(const struct trial *trial, const char *example, ptx_run_kind kind)
{
    static uint64_t zeroes[16];
    char text[4096];
    ptx_run_device *device;
    ptx_run_module *module;
    ptx_run_address arguments[3] = {0, 0x40, 0x40};
    /* Some examples are short because they fill no tile. */
    const ptx_run_device_options options = {
        .size = sizeof options,
        .jobs = 1,
        .unchecked = trial->kind == PTX_RUN_UNINITIALIZED ? 0 : PTX_RUN_UNINITIALIZED};

    snprintf(text, sizeof text, TEST_HEADER "%s", example);
    assert_ok(ptx_run_device_new(&options, &device));
    assert_ok(ptx_run_module_load(device, text, strlen(text), NULL, &module, NULL));
    assert_ok(ptx_run_allocate(device, PTX_RUN_MEMORY_DEVICE, sizeof zeroes, NULL, arguments));
    assert_ok(ptx_run_write(device, arguments[0], zeroes, sizeof zeroes));

    ptx_run_kernel *kernel = ptx_run_kernel_at(module, 0);
    const uint32_t blocks = ptx_run_kernel_describe(kernel)->required_cluster.x;
    const ptx_run_launch_options launch = {.size = sizeof launch,
                                           .grid = {blocks ? blocks : 1, 1, 1},
                                           .block = {trial->threads, 1, 1},
                                           .dynamic_shared = 1024,
                                           .packed_arguments = arguments,
                                           .packed_size = sizeof arguments};

    ck_assert_int_ne(ptx_run_launch(kernel, &launch), PTX_ERROR_ARGUMENT);

    const ptx_run_finding *first = ptx_run_finding_at(device, 0);

    ck_assert_msg((first ? first->kind : 0) == kind, "%s: %s [%s]", trial->rule,
                  first ? first->message : "no finding",
                  first ? ptx_run_kind_name(first->kind) : "");
    ptx_run_device_free(device);
}

START_TEST(a_bad_example_goes_wrong_when_it_runs_and_a_good_one_does_not)
{
    const ptx_rule *rule = ptx_rule_at((size_t)_i);
    const struct trial *trial = trial_of(rule);

    ck_assert_msg(trial || strcmp(ptx_rule_group(rule), "correctness") != 0, "%s has no trial",
                  ptx_rule_name(rule));
    if (trial && trial->threads > 0) {
        assert_finds(trial, ptx_rule_bad_example(rule), trial->kind);
        assert_finds(trial, ptx_rule_good_example(rule), 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bad_example_goes_wrong_when_it_runs_and_a_good_one_does_not, 0,
                        (int)ptx_rule_count());
}
