#include "elf/binary/payload.h"

#include <inttypes.h>
#include <lz4.h>
#include <zstd.h>
#include <zstd_errors.h>

static size_t unpack_lz4(reporter *faults, const payload *packed, const char *stored, char *out)
{
    const int size = LZ4_decompress_safe(stored, out, (int)packed->stored.size, (int)packed->size);

    if (size < 0)
        region_damaged(faults, &packed->stored, "the LZ4 data cannot be unpacked");
    return (size_t)size;
}

static size_t unpack_zstd(reporter *faults, const payload *packed, const char *stored, char *out)
{
    const size_t size = ZSTD_decompress(out, packed->size, stored, packed->stored.size);

    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation)
        arena_fail(faults->memory, PTX_ERROR_MEMORY);
    if (ZSTD_isError(size))
        region_damaged(faults, &packed->stored, "the Zstandard data cannot be unpacked: %s",
                       ZSTD_getErrorName(size));
    return size;
}

char *payload_unpack(reporter *faults, arena *memory, const payload *packed)
{
    char *stored = region_load(faults, memory, &packed->stored);

    if (packed->method == COMPRESSION_NONE)
        return stored;
    char *out = arena_resize(memory, NULL, packed->size + 1, 1);
    const size_t size = packed->method == COMPRESSION_LZ4
                            ? unpack_lz4(faults, packed, stored, out)
                            : unpack_zstd(faults, packed, stored, out);
    if (size != packed->size)
        region_damaged(faults, &packed->stored,
                       "the data unpacks to %zu bytes, not the stated %" PRIu64, size,
                       packed->size);
    arena_release(stored);
    out[size] = '\0';
    return out;
}
