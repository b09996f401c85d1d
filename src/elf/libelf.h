/* What every user of libelf needs. */
#ifndef PTX_ELF_LIBELF_H
#define PTX_ELF_LIBELF_H

#include <libelf.h>

#include "support/arena.h"

/* Comes before each run of calls into libelf. */
void start_libelf(void);

/* Says why one of those calls failed. If it was for lack of memory, fails with PTX_ERROR_MEMORY. */
const char *libelf_failure(arena *memory);

#endif
