#include "tools/common/config/saved_text.h"

#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *saved_text_read(input *file, const char *path, unsigned most_mebibytes, FILE *errors)
{
    const size_t mark = strlen(BYTE_ORDER_MARK);
    struct stat status;

    *file = (input){0};
    if (stat(path, &status) == 0 && status.st_size > (off_t)most_mebibytes << 20) {
        cli_error(errors, "%s: larger than the limit of %u MiB", path, most_mebibytes);
        return NULL;
    }
    if (input_read(file, path, NULL, errors) != EXIT_CLEAN)
        return NULL;
    if (strlen(file->text) + 1 < file->length) {
        cli_error(errors, "%s: holds a NUL byte; save it as UTF-8, not UTF-16", path);
        return NULL;
    }
    return file->text + (strncmp(file->text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
}
