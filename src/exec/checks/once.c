#include "exec/checks/once.h"

#include "exec/machine/access.h"

/* A line of a header stands for as many places as it is inlined at. */
static uint64_t place_of(const ptx_run_finding *finding)
{
    uint64_t place = 0;

    for (const ptx_run_frame *level = finding ? finding->stack : NULL; level;
         level = level->is_inlined ? level->caller : NULL) {
        const char *file = level->source_file;

        if (file)
            place = hash_mix(hash_mix(place, level->source_position.line),
                             exec_hash_bytes((const uint8_t *)file, strlen(file)));
        else
            place = hash_mix(hash_mix(place, level->instruction.id), (uintptr_t)finding->module);
    }
    return place;
}

bool exec_is_first_of_its_kind(exec_launch *launch, const ptx_run_finding *finding)
{
    const uint64_t identity =
        hash_mix(finding->kind, place_of(finding) + place_of(finding->next_note));

    pthread_mutex_lock(&launch->lock);

    const bool is_new = exec_is_new_finding(&launch->device->findings, identity);

    pthread_mutex_unlock(&launch->lock);
    return is_new;
}
