/* What all entry points of the driver share: one lock, one device, and the objects that handles
 * name. A handle is looked up before it is used, so a stale one is an error and no crash. */
#ifndef CUDA_DRIVER_STATE_H
#define CUDA_DRIVER_STATE_H

#include "cuda/api/driver.h"
#include "cuda/host.h"

typedef enum object_kind {
    OBJECT_CONTEXT,
    OBJECT_MODULE,
    OBJECT_FUNCTION,
    OBJECT_LINKER,
    OBJECT_STREAM,
    OBJECT_EVENT,
    OBJECT_ALLOCATION,
    OBJECT_POOL,
    OBJECT_RESERVATION,
    OBJECT_PHYSICAL,
    OBJECT_ARRAY,
    OBJECT_TEXTURE,
    OBJECT_GRAPH,
    OBJECT_EXECUTABLE,
    OBJECT_NODE
} object_kind;

/* The first member of each. */
typedef struct object {
    object_kind kind;
    uint64_t id;
    cuda_context *owner; /* with which it ends; or NULL */
    void (*release)(void *self);
    struct object *older, *newer;
} object;

enum {
    CONTEXT_LIMITS = 7
};

struct cuda_context {
    object base;
    bool is_active;
    unsigned flags, references, cache_config, shared_config;
    size_t limits[CONTEXT_LIMITS];
    cuda_status fault; /* of a kernel; all later work fails with it */
};

typedef struct driver_state {
    const cuda_host *host;
    ptx_run_device *device; /* NULL until cuInit() */
    const ptx_run_limits *limits;
    cuda_status (*check_captures)(void);        /* NULL until the first capture begins */
    void (*finish_work)(cuda_context *context); /* NULL until some work has had to wait */
} driver_state;

extern driver_state driver;
extern _Thread_local cuda_context *current_context;

typedef enum entry_need {
    NEEDS_NOTHING,
    NEEDS_INIT,
    NEEDS_CONTEXT,
    NEEDS_SOUND_CONTEXT /* in which no kernel has failed */
} entry_need;

cuda_status driver_enter(entry_need need);
void driver_leave(const cuda_status *entered);

/* Lets other threads in for a moment, after which any handle may be stale. */
void driver_sleep(void);

/* Starts an entry point: takes the lock until the function returns, and returns at once if the
 * need is not met. Entry points may call each other. */
#define ENTER(need)                                                                                \
    __attribute__((cleanup(driver_leave))) const cuda_status entered = driver_enter(need);         \
    if (entered != STATUS_OK)                                                                      \
    return entered

/* For a call that a graph could not repeat, such as an allocation. It fails, and spoils the
 * capture, if the thread has begun one that is not relaxed. */
static inline cuda_status forbid_in_capture(void)
{
    return driver.check_captures ? driver.check_captures() : STATUS_OK;
}

/* Waits for all work of the context, or of any if it is NULL, as CUDA does before it frees
 * something. That may sleep. */
static inline void finish_work(cuda_context *context)
{
    if (driver.finish_work)
        driver.finish_work(context);
}

/* Zeroed, or NULL. `release` frees what the object holds, and may be NULL. */
void *object_new(object_kind kind, size_t size, cuda_context *owner, void (*release)(void *self));
bool object_is(const void *handle, object_kind kind);
void object_delete(void *handle);

/* The same, if `handle` names such an object; else STATUS_INVALID_HANDLE. */
cuda_status object_destroy(void *handle, object_kind kind);

void objects_delete_owned(const cuda_context *owner);

#define REQUIRE_HANDLE(handle, kind) REQUIRE_OR(object_is(handle, OBJECT_##kind), INVALID_HANDLE)
#define REQUIRE_DEVICE(ordinal) REQUIRE_OR((ordinal) == 0, INVALID_DEVICE)

/* For the library's calls that fail only for their arguments or for memory. */
cuda_status status_from(ptx_status status);

/* `tell` is the host's `refuse` or `omit`. */
void driver_say(void (*tell)(const char *message), const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
