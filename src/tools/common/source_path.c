#include "tools/common/source_path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/cli.h"

static bool cut_last_name(char *path)
{
    char *slash = strrchr(path, '/');

    if (slash)
        *slash = '\0';
    return slash != NULL;
}

/* Takes `folder`, which is "" for the root. A name that does not exist is kept, since a later `..`
 * may lead back out of it, as out of a build folder that is gone. */
static char *step(char *folder, const char *name, size_t length)
{
    if (length <= 2 && strncmp(name, "..", length) == 0) {
        if (length == 2)
            cut_last_name(folder);
        return folder;
    }

    char *written = cli_format("%s/%.*s", folder, (int)length, name),
         *real = cli_real_path(written);

    free(folder);
    if (!real)
        return written;
    free(written);
    if (strcmp(real, "/") == 0)
        *real = '\0';
    return real;
}

char *absolute_path(const char *path)
{
    char *resolved = cli_real_path(path);

    if (resolved)
        return resolved;
    /* Without a working directory, a relative path names nothing: any start will do. */
    resolved = *path == '/' ? NULL : cli_real_path(".");
    if (!resolved || strcmp(resolved, "/") == 0) {
        free(resolved);
        resolved = cli_format("%s", "");
    }
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        resolved = step(resolved, path, length);
    }
    if (*resolved)
        return resolved;
    free(resolved);
    return cli_format("/");
}

char *project_path(const char *path)
{
    char *working = cli_real_path("."), *resolved = absolute_path(path);
    const size_t length = !working || strcmp(working, "/") == 0 ? 0 : strlen(working);
    const char *shown = resolved;

    if (working && strcmp(resolved, working) == 0)
        shown = ".";
    else if (working && strncmp(resolved, working, length) == 0 && resolved[length] == '/')
        shown += length + 1;

    char *result = cli_format("%s", shown);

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
        char *candidate = cli_format("%s/%s", folder, name);

        if (access(candidate, F_OK) == 0)
            found = project_path(candidate);
        free(candidate);
    }
    free(folder);
    return found ? found : project_path(name);
}
