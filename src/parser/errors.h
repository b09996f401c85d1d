/* The wording of syntax errors. */
#ifndef PTX_PARSER_ERRORS_H
#define PTX_PARSER_ERRORS_H

#include "parser/parser.h"

#define DOT_IN_NAME "a name cannot hold a dot; it has only letters, digits, '_' and '$'"

/* NULL if the error is only counted, which the first one never is. */
ptx_diagnostic *syntax_error(parser *p, diagnostic_code code, ptx_span span, const char *format,
                             ...) PRINTF_LIKE(4, 5);

/* Says what is wrong with the lookahead token, given what was expected. */
void report_unexpected(parser *p);

void report_missing_semicolon(parser *p, uint32_t offset);

/* Says that the innermost open brace is not closed before `next`. */
void report_unclosed_brace(parser *p, token next);

/* Reports input that is not text at all, such as a cubin, and says whether it did. */
bool report_binary_input(parser *p, const source_piece *piece);

#endif
