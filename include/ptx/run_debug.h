/* Debugging kernels as they run: events, breakpoints, steps, registers and memory. See
 * docs/debugger-api.md.
 *
 * A debugger is told of events one at a time, and the launch waits until it returns. The functions
 * that take a debugger are for that time, or for when no other call of the device is under way.
 * Nothing else of the device may be called during an event. */
#ifndef PTX_RUN_DEBUG_H
#define PTX_RUN_DEBUG_H

#include <ptx/elf.h>
#include <ptx/run_launch.h>
#include <ptx/symbols.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_run_debugger ptx_run_debugger;

/* Both numbers count with x fastest. A warp is 32 threads, from an index that 32 divides. */
typedef struct ptx_run_thread {
    uint64_t block; /* in the grid */
    uint32_t index; /* in the block */
} ptx_run_thread;

/* These are flags, so that a set of events is their sum. */
typedef enum ptx_run_event_kind {
    PTX_RUN_EVENT_LOAD = 1,   /* of a module, with its images */
    PTX_RUN_EVENT_UNLOAD = 2, /* the module lasts until the event returns */
    PTX_RUN_EVENT_START = 4,  /* of a kernel; it has no threads yet */
    PTX_RUN_EVENT_END = 8,    /* of a kernel, however it ends */
    PTX_RUN_EVENT_FINDING = 16,
    /* A launch with any of the rest runs on one thread of the host, an instruction at a time. */
    PTX_RUN_EVENT_BREAKPOINT = 32, /* for each thread, before it runs the instruction */
    PTX_RUN_EVENT_WATCH = 64,      /* for each thread, after it has run the instruction */
    PTX_RUN_EVENT_STEP = 128,      /* a step has ended */
    PTX_RUN_EVENT_TICK = 256,      /* before the first instruction, and then every so often */
    PTX_RUN_ALL_EVENTS = 511
} ptx_run_event_kind;

/* What an event does not have is 0. It lasts for the call, and may grow at the end. */
typedef struct ptx_run_event {
    ptx_run_event_kind kind;
    const ptx_run_module *module;
    const char *path; /* the module's */

    /* Of a load, as in the debugger API's `elfImageLoaded30_st`. They are NULL if `status` tells of
     * a failure of ptx_run_debug_images(). */
    const ptx_images *images;
    const void *nonrelocated, *relocated;
    uint32_t size;
    ptx_status status; /* for an end, that of the launch */

    /* From a start to its end. */
    const ptx_run_kernel *kernel;
    ptx_run_dim3 grid, block;

    ptx_run_thread thread;          /* of a finding, and of all that follow it above */
    const ptx_run_finding *finding; /* the device has it already; its instruction is under way */
    uint64_t address;               /* of the breakpoint, or where the watch starts */

    /* Of a step: */
    bool is_held; /* it was to be alone, and stays at an instruction that needs other threads */
    ptx_symbol returned_from; /* the function, if it was a return */
    const void *result;       /* and its first result, up to 4,096 bytes */
    size_t result_size;
} ptx_run_event;

typedef void ptx_run_event_fn(void *context, ptx_run_debugger *debugger,
                              const ptx_run_event *event);

/* Attaches a debugger, which is told of those `events` from now on. Fails with PTX_ERROR_MEMORY, or
 * with PTX_ERROR_CONFLICT if the device has one. Release it with ptx_run_debugger_free(), before
 * the device. */
PTX_API ptx_status ptx_run_debugger_new(ptx_run_device *device, uint32_t events,
                                        ptx_run_event_fn *on_event, void *context,
                                        ptx_run_debugger **out);

/* Not during an event. */
PTX_API void ptx_run_debugger_free(ptx_run_debugger *debugger);

/* Changes the events. After its start, a launch cannot begin to run an instruction at a time. */
PTX_API void ptx_run_debug_listen(ptx_run_debugger *debugger, uint32_t events);

/* Code */

/* The images of a module, with the addresses that its functions and its `.global` and `.const`
 * variables have on the device. A `.shared` variable lies where `kernel` has it or, if that is NULL
 * as for a load, where the first kernel that uses it does. Fails like ptx_images_build(). */
PTX_API ptx_status ptx_run_debug_images(const ptx_run_module *module, const ptx_run_kernel *kernel,
                                        ptx_images **out);

/* The symbols of ptx_run_module_tree(), which the module owns. */
PTX_API const ptx_symbols *ptx_run_debug_symbols(const ptx_run_module *module);

/* `address` is that of an instruction in a relocated image, as ptx_lookup_line() gives it; that of
 * a function means its first instruction. An address may be set more than once, and must then be
 * cleared as often. They fail with PTX_ERROR_MEMORY and with PTX_ERROR_NOT_FOUND. */
