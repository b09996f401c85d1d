/* Counting line feeds in a short piece of text. */
#ifndef PTX_SUPPORT_NEWLINES_H
#define PTX_SUPPORT_NEWLINES_H

#include <stdint.h>

/* Among the first `length` bytes of a piece, all of which is read. A constant `size` and a narrow
 * sum let compilers turn this into a few vector instructions. */
static inline uint32_t newlines_in_piece(const char *text, uint8_t size, uint8_t length)
{
    uint8_t count = 0;

    for (uint8_t at = 0; at < size; at++)
        count = (uint8_t)(count + ((text[at] == '\n') & (at < length)));
    return count;
}

#endif
