/* Runs PTX in a test. All of it fails the test on anything unexpected. */
#ifndef TESTS_RUN_RIG_H
#define TESTS_RUN_RIG_H

#include <ptx/run.h>

#include "../unit/support/harness.h"

enum {
    RIG_BYTES = 1 << 16
};

/* A device with a kernel `k(.param .u64 data)`, and RIG_BYTES of zeroes for it to work on. */
typedef struct rig {
    ptx_run_device *device;
    ptx_run_module *module;
    ptx_run_kernel *kernel;
    ptx_run_address address; /* of the data, which is managed memory */
    uint32_t *words;         /* the same */
    char printed[4096];
} rig;

/* `body` becomes the kernel's statements, and `outside` precedes the kernel. The body has the
 * registers %p<8>, %h<8> (16 bits), %r<16>, %rd<16>, %f<8> and %fd<8>, and starts with these set:
 *
 *     %data   the address of the data       %thread  %tid.x
 *     %index  the thread's x in the grid    %mine    the address of word %index of the data
 *
 * The device has one job unless `options`, which may be NULL, say otherwise. */
rig *rig_new(const ptx_run_device_options *options, const char *outside, const char *body);

/* The same for a whole module. */
rig *rig_of_module(const ptx_run_device_options *options, const char *text);

void rig_free(rig *it);

ptx_status rig_launch(rig *it, uint32_t blocks, uint32_t threads);

/* With the data as its one argument. */
ptx_status rig_launch_with(rig *it, ptx_run_launch_options options);

/* Makes a rig and launches it. There must be no finding. */
rig *rig_run(const char *outside, const char *body, uint32_t blocks, uint32_t threads);

/* The first finding must be of that kind, and its message must contain `text`. */
const ptx_run_finding *rig_assert_finding(rig *it, ptx_run_kind kind, const char *text);

/* Word i of the data must equal the expression, for each i below `count`. */
#define assert_words(it, count, ...)                                                               \
    for (uint32_t i = 0; i < (count); i++)                                                         \
        if ((it)->words[i] != (uint32_t)(__VA_ARGS__))                                             \
    ck_abort_msg("word %u is %#x, not %#x", i, (it)->words[i], (uint32_t)(__VA_ARGS__))

#endif
