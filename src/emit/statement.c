#include "emit/statement.h"

#include "ast/schema.h"
#include "emit/comments.h"
#include "emit/phrase.h"
#include "emit/rows.h"
#include "emit/wrap.h"
#include "lexer/lexer.h"

static void print_instruction(printer *to, ptx_node instruction)
{
    const ptx_module *module = to->module;
    const size_t start = to->out.length;
    ptx_node operand = node_first_child(module, instruction);

    if (node_field(module, operand) == PTX_FIELD_GUARD) {
        put_char(to, '@');
        print_phrase(to, operand);
        put_char(to, ' ');
        operand = node_next_sibling(module, operand);
    }
    put_text_of(to, instruction);
    if (operand.id) {
        const size_t width = to->out.length - start;
        put_spaces(to, width < OPCODE_WIDTH ? OPCODE_WIDTH - width : 1);
        print_phrase(to, operand);
    }
    while ((operand = node_next_sibling(module, operand)).id) {
        put(to, ", ");
        print_phrase(to, operand);
    }
    put_char(to, ';');
}

/* Wraps at `width` as wrap_at_commas() would, but without a second pass. */
static void print_bytes(printer *to, ptx_node bytes, size_t indent, size_t width)
{
    const uint8_t *values = (const uint8_t *)node_text(to->module, bytes);
    const size_t count = node_text_length(to->module, bytes);
    size_t column = indent + strlen(".b8");

    put(to, ".b8");
    for (size_t index = 0; index < count; index++) {
        const unsigned value = values[index];
        const bool has_comma = index + 1 < count;
        const size_t length = byte_text_length(value) + has_comma;

        column += length;
        if (column > width) {
            put_line_break(to, indent + INDENT_WIDTH - 1);
            column = indent + INDENT_WIDTH - 1 + length;
        }
        buffer_append_padded(&to->out, byte_texts[value], length, sizeof byte_texts[value]);
    }
}

static void print_parameters(printer *to, ptx_node list, size_t indent)
{
    put_char(to, '(');
    FOR_EACH_CHILD(parameter, to->module, list) {
        put_line_break(to, indent + INDENT_WIDTH);
        print_phrase(to, parameter);
        if (node_next_sibling(to->module, parameter).id)
            put_char(to, ',');
        else
            put_line_break(to, indent);
    }
    put_char(to, ')');
}

NOT_INLINED static void print_function_head(printer *to, ptx_node function, size_t indent)
{
    FOR_EACH_CHILD(part, to->module, function) {
        const ptx_field field = node_field(to->module, part);
        if (field == PTX_FIELD_BODY)
            return;
        if (field == PTX_FIELD_PARAMETERS) {
            print_parameters(to, part, indent);
            continue;
        }
        if (field == PTX_FIELD_DIRECTIVE)
            put_line_break(to, indent);
        else if (node_previous_sibling(to->module, part).id)
            put_char(to, ' ');
        print_phrase(to, part);
    }
    if (!node_has_flag(to->module, function, NODE_NO_SEMICOLON))
        put_char(to, ';');
}

NOT_INLINED static void print_call_prototype(printer *to, ptx_node prototype)
{
    ptx_node part = node_first_child(to->module, prototype);

    put_text_of(to, prototype);
    put(to, ": .callprototype ");
    if (node_field(to->module, part) == PTX_FIELD_RESULTS) {
        print_phrase(to, part);
        put_char(to, ' ');
        part = node_next_sibling(to->module, part);
    }
    put_char(to, '_');
    for (; part.id; part = node_next_sibling(to->module, part)) {
        put_char(to, ' ');
        print_phrase(to, part);
    }
    put_char(to, ';');
}

/* Where the last pair of braces in the output opens. */
static size_t start_of_last_braces(const printer *to)
{
    size_t at = to->out.length, depth = 0;

    do {
        const char byte = to->out.bytes[--at];
        depth = depth + (byte == '}') - (byte == '{');
    } while (depth > 0);
    return at;
}

/* Puts the braces that end the output on lines of their own. Inner lists get a line each, unless
 * the source has its own rows. */
