#include "parser/shortcut.h"

#include "parser/actions.h"

typedef struct reader {
    parser *p;
    token next;
    uint32_t end; /* of the token before that */
} reader;

static inline ptx_span take(reader *in)
{
    const ptx_span taken = in->next.span;

    in->end = taken.end;
    in->next = parser_scan(in->p);
    return taken;
}

static inline bool take_if(reader *in, token_kind kind)
{
    if (in->next.kind != kind)
        return false;
    take(in);
    return true;
}

/* Each of these returns NO_NODE if it finds anything else. */

static inline ptx_node read_word(reader *in)
{
    const token_kind kind = in->next.kind;

    if (kind != TOKEN_NAME && kind != TOKEN_INTEGER)
        return NO_NODE;
    return make_word(in->p, kind == TOKEN_NAME ? PTX_NODE_NAME : PTX_NODE_INTEGER, take(in));
}

/* `left` itself, or `left+1`. */
static inline ptx_node read_sum(reader *in, ptx_node left)
{
    if (!left.id || in->next.kind != TOKEN_PLUS)
        return left;
    const ptx_span plus = take(in);

    return in->next.kind == TOKEN_INTEGER ? make_binary(in->p, left, plus, read_word(in)) : NO_NODE;
}

/* `a`, `1`, `[a]` or `[a+1]`. */
static inline ptx_node read_operand(reader *in)
{
    if (in->next.kind != TOKEN_OPEN_BRACKET)
        return read_word(in);
    const uint32_t start = take(in).start;
    const ptx_node inside = read_sum(in, read_word(in));

    if (!inside.id || !take_if(in, TOKEN_CLOSE_BRACKET))
        return NO_NODE;
    const ptx_node address = make_node(in->p, PTX_NODE_ADDRESS, (ptx_span){start, in->end});

    return node_append(in->p->module, address, PTX_FIELD_ELEMENT, inside);
}

static inline ptx_node read_instruction(reader *in)
{
    ptx_node guard = NO_NODE;

    if (take_if(in, TOKEN_AT)) {
        if (in->next.kind != TOKEN_NAME)
            return NO_NODE;
        guard = read_word(in);
        if (in->next.kind != TOKEN_NAME && in->next.kind != TOKEN_DOTTED_NAME)
            return NO_NODE;
    }
    const ptx_node instruction = make_word(in->p, PTX_NODE_INSTRUCTION, take(in));

    node_append(in->p->module, instruction, PTX_FIELD_GUARD, guard);
    do {
        const ptx_node operand = read_operand(in);
        if (!operand.id)
            return NO_NODE;
        node_append(in->p->module, instruction, PTX_FIELD_OPERAND, operand);
    } while (take_if(in, TOKEN_COMMA));
    return take_if(in, TOKEN_SEMICOLON) ? instruction : NO_NODE;
}

static inline ptx_node read_label(reader *in)
{
    const token_set labelled =
        TOKEN_BIT(CALL_PROTOTYPE) | TOKEN_BIT(CALL_TARGETS) | TOKEN_BIT(BRANCH_TARGETS);
    const ptx_span name = take(in);

    if (!take_if(in, TOKEN_COLON) || token_in(in->next.kind, labelled))
        return NO_NODE;
    return make_word(in->p, PTX_NODE_LABEL, name);
}

static inline ptx_node read_loc(reader *in)
{
    const ptx_node loc = make_node(in->p, PTX_NODE_LOC, take(in));

    for (ptx_field field = PTX_FIELD_FILE; field <= PTX_FIELD_COLUMN; field++) {
        if (in->next.kind != TOKEN_INTEGER)
            return NO_NODE;
        node_append(in->p->module, loc, field, read_word(in));
    }
    return in->next.kind != TOKEN_COMMA ? loc : NO_NODE;
}

/* With one value. */
static inline ptx_node read_data(reader *in)
{
    const token_set continuations = TOKEN_BIT(COMMA) | TOKEN_BIT(PLUS) | TOKEN_BIT(MINUS);
    const ptx_span word = take(in);
    const ptx_node value = in->next.kind == TOKEN_DOT_WORD
                               ? read_sum(in, make_word(in->p, PTX_NODE_NAME, take(in)))
                               : read_word(in);

    if (!value.id || token_in(in->next.kind, continuations))
        return NO_NODE;
    const ptx_node data = make_word(in->p, PTX_NODE_DATA, word);

    return pack_data(in->p, node_append(in->p->module, data, PTX_FIELD_OPERAND, value));
}

static inline ptx_node read_statement(reader *in)
{
    const token_kind first = in->next.kind;

    if (first == TOKEN_NAME)
        return read_label(in);
    if (!parser_in_section(in->p))
        return first == TOKEN_DOTTED_NAME || first == TOKEN_AT ? read_instruction(in)
               : first == TOKEN_LOC                            ? read_loc(in)
                                                               : NO_NODE;
    if (first == TOKEN_BYTE_LIST)
        return make_bytes(in->p, take(in));
    return first == TOKEN_DATA_WORD ? read_data(in) : NO_NODE;
}

void take_plain_statements(parser *p, ptx_node list)
{
    if (!p->takes_shortcuts)
        return;
    ptx_module *module = p->module;
    reader in = {p, parser_scan(p), p->lookahead.span.end};

    for (;;) {
        const size_t node_count = module->nodes.count;
        const uint32_t previous_end = in.end, start = in.next.span.start;
        const ptx_node statement = read_statement(&in);

        if (!statement.id) {
            module->nodes.count = node_count;
            p->input.offset = p->lookahead.span.end = previous_end;
            return;
        }
        with_span(p, statement, (ptx_span){start, in.end});
        node_append(module, list, PTX_FIELD_STATEMENT, statement);
    }
}
