#include "elf/libelf.h"

#include <pthread.h>

static void set_libelf_version(void)
{
    elf_version(EV_CURRENT);
}

void start_libelf(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, set_libelf_version);
}
