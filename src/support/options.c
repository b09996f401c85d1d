#include "support/options.h"

#include <string.h>

bool options_read(void *known, size_t known_size, const void *given)
{
    size_t given_size;

    memset(known, 0, known_size);
    if (!given)
        return true;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size)
        return false;
    for (size_t at = known_size; at < given_size; at++) {
        if (((const char *)given)[at] != 0)
            return false;
    }
    memcpy(known, given, given_size < known_size ? given_size : known_size);
    return true;
}
