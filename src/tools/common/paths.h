/* From command-line arguments to the files that they name. */
#ifndef TOOLS_PATHS_H
#define TOOLS_PATHS_H

#include "tools/common/cli.h"

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

typedef struct path_search {
    /* Asked about each regular file in a directory that is not named *.ptx: modules_are_in(), for
     * a tool that reads binaries. May be NULL. */
    bool (*is_wanted)(const char *path);
    /* Patterns for path_matches(). They apply to arguments too. */
    const char *const *excluded;
    size_t excluded_count;
} path_search;

/* A directory stands for the *.ptx files and the wanted files under it, in byte order. Passed over
 * inside it are hidden directories, links to directories, and what CMake compiles to try the
 * compiler. Any other argument stands for itself.
 *
 * Reports what cannot be read, and goes on. A directory with nothing in it to read is reported
 * too. Both give EXIT_TROUBLE. Only when files given as arguments are excluded can the list be
 * empty with EXIT_CLEAN: a hook may be handed just such files. */
exit_status paths_search(path_list *list, char *const *arguments, size_t count,
                         const path_search *search);

/* The same, for *.ptx files alone. */
exit_status paths_collect(path_list *list, char *const *arguments, size_t count);

void paths_free(path_list *list);

/* Whether the shell pattern matches a run of whole components of `path`: `vendor`, `*.gen.ptx` and
 * `src/old` all match `a/src/old/vendor/k.gen.ptx`. A wildcard matches `/` too. The working
 * directory and the folders above it do not count, or where a project lies could exclude all of it.
 * A pattern that starts with `/`, `./` or `../` must match from the root or the working directory
 * on. */
bool path_matches(const char *pattern, const char *path);

#endif
