/* Profiles and their samples. */
#include "exec/profile/session.h"

#include <string.h>

#include "support/options.h"

typedef struct beginning {
    ptx_run_profile_options options;
    ptx_run_device *device;
} beginning;

static bool are_counters(const ptx_run_profile_options *options)
{
    for (size_t i = 0; options->counters && i < options->counter_count; i++) {
        if (!options->counters[i])
            return false;
    }
    return options->counters || options->counter_count == 0;
}

static void begin_profile(arena *devices, void *context)
{
    const beginning *job = context;
    const ptx_run_profile_options *options = &job->options;
    arena *memory = arena_child(devices);
    ptx_run_profile *profile = ARENA_NEW(memory, ptx_run_profile);

    *profile = (ptx_run_profile){memory, job->device, .on_cost = options->on_cost,
                                 .context = options->context};
    for (size_t i = 0; i < PROFILE_COUNTER_COUNT; i++)
        profile->is_chosen[i] = !options->counters;
    for (size_t i = 0; options->counters && i < options->counter_count; i++)
        profile->is_chosen[options->counters[i]->index] = true;
    job->device->profile = profile;
}

ptx_status ptx_run_profile_begin(ptx_run_device *device, const ptx_run_profile_options *options,
                                 ptx_run_profile **out)
{
    beginning job = {.device = device};

    *out = NULL;
    if (!options_read(&job.options, sizeof job.options, options) || !are_counters(&job.options))
        return PTX_ERROR_ARGUMENT;
    exec_lock(device);

    const ptx_status status =
        device->profile ? PTX_ERROR_CONFLICT : arena_try(device->memory, begin_profile, &job);

    if (status == PTX_OK)
        *out = device->profile;
    return exec_unlock(device, status);
}

void ptx_run_profile_end(ptx_run_profile *profile)
{
    exec_lock(profile->device);
    profile->open = NULL;
    if (profile->device->profile == profile)
        profile->device->profile = NULL;
    exec_unlock(profile->device, PTX_OK);
}

void ptx_run_profile_reset(ptx_run_profile *profile)
{
    exec_lock(profile->device);
    profile->open = NULL;
    profile->samples.count = 0;
    map_clear(&profile->sample_places);
    exec_unlock(profile->device, PTX_OK);
}

void ptx_run_profile_free(ptx_run_profile *profile)
{
    if (!profile)
        return;

    ptx_run_device *device = profile->device;

    ptx_run_profile_end(profile);
    exec_lock(device);
    arena_free(profile->memory);
    exec_unlock(device, PTX_OK);
}

typedef struct opening {
    ptx_run_profile *profile;
    uint32_t number;
} opening;

static void open_sample(arena *memory, void *context)
{
    const opening *job = context;
    ptx_run_profile *profile = job->profile;
    uint32_t *place = map_slot(memory, &profile->sample_places, job->number);

    if (!*place) {
        VECTOR_PUSH(memory, &profile->samples, (profile_sample){{0}});
        *place = (uint32_t)profile->samples.count;
    }
    profile->open = &profile->samples.items[*place - 1];
}

ptx_status ptx_run_sample_begin(ptx_run_profile *profile, uint32_t number)
{
    opening job = {profile, number};

    exec_lock(profile->device);
    return exec_unlock(profile->device, profile->open || profile->device->profile != profile
                                            ? PTX_ERROR_CONFLICT
                                            : arena_try(profile->memory, open_sample, &job));
}

ptx_status ptx_run_sample_end(ptx_run_profile *profile)
{
    exec_lock(profile->device);

    const ptx_status status = profile->open ? PTX_OK : PTX_ERROR_NOT_FOUND;

    profile->open = NULL;
    return exec_unlock(profile->device, status);
}

size_t ptx_run_sample_copy(ptx_run_profile *profile, uint32_t number, uint64_t *values,
                           size_t capacity)
{
    exec_lock(profile->device);

    const uint32_t place = map_get(&profile->sample_places, number);
    const profile_sample *sample = place ? &profile->samples.items[place - 1] : NULL;
    const size_t count =
        sample && sample != profile->open ? exec_min(capacity, PROFILE_COUNTER_COUNT) : 0;

    for (size_t i = 0; i < count; i++)
        values[i] = sample->values[i];
    exec_unlock(profile->device, PTX_OK);
    return count;
}

bool ptx_run_sample_is_ready(ptx_run_profile *profile, uint32_t number)
{
    return ptx_run_sample_copy(profile, number, &(uint64_t){0}, 1) > 0;
}

ptx_status ptx_run_sample_read(ptx_run_profile *profile, uint32_t number,
                               const ptx_run_counter *counter, uint64_t *out)
{
    uint64_t values[PROFILE_COUNTER_COUNT] = {0};

    *out = 0;
    if (!counter || !profile->is_chosen[counter->index])
        return PTX_ERROR_ARGUMENT;
    if (ptx_run_sample_copy(profile, number, values, PROFILE_COUNTER_COUNT) == 0)
        return PTX_ERROR_NOT_FOUND;
    *out = values[counter->index];
    return PTX_OK;
}
