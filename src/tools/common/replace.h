/* Writing files so that a reader sees the old contents or the new, and never a part.
 *
 * Each file is written beside its place and then renamed. A symbolic link is followed. No temporary
 * file outlasts a failure, or a signal that can be caught. Trouble is reported to `errors`. */
#ifndef TOOLS_REPLACE_H
#define TOOLS_REPLACE_H

#include "tools/common/cli.h"
#include "tools/common/staged_file.h"

typedef struct new_file {
    const char *path;
    const void *bytes;
    size_t length;
} new_file;

/* Writes a tool's output: all of the files or none, and never mixed with those of another run. A
 * file that exists keeps as much of its metadata as we may set. One file that is standard
 * output or error is written to that stream. */
exit_status replace_files(const new_file *files, size_t count, FILE *errors);

/* The same for files whose `bytes` stand for contents that only `writer` knows how to write. */
exit_status replace_files_by(contents_writer *writer, const new_file *files, size_t count,
                             FILE *errors);

/* Changes a user's own file, which was read as `old_bytes`. Refuses if it has changed since, is
 * read-only, or would lose a hard link or any of its metadata. */
exit_status rewrite_file(const new_file *file, const void *old_bytes, size_t old_length,
                         FILE *errors);

#endif
