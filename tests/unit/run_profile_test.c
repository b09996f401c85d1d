/* Profiles. Each expected count is worked out by hand from the kernel. */
#include <stdio.h>
#include <string.h>

#include "../run/rig.h"

enum {
    PROLOGUE = 6 /* the instructions that the rig puts before a body */
};

#define SHARED ".shared .align 128 .b8 tile[8192];"

static uint64_t read_named(ptx_run_profile *profile, uint32_t number, const char *name)
{
    uint64_t value;

    assert_ok(ptx_run_sample_read(profile, number, ptx_run_counter_find(name), &value));
    return value;
}

static void sample(rig *it, ptx_run_profile *profile, uint32_t number, uint32_t blocks,
                   uint32_t threads)
{
    assert_ok(ptx_run_sample_begin(profile, number));
    assert_ok(rig_launch(it, blocks, threads));
    assert_ok(ptx_run_sample_end(profile));
}

typedef struct expectation {
    const char *name;
    uint64_t value;
} expectation;

static void check_counts(const char *outside, const char *body, uint32_t threads,
                         const expectation *expected)
{
    rig *it = rig_new(NULL, outside, body);
    ptx_run_profile *profile;

    assert_ok(ptx_run_profile_begin(it->device, NULL, &profile));
    sample(it, profile, 0, 1, threads);
    for (; expected->name; expected++)
        ck_assert_msg(read_named(profile, 0, expected->name) == expected->value,
                      "%s is %lu, not %lu, in: %s", expected->name,
                      read_named(profile, 0, expected->name), expected->value, body);
    rig_free(it);
}

#define assert_counts(outside, body, threads, ...)                                                 \
    check_counts(outside, body, threads, (const expectation[]){__VA_ARGS__, {0}})

START_TEST(the_counters_of_instructions_keep_their_static_names)
{
    size_t shared = 0;

    for (size_t i = 0; i < ptx_counter_count(); i++) {
        const ptx_counter *fixed = ptx_counter_at(i);
        const ptx_run_counter *executed = ptx_run_counter_find(ptx_counter_name(fixed));

        ck_assert_int_eq(executed != NULL, ptx_counter_unit_of(fixed) == PTX_UNIT_INSTRUCTIONS);
        shared += executed != NULL;
    }
    ck_assert_uint_gt(ptx_run_counter_count(), shared);
    for (size_t i = 0; i < ptx_run_counter_count(); i++)
        ck_assert_uint_eq(ptx_run_counter_at(i)->index, i);
    ck_assert_ptr_null(ptx_run_counter_at(ptx_run_counter_count()));
    ck_assert_str_eq(ptx_run_counter_nearest("sektors")->name, "sectors");
}
END_TEST

START_TEST(a_thread_executes_an_instruction_only_if_its_guard_holds)
{
    assert_counts(
        "",
        "setp.lt.u32 %p1, %thread, 5; @%p1 mov.u32 %r2, %laneid; @%p1 st.global.u32 [%mine], %r2;",
        40, {"instructions", 40 * (PROLOGUE + 1) + 10}, {"stores.global.32", 5},
        {"warp_instructions", 2 * (PROLOGUE + 3)}, {"active_lanes", 40 * (PROLOGUE + 3)},
        {"global_accesses", 1}, {"threads", 40}, {"launches", 1});
}
END_TEST

START_TEST(each_sector_of_an_access_counts_once)
{
    assert_counts("", "ld.global.u32 %r2, [%mine];", 32, {"sectors", 4}, {"bytes", 128});
    assert_counts("", "ld.global.u32 %r2, [%mine+4];", 32, {"sectors", 5});
    assert_counts("", "ld.u32 %r2, [%data];", 64, {"sectors", 2}, {"loads.generic", 64},
                  {"bytes.global.read", 256}, {"global_accesses", 2});
    assert_counts("",
                  "and.b32 %r2, %thread, 3; xor.b32 %r2, %r2, 2; mad.wide.u32 %rd1, %r2, 64, %data;"
                  "red.global.add.u32 [%rd1], 1;",
                  32, {"sectors", 4}, {"bytes.global.read", 128}, {"bytes.global.written", 128});
}
END_TEST

START_TEST(lanes_of_a_generic_access_count_in_their_own_spaces)
{
    assert_counts(SHARED,
                  "cvta.shared.u64 %rd1, tile; and.b32 %r2, %thread, 1; setp.eq.u32 %p1, %r2, 0;"
                  "selp.b64 %rd1, %rd1, %mine, %p1; st.u32 [%rd1], 0;",
                  32, {"sectors", 4}, {"shared_accesses", 1}, {"global_accesses", 1},
                  {"bytes.shared.written", 64}, {"bytes.global.written", 64});
    assert_counts(
        ".const .u32 c = 1;", ".local .u64 l; st.local.u64 [l], %data; ld.const.u32 %r2, [c];", 32,
        {"bytes.local.written", 256}, {"bytes.const", 128}, {"bytes", 384}, {"sectors", 0});
}
END_TEST

