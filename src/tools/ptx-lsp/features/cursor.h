/* What is being typed. That is seldom a statement yet, so it is read from the tokens. */
#ifndef PTX_LSP_CURSOR_H
#define PTX_LSP_CURSOR_H

#include "tools/ptx-lsp/document/document.h"

typedef enum cursor_place {
    CURSOR_ELSEWHERE, /* as in a comment */
    CURSOR_DIRECTIVE,
    CURSOR_OPCODE,
    CURSOR_GUARD,
    CURSOR_OPERAND
} cursor_place;

typedef struct cursor {
    cursor_place place;
    ptx_span word;  /* as far as it is typed, with all its dots */
    ptx_node scope; /* the innermost block, or none; of the module of document_names() */

    /* For an operand */
    ptx_span opcode;
    size_t operand; /* counts from 0 */
    char bracket;   /* the outermost that is open, or 0 */
} cursor;

cursor cursor_at(document *doc, uint32_t offset);

#endif
