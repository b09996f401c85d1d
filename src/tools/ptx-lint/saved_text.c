#include "tools/ptx-lint/saved_text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *saved_text_read(input *file, const char *path, unsigned most_mebibytes)
{
    const size_t mark = strlen(BYTE_ORDER_MARK);
    struct stat status;

    if (stat(path, &status) == 0 && status.st_size > (off_t)most_mebibytes << 20) {
        cli_error(stderr, "%s: larger than the limit of %u MiB", path, most_mebibytes);
        exit(EXIT_TROUBLE);
    }
    if (input_read(file, path, NULL, stderr) != EXIT_CLEAN)
        exit(EXIT_TROUBLE);
    if (strlen(file->text) + 1 < file->length) {
        cli_error(stderr, "%s: holds a NUL byte; save it as UTF-8, not UTF-16", path);
        exit(EXIT_TROUBLE);
    }
    return file->text + (strncmp(file->text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
}
