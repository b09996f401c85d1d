/* Contexts. They share the device, and differ in what ends with them and in their faults. */
#include <string.h>

#include "cuda/driver/core/state.h"

enum {
    MAX_NESTING = 256,
    CONTEXT_FLAGS = 0xff,
    API_VERSION = 3020,
    LIMIT_STACK = 0,
    LIMIT_HEAP = 2,
    LAST_CACHE_CONFIG = 3,
    LAST_SHARED_CONFIG = 2,
    GREATEST_PRIORITY = -5
};

static const size_t first_limits[CONTEXT_LIMITS] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

static cuda_context *primary;
static _Thread_local cuda_context *covered[MAX_NESTING]; /* by the current one */
static _Thread_local size_t covered_count;

static void activate(cuda_context *context)
{
    context->is_active = true;
    memcpy(context->limits, first_limits, sizeof first_limits);
}

static void deactivate(cuda_context *context)
{
    objects_delete_owned(context);
    context->is_active = false;
    context->fault = STATUS_OK;
}

static cuda_status find_primary(int device)
{
    REQUIRE_DEVICE(device);
    if (!primary)
        primary = object_new(OBJECT_CONTEXT, sizeof *primary, NULL, NULL);
    return primary ? STATUS_OK : STATUS_OUT_OF_MEMORY;
}

cuda_status cuDevicePrimaryCtxRetain(cuda_context **out, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out);
    TRY(find_primary(device));
    if (!primary->is_active)
        activate(primary);
    primary->references++;
    *out = primary;
    return STATUS_OK;
}

cuda_status cuDevicePrimaryCtxRelease_v2(int device)
{
    ENTER(NEEDS_INIT);
    TRY(find_primary(device));
    if (primary->references == 1)
        finish_work(primary);
    REQUIRE_OR(primary->references > 0, INVALID_CONTEXT);
    if (--primary->references == 0)
        deactivate(primary);
    return STATUS_OK;
}

cuda_status cuDevicePrimaryCtxReset_v2(int device)
{
    ENTER(NEEDS_INIT);
    TRY(find_primary(device));
    finish_work(primary);
    deactivate(primary);
    primary->flags = 0;
    if (primary->references > 0)
        activate(primary);
    return STATUS_OK;
}

cuda_status cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags)
{
    ENTER(NEEDS_INIT);
    TRY(find_primary(device));
    REQUIRE(flags <= CONTEXT_FLAGS);
    primary->flags = flags;
    return STATUS_OK;
}

cuda_status cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active)
{
    ENTER(NEEDS_INIT);
    TRY(find_primary(device));
    GIVE(flags, primary->flags);
    GIVE(is_active, primary->is_active);
    return STATUS_OK;
}

cuda_status cuCtxPushCurrent_v2(cuda_context *context)
{
    ENTER(NEEDS_INIT);
    REQUIRE_OR(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    REQUIRE_OR(covered_count < MAX_NESTING, OUT_OF_MEMORY);
    if (current_context)
        covered[covered_count++] = current_context;
    current_context = context;
    return STATUS_OK;
}

cuda_status cuCtxPopCurrent_v2(cuda_context **out)
{
    ENTER(NEEDS_INIT);
    REQUIRE_OR(current_context, INVALID_CONTEXT);
    GIVE(out, current_context);
    current_context = covered_count > 0 ? covered[--covered_count] : NULL;
    return STATUS_OK;
}

cuda_status cuCtxSetCurrent(cuda_context *context)
{
    ENTER(NEEDS_INIT);
    if (!context)
        return current_context ? cuCtxPopCurrent_v2(NULL) : STATUS_OK;
    REQUIRE_OR(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    current_context = context;
    return STATUS_OK;
}

cuda_status cuCtxGetCurrent(cuda_context **out)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out);
    *out = current_context;
    return STATUS_OK;
}

cuda_status cuCtxCreate_v2(cuda_context **out, unsigned flags, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out && flags <= CONTEXT_FLAGS);
    REQUIRE_DEVICE(device);
    REQUIRE_OR(covered_count < MAX_NESTING, OUT_OF_MEMORY);
    *out = object_new(OBJECT_CONTEXT, sizeof **out, NULL, NULL);
    REQUIRE_OR(*out, OUT_OF_MEMORY);
    activate(*out);
    (*out)->flags = flags;
    (*out)->references = 1;
    return cuCtxPushCurrent_v2(*out);
}

cuda_status cuCtxCreate_v3(cuda_context **out, const void *affinities, int count, unsigned flags,
                           int device)
{
    REQUIRE_OR(!affinities || count == 0, UNSUPPORTED_EXEC_AFFINITY);
    return cuCtxCreate_v2(out, flags, device);
}

/* The parameters start with a pointer to affinities. */
cuda_status cuCtxCreate_v4(cuda_context **out, const void *const *parameters, unsigned flags,
                           int device)
{
    REQUIRE_OR(!parameters || !*parameters, UNSUPPORTED_EXEC_AFFINITY);
    return cuCtxCreate_v2(out, flags, device);
}

