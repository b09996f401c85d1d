/* Reading the public option structs, which start with their own size. */
#ifndef PTX_SUPPORT_OPTIONS_H
#define PTX_SUPPORT_OPTIONS_H

#include <ptx/core.h>

/* Fills `*known` from the caller's struct, which may be NULL, shorter or longer; what it lacks is
 * zero. False if its size is unset, or if it asks for something that this release does not know.
 *
 * A new field must start at or after the struct's old size: in an older program, the padding at its
 * end may hold anything. */
bool options_read(void *known, size_t known_size, const void *given);

#endif
