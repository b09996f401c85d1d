/* Characters outside ASCII, which editors and web pages slip into code. */
#ifndef PTX_PARSER_CHARACTERS_H
#define PTX_PARSER_CHARACTERS_H

#include "support/buffer.h"

/* Appends such as "U+00A0 (no-break space)", or "byte 0xE9" if `text` is not UTF-8. Returns the
 * ASCII that the character is mistaken for, "" for one that shows as nothing, or else NULL. */
const char *describe_character(buffer *words, const char *text, size_t length);

#endif
