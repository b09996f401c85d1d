/* Paths as a repository knows them: without `.`, `..` and symbolic links, and relative to the
 * working directory if they lie under it, else absolute. The results are to free(). */
#ifndef TOOLS_SOURCE_PATH_H
#define TOOLS_SOURCE_PATH_H

#include <stdbool.h>

/* The file need not exist. The working directory itself is ".". */
char *project_path(const char *path);

/* The file that a `.file` directive names. A relative name starts where the compiler ran, which
 * PTX does not record. So it is looked for from the folder of `holder`, the file with the PTX,
 * upward to the working directory, where it is taken to be if it is nowhere. */
char *source_path(const char *name, const char *holder);

/* The same as project_path(), but always from the root. */
char *absolute_path(const char *path);

/* For a result of project_path() or source_path(). */
static inline bool is_in_project(const char *path)
{
    return path[0] != '/';
}

#endif