cuda_status cuCtxDestroy_v2(cuda_context *context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(context);
    finish_work(context);
    REQUIRE_OR(object_is(context, OBJECT_CONTEXT) && context != primary, INVALID_CONTEXT);
    if (context == current_context)
        cuCtxPopCurrent_v2(NULL);
    deactivate(context);
    object_delete(context);
    return STATUS_OK;
}

cuda_status cuCtxAttach(cuda_context **out, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(out && flags == 0);
    current_context->references++;
    *out = current_context;
    return STATUS_OK;
}

cuda_status cuCtxDetach(cuda_context *context)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE_OR(context == current_context, INVALID_CONTEXT);
    if (context == primary)
        return cuDevicePrimaryCtxRelease_v2(0);
    return --context->references > 0 ? STATUS_OK : cuCtxDestroy_v2(context);
}

cuda_status cuCtxGetDevice(int *device)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(device);
    *device = 0;
    return STATUS_OK;
}

/* Some clients leave out the context of this call and of cuCtxSynchronize_v2(), so one that is not
 * known stands for the current one. */
cuda_status cuCtxGetDevice_v2(int *device, cuda_context *context)
{
    ENTER(NEEDS_INIT);
    return object_is(context, OBJECT_CONTEXT) ? cuDeviceGet(device, 0) : cuCtxGetDevice(device);
}

static cuda_status synchronize(cuda_context *context)
{
    finish_work(context);
    return object_is(context, OBJECT_CONTEXT) ? context->fault : STATUS_CONTEXT_IS_DESTROYED;
}

cuda_status cuCtxSynchronize(void)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    TRY(forbid_in_capture());
    return synchronize(current_context);
}

cuda_status cuCtxSynchronize_v2(cuda_context *context)
{
    ENTER(NEEDS_INIT);
    return object_is(context, OBJECT_CONTEXT) && context != current_context ? synchronize(context)
                                                                            : cuCtxSynchronize();
}

cuda_status cuCtxGetId(cuda_context *context, uint64_t *id)
{
    ENTER(context ? NEEDS_INIT : NEEDS_CONTEXT);
    REQUIRE(id);
    REQUIRE_OR(!context || object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    *id = (context ? context : current_context)->base.id;
    return STATUS_OK;
}

cuda_status cuCtxGetApiVersion(cuda_context *context, unsigned *version)
{
    REQUIRE(version);
    *version = API_VERSION;
    return cuCtxGetId(context, &(uint64_t){0});
}

cuda_status cuCtxGetLimit(size_t *value, unsigned limit)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(value);
    REQUIRE_OR(limit < CONTEXT_LIMITS, UNSUPPORTED_LIMIT);
    *value = current_context->limits[limit];
    return STATUS_OK;
}

cuda_status cuCtxSetLimit(unsigned limit, size_t value)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    REQUIRE_OR(limit < CONTEXT_LIMITS, UNSUPPORTED_LIMIT);
    REQUIRE(limit != LIMIT_STACK || value <= driver.limits->stack);
    if (limit == LIMIT_HEAP)
        ptx_run_device_set_heap(driver.device, value);
    current_context->limits[limit] = value;
    return STATUS_OK;
}

cuda_status cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    ENTER(NEEDS_CONTEXT);
    GIVE(least, 0);
    GIVE(greatest, GREATEST_PRIORITY);
    return STATUS_OK;
}

/* A preference that is kept, and changes nothing here. */
#define SETTING(name, field, most)                                                                 \
    cuda_status cuCtxGet##name(unsigned *value)                                                    \
    {                                                                                              \
        ENTER(NEEDS_CONTEXT);                                                                      \
        REQUIRE(value);                                                                            \
        *value = current_context->field;                                                           \
        return STATUS_OK;                                                                          \
    }                                                                                              \
    cuda_status cuCtxSet##name(unsigned value)                                                     \
    {                                                                                              \
        ENTER(NEEDS_CONTEXT);                                                                      \
        REQUIRE(value <= (most));                                                                  \
        current_context->field = value;                                                            \
        return STATUS_OK;                                                                          \
    }

SETTING(Flags, flags, CONTEXT_FLAGS)
SETTING(CacheConfig, cache_config, LAST_CACHE_CONFIG)
SETTING(SharedMemConfig, shared_config, LAST_SHARED_CONFIG)

/* There is no cache, no profiler to tell, and no other device. */

cuda_status cuCtxResetPersistingL2Cache(void)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    return STATUS_OK;
}

cuda_status cuProfilerStart(void)
{
    return cuCtxGetDevice(&(int){0});
}

cuda_status cuProfilerStop(void)
{
    return cuCtxGetDevice(&(int){0});
}

cuda_status cuCtxEnablePeerAccess(cuda_context *peer, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(flags == 0);
    return object_is(peer, OBJECT_CONTEXT) ? STATUS_PEER_ACCESS_UNSUPPORTED
                                           : STATUS_INVALID_CONTEXT;
}

cuda_status cuCtxDisablePeerAccess(cuda_context *peer)
{
    ENTER(NEEDS_CONTEXT);
    return object_is(peer, OBJECT_CONTEXT) ? STATUS_PEER_ACCESS_NOT_ENABLED
                                           : STATUS_INVALID_CONTEXT;
}
