/* From command-line arguments to the files that they name. */
#ifndef TOOLS_PATHS_H
#define TOOLS_PATHS_H

#include "tools/common/cli.h"

typedef struct path_list {
    char **paths;
    size_t count, capacity;
} path_list;

/* A directory stands for the *.ptx files under it, in byte order; hidden directories and links to
 * directories inside it are passed over. Any other argument stands for itself. Reports
 * directories that cannot be read, and goes on. */
exit_status paths_collect(path_list *list, char *const *arguments, size_t count);

void paths_free(path_list *list);

#endif
