#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char kernel_start[] =
    ".entry k(.param .u64 data) {\n"
    ".reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %thread, %index;\n"
    ".reg .b64 %rd<16>, %data, %mine; .reg .f32 %f<8>; .reg .f64 %fd<8>;\n"
    "ld.param.u64 %data, [data]; mov.u32 %thread, %tid.x; mov.u32 %r0, %ctaid.x;\n"
    "mov.u32 %r1, %ntid.x; mad.lo.u32 %index, %r0, %r1, %thread;\n"
    "mad.wide.u32 %mine, %index, 4, %data;\n";

static bool collect(void *context, const char *bytes, size_t length)
{
    rig *it = context;
    const size_t used = strlen(it->printed);

    snprintf(it->printed + used, sizeof it->printed - used, "%.*s", (int)length, bytes);
    return true;
}

rig *rig_of_module(const ptx_run_device_options *options, const char *text)
{
    rig *it = calloc(1, sizeof *it);
    ptx_run_device_options chosen = options ? *options : (ptx_run_device_options){0};
    ptx_run_allocation data;

    chosen.size = sizeof chosen;
    chosen.jobs = chosen.jobs ? chosen.jobs : 1;
    if (!chosen.context) {
        chosen.print = collect;
        chosen.context = it;
    }
    assert_ok(ptx_run_device_new(&chosen, &it->device));
    if (ptx_run_module_load(it->device, text, strlen(text), NULL, &it->module, NULL) != PTX_OK)
        ck_abort_msg("%s", ptx_run_device_error(it->device));
    it->kernel = ptx_run_kernel_find(it->module, "k");
    ck_assert_ptr_nonnull(it->kernel);
    assert_ok(
        ptx_run_allocate(it->device, PTX_RUN_MEMORY_MANAGED, RIG_BYTES, "data", &it->address));
    assert_ok(ptx_run_find_allocation(it->device, it->address, &data));
    it->words = data.bytes;
    return it;
}

rig *rig_new(const ptx_run_device_options *options, const char *outside, const char *body)
{
    const size_t size =
        sizeof TEST_HEADER + strlen(outside) + sizeof kernel_start + strlen(body) + 8;
    char *text = malloc(size);

    snprintf(text, size, TEST_HEADER "%s\n%s%s\n}\n", outside, kernel_start, body);

    rig *it = rig_of_module(options, text);

    free(text);
    return it;
}

void rig_free(rig *it)
{
    ptx_run_device_free(it->device);
    free(it);
}

ptx_status rig_launch_with(rig *it, ptx_run_launch_options options)
{
    options.size = sizeof options;
    options.packed_arguments = &it->address;
    options.packed_size = sizeof it->address;
    return ptx_run_launch(it->kernel, &options);
}

ptx_status rig_launch(rig *it, uint32_t blocks, uint32_t threads)
{
    return rig_launch_with(
        it, (ptx_run_launch_options){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}});
}

rig *rig_run(const char *outside, const char *body, uint32_t blocks, uint32_t threads)
{
    rig *it = rig_new(NULL, outside, body);

    if (rig_launch(it, blocks, threads) != PTX_OK)
        ck_abort_msg("%s", ptx_run_device_error(it->device));
    if (ptx_run_finding_count(it->device) > 0)
        ck_abort_msg("%s", ptx_run_finding_at(it->device, 0)->message);
    return it;
}

const ptx_run_finding *rig_assert_finding(rig *it, ptx_run_kind kind, const char *text)
{
    const ptx_run_finding *finding = ptx_run_finding_at(it->device, 0);

    ck_assert_msg(finding, "there is no finding");
    ck_assert_msg(finding->kind == kind && strstr(finding->message, text),
                  "the finding is: %s [%s]", finding->message, ptx_run_kind_name(finding->kind));
    return finding;
}
