#include "cuda/driver/core/state.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_MESSAGE = 4096,
    SLEEP_NANOSECONDS = 1000000
};

driver_state driver;
_Thread_local cuda_context *current_context;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned depth; /* to which this thread holds the lock */
static bool is_forked; /* from a process that had the device, which CUDA does not allow */
static void *live_objects;
static object *newest;

void cuda_set_host(const cuda_host *host)
{
    driver.host = host;
}

cuda_status driver_enter(entry_need need)
{
    if (is_forked)
        return STATUS_NOT_INITIALIZED;
    if (depth++ == 0)
        pthread_mutex_lock(&lock);
    REQUIRE_OR(need < NEEDS_INIT || driver.device, NOT_INITIALIZED);
    if (need < NEEDS_CONTEXT)
        return STATUS_OK;
    REQUIRE_OR(current_context, INVALID_CONTEXT);
    REQUIRE_OR(object_is(current_context, OBJECT_CONTEXT) && current_context->is_active,
               CONTEXT_IS_DESTROYED);
    return need == NEEDS_SOUND_CONTEXT ? current_context->fault : STATUS_OK;
}

void driver_leave(const cuda_status *entered)
{
    (void)entered;
    if (!is_forked && --depth == 0)
        pthread_mutex_unlock(&lock);
}

void driver_sleep(void)
{
    pthread_mutex_unlock(&lock);
    nanosleep(&(struct timespec){.tv_nsec = SLEEP_NANOSECONDS}, NULL);
    pthread_mutex_lock(&lock);
}

static void note_fork(void)
{
    is_forked = true;
}

cuda_status cuInit(unsigned flags)
{
    ENTER(NEEDS_NOTHING);
    REQUIRE(flags == 0);
    if (driver.device)
        return STATUS_OK;
    driver.device = driver.host->open();
    REQUIRE_OR(driver.device, NO_DEVICE);
    driver.limits = ptx_run_device_limits(driver.device);
    pthread_atfork(NULL, NULL, note_fork);
    return STATUS_OK;
}

static int compare_handles(const void *a, const void *b)
{
    return (address_of(a) > address_of(b)) - (address_of(a) < address_of(b));
}

void *object_new(object_kind kind, size_t size, cuda_context *owner, void (*release)(void *self))
{
    static uint64_t last_id;
    object *made = calloc(1, size);

    if (!made || !tsearch(made, &live_objects, compare_handles)) {
        free(made);
        return NULL;
    }
    *made = (object){kind, ++last_id, owner, release, newest, NULL};
    if (newest)
        newest->newer = made;
    return newest = made;
}

bool object_is(const void *handle, object_kind kind)
{
    return handle && tfind(handle, &live_objects, compare_handles) &&
           ((const object *)handle)->kind == kind;
}

void object_delete(void *handle)
{
    object *gone = handle;

    tdelete(gone, &live_objects, compare_handles);
    if (gone->release)
        gone->release(gone);
    *(gone->newer ? &gone->newer->older : &newest) = gone->older;
    if (gone->older)
        gone->older->newer = gone->newer;
    free(gone);
}

cuda_status object_destroy(void *handle, object_kind kind)
{
    REQUIRE_OR(object_is(handle, kind), INVALID_HANDLE);
    object_delete(handle);
    return STATUS_OK;
}

/* Deleting one may delete others, so the walk stands only on an object that stays: the owner, or
 * one that it has passed and that still lives. */
void objects_delete_owned(const cuda_context *owner)
{
    const object *kept = &owner->base;

    while (kept->newer) {
        if (kept->newer->owner != owner) {
            kept = kept->newer;
            continue;
        }
        object_delete(kept->newer);
        if (!tfind(kept, &live_objects, compare_handles))
            kept = &owner->base;
    }
}

cuda_status status_from(ptx_status status)
{
    return status == PTX_OK             ? STATUS_OK
           : status == PTX_ERROR_MEMORY ? STATUS_OUT_OF_MEMORY
                                        : STATUS_INVALID_VALUE;
}

void driver_say(void (*tell)(const char *message), const char *format, ...)
{
    char message[MAX_MESSAGE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tell(message);
}

cuda_status ptx_cuda_unsupported(const char *what)
{
    ENTER(NEEDS_NOTHING);
    /* Clients ask about features that they can do without. */
    driver_say(strstr(what, "Get") ? driver.host->refuse : driver.host->omit, "%s is not supported",
               what);
    return STATUS_NOT_SUPPORTED;
}

void ptx_cuda_ignored_launch(void)
{
    if (!is_forked)
        driver.host->omit("a launch by <<<...>>> failed, and the program never asked "
                          "cudaGetLastError()");
}
