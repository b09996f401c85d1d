#include "lexer/lexer.h"

token lexer_next_code(lexer *input)
{
    token next;

    do
        next = lexer_next(input);
    while (next.kind == TOKEN_COMMENT);
    return next;
}
