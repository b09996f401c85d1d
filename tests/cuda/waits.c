/* Work that waits for the host or for other work. tests/cli/cuda_test.sh runs this under ptx-run.
 */
#include <pthread.h>
#include <unistd.h>

#include "../unit/sanitizers.h"
#include "cuda/api/driver.h"
#include "kernels.h"

const char test_suite_name[] = "cuda_waits";

enum {
    NON_BLOCKING = 1,
    ROUNDS = 20
};

#define RELAY(name, ...)                                                                           \
    ".entry " name "(.param .u64 in, .param .u64 out, .param .u32 rounds) {\n"                     \
    "  .reg .b64 a, b, t, u; .reg .b32 i, n, v, tries; .reg .pred p, q;\n"                         \
    "  ld.param.u64 a, [in]; ld.param.u64 b, [out]; ld.param.u32 n, [rounds];\n"                   \
    "  mov.u32 i, 1; mov.u32 tries, 0; mov.u64 t, %globaltimer;\n"                                 \
    "again: ld.volatile.u32 v, [a]; setp.lt.u32 p, v, i;" __VA_ARGS__ "@p bra again;\n"            \
    "  red.release.sys.add.u32 [b], 1; add.u32 i, i, 1; setp.le.u32 p, i, n; @p bra again; }\n"

/* For i from 1 to `rounds`, each waits until `*in` is at least i, and adds 1 to `*out`. */
static const char *const relays[] = {"plain", "counting", "timed", "working"};
static const char kernels[] = KERNELS /* clang-format off */
    RELAY("plain", "")
    RELAY("counting", "add.u32 tries, tries, 1; setp.gt.u32 q, tries, 99; @q nanosleep.u32 9;")
    RELAY("timed", "mov.u64 u, %globaltimer; sub.u64 u, u, t; setp.gt.u64 q, u, 2000000000; @q ret;")
    RELAY("working", "@!p bra done; mov.u32 tries, 0; work: add.u32 tries, tries, 1;"
                     "setp.lt.u32 q, tries, 20000; @q bra work; done:");
/* clang-format on */

static cuda_module *module;
static cuda_function *relay, *step;
static cuda_stream *one, *two;
static uint32_t *host;      /* four words of zeroes */
static cuda_address device; /* likewise */

#define HOST(index) address_of(&host[index])

static void start(int kind)
{
    cuda_context *context;

    OK(cuInit(0));
    OK(cuCtxCreate_v2(&context, 0, 0));
    OK(cuModuleLoadData(&module, kernels));
    OK(cuModuleGetFunction(&relay, module, relays[kind]));
    OK(cuModuleGetFunction(&step, module, "step"));
    OK(cuStreamCreate(&one, 0));
    OK(cuStreamCreate(&two, 0));
    OK(cuMemAllocHost_v2((void **)&host, 16));
    OK(cuMemAlloc_v2(&device, 16));
    OK(cuMemsetD32_v2(HOST(0), 0, 4));
    OK(cuMemsetD32_v2(device, 0, 4));
}

static void launch_relay(cuda_stream *stream, cuda_address in, cuda_address out, uint32_t rounds)
{
    OK(cuLaunchKernel(relay, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&in, &out, &rounds}, NULL));
}

/* The word becomes `factor` times itself, plus 1. */
static void launch_step(cuda_stream *stream, cuda_address word, uint32_t factor)
{
    OK(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&factor, &word}, NULL));
}

static void set_flag(uint32_t value)
{
    __atomic_store_n(&host[0], value, __ATOMIC_RELEASE);
}

static uint32_t value_at(cuda_address address)
{
    uint32_t value;

    OK(cuMemcpyDtoH_v2(&value, address, sizeof value));
    return value;
}

START_TEST(the_thread_that_launched_a_kernel_can_release_it)
{
    start(_i);
    OK(cuLaunchKernel(relay, 3, 1, 1, 40, 1, 1, 0, NULL,
                      (void *[]){&(cuda_address){HOST(0)}, &device, &(uint32_t){1}}, NULL));
    launch_step(NULL, device, 2);
    OK(cuMemsetD32_v2(device + 4, 7, 1));
    assert_status(cuStreamQuery(NULL), NOT_READY);
    set_flag(1);
    ck_assert_uint_eq(value_at(device), 2 * 120 + 1);
    ck_assert_uint_eq(value_at(device + 4), 7);
    OK(cuStreamQuery(NULL));
}
END_TEST

