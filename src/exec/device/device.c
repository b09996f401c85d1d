#include "exec/device/device.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "exec/device/limits.h"
#include "support/options.h"

enum {
    DEFAULT_ARCH = 90
};

typedef struct making {
    ptx_run_device_options options;
    isa_target target;
    ptx_run_device *device;
} making;

static bool host_has_avx2(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

static uint64_t system_count(int name)
{
    const long count = sysconf(name);

    return count > 0 ? (uint64_t)count : 1;
}

static void make_device(arena *memory, void *context)
{
    making *job = context;
    ptx_run_device *device = ARENA_NEW(memory, ptx_run_device);
    const uint16_t number = job->target.number ? job->target.number : DEFAULT_ARCH;

    device->memory = memory;
    device->options = job->options;
    device->target = job->target;
    device->arch = isa_target_spell((isa_target){.number = number});
    device->has_avx2 = !job->options.portable && host_has_avx2();
    device->limits = exec_limits_of(number);
    device->options.arch = device->limits.arch = device->arch.text;
    device->limits.memory = job->options.memory
                                ? job->options.memory
                                : system_count(_SC_PHYS_PAGES) * system_count(_SC_PAGESIZE);
    if (!device->options.jobs)
        device->options.jobs =
            (uint32_t)exec_min(system_count(_SC_NPROCESSORS_ONLN), PTX_RUN_MAX_JOBS);
    if (pthread_mutex_init(&device->lock, NULL) != 0)
        arena_fail(memory, PTX_ERROR_MEMORY);
    job->device = device;
}

ptx_status ptx_run_device_new(const ptx_run_device_options *options, ptx_run_device **out)
{
    making job = {0};

    *out = NULL;
    if (!options_read(&job.options, sizeof job.options, options) ||
        job.options.jobs > PTX_RUN_MAX_JOBS)
        return PTX_ERROR_ARGUMENT;
    if (job.options.arch &&
        (!isa_target_parse(job.options.arch, strlen(job.options.arch), &job.target) ||
         !isa_target_since(job.target)))
        return PTX_ERROR_ARGUMENT;

    const ptx_status status = arena_build(NULL, make_device, &job);

    *out = job.device;
    return status;
}

void ptx_run_device_free(ptx_run_device *device)
{
    if (!device)
        return;
    for (size_t i = 0; i < device->modules.count; i++)
        arena_free(device->modules.items[i].memory);
    exec_release_all(&device->allocations);
    exec_clear_findings(&device->findings);
    pthread_mutex_destroy(&device->lock);
    arena_free(device->memory);
}

void exec_lock(ptx_run_device *device)
{
    pthread_mutex_lock(&device->lock);
}

ptx_status exec_unlock(ptx_run_device *device, ptx_status status)
{
    pthread_mutex_unlock(&device->lock);
    return status;
}

const ptx_run_limits *ptx_run_device_limits(const ptx_run_device *device)
{
    return &device->limits;
}

void ptx_run_device_set_heap(ptx_run_device *device, uint64_t bytes)
{
    exec_lock(device);
    device->limits.heap = bytes;
    exec_unlock(device, PTX_OK);
}

void exec_set_error(ptx_run_device *device, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(device->error, sizeof device->error, format, arguments);
    va_end(arguments);
}

const char *ptx_run_device_error(const ptx_run_device *device)
{
    return device->error;
}

bool exec_add_finding(ptx_run_device *device, const ptx_run_finding *finding)
{
    const ptx_run_finding *kept = exec_keep_finding(&device->findings, finding);

    if (kept && device->options.on_finding)
        device->options.on_finding(device->options.context, kept);
    return kept != NULL;
}

size_t ptx_run_finding_count(ptx_run_device *device)
{
    exec_lock(device);

    const size_t count = device->findings.list.count;

    exec_unlock(device, PTX_OK);
    return count;
}

const ptx_run_finding *ptx_run_finding_at(ptx_run_device *device, size_t index)
{
    exec_lock(device);

    const ptx_run_finding *finding =
        index < device->findings.list.count ? device->findings.list.items[index] : NULL;

    exec_unlock(device, PTX_OK);
    return finding;
}

void ptx_run_findings_clear(ptx_run_device *device)
{
    exec_lock(device);
    exec_clear_findings(&device->findings);
    exec_unlock(device, PTX_OK);
}
