/* Advice on managed memory. That has one home here, so advice moves nothing; it is kept for each
 * page, for programs that ask about it. */
#include <stdlib.h>

#include "cuda/driver/memory/allocation.h"

enum {
    PAGE_SIZE = 4096,
    CPU_DEVICE = -1,
    NO_DEVICE = -2
};

/* Each advice is followed by the one that takes it back. */
enum {
    ADVISE_READ_MOSTLY = 1,
    ADVISE_PREFERRED_LOCATION = 3,
    ADVISE_ACCESSED_BY = 5,
    LAST_ADVICE = 6
};

enum {
    RANGE_READ_MOSTLY = 1,
    RANGE_PREFERRED_LOCATION,
    RANGE_ACCESSED_BY,
    RANGE_LAST_PREFETCH_LOCATION
};

/* The bits of a page. A location has two: the device's, and then the host's. */
enum {
    READ_MOSTLY = 1,
    PREFERRED = 2,
    ACCESSED = 8,
    PREFETCHED = 32
};

typedef struct pages {
    unsigned char *first, *end; /* NULL for a variable, whose advice is not kept */
} pages;

static cuda_status find_pages(cuda_address address, size_t size, pages *out)
{
    ptx_run_allocation found;

    TRY(status_from(ptx_run_find_allocation(driver.device, address, &found)));
    REQUIRE(found.kind == PTX_RUN_MEMORY_MANAGED && size <= found.address + found.size - address);

    allocation *memory = allocation_at(found.address);
    const size_t offset = address - found.address;

    *out = (pages){0};
    if (!memory)
        return STATUS_OK;
    if (!memory->advice)
        memory->advice = calloc(found.size / PAGE_SIZE + 1, 1);
    REQUIRE_OR(memory->advice, OUT_OF_MEMORY);
    *out = (pages){memory->advice + offset / PAGE_SIZE,
                   memory->advice + (offset + size + PAGE_SIZE - 1) / PAGE_SIZE};
    return STATUS_OK;
}

static cuda_status change(cuda_address address, size_t size, unsigned cleared, unsigned set)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    pages range;

    TRY(find_pages(address, size, &range));
    for (unsigned char *page = range.first; page != range.end; page++)
        *page = (unsigned char)((*page & ~cleared) | set);
    return STATUS_OK;
}

/* 0 for a device that is not there. */
static unsigned bit_for(cuda_location location, unsigned device_bit)
{
    return location.type != LOCATION_DEVICE ? 2 * device_bit : location.id == 0 ? device_bit : 0;
}

static cuda_location location_of(int device)
{
    return (cuda_location){device == CPU_DEVICE ? LOCATION_HOST : LOCATION_DEVICE, device};
}

cuda_status cuMemAdvise_v2(cuda_address address, size_t size, unsigned advice,
                           cuda_location location)
{
    const bool sets = advice % 2 == 1;

    REQUIRE(advice >= ADVISE_READ_MOSTLY && advice <= LAST_ADVICE);
    if (advice < ADVISE_PREFERRED_LOCATION)
        return change(address, size, READ_MOSTLY, sets ? READ_MOSTLY : 0);

    const bool is_access = advice >= ADVISE_ACCESSED_BY;
    const unsigned bit = bit_for(location, is_access ? ACCESSED : PREFERRED);

    REQUIRE_OR(bit || (!sets && !is_access), INVALID_DEVICE);
    return change(address, size, is_access ? bit : 3 * PREFERRED, sets ? bit : 0);
}

cuda_status cuMemAdvise(cuda_address address, size_t size, unsigned advice, int device)
{
    return cuMemAdvise_v2(address, size, advice, location_of(device));
}

cuda_status cuMemPrefetchAsync_v2(cuda_address address, size_t size, cuda_location location,
                                  unsigned flags, cuda_stream *stream)
{
    (void)stream;
    REQUIRE(flags == 0);
    REQUIRE_OR(bit_for(location, PREFETCHED), INVALID_DEVICE);
    return change(address, size, 3 * PREFETCHED, bit_for(location, PREFETCHED));
}

cuda_status cuMemPrefetchAsync(cuda_address address, size_t size, int device, cuda_stream *stream)
{
    return cuMemPrefetchAsync_v2(address, size, location_of(device), 0, stream);
}

cuda_status cuStreamAttachMemAsync(cuda_stream *stream, cuda_address address, size_t size,
                                   unsigned flags)
{
    (void)stream;
    REQUIRE(flags == 1 || flags == 2 || flags == 4);
    return change(address, size, 0, 0);
}

static void list_devices(int *out, size_t room, unsigned bits, unsigned device_bit)
{
    size_t count = 0;

    if (bits & device_bit)
        out[count++] = 0;
    if (bits & 2 * device_bit && count < room)
        out[count++] = CPU_DEVICE;
    while (count < room)
        out[count++] = NO_DEVICE;
}

/* The answer is what holds for all pages of the range. */
cuda_status cuMemRangeGetAttribute(int *out, size_t out_size, unsigned attribute,
                                   cuda_address address, size_t size)
{
    ENTER(NEEDS_CONTEXT);

    static const unsigned device_bits[] = {[RANGE_PREFERRED_LOCATION] = PREFERRED,
                                           [RANGE_ACCESSED_BY] = ACCESSED,
                                           [RANGE_LAST_PREFETCH_LOCATION] = PREFETCHED};
    unsigned bits = ~0u;
    pages range;

    REQUIRE(out && size > 0 && attribute >= RANGE_READ_MOSTLY);
    REQUIRE(attribute == RANGE_ACCESSED_BY ? out_size > 0 && out_size % sizeof *out == 0
                                           : out_size == sizeof *out);
    TRY(find_pages(address, size, &range));
    if (!range.first || attribute > RANGE_LAST_PREFETCH_LOCATION)
        return ptx_cuda_unsupported("cuMemRangeGetAttribute() for a variable or a NUMA location");
    for (const unsigned char *page = range.first; page != range.end; page++)
        bits &= *page;
    if (attribute == RANGE_READ_MOSTLY)
        *out = (bits & READ_MOSTLY) != 0;
    else
        list_devices(out, out_size / sizeof *out, bits, device_bits[attribute]);
    return STATUS_OK;
}

cuda_status cuMemRangeGetAttributes(int **outs, const size_t *out_sizes, const unsigned *attributes,
                                    size_t count, cuda_address address, size_t size)
{
    REQUIRE(outs && out_sizes && attributes);
    for (size_t i = 0; i < count; i++)
        TRY(cuMemRangeGetAttribute(outs[i], out_sizes[i], attributes[i], address, size));
    return STATUS_OK;
}
