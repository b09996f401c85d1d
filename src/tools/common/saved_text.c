#include "tools/common/saved_text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    MAX_SIZE = 4 << 20
};

char *saved_text_read(input *file, const char *path, const char *stdin_name, FILE *errors)
{
    const size_t mark = strlen(BYTE_ORDER_MARK);

    if (input_read_up_to(MAX_SIZE, file, path, stdin_name, errors) != EXIT_CLEAN)
        return NULL;
    if (strlen(file->text) + 1 < file->length) {
        cli_error(errors, "%s: holds a NUL byte; save it as UTF-8, not UTF-16", file->name);
        return NULL;
    }
    return file->text + (strncmp(file->text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
}

char *saved_text_next_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");

    *rest = *end ? end + (strncmp(end, "\r\n", 2) == 0 ? 2 : 1) : NULL;
    *end = '\0';
    return line;
}
