/* The executor takes its memory from malloc(). This fails each call of that in turn. */
#include <ptx/run.h>
#include <string.h>

#include "failing_malloc.h"

const char test_suite_name[] = "run_malloc";

#ifdef CAN_FAIL_MALLOC

/* It has variables, a call, `alloca`, the heap, printf(), a race, and at last a deadlock. */
static const char text[] = TEST_HEADER
    ".extern .func (.param .b64 r) malloc(.param .b64 n);\n"
    ".extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 values);\n"
    ".global .b8 format[3] = {104, 105, 0}; .global .u32 flag; .const .u32 one = 1;\n"
    ".func f() { .reg .b64 a; alloca.u64 a, 8; st.local.u32 [a], 0; }\n"
    ".entry k(.param .u64 data) { .reg .b64 a, b; .reg .b32 r; .reg .pred p; .shared .b32 s;\n"
    "ld.param.u64 a, [data]; mov.u32 r, %tid.x; st.shared.u32 [s], r; call f; call (b), malloc, "
    "(8);\n"
    "cvta.global.u64 b, format; call (r), vprintf, (b, 0); ld.u32 r, [a]; st.u32 [a+4], r;\n"
    "again: ld.volatile.u32 r, [flag]; setp.eq.u32 p, r, 0; @p bra again; }";

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ptx_status tried = (call);                                                           \
        if (tried != PTX_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

static ptx_status use(ptx_run_device *device)
{
    static uint32_t mapped[2] = {1, 2};
    ptx_run_module *module;
    ptx_run_address data, managed, view;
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
    return ptx_run_launch(ptx_run_kernel_find(module, "k"), &launch);
}

static bool ends_in_deadlock(ptx_run_device *device)
{
    const ptx_run_finding *last = ptx_run_finding_at(device, ptx_run_finding_count(device) - 1);

    return last && last->kind == PTX_RUN_DEADLOCK;
}

/* With one failure, and with no memory from that call on. */
START_TEST(a_failed_malloc_is_a_lack_of_memory_and_leaks_nothing)
{
    const ptx_run_device_options options = {.size = sizeof options, .jobs = 1};
    size_t refusals = 0;

    keeps_failing = _i;
    for (size_t call = 1, unused = 0; unused == 0; call++) {
        const size_t blocks = live_blocks;
        ptx_run_device *device;

        calls_left = call;

        ptx_status status = ptx_run_device_new(&options, &device);

        status = status == PTX_OK ? use(device) : status;
        unused = calls_left;
        calls_left = 0;
        is_exhausted = false;

        const bool is_complete = status == PTX_ERROR_FAULT && ends_in_deadlock(device);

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
    tcase_add_loop_test(tests, a_failed_malloc_is_a_lack_of_memory_and_leaks_nothing, 0, 2);
}

#endif