START_TEST(a_kernel_answers_a_host_that_makes_no_calls)
{
    start(0);
    launch_relay(one, HOST(0), HOST(1), ROUNDS);
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        set_flag(round);
        while (__atomic_load_n(&host[1], __ATOMIC_ACQUIRE) != round)
            usleep(100);
    }
    OK(cuStreamSynchronize(one));
}
END_TEST

START_TEST(kernels_of_two_streams_take_turns)
{
    start(_i);
    launch_relay(one, device, device + 4, ROUNDS);
    launch_relay(two, device + 4, device, ROUNDS);
    OK(cuStreamCreate(&two, 0));
    OK(cuMemcpyHtoDAsync_v2(device, &(uint32_t){1}, 4, two));
    OK(cuCtxSynchronize());
    ck_assert_uint_eq(value_at(device), ROUNDS + 1);
}
END_TEST

static void note_word(cuda_stream *stream, cuda_status status, void *seen)
{
    (void)stream;
    *(uint32_t *)seen = status == STATUS_OK ? host[1] : status;
}

START_TEST(only_what_follows_a_kernel_waits_with_it)
{
    cuda_stream *free_running;
    cuda_event *event;
    uint32_t seen = 0;

    start(0);
    OK(cuStreamCreate(&free_running, NON_BLOCKING));
    OK(cuEventCreate(&event, 0));
    launch_relay(one, HOST(0), HOST(1), 1);
    OK(cuEventRecord(event, one));
    OK(cuStreamDestroy_v2(one));
    launch_step(two, HOST(2), 1);
    OK(cuStreamSynchronize(two));
    launch_step(NULL, HOST(1), 10);
    launch_step(two, HOST(1), 10);
    OK(cuStreamAddCallback(two, note_word, &seen, 0));
    launch_step(free_running, HOST(2), 1);
    OK(cuStreamQuery(free_running));
    OK(cuStreamWaitEvent(free_running, event, 0));
    launch_step(free_running, HOST(2), 1);
    assert_status(cuEventQuery(event), NOT_READY);
    assert_status(cuEventElapsedTime_v2(&(float){0}, event, event), NOT_READY);
    ck_assert(host[1] == 0 && host[2] == 2);
    set_flag(1);
    OK(cuEventSynchronize(event));
    OK(cuMemFree_v2(device));
    ck_assert(seen == 111 && host[2] == 3);
}
END_TEST

START_TEST(a_branch_of_a_graph_can_wait_for_another)
{
    cuda_event *event;
    cuda_graph *graph, *executable;

    start(0);
    OK(cuEventCreate(&event, 0));
    OK(cuStreamBeginCapture_v2(one, 0));
    OK(cuEventRecord(event, one));
    OK(cuStreamWaitEvent(two, event, 0));
    launch_relay(one, device, device + 4, 1);
    launch_relay(two, HOST(0), device, 1);
    OK(cuEventRecord(event, two));
    OK(cuStreamWaitEvent(one, event, 0));
    launch_step(one, device + 4, 10);
    OK(cuStreamEndCapture(one, &graph));
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    OK(cuGraphLaunch(executable, one));
    OK(cuGraphLaunch(executable, two));
    OK(cuGraphExecDestroy(executable));
    set_flag(1);
    ck_assert_uint_eq(value_at(device + 4), 121);
}
END_TEST

static const struct {
    unsigned flags;
    uint32_t value, holds, releases;
} conditions[] = {
    {0, 0xfffffff0, 0xffffffef, 3}, {1, 5, 6, 5}, {2, 6, 9, 4}, {3, 0xffff0000, 0xffff, 0xfffe}};

START_TEST(a_stream_waits_for_a_value)
{
    start(0);
    OK(cuStreamWriteValue32_v2(two, device, conditions[_i].holds, 0));
    OK(cuStreamWaitValue32_v2(one, device, conditions[_i].value, conditions[_i].flags));
    OK(cuStreamWaitValue64_v2(one, HOST(0), 1, 0));
    OK(cuStreamWriteValue64_v2(one, device + 8, UINT64_C(9) << 32, 0));
    set_flag(1);
    assert_status(cuStreamQuery(one), NOT_READY);
    OK(cuStreamWriteValue32_v2(two, device, conditions[_i].releases, 0));
    ck_assert_uint_eq(value_at(device + 12), 9);
    assert_status(cuStreamWaitValue64_v2(one, device + 4, 0, 0), INVALID_VALUE);
}
END_TEST

