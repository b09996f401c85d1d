#include "tools/ptx-lsp/protocol/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tools/common/text_stream.h"

/* Where the path starts, or NULL. */
static const char *path_part(const char *uri)
{
    static const char *const starts[] = {"file:///", "file://localhost/", "file:/"};

    for (size_t index = 0; index < sizeof starts / sizeof *starts; index++) {
        const size_t length = strlen(starts[index]);

        if (strncasecmp(uri, starts[index], length) == 0 && uri[length] != '/')
            return uri + length - 1;
    }
    return NULL;
}

char *uri_to_path(const char *uri)
{
    const char *at = path_part(uri);

    if (!at || strstr(at, "%00"))
        return NULL;

    char *path = cli_format("%s", at), *end = path;

    while (*at && *at != '?' && *at != '#') {
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *end++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 3;
        } else {
            *end++ = *at++;
        }
    }
    *end = '\0';
    return path;
}

char *uri_from_path(const char *path)
{
    text_stream uri;
    FILE *out = text_stream_open(&uri);

    fputs("file://", out);
    for (; *path; path++) {
        const unsigned char byte = (unsigned char)*path;

        fprintf(out, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return text_stream_close(&uri);
}
