#include "elf/libelf.h"

#include <errno.h>
#include <pthread.h>

static void set_libelf_version(void)
{
    elf_version(EV_CURRENT);
}

void start_libelf(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, set_libelf_version);
    errno = 0;
}

/* libelf's error numbers are private, so errno tells of malloc(). */
const char *libelf_failure(arena *memory)
{
    if (errno == ENOMEM)
        arena_fail(memory, PTX_ERROR_MEMORY);
    return elf_errmsg(-1);
}
