/* Finding the next token in a text. re2c makes the code from scanner.re. */
#ifndef PTX_LEXER_SCANNER_H
#define PTX_LEXER_SCANNER_H

#include "lexer/token.h"
#include "support/source.h"

typedef struct lexer {
    const char *text; /* ends at its first NUL */
    uint32_t base;    /* the offset of text[0] */
    uint32_t offset;  /* where the next token is looked for */
    /* Gives a whole `.b8 1,2,3` as one TOKEN_BYTE_LIST where that is sure to be right. Debug
     * builds consist mostly of such lines. */
    bool packs_bytes;
} lexer;

/* A token less its end, which fits in a register. A whole one would be returned through memory in
 * pieces, which stalls the processor. */
typedef struct token_head {
    token_kind kind;
    uint32_t start;
} token_head;

token_head lexer_scan(lexer *input);

#endif
