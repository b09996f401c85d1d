/* Counts the sectors that one kernel touches as its threads' stores move apart. */
#include <inttypes.h>
#include <ptx/run.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 32,
    LONGEST_STRIDE = 32
};

static const char text[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                           ".entry fill(.param .u64 data, .param .u32 stride) {\n"
                           "    .reg .b32 lane, step; .reg .b64 at;\n"
                           "    ld.param.u64 at, [data]; ld.param.u32 step, [stride];\n"
                           "    mov.u32 lane, %tid.x; mad.wide.u32 at, lane, step, at;\n"
                           "    st.global.u32 [at], lane;\n"
                           "}\n";

static void must(ptx_status status)
{
    if (status != PTX_OK) {
        fprintf(stderr, "profile: %s\n", ptx_status_message(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    const ptx_run_counter *sectors = ptx_run_counter_find("sectors");
    const ptx_run_profile_options wanted = {sizeof wanted, &sectors, .counter_count = 1};
    ptx_run_device *device;
    ptx_run_module *module;
    ptx_run_profile *profile;
    ptx_run_address data;
    uint32_t stride;
    const ptx_run_launch_options launch = {sizeof launch, .grid = {1, 1, 1},
                                           .block = {THREADS, 1, 1},
                                           .arguments = (const void *[]){&data, &stride}};

    must(ptx_run_device_new(NULL, &device));
    must(ptx_run_module_load(device, text, strlen(text), NULL, &module, NULL));
    must(ptx_run_allocate(device, PTX_RUN_MEMORY_DEVICE, (uint64_t)THREADS * LONGEST_STRIDE, "data",
                          &data));

    must(ptx_run_profile_begin(device, &wanted, &profile));
    for (stride = sizeof(uint32_t); stride <= LONGEST_STRIDE; stride *= 2) {
        must(ptx_run_sample_begin(profile, stride));
        must(ptx_run_launch(ptx_run_kernel_find(module, "fill"), &launch));
        must(ptx_run_sample_end(profile));
    }
    ptx_run_profile_end(profile);

    for (stride = sizeof(uint32_t); stride <= LONGEST_STRIDE; stride *= 2) {
        uint64_t count;

        must(ptx_run_sample_read(profile, stride, sectors, &count));
        printf("stride %2" PRIu32 ": %2" PRIu64 " sectors\n", stride, count);
    }
    ptx_run_device_free(device);
    return EXIT_SUCCESS;
}
