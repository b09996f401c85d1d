#include "elf/binary/region.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <ptx/binary.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/buffer.h"

static const char *last_error(arena *memory)
{
    char text[128] = "";

    strerror_r(errno, text, sizeof text);
    return arena_string(memory, text, strlen(text));
}

static void close_descriptor(void *descriptor)
{
    if (*(int *)descriptor >= 0)
        close(*(int *)descriptor);
}

region region_open(reporter *faults, arena *memory, const char *path, const char *owner)
{
    int *descriptor = ARENA_NEW(memory, int);
    struct stat status;

    /* Without O_NONBLOCK, a pipe would keep us waiting. */
    *descriptor = -1;
    arena_defer(memory, close_descriptor, descriptor);
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (*descriptor < 0 || fstat(*descriptor, &status) != 0)
        refuse(faults, "cannot read %s: %s", path, last_error(memory));
    if (!S_ISREG(status.st_mode))
        refuse(faults, "cannot read %s: not a regular file", path);
    return (region){.descriptor = *descriptor, .size = (uint64_t)status.st_size, .owner = owner};
}

region region_part(reporter *faults, const region *whole, uint64_t offset, uint64_t size,
                   const char *what)
{
    region part = *whole;

    part.start += offset;
    part.size = size;
    if (offset > whole->size || size > whole->size - offset)
        region_damaged(faults, &part, "%s of %" PRIu64 " bytes is cut off after %" PRIu64, what,
                       size, offset > whole->size ? 0 : whole->size - offset);
    return part;
}

void region_read(reporter *faults, const region *from, void *out)
{
    if (from->bytes) {
        memcpy(out, from->bytes + from->start, from->size);
        return;
    }
    for (size_t done = 0; done < from->size;) {
        const ssize_t got = pread(from->descriptor, (char *)out + done, from->size - done,
                                  (off_t)(from->start + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            region_fail(faults, from, PTX_ERROR_INPUT, "cannot read: %s",
                        got == 0 ? "the file has shrunk" : last_error(faults->memory));
    }
}

char *region_load(reporter *faults, arena *memory, const region *from)
{
    if (from->size > PTX_MAX_TEXT_LENGTH)
        region_fail(faults, from, PTX_ERROR_LIMIT, "this part is larger than the limit of %u MiB",
                    PTX_MAX_TEXT_LENGTH >> 20);
    char *copy = arena_resize(memory, NULL, from->size + 1, 1);
    region_read(faults, from, copy);
    copy[from->size] = '\0';
    return copy;
}

bool region_starts_with(reporter *faults, const region *from, const char *magic)
{
    char bytes[PTX_BINARY_MAGIC_SIZE];
    region start = *from;

    start.size = strlen(magic);
    if (start.size > from->size)
        return false;
    region_read(faults, &start, bytes);
    return memcmp(bytes, magic, start.size) == 0;
}

const char *region_place(arena *memory, const region *at)
{
    return arena_format(memory, "%s%soffset 0x%" PRIx64, at->owner ? at->owner : "",
                        at->owner ? ", " : "", at->start - at->owner_start);
}

void region_fail(reporter *faults, const region *at, ptx_status status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *cause = arena_vformat(faults->memory, format, arguments);
    va_end(arguments);
    report(faults, PTX_ERROR, NO_NODE, "%s: %s", region_place(faults->memory, at), cause);
    arena_fail(faults->memory, status);
}
