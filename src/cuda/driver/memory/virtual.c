/* Virtual memory management, on the host's own: a reservation is a range of the host's addresses,
 * and physical memory is a file that has no name. Each run of neighbouring mappings that the device
 * may reach is handed to it as one piece, so that an access may cross from one to the next. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cuda/driver/core/state.h"

enum {
    GRANULARITY = 2 << 20,
    ALLOCATION_PINNED = 1,
    HANDLE_FILE_DESCRIPTOR = 1,
    ACCESS_READ = 1,
    ACCESS_READ_WRITE = 3,
    UNUSED_PAGES = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
};

typedef struct physical {
    object base;
    int file;
    size_t size;
    cuda_physical_properties properties;
} physical;

typedef struct granule {
    bool is_mapped, is_handed_over; /* the second only for the first of a run */
    unsigned char access;
} granule;

typedef struct reservation {
    object base;
    void *pages; /* with a granule more than it needs, for alignment */
    size_t page_bytes;
    cuda_address start;
    size_t count;
    struct reservation *next;
    granule granules[];
} reservation;

/* A part of a reservation. */
typedef struct extent {
    reservation *whole;
    size_t first, end;
} extent;

static reservation *reservations;

static bool is_granular(uint64_t number)
{
    return number % GRANULARITY == 0;
}

static cuda_status find(cuda_address address, size_t size, bool is_mapped, extent *out)
{
    reservation *each = reservations;

    while (each && (address < each->start || (address - each->start) / GRANULARITY >= each->count))
        each = each->next;
    REQUIRE(each && size > 0 && is_granular(address) && is_granular(size));
    *out = (extent){each, (address - each->start) / GRANULARITY, 0};
    out->end = out->first + size / GRANULARITY;
    REQUIRE(out->end <= each->count);
    for (size_t i = out->first; i < out->end; i++)
        REQUIRE(each->granules[i].is_mapped == is_mapped);
    return STATUS_OK;
}

static cuda_status hand_over(reservation *whole)
{
    granule *all = whole->granules;

    for (size_t i = 0; i < whole->count; i++) {
        if (all[i].is_handed_over)
            ptx_run_free(driver.device, whole->start + i * GRANULARITY);
        all[i].is_handed_over = false;
    }
    for (size_t first = 0, end = 0; first < whole->count; first = end) {
        cuda_address address = whole->start + first * GRANULARITY;

        while (end < whole->count && all[end].access == all[first].access)
            end++;
        if (all[first].access)
            TRY(status_from(ptx_run_map(driver.device, pointer_to(address),
                                        (end - first) * GRANULARITY,
                                        all[first].access == ACCESS_READ, NULL, &address)));
        all[first].is_handed_over = all[first].access != 0;
    }
    return STATUS_OK;
}

static void release_reservation(void *self)
{
    reservation *gone = self, **link = &reservations;

    while (*link != gone)
        link = &(*link)->next;
    *link = gone->next;
    if (gone->pages != MAP_FAILED)
        munmap(gone->pages, gone->page_bytes);
}

/* The address that a program wishes for is only a hint. */
cuda_status cuMemAddressReserve(cuda_address *out, size_t size, size_t alignment, cuda_address wish,
                                uint64_t flags)
{
    ENTER(NEEDS_INIT);
    (void)wish;
    REQUIRE(out && size > 0 && is_granular(size) && !(alignment & (alignment - 1)) && flags == 0);
    REQUIRE_OR(size < (size_t)1 << 46 && alignment < (size_t)1 << 46, OUT_OF_MEMORY);
    alignment = alignment > GRANULARITY ? alignment : GRANULARITY;

    const size_t count = size / GRANULARITY;
    reservation *made = object_new(OBJECT_RESERVATION, sizeof *made + count * sizeof(granule), NULL,
                                   release_reservation);

    REQUIRE_OR(made, OUT_OF_MEMORY);
    made->next = reservations;
    reservations = made;
    made->page_bytes = size + alignment;
    made->pages = mmap(NULL, made->page_bytes, PROT_NONE, UNUSED_PAGES, -1, 0);
    if (made->pages == MAP_FAILED) {
        object_delete(made);
        return STATUS_OUT_OF_MEMORY;
    }
    made->count = count;
    *out = made->start = (address_of(made->pages) + alignment - 1) / alignment * alignment;
    return STATUS_OK;
}

cuda_status cuMemAddressFree(cuda_address address, size_t size)
{
    ENTER(NEEDS_INIT);

    extent part;

    TRY(find(address, size, false, &part));
    REQUIRE(part.first == 0 && part.end == part.whole->count);
    object_delete(part.whole);
    return STATUS_OK;
}

cuda_status cuMemGetAllocationGranularity(size_t *out, const cuda_physical_properties *properties,
                                          unsigned wants_recommended)
{
    REQUIRE(out && properties && wants_recommended <= 1);
    *out = GRANULARITY;
    return STATUS_OK;
}

/* Its mappings keep the pages. */
static void release_physical(void *self)
{
    close(((const physical *)self)->file);
}