static void open_braces(printer *to, ptx_node values, size_t indent)
{
    const ptx_module *module = to->module;
    const size_t inside = start_of_last_braces(to) + 1;

    to->out.length--;
    const char *const elements = take_draft(to, inside);

    if (node_kind(module, node_first_child(module, values)) == PTX_NODE_VECTOR &&
        !strchr(elements, '\n')) {
        FOR_EACH_CHILD(row, module, values) {
            put_line_break(to, indent + INDENT_WIDTH);
            print_phrase(to, row);
            put(to, node_next_sibling(module, row).id ? "," : "");
        }
    } else {
        put_line_break(to, indent + INDENT_WIDTH);
        put(to, elements);
    }
    put_line_break(to, indent);
    put_char(to, '}');
}

/* An initialiser that is long, or has rows or comments, gets its braces on lines of their own. */
NOT_INLINED static void print_declaration(printer *to, ptx_node declaration, bool has_comments,
                                          size_t indent)
{
    const ptx_module *module = to->module;
    const size_t start = to->out.length;
    const ptx_node values = node_last_child(module, node_last_child(module, declaration));

    to->row_indent = may_have_rows(module, declaration) ? indent + INDENT_WIDTH : 0;
    print_phrase(to, declaration);
    const size_t length = to->out.length - start;

    if (node_kind(module, values) == PTX_NODE_VECTOR && node_first_child(module, values).id &&
        (has_comments || indent + length > LINE_WIDTH ||
         memchr(to->out.bytes + start, '\n', length))) {
        to->out.length -= strlen(";");
        open_braces(to, values, indent);
        put_char(to, ';');
    }
}

/* We don't know how an unknown directive should look, so it keeps its line breaks. */
NOT_INLINED static void print_unknown(printer *to, ptx_node unknown, size_t indent)
{
    const char *text = node_text(to->module, unknown);
    lexer input = lexer_over(text);
    uint32_t printed = 0;

    for (token next; (next = lexer_next(&input)).kind != TOKEN_END; printed = next.span.end) {
        if (printed < next.span.start && text[printed] == '\n')
            put_line_break(to,
                           strchr("{})", text[next.span.start]) ? indent : indent + INDENT_WIDTH);
        else if (printed < next.span.start)
            put_char(to, ' ');
        buffer_append(&to->out, text + next.span.start, next.span.end - next.span.start);
    }
}

void print_any_statement(printer *to, ptx_node node, trivia inside, size_t indent)
{
    const uint64_t wrapped = KIND(INSTRUCTION) | KIND(DECLARATION) | KIND(DATA) | KIND(BYTES) |
                             KIND(CALL_PROTOTYPE) | KIND(CALL_TARGETS) | KIND(BRANCH_TARGETS);
    const ptx_node_kind kind = node_kind(to->module, node);
    const size_t start = to->out.length;
    const size_t hanging = hanging_indent(kind, indent);

    switch (kind) {
    case PTX_NODE_INSTRUCTION:
        print_instruction(to, node);
        break;
    case PTX_NODE_BYTES:
        print_bytes(to, node, indent, inside.comment_count > 0 ? SIZE_MAX : LINE_WIDTH);
        if (inside.comment_count == 0)
            return;
        break;
    case PTX_NODE_FUNCTION:
        print_function_head(to, node, indent);
        break;
    case PTX_NODE_SECTION:
        put(to, ".section ");
        print_phrase(to, node_first_child(to->module, node));
        break;
    case PTX_NODE_CALL_PROTOTYPE:
        print_call_prototype(to, node);
        break;
    case PTX_NODE_DECLARATION:
        print_declaration(to, node, inside.comment_count > 0, indent);
        break;
    case PTX_NODE_UNKNOWN:
        print_unknown(to, node, indent);
        break;
    case PTX_NODE_ERROR:
        put_source(to, node_span(to->module, node).start, node_span(to->module, node).end);
        return;
    default:
        print_phrase(to, node);
    }
    if (inside.comment_count > 0)
        weave_comments(to, start, inside, hanging);
    to->row_indent = 0;
    if (indent + (to->out.length - start) > LINE_WIDTH && kind_in(kind, wrapped))
        wrap_at_commas(to, start, indent, hanging);
}
