#include "exec/device/wording.h"

#include <inttypes.h>

enum {
    NULL_PAGE_END = 1 << 16
};

/* Further away than this, a region is no help in explaining an address. */
#define MAX_DISTANCE (UINT64_C(1) << 36)

static const char *noun_for(const exec_region *region)
{
    static const char *const by_kind[] = {[PTX_RUN_MEMORY_DEVICE] = "allocation",
                                          [PTX_RUN_MEMORY_MANAGED] = "managed allocation",
                                          [PTX_RUN_MEMORY_PINNED] = "pinned allocation",
                                          [PTX_RUN_MEMORY_MAPPED] = "host buffer",
                                          [PTX_RUN_MEMORY_GLOBAL] = "global variable",
                                          [PTX_RUN_MEMORY_CONST] = "constant variable",
                                          [PTX_RUN_MEMORY_HEAP] = "heap block"};

    switch (region->space) {
    case ISA_SPACE_SHARED:
        return region->name ? "shared variable" : "dynamic shared memory";
    case ISA_SPACE_LOCAL:
        return region->name ? "local variable" : "memory from 'alloca'";
    case ISA_SPACE_PARAM:
        return region->name ? "parameter" : "kernel's parameters";
    default:
        return by_kind[region->kind];
    }
}

void exec_word_region(buffer *text, const exec_region *region)
{
    buffer_format(text, "the %s%s", region->is_freed ? "freed " : "", noun_for(region));
    if (region->name)
        buffer_format(text, " '%s'", region->name);
    else if (region->space == ISA_SPACE_GLOBAL)
        buffer_format(text, " at 0x%" PRIx64, region->start);
    buffer_format(text, " (%" PRIu64 " byte%s)", region->size, exec_plural(region->size));
}

void exec_word_position(buffer *text, uint64_t address, uint64_t bytes, const exec_region *nearest)
{
    if (address < NULL_PAGE_END) {
        buffer_format(text, "at 0x%" PRIx64 ", through a null pointer", address);
        return;
    }
    if (!nearest || exec_distance(nearest, address) > MAX_DISTANCE) {
        const isa_space space = exec_space_at(address);

        buffer_format(text, "at 0x%" PRIx64 ", ", address - exec_window(space));
        if (space != ISA_SPACE_GLOBAL)
            buffer_format(text, "in no '%s' variable", isa_space_name(space));
        else if (ptx_run_is_device_address(address))
            buffer_string(text, "in no allocation");
        else
            buffer_string(text, "in no allocation; it may be a pointer of the host");
        return;
    }

    const uint64_t distance = exec_distance(nearest, address), offset = address - nearest->start;

    if (address < nearest->start)
        buffer_format(text, "%" PRIu64 " byte%s before ", distance, exec_plural(distance));
    else if (offset == nearest->size)
        buffer_string(text, "just past the end of ");
    else if (offset > nearest->size)
        buffer_format(text, "%" PRIu64 " byte%s past the end of ", distance, exec_plural(distance));
    else if (!exec_fits(offset, bytes, nearest->size))
        buffer_format(text, "from offset %" PRIu64 " over the end of ", offset);
    else
        buffer_format(text, "at offset %" PRIu64 " of ", offset);
    exec_word_region(text, nearest);
}