static void *step_later(void *context)
{
    usleep(50000);
    cuCtxSetCurrent(context);
    cuLaunchKernel_ptsz(step, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&(uint32_t){1}, &device}, NULL);
    return NULL;
}

START_TEST(another_thread_can_launch_what_one_waits_for)
{
    cuda_context *context;
    pthread_t thread;

    start(0);
    OK(cuCtxGetCurrent(&context));
    OK(cuLaunchKernel_ptsz(relay, 1, 1, 1, 1, 1, 1, 0, NULL,
                           (void *[]){&device, &(cuda_address){HOST(1)}, &(uint32_t){1}}, NULL));
    ck_assert_int_eq(pthread_create(&thread, NULL, step_later, context), 0);
    OK(cuStreamSynchronize(NULL));
    ck_assert_uint_eq(host[1], 1);
    pthread_join(thread, NULL);
}
END_TEST

START_TEST(a_timeout_expires_when_nothing_else_can_happen)
{
    start(2);
    launch_relay(one, HOST(0), device, 1);
    ck_assert_uint_eq(value_at(device), 0);
}
END_TEST

START_TEST(a_timeout_follows_the_real_clock_while_the_host_is_busy)
{
    start(2);
    launch_relay(one, HOST(0), device, 1);
    usleep(200000);
    assert_status(cuStreamQuery(one), NOT_READY);
    while (cuStreamQuery(one) == STATUS_NOT_READY)
        usleep(10000);
    ck_assert_uint_eq(value_at(device), 0);
}
END_TEST

START_TEST(a_kernel_cannot_be_released_from_its_own_stream)
{
    uint32_t seen = 0;

    start(0);
    launch_relay(two, device + 4, HOST(2), 1);
    launch_relay(one, device, HOST(1), 1);
    launch_step(one, device, 1);
    OK(cuStreamAddCallback(one, note_word, &seen, 0));

    cuda_status status;

    do
        status = _i ? cuStreamQuery(one) : cuStreamSynchronize(one);
    while (_i && status == STATUS_NOT_READY && usleep(1000) == 0);
    assert_status(status, LAUNCH_TIMEOUT);
    assert_status(seen, LAUNCH_TIMEOUT);
}
END_TEST

START_TEST(a_value_that_never_comes_is_a_deadlock)
{
    start(0);
    OK(cuStreamWaitValue32_v2(one, device, 1, 0));
    assert_status(cuCtxSynchronize(), LAUNCH_TIMEOUT);
}
END_TEST

#ifndef HAS_THREAD_SANITIZER /* which has a thread of its own */
START_TEST(a_host_that_waits_cannot_release_a_kernel)
{
    start(0);
    launch_relay(one, HOST(0), device, 1);
    assert_status(cuMemcpyDtoHAsync_v2(&(uint32_t){0}, device, 4, one), LAUNCH_TIMEOUT);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_thread_that_launched_a_kernel_can_release_it, 0, 4);
    tcase_add_test(tests, a_kernel_answers_a_host_that_makes_no_calls);
    tcase_add_loop_test(tests, kernels_of_two_streams_take_turns, 0, 2);
    tcase_add_test(tests, only_what_follows_a_kernel_waits_with_it);
    tcase_add_test(tests, a_branch_of_a_graph_can_wait_for_another);
    tcase_add_loop_test(tests, a_stream_waits_for_a_value, 0, 4);
    tcase_add_test(tests, another_thread_can_launch_what_one_waits_for);
    tcase_add_test(tests, a_timeout_expires_when_nothing_else_can_happen);
    tcase_add_test(tests, a_timeout_follows_the_real_clock_while_the_host_is_busy);
    tcase_add_loop_test(tests, a_kernel_cannot_be_released_from_its_own_stream, 0, 2);
    tcase_add_test(tests, a_value_that_never_comes_is_a_deadlock);
#ifndef HAS_THREAD_SANITIZER
    tcase_add_test(tests, a_host_that_waits_cannot_release_a_kernel);
#endif
}