START_TEST(conflicts_are_the_passes_beyond_the_fewest)
{
    static const struct {
        const char *store;
        unsigned stride, conflicts;
    } cases[] = {{"u32 [%r3], 0", 4, 0},          {"u32 [%r3], 0", 0, 0},
                 {"u32 [%r3], 0", 8, 1},          {"u32 [%r3], 0", 128, 31},
                 {"u32 [%r3], 0", 132, 0},        {"u8 [%r3], 0", 1, 0},
                 {"u64 [%r3], 0", 8, 0},          {"u64 [%r3], 0", 16, 2},
                 {"v2.u64 [%r3], {0, 0}", 16, 0}, {"v2.u64 [%r3], {0, 0}", 128, 28}};
    char body[256];

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        snprintf(body, sizeof body,
                 "mov.u32 %%r2, tile; mad.lo.u32 %%r3, %%thread, %u, %%r2; st.shared.%s;",
                 cases[i].stride, cases[i].store);
        assert_counts(SHARED, body, 32, {"bank_conflicts", cases[i].conflicts},
                      {"shared_accesses", 1});
    }
}
END_TEST

START_TEST(an_asynchronous_copy_counts_where_it_starts)
{
    assert_counts(SHARED,
                  "mov.u32 %r2, tile; mad.lo.u32 %r3, %thread, 8, %r2;"
                  "cp.async.ca.shared.global [%r3], [%mine], 4; cp.async.wait_all;",
                  32, {"sectors", 4}, {"bank_conflicts", 1}, {"bytes.global.read", 128},
                  {"bytes.shared.written", 128});
}
END_TEST

START_TEST(a_branch_diverges_only_if_lanes_part)
{
    assert_counts(
        "", "setp.lt.u32 %p1, %thread, 40; @%p1 bra over; add.u32 %r2, %r1, 1; over: ret;", 96,
        {"divergent_branches", 1}, {"branches", 40}, {"warp_instructions", 3 * (PROLOGUE + 3) + 2});
    assert_counts("",
                  "and.b32 %r2, %thread, 1; same: .branchtargets a, a; brx.idx %r2, same;"
                  "a: apart: .branchtargets b, c; brx.idx %r2, apart; b: mov.u32 %r2, 0; c: ret;",
                  32, {"divergent_branches", 1}, {"branches", 64});
}
END_TEST

START_TEST(lanes_that_wait_for_others_to_exit_count_once)
{
    assert_counts("",
                  "setp.lt.u32 %p1, %thread, 8; @%p1 bra late; bar.sync 0; bar.warp.sync -1; ret;"
                  "late: add.u32 %r2, %r1, 1; exit;",
                  32, {"instructions.sync", 48});
    assert_counts("",
                  "setp.lt.u32 %p1, %thread, 8; @!%p1 bra late; bar.sync 0; bar.warp.sync -1; ret;"
                  "late: add.u32 %r2, %r1, 1; exit;",
                  32, {"instructions.sync", 16});
}
END_TEST

START_TEST(a_contended_lock_counts_the_same_with_any_jobs)
{
    uint64_t counts[2][256] = {{0}};

    for (int run = 0; run < 2; run++) {
        rig *it = rig_new(&(ptx_run_device_options){.jobs = run ? 4 : 1}, "",
                          "again: atom.acquire.cas.b32 %r2, [%data], 0, 1; setp.ne.u32 %p1, %r2, 0;"
                          "@%p1 bra again; atom.release.exch.b32 %r2, [%data], 0;");
        ptx_run_profile *profile;

        assert_ok(ptx_run_profile_begin(it->device, NULL, &profile));
        sample(it, profile, 0, 64, 32);
        ck_assert_uint_gt(read_named(profile, 0, "atomics"), 2 * 64 * 32);
        ck_assert_uint_eq(ptx_run_sample_copy(profile, 0, counts[run], 256),
                          ptx_run_counter_count());
        rig_free(it);
    }
    ck_assert_mem_eq(counts[0], counts[1], sizeof counts[0]);
}
END_TEST

START_TEST(samples_hold_their_own_launches)
{
    rig *it = rig_new(NULL, "", "");
    ptx_run_profile *profile;
    uint64_t value;

    assert_ok(ptx_run_profile_begin(it->device, NULL, &profile));
    sample(it, profile, 7, 2, 3);
    assert_ok(rig_launch(it, 1, 100));
    sample(it, profile, 0, 1, 5);
    assert_ok(ptx_run_sample_begin(profile, 7));
    ck_assert_int_eq(ptx_run_sample_begin(profile, 8), PTX_ERROR_CONFLICT);
    ck_assert(!ptx_run_sample_is_ready(profile, 7) && ptx_run_sample_is_ready(profile, 0));
    assert_ok(rig_launch(it, 1, 10));
    ptx_run_profile_end(profile);
    ck_assert_int_eq(ptx_run_sample_end(profile), PTX_ERROR_NOT_FOUND);
    ck_assert_int_eq(ptx_run_sample_begin(profile, 8), PTX_ERROR_CONFLICT);
    ck_assert_uint_eq(read_named(profile, 7, "threads"), 16);
    ck_assert_uint_eq(read_named(profile, 0, "threads"), 5);
    ptx_run_profile_reset(profile);
    ck_assert_int_eq(ptx_run_sample_read(profile, 0, ptx_run_counter_at(0), &value),
                     PTX_ERROR_NOT_FOUND);
    ptx_run_profile_free(profile);
    rig_free(it);
}
END_TEST

