/* The inside of a device. */
#ifndef PTX_EXEC_DEVICE_DEVICE_H
#define PTX_EXEC_DEVICE_DEVICE_H

#include <pthread.h>
#include <ptx/run_texture.h>

#include "exec/device/allocations.h"
#include "exec/device/findings.h"
#include "isa/target.h"

typedef struct exec_loaded {
    const ptx_run_module *module;
    arena *memory; /* its root */
} exec_loaded;

/* A debugger, as the rooms below debug/ know it. */
typedef struct exec_attendant {
    struct ptx_run_debugger *debugger;
    const struct exec_observer *observer;
    void (*on_load)(const ptx_run_module *module);
    void (*on_unload)(const ptx_run_module *module);
} exec_attendant;

struct ptx_run_device {
    arena *memory;
    pthread_mutex_t lock; /* held for each call of the API, so for a whole launch */

    ptx_run_device_options options; /* with the defaults filled in */
    ptx_run_limits limits;
    isa_target target; /* number 0 if it takes modules for any */
    isa_target_name arch;
    bool has_avx2;

    exec_allocations allocations;
    exec_findings findings;
    VECTOR(exec_loaded) modules;              /* by number; zeroes once unloaded */
    VECTOR(ptx_run_texture_options) textures; /* by handle, less 1; `size` is 0 once freed */
    struct ptx_run_profile *profile;          /* that has not ended, or NULL */
    const exec_attendant *attendant;          /* or NULL */
    uint64_t launch_count, stretch_count;
    uint64_t time; /* simulated nanoseconds */
    char error[512];
};

static inline bool exec_checks(const ptx_run_device *device, ptx_run_kind kind)
{
    return !(device->options.unchecked & kind);
}

void exec_lock(ptx_run_device *device);

/* Returns `status`, so that it can end a call. */
ptx_status exec_unlock(ptx_run_device *device, ptx_status status);

/* Sets what ptx_run_device_error() returns. */
void exec_set_error(ptx_run_device *device, const char *format, ...) PRINTF_LIKE(2, 3);

/* Keeps a copy of the finding, and tells the device's owner. False without memory. */
bool exec_add_finding(ptx_run_device *device, const ptx_run_finding *finding);

#endif
