#include "tools/common/paths.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/common/input.h"

static void add(path_list *list, const char *path)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 16;
        list->paths = cli_allocated(realloc(list->paths, list->capacity * sizeof(char *)));
    }
    list->paths[list->count++] = cli_allocated(strdup(path));
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static exit_status unreadable(const char *path, int error)
{
    cli_error(stderr, "cannot read %s: %s", path, strerror(error));
    return EXIT_TROUBLE;
}

/* A broken link counts, so that it is reported. A pipe or a device would block the run. */
static bool is_ptx_file(const FTSENT *entry)
{
    struct stat target;

    return fnmatch("*.ptx", entry->fts_name, FNM_PERIOD) == 0 &&
           (stat(entry->fts_path, &target) != 0 || S_ISREG(target.st_mode));
}

static exit_status add_directory(path_list *list, char *directory)
{
    char *const roots[] = {directory, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    exit_status status = EXIT_CLEAN;

    if (!walk)
        return unreadable(directory, errno);
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            status = unreadable(entry->fts_path, entry->fts_errno);
        else if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (is_ptx_file(entry))
            add(list, entry->fts_path);
    }
    fts_close(walk);
    return status;
}

exit_status paths_collect(path_list *list, char *const *arguments, size_t count)
{
    exit_status status = EXIT_CLEAN;

    *list = (path_list){0};
    for (size_t index = 0; index < count; index++) {
        char *const path = arguments[index];
        struct stat file;
        if (!is_standard_input(path) && stat(path, &file) == 0 && S_ISDIR(file.st_mode))
            status = worse(status, add_directory(list, path));
        else
            add(list, path);
    }
    return status;
}

void paths_free(path_list *list)
{
    for (size_t index = 0; index < list->count; index++)
        free(list->paths[index]);
    free(list->paths);
}
