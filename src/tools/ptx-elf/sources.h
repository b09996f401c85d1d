/* The source files that an image names, as they lie on this disk. */
#ifndef PTX_ELF_TOOL_SOURCES_H
#define PTX_ELF_TOOL_SOURCES_H

#include <stdbool.h>

/* The file without `..` and symbolic links if it exists, else `path` as it is. An absolute path
 * stays absolute. `image` is the image's own path, from which a relative one is looked for. To
 * free(). */
char *real_source(const char *image, const char *path);

/* Whether the user's `file` means the image's `path`, once links are followed on both sides. */
bool is_same_source(const char *image, const char *path, const char *file);

#endif
