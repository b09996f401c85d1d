#include "emit/plain.h"

#include "emit/phrase.h"

enum {
    /* Past the end of the line: for a piece that is copied whole, and for what stands between two
     * words, as only words are tested for room. */
    SPARE_ROOM = SHORT_ATOM + 2 * OPCODE_WIDTH
};

typedef struct pen {
    const ptx_module *module;
    char *at;
    const char *line_end;
} pen;

static inline void write_text(pen *to, const char *text)
{
    memcpy(to->at, text, strlen(text));
    to->at += strlen(text);
}

/* Each of these returns false if it finds anything else, or the line is full. */

static inline bool write_text_of(pen *to, ptx_node node)
{
    const char *const text = node_text(to->module, node);
    const size_t length = node_text_length(to->module, node);

    if (RARELY((ptrdiff_t)length > to->line_end - to->at))
        return false;
    if (RARELY(length > SHORT_ATOM))
        memcpy(to->at, text, length);
    else
        memcpy(to->at, text, SHORT_ATOM);
    to->at += length;
    return true;
}

static inline bool write_word(pen *to, ptx_node node)
{
    return is_word(to->module, node) && write_text_of(to, node);
}

/* `a` or `a+1`. */
static inline bool write_sum(pen *to, ptx_node node)
{
    const ptx_module *module = to->module;

    if (node_kind(module, node) != PTX_NODE_BINARY)
        return write_word(to, node);
    const ptx_node left = node_first_child(module, node);

    if (node_atom(module, node) != ATOM_PLUS || node_kind(module, left) != PTX_NODE_NAME ||
        !write_text_of(to, left))
        return false;
    write_text(to, "+");
    return write_word(to, node_next_sibling(module, left));
}

/* A word, `-word`, `!word`, `[word]` or `[a+1]`. */
static inline bool write_operand(pen *to, ptx_node node)
{
    const ptx_module *module = to->module;

    if (is_word(module, node))
        return write_text_of(to, node);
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

/* Likewise. */
static inline bool write_byte(pen *to, ptx_node bytes)
{
    const unsigned value = (unsigned char)node_text(to->module, bytes)[0];

    write_text(to, ".b8");
    memcpy(to->at, byte_texts[value], sizeof byte_texts[value]);
    to->at += byte_text_length(value);
    return node_text_length(to->module, bytes) == 1;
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
           : kind == PTX_NODE_BYTES     ? write_byte(to, statement)
           : kind == PTX_NODE_DATA      ? write_data(to, statement)
           : kind == PTX_NODE_LABEL     ? write_label(to, statement)
                                        : kind == PTX_NODE_LOC && write_loc(to, statement);
}

ALL_INLINED bool print_plain_statement(printer *to, ptx_node statement, size_t indent)
{
    char *const start = buffer_room(&to->out, LINE_WIDTH + SPARE_ROOM);
    pen line = {to->module, start, start + LINE_WIDTH - indent};

    if (!write_statement(&line, statement) || line.at > line.line_end)
        return false;
    to->out.length += (size_t)(line.at - start);
    return true;
}
