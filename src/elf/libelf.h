/* What every user of libelf needs. */
#ifndef PTX_ELF_LIBELF_H
#define PTX_ELF_LIBELF_H

#include <libelf.h>

/* Sets libelf's version, once. */
void start_libelf(void);

#endif