PTX_API ptx_status ptx_run_debug_break(ptx_run_debugger *debugger, uint64_t address);
PTX_API ptx_status ptx_run_debug_unbreak(ptx_run_debugger *debugger, uint64_t address);

/* Generic addresses. Those of shared and local memory mean that of any block or thread. */
typedef struct ptx_run_watch {
    uint64_t address, size;
    bool reads, writes;
} ptx_run_watch;

/* Likewise. */
PTX_API ptx_status ptx_run_debug_watch(ptx_run_debugger *debugger, ptx_run_watch watch);
PTX_API ptx_status ptx_run_debug_unwatch(ptx_run_debugger *debugger, ptx_run_watch watch);

/* Threads. Those of a block are there from its start until its last has exited. */

typedef enum ptx_run_thread_state {
    PTX_RUN_THREAD_ABSENT = 0, /* it has exited, or is not there */
    PTX_RUN_THREAD_READY = 1,
    PTX_RUN_THREAD_WAITING = 2 /* in its instruction, as at a barrier */
} ptx_run_thread_state;

/* Unless `calls` is NULL, it receives the number of the thread's calls, counting the kernel. */
PTX_API ptx_run_thread_state ptx_run_debug_thread(ptx_run_debugger *debugger, ptx_run_thread thread,
                                                  uint32_t *calls);

typedef struct ptx_run_call {
    ptx_symbol function;
    ptx_node instruction; /* the next one, or the `call` in a caller; none at the closing brace */
    uint64_t address;     /* of the next instruction, also in a caller */
    uint64_t start, end;  /* of the function's code */
} ptx_run_call;

/* Here and below, `depth` is 0 for the kernel, 1 for the function that it has called, and so on.
 * They fail with PTX_ERROR_NOT_FOUND if there is no such thread, call, symbol or memory. */
PTX_API ptx_status ptx_run_debug_call(ptx_run_debugger *debugger, ptx_run_thread thread,
                                      uint32_t depth, ptx_run_call *out);

typedef enum ptx_run_step {
    /* The thread goes ahead of its warp. Others run only as far as it needs them to. */
    PTX_RUN_STEP_LANE = 0,
    PTX_RUN_STEP_WARP = 1, /* the lanes that are at the same place go with it */
    PTX_RUN_STEP_ALONE = 2 /* no other thread runs, so it may be held */
} ptx_run_step;

/* Once the event has returned, the thread runs one instruction. This replaces a step that is under
 * way, which other events do not end. Also fails with PTX_ERROR_ARGUMENT, unless the launch runs an
 * instruction at a time. */
PTX_API ptx_status ptx_run_debug_step(ptx_run_debugger *debugger, ptx_run_thread thread,
                                      ptx_run_step how);

PTX_API void ptx_run_debug_cancel_step(ptx_run_debugger *debugger);

/* Data. The checks see none of these reads and writes. */

/* The first `size` bytes of a register; those that it lacks read as 0. A predicate has one. A
 * register that no instruction names does not exist. */
PTX_API ptx_status ptx_run_debug_read_register(ptx_run_debugger *debugger, ptx_run_thread thread,
                                               uint32_t depth, ptx_symbol symbol, void *bytes,
                                               size_t size);
PTX_API ptx_status ptx_run_debug_write_register(ptx_run_debugger *debugger, ptx_run_thread thread,
                                                uint32_t depth, ptx_symbol symbol,
                                                const void *bytes, size_t size);

/* The generic address of a variable or a parameter of the running module. Only those that lie in a
 * call's frame need the thread. */
PTX_API ptx_status ptx_run_debug_locate(ptx_run_debugger *debugger, ptx_run_thread thread,
                                        uint32_t depth, ptx_symbol symbol, uint64_t *address);

/* What an address in the space adds to become a generic one. */
PTX_API uint64_t ptx_run_debug_window(ptx_space space);

/* Bytes within one variable or allocation, at a generic address. Only shared and local memory need
 * the thread. Constants and parameters can be written too. */
PTX_API ptx_status ptx_run_debug_read(ptx_run_debugger *debugger, ptx_run_thread thread,
                                      uint64_t address, void *bytes, size_t size);
PTX_API ptx_status ptx_run_debug_write(ptx_run_debugger *debugger, ptx_run_thread thread,
                                       uint64_t address, const void *bytes, size_t size);

/* The first live allocation or shared variable that starts at or after a generic address. For a
 * shared one, `bytes` are those of the thread's block, and `kind` means nothing. */
PTX_API ptx_status ptx_run_debug_next_memory(ptx_run_debugger *debugger, ptx_run_thread thread,
                                             uint64_t address, ptx_run_allocation *out);

PTX_END_DECLARATIONS

#endif
