#include "tools/common/source_path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/cli.h"

/* Inside this file a folder has no final slash, so the root is "". */

static char *joined(const char *folder, const char *name, size_t length)
{
    const size_t size = strlen(folder) + length + sizeof "/";
    char *path = cli_allocated(malloc(size));

    snprintf(path, size, "%s/%.*s", folder, (int)length, name);
    return path;
}

static bool cut_last_name(char *path)
{
    char *slash = strrchr(path, '/');

    if (slash)
        *slash = '\0';
    return slash != NULL;
}

/* Takes `folder`. A name that does not exist is kept, since a later `..` may lead back out of it,
 * as out of a build folder that is gone. */
static char *step(char *folder, const char *name, size_t length)
{
    if (length <= 2 && strncmp(name, "..", length) == 0) {
        if (length == 2)
            cut_last_name(folder);
        return folder;
    }

    char *written = joined(folder, name, length), *real = realpath(written, NULL);

    free(folder);
    if (!real)
        return written;
    free(written);
    if (strcmp(real, "/") == 0)
        *real = '\0';
    return real;
}

static char *resolve(const char *path, const char *working)
{
    char *resolved = realpath(path, NULL);

    if (resolved)
        return resolved;
    resolved = cli_allocated(strdup(*path == '/' ? "" : working));
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        resolved = step(resolved, path, length);
    }
    return resolved;
}

char *project_path(const char *path)
{
    char *working = realpath(".", NULL);

    if (!working)
        return cli_allocated(strdup(path));
    if (strcmp(working, "/") == 0)
        *working = '\0';

    char *resolved = resolve(path, working);
    const size_t length = strlen(working);
    const char *shown = *resolved ? resolved : "/";

    if (strncmp(resolved, working, length) == 0 && strchr("/", resolved[length]))
        shown = resolved[length] && resolved[length + 1] ? resolved + length + 1 : ".";

    char *result = cli_allocated(strdup(shown));

    free(resolved);
    free(working);
    return result;
}

char *source_path(const char *name, const char *holder)
{
    if (*name == '/')
        return project_path(name);

    char *folder = project_path(holder), *found = NULL;

    while (!found && cut_last_name(folder)) {
        char *candidate = joined(folder, name, strlen(name));

        if (access(candidate, F_OK) == 0)
            found = project_path(candidate);
        free(candidate);
    }
    free(folder);
    return found ? found : project_path(name);
}
