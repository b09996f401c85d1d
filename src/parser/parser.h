/* The state of one parse, shared by the grammar, its actions and error recovery. */
#ifndef PTX_PARSER_PARSER_H
#define PTX_PARSER_PARSER_H

#include "ast/link.h"
#include "lexer/lexer.h"
#include "parser/fragment.h"
#include "support/buffer.h"

/* The depth of Bison's stack. An open bracket or a pending operator takes one or two places. */
#define MAX_PARSER_DEPTH 100000

/* Token kinds as bits. Those that the grammar takes come first, and fit. */
typedef uint64_t token_set;
#define TOKEN_BIT(name) ((token_set)1 << TOKEN_##name)
_Static_assert(TOKEN_COMMENT <= 64, "token_set is too narrow");

static inline bool token_in(token_kind kind, token_set set)
{
    return kind < TOKEN_COMMENT && (set >> kind & 1) != 0;
}

typedef struct parser {
    ptx_module *module;
    arena *scratch;
    ptx_diagnostics *errors;
    size_t kept_errors; /* more than these are only counted; 0 keeps them all */
    fragment_kind goal;
    bool goal_announced;
    bool recovers; /* goes on after a syntax error */
    bool takes_shortcuts;
    ptx_node holder; /* gets the results as children */

    lexer input;
    uint32_t text_start, text_end; /* of the piece that it reads */
    token lookahead;               /* the last token that the grammar got */
    uint32_t previous_end;         /* of the token before that */
    uint32_t comments_end;         /* comments before this offset are recorded */

    VECTOR(ptx_span) open_braces; /* of blocks, or of the section */
    size_t braces_to_close;       /* by tokens that recovery makes up */
    token_set expected;           /* at the last syntax error */
    buffer text;                  /* for putting an atom together */

    /* These belong to the shortcut. */
    VECTOR(uint8_t) word_kinds;     /* by atom; TOKEN_END until the lexer is asked */
    struct known_line *known_lines; /* of `.b8`; NULL before the first section */
} parser;

/* Runs the grammar. False if it stopped before the end of the input. */
bool parser_run(parser *p);

void parser_record_comment(parser *p, ptx_span comment);

/* The next token that is not a comment. */
static inline token parser_scan(parser *p)
{
    token next;

    while ((next = lexer_next(&p->input)).kind == TOKEN_COMMENT)
        parser_record_comment(p, next.span);
    return next;
}

static inline const char *parser_text_at(const parser *p, uint32_t offset)
{
    return lexer_text_at(&p->input, offset);
}

static inline bool parser_line_breaks(const parser *p, uint32_t from, uint32_t to)
{
    return from < to && memchr(parser_text_at(p, from), '\n', to - from);
}

static inline bool parser_in_section(const parser *p)
{
    return p->input.packs_bytes;
}

#endif
