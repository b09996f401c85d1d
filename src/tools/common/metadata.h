/* Giving a new file the metadata of the one that it will replace. */
#ifndef TOOLS_METADATA_H
#define TOOLS_METADATA_H

#include <sys/stat.h>

/* Copies the owner, group, extended attributes (an ACL is one of them) and mode of the file at
 * `path`, whose status is `old`. Returns NULL, or else names a part that it could not copy, with
 * the cause in errno. It still copies the rest, and lets no other group in where the old one was.
 */
const char *metadata_copy(const char *path, const struct stat *old, int descriptor);

#endif
