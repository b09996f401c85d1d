/* Readable function names, by libiberty. */
#ifndef TOOLS_DEMANGLE_H
#define TOOLS_DEMANGLE_H

#include "tools/common/cli.h"

/* As ptx_stable_name() has it. To free(). */
char *stable_name(const char *name);

/* A C++ or Rust name as its source spells it, or the stable form of any other. A name that would
 * grow out of proportion is given without its parameters, or else left as it is. To free(). */
char *demangled(const char *name);

/* The same without return type and parameters: `ns::k<1>` for `void ns::k<1>(int*)`. */
char *demangled_without_parameters(const char *name);

/* The same, and without template arguments too if those make it long. */
char *demangled_briefly(const char *name);

/* Whether a user's name, or pattern with `*` and `?`, means the function called `name` in PTX. It
 * may be spelled as in PTX, or as `void ns::k<1>(int*)`, `ns::k<1>(int*)`, `ns::k<1>` or `ns::k`,
 * with or without `(anonymous namespace)::`. Spaces do not count. The `*` of a pointer in a
 * parameter list stands for itself. */
bool function_name_matches(const char *pattern, const char *name);

#endif
