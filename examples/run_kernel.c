/* Runs a kernel on the CPU, and prints what it wrote or why it could not. */
#include <ptx/run.h>
#include <stdio.h>

static const char text[] = ".version 8.0\n"
                           ".target sm_80\n"
                           ".address_size 64\n"
                           ".entry squares(.param .u64 out) {\n"
                           "    .reg .b32 %i, %square;\n"
                           "    .reg .b64 %at;\n"
                           "    ld.param.u64 %at, [out];\n"
                           "    mov.u32 %i, %tid.x;\n"
                           "    mul.lo.u32 %square, %i, %i;\n"
                           "    mad.wide.u32 %at, %i, 4, %at;\n"
                           "    st.global.u32 [%at], %square;\n"
                           "}\n";

static ptx_status run(ptx_run_device *device, uint32_t *squares, uint32_t count)
{
    ptx_run_module *module;
    ptx_run_address out;
    const void *arguments[] = {&out};
    const ptx_run_launch_options launch = {
        .size = sizeof launch, .grid = {1, 1, 1}, .block = {count, 1, 1}, .arguments = arguments};
    ptx_status status = ptx_run_module_load(device, text, sizeof text - 1, NULL, &module, NULL);

    if (status == PTX_OK)
        status = ptx_run_map(device, squares, count * sizeof *squares, false, "squares", &out);
    if (status == PTX_OK)
        status = ptx_run_launch(ptx_run_kernel_find(module, "squares"), &launch);
    return status;
}

int main(void)
{
    ptx_run_device *device;
    uint32_t squares[4] = {0};

    if (ptx_run_device_new(NULL, &device) != PTX_OK)
        return 1;

    const ptx_status status = run(device, squares, 4);

    if (status == PTX_OK)
        printf("%u %u %u %u\n", squares[0], squares[1], squares[2], squares[3]);
    else
        fprintf(stderr, "%s: %s\n", ptx_status_message(status), ptx_run_device_error(device));
    ptx_run_device_free(device);
    return status != PTX_OK;
}
