#include "emit/plain.h"

#include "ast/near.h"
#include "emit/phrase.h"

enum {
    /* Past the end of the line: for a piece that is copied whole, and for what stands between two
     * words, as only words are tested for room. */
    SPARE_ROOM = SHORT_ATOM + 2 * OPCODE_WIDTH,
    ROOM_FOR_LINE = 2 + INDENT_WIDTH * MAX_INDENT_DEPTH + LINE_WIDTH + SPARE_ROOM,
    RUN_LENGTH = 16 * 1024
};

typedef struct pen {
    const atom_table *atoms;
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

/* Each of these returns false if it finds anything else, or the line is full. They get no node that
 * is wide. */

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

static inline bool write_text_of(pen *to, const node_data *node)
{
    return write_padded(to, atom_text(to->atoms, node->text), atom_length(to->atoms, node->text));
}

static inline bool write_source_of(pen *to, const node_data *node)
{
    return write_padded(to, to->source + node->start, node->length);
}

static inline bool write_word(pen *to, const node_data *node)
{
    return kind_in(node->kind, WORDS) &&
           (to->source ? write_source_of(to, node) : write_text_of(to, node));
}

/* `a` or `a+1`. */
static inline bool write_sum(pen *to, const node_data *node)
{
    if (node->kind != PTX_NODE_BINARY)
        return write_word(to, node);
    const node_data *left = near_link(node, LINK_FIRST_CHILD);

    if (node->text != ATOM_PLUS || !left || left->kind != PTX_NODE_NAME || !write_word(to, left))
        return false;
    write_text(to, "+");
    return write_word(to, left + near_distance(left, LINK_NEXT));
}

/* `word` and those after it, between two brackets. */
static inline bool write_words(pen *to, const node_data *word, const char brackets[2])
{
    *to->at++ = brackets[0];
    for (; word && write_word(to, word); word = near_link(word, LINK_NEXT)) {
        if (near_is_last(word)) {
            *to->at++ = brackets[1];
            return true;
        }
        write_text(to, ", ");
    }
    return false;
}

/* A word, `-word`, `!word`, `a.x`, `[word]`, `[a+1]` or `{word, word}`. */
static inline bool write_operand(pen *to, const node_data *node)
{
    if (kind_in(node->kind, WORDS))
        return write_word(to, node);
    const node_data *inside = near_link(node, LINK_FIRST_CHILD);

    if (!inside)
        return false;
    if (node->kind == PTX_NODE_ADDRESS) {
        write_text(to, "[");
        if (!near_is_last(inside) || !write_sum(to, inside))
            return false;
        write_text(to, "]");
        return true;
    }
    if (node->kind == PTX_NODE_UNARY)
        return write_text_of(to, node) && write_word(to, inside);
    if (node->kind == PTX_NODE_MEMBER)
        return write_word(to, inside) && write_text_of(to, node);
    return node->kind == PTX_NODE_VECTOR && write_words(to, inside, "{}");
}

static inline bool write_instruction(pen *to, const node_data *instruction)
{
    char *const operands_start = to->at + OPCODE_WIDTH;
    const node_data *operand = near_link(instruction, LINK_FIRST_CHILD);

    if (operand && operand->field == PTX_FIELD_GUARD) {
        write_text(to, "@");
        if (!write_operand(to, operand))
            return false;
        write_text(to, " ");
        operand = near_link(operand, LINK_NEXT);
    }
    if (!write_text_of(to, instruction))
        return false;
    memset(to->at, ' ', OPCODE_WIDTH);
    to->at = to->at < operands_start ? operands_start : to->at + 1;
    for (; operand && write_operand(to, operand); operand = near_link(operand, LINK_NEXT)) {
        if (near_is_last(operand)) {
            write_text(to, ";");
            return true;
        }
        write_text(to, ", ");
    }
    return false;
}

static inline bool write_loc(pen *to, const node_data *loc)
{
    write_text(to, ".loc");
    for (const node_data *number = near_link(loc, LINK_FIRST_CHILD); number;
         number = near_link(number, LINK_NEXT)) {
        write_text(to, " ");
        if (number->field == PTX_FIELD_FUNCTION_NAME || !write_word(to, number))
            return false;
        if (near_is_last(number))
            return true;
    }
    return false;
}

/* Qualifiers without operands, and one name. */
static inline bool write_declaration(pen *to, const node_data *declaration)
{
    for (const node_data *part = near_link(declaration, LINK_FIRST_CHILD);
         part && near_distance(part, LINK_FIRST_CHILD) == 0 && write_text_of(to, part);
         part = near_link(part, LINK_NEXT)) {
        if (part->kind == PTX_NODE_VARIABLE) {
            write_text(to, ";");
            return near_is_last(part);
        }
        write_text(to, " ");
    }
    return false;
}

/* With one value. */
static inline bool write_data(pen *to, const node_data *data)
{
    const node_data *value = near_link(data, LINK_FIRST_CHILD);

    if (!value || !near_is_last(value) || !write_text_of(to, data))
        return false;
    write_text(to, " ");
    return write_sum(to, value);
}

/* Whether the source has just `.b8 N`. */
static inline bool is_single_byte(const char *line, size_t length)
{
    return length <= strlen(".b8 255") && line[3] == ' ' && is_digit(line[4]) && line[5] != ',';
}

static inline bool write_bytes(pen *to, const node_data *bytes)
{
    if (to->source && is_single_byte(to->source + bytes->start, bytes->length))
        return write_source_of(to, bytes);
    const uint8_t *value = (const uint8_t *)atom_text(to->atoms, bytes->text);
    const uint8_t *const end = value + atom_length(to->atoms, bytes->text);

    write_text(to, ".b8");
    for (; value < end && to->at <= to->line_end; value++) {
        const unsigned number = *value;

        memcpy(to->at, byte_texts[number], sizeof byte_texts[number]);
        to->at += byte_text_length(number) + strlen(",");
    }
    to->at -= strlen(",");
    return value == end;
}

static inline bool write_label(pen *to, const node_data *label)
{
    if (to->source && !is_space(to->source[label->start + label->length - strlen("x:")]))
        return write_source_of(to, label);
    const bool fits = write_text_of(to, label);

    write_text(to, ":");
    return fits;
}

static inline bool write_statement(pen *to, const node_data *statement)
{
    const ptx_node_kind kind = statement->kind;
    const bool is_plain = kind == PTX_NODE_BYTES         ? write_bytes(to, statement)
                          : kind == PTX_NODE_INSTRUCTION ? write_instruction(to, statement)
                          : kind == PTX_NODE_DATA        ? write_data(to, statement)
                          : kind == PTX_NODE_LABEL       ? write_label(to, statement)
                          : kind == PTX_NODE_LOC
                              ? write_loc(to, statement)
                              : kind == PTX_NODE_DECLARATION && write_declaration(to, statement);

    return is_plain && to->at <= to->line_end;
}

ALL_INLINED bool print_plain_statement(printer *to, ptx_node statement, size_t indent)
{
    const node_data *data = node_at(to->module, statement);
    char *const start = buffer_room(&to->out, ROOM_FOR_LINE);
    pen line = {&to->module->atoms, NULL, start, start + LINE_WIDTH - indent};

    if (data->is_wide || !write_statement(&line, data))
        return false;
    to->out.length += (size_t)(line.at - start);
    return true;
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

/* It must be unedited, be one line to the printer, and end its line in the source. */
static inline bool is_bare(const node_data *statement, const char *text, uint32_t bare_end)
{
    const uint32_t end = statement->start + statement->length;

    return statement->flags == 0 && !statement->is_wide && statement->length != LONG_SPAN &&
           !near_is_last(statement) && end < bare_end &&
           !kind_in(statement->kind, KIND(FUNCTION) | KIND(SECTION) | KIND(BLOCK)) &&
           (text[end] == '\n' || (text[end] == '\r' && text[end + 1] == '\n'));
}

/* 2 after a blank line and else 1, or 0 if no code stands between `bare_start` and `start`. */
static size_t line_feeds_before(const char *text, uint32_t start, uint32_t bare_start)
{
    size_t count = 0;

    while (start > bare_start && is_space(text[start - 1]))
        count += text[--start] == '\n';
    return start <= bare_start ? 0 : count > 1 ? 2 : 1;
}

ALL_INLINED ptx_node print_bare_lines(printer *to, ptx_node first, size_t depth)
{
    const ptx_module *module = to->module;
    const char *const text = module->input.pieces.items[0].text;
    const node_data *node = node_at(module, first);

    if (to->wants_blank || to->at_list_start)
        return first;
    const ptx_span bare = bare_text(to, node_span(module, first).start);
    const size_t inner = indent_at(depth), outer = indent_at(depth - 1);
    pen line = {&module->atoms, text, buffer_room(&to->out, RUN_LENGTH + ROOM_FOR_LINE), NULL};
    const char *const limit = line.at + RUN_LENGTH;
    int64_t line_start = INT64_MIN; /* in the source, after the line that was printed last */

    for (; !RARELY(line.at > limit || !is_bare(node, text, bare.end));
         node += near_distance(node, LINK_NEXT)) {
        const size_t indent = node->kind == PTX_NODE_LABEL ? outer : inner;
        char *const last_end = line.at;
        size_t line_feeds = 1;

        /* Compilers indent by one tab, or not at all. */
        if (node->start != line_start &&
            RARELY(node->start != line_start + 1 || text[line_start] != '\t') &&
            (line_feeds = line_feeds_before(text, node->start, bare.start)) == 0)
            break;
        line_start = node->start + node->length + 1;
        line.at[0] = line.at[1] = '\n';
        line.at += line_feeds;
        line.line_end = line.at + LINE_WIDTH;
        memset(line.at, ' ', indent_at(MAX_INDENT_DEPTH));
        line.at += indent;
        if (RARELY(!write_statement(&line, node))) {
            line.at = last_end;
            break;
        }
    }
    const ptx_node rest = {(uint32_t)(node - module->nodes.items)};

    to->out.length = (size_t)(line.at - to->out.bytes);
    if (rest.id != first.id)
        to->restored_end = NO_OFFSET;
    return rest;
}
