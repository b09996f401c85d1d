#include "parser/actions.h"

#include "parser/errors.h"
#include "parser/words.h"

static ptx_node make_from_text(parser *p, ptx_node_kind kind, ptx_span span)
{
    const atom text = atom_intern(&p->module->atoms, p->text.bytes, p->text.length);

    p->text.length = 0;
    return node_create(p->module, kind, text, span);
}

static void add_text(parser *p, ptx_span span)
{
    buffer_append(&p->text, parser_text_at(p, span.start), span.end - span.start);
}

ptx_node make_joined(parser *p, ptx_node_kind kind, ptx_span words)
{
    lexer again = p->input;

    p->module->has_spaced_opcodes |= kind == PTX_NODE_INSTRUCTION;
    for (again.offset = words.start; again.offset < words.end;)
        add_text(p, lexer_next_code(&again).span);
    return make_from_text(p, kind, words);
}

ptx_node make_string(parser *p, ptx_span quoted)
{
    const ptx_span inside = {quoted.start + 1, quoted.end - 1};

    return with_span(p, make_word(p, PTX_NODE_STRING, inside), quoted);
}

ptx_node make_member(parser *p, ptx_span dotted_name)
{
    const char *text = parser_text_at(p, dotted_name.start);
    const uint32_t dot = dotted_name.start + (uint32_t)strcspn(text, ".");
    const ptx_node member = make_word(p, PTX_NODE_MEMBER, (ptx_span){dot, dotted_name.end});
    const ptx_node base = make_word(p, PTX_NODE_NAME, (ptx_span){dotted_name.start, dot});

    return node_append(p->module, with_span(p, member, dotted_name), PTX_FIELD_BASE, base);
}

ptx_node make_binary(parser *p, ptx_node left, ptx_span symbol, ptx_node right)
{
    const ptx_span span = {node_span(p->module, left).start, node_span(p->module, right).end};
    const ptx_node binary = with_span(p, make_word(p, PTX_NODE_BINARY, symbol), span);

    node_append(p->module, binary, PTX_FIELD_LEFT, left);
    return node_append(p->module, binary, PTX_FIELD_RIGHT, right);
}

ptx_node make_bytes(parser *p, ptx_span list)
{
    const char *const end = parser_text_at(p, list.end);
    unsigned value = 0;

    for (const char *at = parser_text_at(p, list.start) + strlen(".b8 "); at < end; at++) {
        if (is_digit(*at)) {
            value = value * 10 + (unsigned)(*at - '0');
        } else if (*at == ',') {
            buffer_char(&p->text, (char)value);
            value = 0;
        }
    }
    buffer_char(&p->text, (char)value);
    return make_from_text(p, PTX_NODE_BYTES, list);
}

ptx_node pack_data(parser *p, ptx_node data)
{
    if (node_atom(p->module, data) != ATOM_B8)
        return data;
    FOR_EACH_CHILD(operand, p->module, data) {
        const byte_word byte = byte_at(node_text(p->module, operand));
        if (byte.length == 0 || byte.length != node_text_length(p->module, operand)) {
            p->text.length = 0;
            return data;
        }
        buffer_char(&p->text, (char)byte.value);
    }
    const ptx_span span = node_span(p->module, data);
    /* Its nodes are the newest, and its first operand was made just before it. */
    p->module->nodes.count = node_first_child(p->module, data).id;
    return make_from_text(p, PTX_NODE_BYTES, span);
}

static bool ends_unknown(const parser *p, token last, token next)
{
    /* Outside a body, a brace on the next line cannot start a statement. */
    const bool opens_body =
        next.kind == TOKEN_OPEN_BRACE && p->open_braces.count == 0 && p->goal == FRAGMENT_MODULE;

    if (last.kind == TOKEN_SEMICOLON || next.kind == TOKEN_END || next.kind == TOKEN_CLOSE_BRACE)
        return true;
    return last.kind != TOKEN_COMMA && !opens_body &&
           parser_line_breaks(p, last.span.end, next.span.start);
}

ptx_node make_unknown(parser *p, ptx_span directive)
{
    const token_set opening = TOKEN_BIT(OPEN_BRACE) | TOKEN_BIT(OPEN_PAREN);
    const token_set closing = TOKEN_BIT(CLOSE_BRACE) | TOKEN_BIT(CLOSE_PAREN);
    token last = {TOKEN_DOT_WORD, directive};

    add_text(p, directive);
    for (size_t depth = 0;;) {
        const token next = parser_scan(p);
        if (depth == 0 && ends_unknown(p, last, next))
            break;
        if (token_class(next.kind) == PTX_TOKEN_INVALID) {
            p->previous_end = last.span.end;
            p->lookahead = next;
            p->expected = next.kind == TOKEN_END ? closing : 0;
            p->text.length = 0;
            return NO_NODE;
        }
        depth += token_in(next.kind, opening);
        depth -= depth > 0 && token_in(next.kind, closing);
        if (last.span.end < next.span.start)
            buffer_char(&p->text,
                        parser_line_breaks(p, last.span.end, next.span.start) ? '\n' : ' ');
        add_text(p, next.span);
        last = next;
    }
    p->lookahead = last;
    p->input.offset = last.span.end;
    return make_from_text(p, PTX_NODE_UNKNOWN, (ptx_span){directive.start, last.span.end});
}

ptx_node without_semicolon(parser *p, ptx_node function)
{
    node_edit(p->module, function)->flags |= NODE_NO_SEMICOLON;
    return function;
}

bool open_brace(parser *p, ptx_span brace)
{
    if (p->open_braces.count == PTX_MAX_BLOCK_DEPTH) {
        syntax_error(p, CODE_RESOURCE_LIMIT, brace, "blocks nest deeper than the limit of %d",
                     PTX_MAX_BLOCK_DEPTH);
        return false;
    }
    VECTOR_PUSH(p->scratch, &p->open_braces, brace);
    return true;
}

void close_brace(parser *p)
{
    p->open_braces.count--;
    p->input.packs_bytes = false;
}
