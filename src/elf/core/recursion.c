#include "elf/core/recursion.h"

/* After a home's location, in the image. */
enum {
    START_AT = 4,
    END_AT = 8
};

/* A home is one range of its function's code, so only the part around one place can stay. */
typedef struct kept_range {
    uint64_t innermost; /* that place; like the others, an offset in the function */
    uint64_t start, end;
    size_t thread; /* 1 + the index of the latest that has a call of the function */
} kept_range;

typedef struct survey {
    arena *memory;
    const ptx_core *core;
    map numbers; /* from a function's name to 1 + an index */
    VECTOR(kept_range) ranges;
    bool has_recursion;
} survey;

static void note_frame(survey *it, const stack_frame *frame, size_t thread)
{
    const char *name = frame->function->name;
    const uint64_t at = frame->address - frame->function->value;
    uint32_t *number =
        map_slot(it->memory, &it->numbers, atom_find(&it->core->code.names, name, strlen(name)));

    if (*number == 0) {
        VECTOR_PUSH(it->memory, &it->ranges, (kept_range){at, .end = UINT32_MAX});
        *number = (uint32_t)it->ranges.count;
    }

    kept_range *kept = &it->ranges.items[*number - 1];
    const bool is_outer = kept->thread == 1 + thread;

    kept->thread = 1 + thread;
    it->has_recursion |= is_outer;
    /* A debugger looks a caller up at its return address, or one byte before. */
    if (is_outer && at <= kept->innermost && kept->start <= at)
        kept->start = at + 1;
    if (is_outer && at >= kept->innermost && kept->end + 1 >= at)
        kept->end = at < 2 ? 0 : at - 2;
}

static void note_threads(survey *it, bool have_stopped)
{
    for (size_t index = 0; index < MAX_THREADS; index++) {
        const core_thread *thread = it->core->threads[index];

        if (!thread || (thread->stop != PTX_CORE_RUNNING) != have_stopped)
            continue;
        for (size_t depth = thread->frames.count; depth-- > 0;)
            note_frame(it, &thread->frames.items[depth], index);
    }
}

static const uint8_t *copy_with_kept_ranges(const survey *found, const uint8_t *image)
{
    const ptx_core *core = found->core;
    uint8_t *copy =
        memcpy(arena_resize(found->memory, NULL, core->image.size, 1), image, core->image.size);

    for (size_t index = 0; index < core->code.homes.count; index++) {
        const register_home *home = &core->code.homes.items[index];
        const uint32_t number = map_get(&found->numbers, home->function);
        const kept_range *kept = number ? &found->ranges.items[number - 1] : NULL;

        if (kept && kept->start > home->start)
            store_integer(copy + home->location_at + START_AT, kept->start, 4);
        if (kept && kept->end < home->end)
            store_integer(copy + home->location_at + END_AT, kept->end, 4);
    }
    return copy;
}

image_pair core_hide_outer_calls(arena *memory, const ptx_core *core)
{
    survey found = {.memory = memory, .core = core};

    note_threads(&found, true);
    note_threads(&found, false);
    if (!found.has_recursion)
        return (image_pair){core->nonrelocated, core->relocated};
    return (image_pair){copy_with_kept_ranges(&found, core->nonrelocated),
                        copy_with_kept_ranges(&found, core->relocated)};
}
