#include "emit/plain.h"

#include "emit/phrase.h"

enum {
    /* Past the end of the line: for a piece that is copied whole, and for what stands between two
     * words, as only words are tested for room. */
    SPARE_ROOM = SHORT_ATOM + 2 * OPCODE_WIDTH
};

typedef struct pen {
    const ptx_module *module;
    /* The module's text, if the statement stands in it as it was parsed; else NULL. That is read in
     * order, and the table of atoms is not. */
    const char *source;
    char *at;
    const char *line_end;
} pen;

static inline void write_text(pen *to, const char *text)
{
    memcpy(to->at, text, strlen(text));
    to->at += strlen(text);
}

/* Each of these returns false if it finds anything else, or the line is full. */

/* At least SHORT_ATOM bytes of `text` may be read. */
static inline bool write_padded(pen *to, const char *text, size_t length)
{
    if (RARELY((ptrdiff_t)length > to->line_end - to->at))
        return false;
    if (RARELY(length > SHORT_ATOM))
        memcpy(to->at, text, length);
    else
        memcpy(to->at, text, SHORT_ATOM);
    to->at += length;
    return true;
}

static inline bool write_text_of(pen *to, ptx_node node)
{
    return write_padded(to, node_text(to->module, node), node_text_length(to->module, node));
}

static inline bool write_word(pen *to, ptx_node node)
{
    const node_data *data = node_at(to->module, node);

    if (!is_word(to->module, node))
        return false;
    return to->source ? write_padded(to, to->source + data->start, data->length)
                      : write_text_of(to, node);
}

/* `a` or `a+1`. */
static inline bool write_sum(pen *to, ptx_node node)
{
    const ptx_module *module = to->module;

    if (node_kind(module, node) != PTX_NODE_BINARY)
        return write_word(to, node);
    const ptx_node left = node_first_child(module, node);

    if (node_atom(module, node) != ATOM_PLUS || node_kind(module, left) != PTX_NODE_NAME ||
        !write_word(to, left))
        return false;
    write_text(to, "+");
    return write_word(to, node_next_sibling(module, left));
}

/* A word, `-word`, `!word`, `[word]` or `[a+1]`. */
static inline bool write_operand(pen *to, ptx_node node)
{
    const ptx_module *module = to->module;

    if (is_word(module, node))
        return write_word(to, node);
    const ptx_node inside = node_first_child(module, node);

    if (node_kind(module, node) == PTX_NODE_UNARY)
        return write_text_of(to, node) && write_word(to, inside);
    if (node_kind(module, node) != PTX_NODE_ADDRESS || node_next_sibling(module, inside).id)
        return false;
    write_text(to, "[");
    if (!write_sum(to, inside))
        return false;
    write_text(to, "]");
    return true;
}

static inline bool write_instruction(pen *to, ptx_node instruction)
{
    char *const operands_start = to->at + OPCODE_WIDTH;
    ptx_node operand = node_first_child(to->module, instruction);

    if (node_field(to->module, operand) == PTX_FIELD_GUARD) {
        write_text(to, "@");
        if (!write_operand(to, operand))
            return false;
        write_text(to, " ");
        operand = node_next_sibling(to->module, operand);
    }
    if (!operand.id || !write_text_of(to, instruction))
        return false;
    memset(to->at, ' ', OPCODE_WIDTH);
    to->at = to->at < operands_start ? operands_start : to->at + 1;
    while (write_operand(to, operand)) {
        operand = node_next_sibling(to->module, operand);
        if (!operand.id) {
            write_text(to, ";");
            return true;
        }
        write_text(to, ", ");
    }
    return false;
}

static inline bool write_loc(pen *to, ptx_node loc)
{
    write_text(to, ".loc");
    FOR_EACH_CHILD(number, to->module, loc) {
        write_text(to, " ");
        if (node_field(to->module, number) == PTX_FIELD_FUNCTION_NAME || !write_word(to, number))
            return false;
    }
    return true;
}

/* With one value. */
static inline bool write_data(pen *to, ptx_node data)
{
    const ptx_node value = node_first_child(to->module, data);

    if (node_next_sibling(to->module, value).id || !write_text_of(to, data))
        return false;
    write_text(to, " ");
    return write_sum(to, value);
}

static inline bool write_bytes(pen *to, ptx_node bytes)
{
    const uint8_t *value = (const uint8_t *)node_text(to->module, bytes);
    const uint8_t *const end = value + node_text_length(to->module, bytes);

    write_text(to, ".b8");
    for (; value < end && to->at <= to->line_end; value++) {
        memcpy(to->at, byte_texts[*value], sizeof byte_texts[*value]);
        to->at += byte_text_length(*value) + strlen(",");
    }
    to->at -= strlen(",");
    return value == end;
}

