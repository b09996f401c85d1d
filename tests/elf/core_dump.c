/* Writes a GPU core dump to standard output, so that tests can ask cuda-gdb about a module or a
 * cubin. Each STEP is one of these:
 *
 *   thread=X             starts a thread of a block of 64; `fault=X` one with an illegal address
 *   call=ADDRESS         adds a frame
 *   %r1=VALUE            sets a register of it, up to 64 bits
 *   SPACE:OFFSET=VALUE   sets 32 bits of `local` in that frame, or of `param`, `shared` or `global`
 *   NAME:OFFSET=VALUE    the same in a variable
 *
 * The VALUE `@N` is the generic address of byte N of the kernel's frame. */
#include <ptx/elf_core.h>
#include <ptx/module.h>
#include <stdio.h>
#include <stdlib.h>

#include "program.h"

const char program_usage[] = "FILE SM KERNEL STEP...";
const int program_least_arguments = 4;

typedef struct scene {
    reporter *faults;
    ptx_core *core;
    uint64_t kernel_frame, frame;
} scene;

static ptx_status set_word(const scene *state, char *target, uint32_t value)
{
    char *colon = strchr(target, ':');
    uint64_t start = 0;
    ptx_space space = PTX_SPACE_LOCAL;

    if (!colon)
        return PTX_ERROR_ARGUMENT;
    *colon = '\0';
    if (strcmp(target, "local") == 0)
        start = state->frame;
    else if (strcmp(target, "param") == 0)
        space = PTX_SPACE_PARAM;
    else if (strcmp(target, "shared") == 0)
        space = PTX_SPACE_SHARED;
    else if (strcmp(target, "global") == 0)
        space = PTX_SPACE_GLOBAL;
    else if (ptx_core_find(state->core, target, &space, &start) != PTX_OK)
        return PTX_ERROR_NOT_FOUND;
    return ptx_core_set_memory(state->core, space, start + strtoull(colon + 1, NULL, 0), &value,
                               sizeof value);
}

static ptx_status take_step(scene *state, char *target, const char *text)
{
    const bool is_address = *text == '@';
    const uint64_t value = strtoull(text + is_address, NULL, 0) +
                           (is_address ? PTX_CORE_LOCAL_WINDOW + state->kernel_frame : 0);

    if (strcmp(target, "thread") == 0 || strcmp(target, "fault") == 0) {
        state->kernel_frame = 0;
        return ptx_core_add_thread(state->core, (uint32_t)value, 0, 0,
                                   *target == 'f' ? PTX_CORE_ILLEGAL_ADDRESS : PTX_CORE_RUNNING);
    }
    if (strcmp(target, "call") == 0) {
        const ptx_status status = ptx_core_add_frame(state->core, value, &state->frame);
        state->kernel_frame = state->kernel_frame ? state->kernel_frame : state->frame;
        return status;
    }
    return *target == '%' ? ptx_core_set_register(state->core, target, &value, sizeof value)
                          : set_word(state, target, (uint32_t)value);
}

static void free_core(void *core)
{
    ptx_core_free(core);
}

static bool write_to_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static ptx_status make_images(reporter *faults, char **arguments, ptx_images **images)
{
    const buffer file = program_read(faults, arguments[0]);
    const ptx_image_options options = {.size = sizeof options,
                                       .sm = strtoul(arguments[1], NULL, 0)};
    ptx_module *module;

    if (file.length > SELFMAG && memcmp(file.bytes, ELFMAG, SELFMAG) == 0)
        return ptx_images_relocate(file.bytes, file.length, NULL, faults->list, images);
    arena_require(faults->memory, ptx_parse(file.bytes, file.length, NULL, &module));
    const ptx_status status = ptx_images_build(module, &options, faults->list, images);
    ptx_module_free(module);
    return status;
}

void program_run(reporter *faults, char **arguments)
{
    const ptx_core_launch launch = {.size = sizeof launch, .kernel = arguments[2], .block = {64}};
    scene state = {.faults = faults};
    ptx_images *images;

    arena_require(faults->memory, make_images(faults, arguments, &images));
    ptx_status status = ptx_core_new(images, &launch, &state.core);
    ptx_images_free(images);
    arena_require(faults->memory, status);
    arena_defer(faults->memory, free_core, state.core);
    for (char **step = arguments + 3; *step; step++) {
        char *value = strchr(*step, '=');
        if (!value)
            refuse(faults, "not a step: %s", *step);
        *value = '\0';
        status = take_step(&state, *step, value + 1);
        if (status != PTX_OK)
            refuse(faults, "%s: %s", *step, ptx_status_message(status));
    }
    arena_require(faults->memory, ptx_core_write(state.core, write_to_stream, stdout));
}
