#include "tools/ptx-elf/sources.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/cli.h"
#include "tools/common/source_path.h"

char *real_source(const char *image, const char *path)
{
    char *found = source_path(path, image), *absolute = cli_real_path(found);
    char *real = cli_format("%s", !absolute ? path : *path == '/' ? absolute : found);

    free(found);
    free(absolute);
    return real;
}

static bool ends_with_components(const char *path, const char *last)
{
    const size_t length = strlen(path), last_length = strlen(last);

    return length > last_length && path[length - last_length - 1] == '/' &&
           strcmp(path + length - last_length, last) == 0;
}

bool is_same_source(const char *image, const char *path, const char *file)
{
    char *named = source_path(path, image), *wanted = project_path(file);
    const bool is_same = strcmp(named, wanted) == 0 || ends_with_components(named, file);

    free(named);
    free(wanted);
    return is_same;
}
