#include "elf/binary/catalog.h"

#include <inttypes.h>
#include <string.h>

void catalog_allow_for(catalog *found, uint64_t file_size)
{
    const uint64_t room = (UINT64_MAX - found->allowance) / PTX_MAX_UNPACKED_RATIO;

    found->allowance += (file_size < room ? file_size : room) * PTX_MAX_UNPACKED_RATIO;
}

void catalog_charge(catalog *found, const payload *packed)
{
    if (packed->size > PTX_MAX_TEXT_LENGTH)
        region_fail(&found->faults, &packed->stored, PTX_ERROR_LIMIT,
                    "an entry of %" PRIu64 " bytes is larger than the limit of %u MiB",
                    packed->size, PTX_MAX_TEXT_LENGTH >> 20);
    if (packed->size > found->allowance)
        region_fail(&found->faults, &packed->stored, PTX_ERROR_LIMIT,
                    "the entries would unpack to more than the limit of %u MiB and %u times the "
                    "size of the file",
                    PTX_UNPACKED_ALLOWANCE >> 20, PTX_MAX_UNPACKED_RATIO);
    found->allowance -= packed->size;
}

void catalog_add(catalog *found, catalog_entry entry)
{
    arena *const memory = found->faults.memory;
    const char *architecture = entry.module.architecture;

    entry.module.architecture = arena_string(memory, architecture, strlen(architecture));
    entry.module.member = entry.holder.stored.owner = found->member;
    entry.path = found->path;
    VECTOR_PUSH(memory, &found->entries, entry);
}
