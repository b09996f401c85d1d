/* Writing files so that a reader sees the old contents or the new, and never a part. */
#ifndef TOOLS_REPLACE_H
#define TOOLS_REPLACE_H

#include "tools/common/cli.h"

typedef struct new_file {
    const char *path;
    const void *bytes;
    size_t length;
} new_file;

/* Writes every file beside its place, and only then renames them all. A symbolic link is
 * followed, and a file that exists keeps its mode and, where we may, its owner. Reports trouble
 * to `errors`. */
exit_status replace_files(const new_file *files, size_t count, FILE *errors);

#endif
