#include "tools/ptxfmt/patch_name.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/text_stream.h"

/* What follows `folder` in `path`, which are both absolute; NULL if it is not inside. */
static const char *path_inside(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static bool count_bytes(void *total, const char *bytes, size_t length)
{
    (void)bytes;
    *(size_t *)total += length;
    return true;
}

/* Whether a terminal shows all of it as text. */
static bool is_printable(const char *name)
{
    size_t escaped_length = 0;

    ptx_print_escaped(name, strlen(name), count_bytes, &escaped_length);
    return escaped_length == strlen(name);
}

/* Both programs end a bare name at white space, and read a quoted one as a C string. */
static void write_name(FILE *out, const char *name)
{
    const bool printable = is_printable(name);

    if (printable && !strpbrk(name, " \t\"\\")) {
        fputs(name, out);
        return;
    }
    fputc('"', out);
    for (const unsigned char *byte = (const unsigned char *)name; *byte != '\0'; byte++) {
        if (*byte < ' ' || (*byte > '~' && !printable))
            fprintf(out, "\\%03o", *byte);
        else
            fprintf(out, "%s%c", *byte == '"' || *byte == '\\' ? "\\" : "", *byte);
    }
    fputc('"', out);
}

/* Between them they refuse an absolute name, `.`, `..` and symbolic links. */
char *patch_name(const char *path)
{
    char *here = cli_real_path("."), *real = cli_real_path(path);
    const char *relative = here && real ? path_inside(here, real) : NULL;
    text_stream name;

    write_name(text_stream_open(&name), relative ? relative : path);
    free(here);
    free(real);
    return text_stream_close(&name);
}