START_TEST(a_device_has_one_profile_at_a_time_with_its_own_counters)
{
    const ptx_run_counter *chosen[] = {ptx_run_counter_find("sectors"), NULL};
    ptx_run_profile_options options = {sizeof options, chosen, .counter_count = 2};
    rig *it = rig_new(NULL, "", "st.u32 [%mine], 1;");
    ptx_run_profile *profile, *second;
    uint64_t value;

    ck_assert_int_eq(ptx_run_profile_begin(it->device, &options, &profile), PTX_ERROR_ARGUMENT);
    options.counter_count = 1;
    assert_ok(ptx_run_profile_begin(it->device, &options, &profile));
    ck_assert_int_eq(ptx_run_profile_begin(it->device, NULL, &second), PTX_ERROR_CONFLICT);
    sample(it, profile, 0, 1, 32);
    ck_assert_uint_eq(read_named(profile, 0, "sectors"), 4);
    ck_assert_int_eq(ptx_run_sample_read(profile, 0, ptx_run_counter_find("stores"), &value),
                     PTX_ERROR_ARGUMENT);
    ptx_run_profile_free(profile);
    assert_ok(ptx_run_profile_begin(it->device, NULL, &second));
    rig_free(it);
}
END_TEST

static void list_cost(void *text, const ptx_run_cost *cost)
{
    const uint64_t calls = cost->values[ptx_run_counter_find("calls")->index];

    for (const ptx_run_frame *frame = cost->stack; cost->entries && frame; frame = frame->caller)
        sprintf((char *)text + strlen(text), "%s ", frame->function);
    if (cost->entries || calls)
        sprintf((char *)text + strlen(text), "%lu/%lu; ", cost->entries, calls);
}

START_TEST(costs_come_under_their_callers_with_recursion_folded)
{
    char text[256] = "";
    const ptx_run_profile_options options = {sizeof options, .on_cost = list_cost, .context = text};
    rig *it = rig_new(NULL,
                      ".func f(.reg .u32 n) { .reg .pred p; .reg .u32 m; setp.ne.u32 p, n, 0;"
                      "sub.u32 m, n, 1; @p call f, (m); }",
                      "call f, (3); call f, (0);");
    ptx_run_profile *profile;

    assert_ok(ptx_run_profile_begin(it->device, &options, &profile));
    sample(it, profile, 0, 1, 2);
    ck_assert_str_eq(text, "k 2/0; 0/2; 0/2; f k 2/0; 0/6; f k 2/0; ");
    rig_free(it);
}
END_TEST

START_TEST(a_stopped_launch_counts_up_to_its_fault)
{
    rig *it = rig_new(NULL, "", "trap; st.u32 [%mine], 1;");
    ptx_run_profile *profile;

    assert_ok(ptx_run_profile_begin(it->device, NULL, &profile));
    assert_ok(ptx_run_sample_begin(profile, 0));
    ck_assert_int_eq(rig_launch(it, 1, 1), PTX_ERROR_FAULT);
    assert_ok(ptx_run_sample_end(profile));
    ck_assert_uint_eq(read_named(profile, 0, "instructions"), PROLOGUE + 1);
    rig_free(it);
}
END_TEST

const char test_suite_name[] = "run_profile";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_counters_of_instructions_keep_their_static_names);
    tcase_add_test(tests, a_thread_executes_an_instruction_only_if_its_guard_holds);
    tcase_add_test(tests, each_sector_of_an_access_counts_once);
    tcase_add_test(tests, lanes_of_a_generic_access_count_in_their_own_spaces);
    tcase_add_test(tests, conflicts_are_the_passes_beyond_the_fewest);
    tcase_add_test(tests, an_asynchronous_copy_counts_where_it_starts);
    tcase_add_test(tests, a_branch_diverges_only_if_lanes_part);
    tcase_add_test(tests, lanes_that_wait_for_others_to_exit_count_once);
    tcase_add_test(tests, a_contended_lock_counts_the_same_with_any_jobs);
    tcase_add_test(tests, samples_hold_their_own_launches);
    tcase_add_test(tests, a_device_has_one_profile_at_a_time_with_its_own_counters);
    tcase_add_test(tests, costs_come_under_their_callers_with_recursion_folded);
    tcase_add_test(tests, a_stopped_launch_counts_up_to_its_fault);
}
