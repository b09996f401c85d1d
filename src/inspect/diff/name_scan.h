/* Finding the names in text that has no tree. */
#ifndef PTX_INSPECT_NAME_SCAN_H
#define PTX_INSPECT_NAME_SCAN_H

#include <string.h>

#include "lexer/lexer.h"

/* The length of the name that starts the token, as `%v` does `%v.x`; 0 if none does. */
static inline size_t leading_name_length(const lexer *input, token found)
{
    const char *text = lexer_text_at(input, found.span.start);

    if (found.kind == TOKEN_DOTTED_NAME)
        return strcspn(text, ".");
    return found.kind == TOKEN_NAME ? found.span.end - found.span.start : 0;
}

#endif
