/* Readable function names, by libiberty. It is inline so that only the tools that include it link
 * that library. */
#ifndef TOOLS_DEMANGLE_H
#define TOOLS_DEMANGLE_H

#define HAVE_DECL_BASENAME 1 /* else libiberty declares its own */
#include <libiberty/demangle.h>
#include <string.h>

#include "tools/common/cli.h"

/* A C++ or Rust name as its source spells it, or a copy of any other name. To free(). */
static inline char *demangled(const char *name)
{
    char *readable = cplus_demangle(name, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);

    return cli_allocated(readable ? readable : strdup(name));
}

#endif
