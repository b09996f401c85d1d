/* A range of untrusted bytes, in a file or in memory. A file is read in pieces and not mapped, so
 * one that shrinks meanwhile gives an error and no signal. */
#ifndef PTX_ELF_BINARY_REGION_H
#define PTX_ELF_BINARY_REGION_H

#include "elf/report.h"

typedef struct region {
    const uint8_t *bytes; /* or NULL, for the file at `descriptor` */
    int descriptor;
    uint64_t start, size;
    /* For messages: the archive member or cubin that it lies in, or NULL, and where that starts. */
    const char *owner;
    uint64_t owner_start;
} region;

/* All of a regular file, which is closed with `memory`. */
region region_open(reporter *faults, arena *memory, const char *path, const char *owner);

/* Fails unless the part lies inside. `what` names it in the message. */
region region_part(reporter *faults, const region *whole, uint64_t offset, uint64_t size,
                   const char *what);

/* Copies all of it. */
void region_read(reporter *faults, const region *from, void *out);

/* A copy with a NUL after it, which arena_release() takes. */
char *region_load(reporter *faults, arena *memory, const region *from);

bool region_starts_with(reporter *faults, const region *from, const char *magic);

/* Where it starts, as in "k.o, offset 0x40". */
const char *region_place(arena *memory, const region *at);

/* Reports an error at the start of the region, and fails with `status`. */
_Noreturn void region_fail(reporter *faults, const region *at, ptx_status status,
                           const char *format, ...) PRINTF_LIKE(4, 5);

#define region_damaged(faults, at, ...)                                                            \
    region_fail(faults, at, PTX_ERROR_INPUT, "damaged: " __VA_ARGS__)

#endif
