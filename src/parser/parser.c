#include "parser/parser.h"

/* Recovery reads some text twice. */
void parser_record_comment(parser *p, ptx_span comment)
{
    if (comment.start >= p->comments_end) {
        VECTOR_PUSH(p->module->memory, &p->module->input.comments, comment);
        p->comments_end = comment.end;
    }
}
