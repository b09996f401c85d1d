/* The executor takes its memory from malloc(). This fails each call of that in turn. */
#include <ptx/run.h>
#include <string.h>

#include "failing_malloc.h"

const char test_suite_name[] = "run_malloc";

#ifdef CAN_FAIL_MALLOC

/* It has variables, a call, `alloca`, the heap, printf(), a copy in flight, fences, a race, a value
 * that nothing wrote, and at last a deadlock. */
static const char text[] = TEST_HEADER
    ".extern .func (.param .b64 r) malloc(.param .b64 n);\n"
    ".extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 values);\n"
    ".global .b8 format[3] = {104, 105, 0}; .global .u32 flag; .const .u32 one = 1;\n"
    ".func f() { .reg .b64 a; alloca.u64 a, 8; st.local.u32 [a], 0; }\n"
    ".entry k(.param .u64 data) { .reg .b64 a, b; .reg .b32 r; .reg .pred p; .shared .b32 s, t;\n"
    "ld.param.u64 a, [data]; mov.u32 r, %tid.x; st.shared.u32 [s], r; call f; call (b), malloc, "
    "(8);\n"
    "cvta.global.u64 b, format; call (r), vprintf, (b, 0); ld.u32 r, [a]; st.u32 [a+4], r;\n"
    "cp.async.ca.shared.global [s], [a], 4; cp.async.wait_all; bar.sync 0;\n"
    "atom.acq_rel.gpu.add.u32 r, [a], 1; fence.sc.gpu; ld.shared.u32 r, [t]; st.u32 [a+4], r;\n"
    "again: ld.volatile.u32 r, [flag]; setp.eq.u32 p, r, 0; @p bra again; }";

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ptx_status tried = (call);                                                           \
        if (tried != PTX_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Who watches the launch. */
typedef struct onlookers {
    ptx_run_debugger *debugger;
    ptx_status of_events; /* the first failure */
    size_t events;
} onlookers;

static void note(onlookers *them, ptx_status status)
{
    if (them->of_events == PTX_OK)
        them->of_events = status;
}

static void on_event(void *context, ptx_run_debugger *debugger, const ptx_run_event *event)
{
    onlookers *them = context;
    ptx_run_call call;

    if (event->kind == PTX_RUN_EVENT_LOAD)
        note(them, event->status);
    if (event->kind != PTX_RUN_EVENT_TICK || them->events++ > 0)
        return;
    note(them, ptx_run_debug_call(debugger, event->thread, 0, &call));
    note(them, ptx_run_debug_break(debugger, call.end - 32));
    note(them, ptx_run_debug_watch(debugger, (ptx_run_watch){0, UINT64_MAX, true, true}));
    note(them, ptx_run_debug_step(debugger, event->thread, PTX_RUN_STEP_LANE));
}

static void on_cost(void *context, const ptx_run_cost *cost)
{
    (void)context, (void)cost;
}

static ptx_status attach(ptx_run_device *device, onlookers *them)
{
    const ptx_run_profile_options options = {.size = sizeof options, .on_cost = on_cost};
    ptx_run_profile *profile;

    TRY(ptx_run_debugger_new(device, PTX_RUN_ALL_EVENTS, on_event, them, &them->debugger));
    TRY(ptx_run_profile_begin(device, &options, &profile));
    return ptx_run_sample_begin(profile, 1);
}

static ptx_status use(ptx_run_device *device)
{
    static uint32_t mapped[2] = {1, 2};
    ptx_run_module *module;
    ptx_run_address data, managed, view;
    uint64_t texture;
    const ptx_run_launch_options launch = {.size = sizeof launch,
                                           .grid = {1, 1, 1},
                                           .block = {2, 1, 1},
                                           .cooperative = true,
                                           .packed_arguments = &data,
                                           .packed_size = sizeof data};

    TRY(ptx_run_module_load(device, text, strlen(text), NULL, &module, NULL));
    TRY(ptx_run_allocate(device, PTX_RUN_MEMORY_DEVICE, sizeof mapped, "data", &data));
    TRY(ptx_run_allocate(device, PTX_RUN_MEMORY_MANAGED, sizeof mapped, NULL, &managed));
    TRY(ptx_run_map(device, mapped, sizeof mapped, false, "mapped", &view));
    TRY(ptx_run_write(device, data, mapped, sizeof mapped));
    TRY(ptx_run_read(device, mapped, data, sizeof mapped));
    TRY(ptx_run_texture_new(device,
                            &(ptx_run_texture_options){sizeof(ptx_run_texture_options), data,
                                                       .width = 2, .channels = 1,
                                                       .channel_bytes = 4},
                            &texture));
    return ptx_run_launch(ptx_run_kernel_find(module, "k"), &launch);
}

static bool has_all_findings(ptx_run_device *device)
{
    uint32_t kinds = 0;

    for (size_t i = 0; i < ptx_run_finding_count(device); i++)
        kinds |= ptx_run_finding_at(device, i)->kind;
    return kinds == (PTX_RUN_RACE | PTX_RUN_UNINITIALIZED | PTX_RUN_DEADLOCK);
}

/* With one failure, and with no memory from that call on; then both again under a debugger and a
 * profile. */
START_TEST(a_failed_malloc_is_a_lack_of_memory_and_leaks_nothing)
{
    const ptx_run_device_options options = {.size = sizeof options, .jobs = 1};
    size_t refusals = 0;

    keeps_failing = _i % 2;
    for (size_t call = 1, unused = 0; unused == 0; call++) {
        const size_t blocks = live_blocks;
        ptx_run_device *device;
        onlookers them = {0};

        calls_left = call;

        ptx_status status = ptx_run_device_new(&options, &device);

        status = status == PTX_OK && _i >= 2 ? attach(device, &them) : status;
        status = status == PTX_OK ? use(device) : status;
        status = them.of_events != PTX_OK ? them.of_events : status;
        unused = calls_left;
        calls_left = 0;
        is_exhausted = false;

        const bool is_complete = status == PTX_ERROR_FAULT && has_all_findings(device);

        ptx_run_debugger_free(them.debugger);
        ptx_run_device_free(device);

        const size_t leaked = live_blocks - blocks;

        refusals += status == PTX_ERROR_MEMORY;
        ck_assert_msg(is_complete || (status == PTX_ERROR_MEMORY && unused == 0), "call %zu: %s",
                      call, ptx_status_message(status));
        ck_assert_msg(leaked == 0, "call %zu leaks %zu blocks", call, leaked);
    }
    ck_assert_uint_gt(refusals, 50);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_malloc_is_a_lack_of_memory_and_leaks_nothing, 0, 4);
}

#endif