static inline bool write_label(pen *to, ptx_node label)
{
    const bool fits = write_text_of(to, label);

    write_text(to, ":");
    return fits;
}

static inline bool write_statement(pen *to, ptx_node statement)
{
    const ptx_node_kind kind = node_kind(to->module, statement);

    return kind == PTX_NODE_INSTRUCTION ? write_instruction(to, statement)
           : kind == PTX_NODE_BYTES     ? write_bytes(to, statement)
           : kind == PTX_NODE_DATA      ? write_data(to, statement)
           : kind == PTX_NODE_LABEL     ? write_label(to, statement)
                                        : kind == PTX_NODE_LOC && write_loc(to, statement);
}

static inline bool print_from(printer *to, const char *text, ptx_node statement, size_t indent)
{
    char *const start = buffer_room(&to->out, LINE_WIDTH + SPARE_ROOM);
    pen line = {to->module, text, start, start + LINE_WIDTH - indent};

    if (!write_statement(&line, statement) || line.at > line.line_end)
        return false;
    to->out.length += (size_t)(line.at - start);
    return true;
}

ALL_INLINED bool print_plain_statement(printer *to, ptx_node statement, size_t indent)
{
    return print_from(to, NULL, statement, indent);
}

/* Ends a line and starts the next, as put_char() and start_line() would. */
static inline void break_line(printer *to, bool follows_blank, size_t indent)
{
    const size_t newlines = 1U + ((follows_blank | to->wants_blank) & !to->at_list_start);
    char *const end = buffer_room(&to->out, 2 + indent_at(MAX_INDENT_DEPTH));

    to->wants_blank = to->at_list_start = false;
    to->out.length += newlines + indent;
    end[0] = end[1] = '\n';
    memset(end + newlines, ' ', indent_at(MAX_INDENT_DEPTH));
}

/* The text between the comments around the last line printed, up to the first kept layout from the
 * offset `first` on. Any word in it may be read as a padded one. */
static ptx_span bare_text(const printer *to, uint32_t first)
{
    const source *input = &to->module->input;
    const size_t next = to->next_comment;
    ptx_span text = {next > 0 ? input->comments.items[next - 1].end : 0,
                     input->length > SHORT_ATOM ? input->length - SHORT_ATOM : 0};

    if (next < input->comments.count && input->comments.items[next].start < text.end)
        text.end = input->comments.items[next].start;
    if (to->kept.is_needed && kept_layout_next(&to->kept, first) < text.end)
        text.end = kept_layout_next(&to->kept, first);
    return text;
}

ALL_INLINED ptx_node print_bare_lines(printer *to, ptx_node node, size_t depth, size_t output_limit)
{
    const ptx_module *module = to->module;
    const char *const text = module->input.pieces.items[0].text;
    const ptx_span bare = bare_text(to, node_span(module, node).start);
    const size_t inner = indent_at(depth), outer = indent_at(depth - 1);
    int64_t line_start = INT64_MIN; /* in the source, after the line that was printed last */

    while (to->out.length < output_limit) {
        const node_data data = *node_at(module, node);
        const ptx_node next = node_next_sibling(module, node);
        const uint32_t end = data.start + data.length;
        uint32_t gap_start = data.start, newlines = 0;

        /* It must be unedited, be one line to the printer, and end its line in the source. */
        if (data.flags != 0 || data.length == LONG_SPAN || !next.id || end >= bare.end ||
            kind_in(data.kind, KIND(FUNCTION) | KIND(SECTION) | KIND(BLOCK)) ||
            (text[end] != '\n' && (text[end] != '\r' || text[end + 1] != '\n')))
            break;
        /* Compilers indent by one tab, or not at all. */
        if (data.start != line_start &&
            (data.start != line_start + 1 || text[line_start] != '\t')) {
            while (gap_start > bare.start && is_space(text[gap_start - 1]))
                newlines += text[--gap_start] == '\n';
            if (gap_start <= bare.start)
                break;
        }
        const size_t indent = data.kind == PTX_NODE_LABEL ? outer : inner;

        break_line(to, newlines > 1, indent);
        if (RARELY(!print_from(to, text, node, indent)))
            print_any_statement(to, node, (trivia){0}, indent);
        to->restored_end = NO_OFFSET;
        line_start = end + 1;
        node = next;
    }
    return node;
}