/* Takes the file, which is negative if it could not be had. */
static cuda_status adopt_file(void **out, int file, size_t size,
                              const cuda_physical_properties *properties)
{
    REQUIRE_OR(file >= 0, OUT_OF_MEMORY);

    physical *made = object_new(OBJECT_PHYSICAL, sizeof *made, NULL, release_physical);

    if (!made) {
        close(file);
        return STATUS_OUT_OF_MEMORY;
    }
    *made = (physical){made->base, file, size, *properties};
    made->properties.compression = 0;
    *out = made;
    return STATUS_OK;
}

cuda_status cuMemCreate(void **out, size_t size, const cuda_physical_properties *properties,
                        uint64_t flags)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out && properties && size > 0 && is_granular(size) && flags == 0);
    REQUIRE(properties->allocation_type == ALLOCATION_PINNED);
    REQUIRE_OR(size <= driver.limits->memory, OUT_OF_MEMORY);
    if (properties->handle_types > HANDLE_FILE_DESCRIPTOR ||
        properties->location.type != LOCATION_DEVICE)
        return ptx_cuda_unsupported(
            "cuMemCreate() for the host, or for a fabric or Windows handle");
    REQUIRE_DEVICE(properties->location.id);

    const int file = memfd_create("ptx-run", MFD_CLOEXEC);

    if (file >= 0 && ftruncate(file, (off_t)size) != 0) {
        close(file);
        return STATUS_OUT_OF_MEMORY;
    }
    return adopt_file(out, file, size, properties);
}

cuda_status cuMemExportToShareableHandle(int *out, void *handle, unsigned type, uint64_t flags)
{
    ENTER(NEEDS_INIT);

    const physical *memory = handle;

    REQUIRE(out && object_is(handle, OBJECT_PHYSICAL) && flags == 0);
    REQUIRE(type == HANDLE_FILE_DESCRIPTOR && memory->properties.handle_types == type);
    *out = dup(memory->file);
    return *out >= 0 ? STATUS_OK : STATUS_OPERATING_SYSTEM;
}

/* `file` is the descriptor itself, which stays the program's. */
cuda_status cuMemImportFromShareableHandle(void **out, void *file, unsigned type)
{
    ENTER(NEEDS_INIT);

    const cuda_physical_properties properties = {ALLOCATION_PINNED, type,
                                                 .location.type = LOCATION_DEVICE};
    const int given = (int)address_of(file);
    struct stat facts;

    REQUIRE(out && type == HANDLE_FILE_DESCRIPTOR && fstat(given, &facts) == 0);
    REQUIRE(facts.st_nlink == 0 && facts.st_size > 0 && is_granular((uint64_t)facts.st_size));
    return adopt_file(out, fcntl(given, F_DUPFD_CLOEXEC, 0), (size_t)facts.st_size, &properties);
}

cuda_status cuMemRelease(void *handle)
{
    ENTER(NEEDS_INIT);
    REQUIRE(object_is(handle, OBJECT_PHYSICAL));
    object_delete(handle);
    return STATUS_OK;
}

cuda_status cuMemGetAllocationPropertiesFromHandle(cuda_physical_properties *out, void *handle)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out && object_is(handle, OBJECT_PHYSICAL));
    *out = ((const physical *)handle)->properties;
    return STATUS_OK;
}

cuda_status cuMemMap(cuda_address address, size_t size, size_t offset, void *handle, uint64_t flags)
{
    ENTER(NEEDS_INIT);

    const physical *memory = handle;
    extent part;

    REQUIRE(object_is(handle, OBJECT_PHYSICAL) && offset == 0 && size <= memory->size && !flags);
    TRY(find(address, size, false, &part));
    REQUIRE_OR(mmap(pointer_to(address), size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                    memory->file, 0) != MAP_FAILED,
               OUT_OF_MEMORY);
    for (size_t i = part.first; i < part.end; i++)
        part.whole->granules[i].is_mapped = true;
    return STATUS_OK;
}

static cuda_status set_access(cuda_address address, size_t size, unsigned access, bool stays_mapped)
{
    extent part;

    TRY(find(address, size, true, &part));
    for (size_t i = part.first; i < part.end; i++) {
        part.whole->granules[i].access = (unsigned char)access;
        part.whole->granules[i].is_mapped = stays_mapped;
    }
    return hand_over(part.whole);
}

cuda_status cuMemSetAccess(cuda_address address, size_t size, const cuda_access *accesses,
                           size_t count)
{
    ENTER(NEEDS_INIT);
    REQUIRE(accesses && count > 0);
    for (const cuda_access *each = accesses; each < accesses + count; each++) {
        REQUIRE(each->flags <= ACCESS_READ || each->flags == ACCESS_READ_WRITE);
        REQUIRE_OR(each->location.type == LOCATION_DEVICE && each->location.id == 0,
                   INVALID_DEVICE);
        TRY(set_access(address, size, each->flags, true));
    }
    return STATUS_OK;
}

cuda_status cuMemUnmap(cuda_address address, size_t size)
{
    ENTER(NEEDS_INIT);
    finish_work(NULL);
    TRY(set_access(address, size, 0, false));
    REQUIRE_OR(mmap(pointer_to(address), size, PROT_NONE, UNUSED_PAGES | MAP_FIXED, -1, 0) !=
                   MAP_FAILED,
               OUT_OF_MEMORY);
    return STATUS_OK;
}
