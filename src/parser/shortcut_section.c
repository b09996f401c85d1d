#include "parser/shortcut.h"
#include "parser/shortcut_run.h"

/* With one value. */
static inline bool read_data(reader *in, node_data *data)
{
    const word first = take_word(in);
    node_data *value = NULL;

    data->kind = PTX_NODE_DATA;
    if (first.kind == TOKEN_INTEGER)
        value = put_word(in, PTX_NODE_INTEGER, PTX_FIELD_OPERAND, first);
    else if (first.kind == TOKEN_NAME || first.kind == TOKEN_DOT_WORD)
        value = read_sum(in, PTX_FIELD_OPERAND, first);
    const char next = next_character(in);

    return next != ',' && next != '+' && next != '-' && next != ':' && with_child(in, data, value);
}

static inline bool starts_bytes(const reader *in)
{
    return in->p->text_end - in->at > strlen(".b8 255\n") &&
           memcmp(in->text + in->at, ".b8 ", strlen(".b8 ")) == 0;
}

/* For numbers with only commas between them. */
static inline bool read_bytes(reader *in, node_data *line)
{
    parser *p = in->p;
    char values[128];
    size_t count = 0;
    uint32_t at = in->at + (uint32_t)strlen(".b8");

    do {
        const byte_word byte =
            p->text_end - at > sizeof(uint32_t) ? byte_at(in->text + at + 1) : (byte_word){0, 0};

        if (RARELY(byte.length == 0 || count == sizeof values))
            return false;
        values[count++] = (char)byte.value;
        at += 1 + byte.length;
    } while (in->text[at] == ',');
    move_past(in, at);
    if (in->at == at || next_character(in) == ',')
        return false;
    line->kind = PTX_NODE_BYTES;
    line->text = count < SHORT_ATOM ? atom_intern_short(&p->module->atoms, values, count)
                                    : atom_intern(&p->module->atoms, values, count);
    if (count == 1)
        p->single_bytes[(uint8_t)values[0]] = line->text;
    line->length = (at - line->start) & LONG_SPAN;
    return true;
}

ALL_INLINED static inline bool read_in_section(reader *in, node_data *statement)
{
    if (starts_bytes(in))
        return read_bytes(in, statement);
    const word first = take_word(in);

    statement->text = first.text;
    if (first.kind == TOKEN_DATA_WORD)
        return first.text != ATOM_B8 && read_data(in, statement);
    return first.kind == TOKEN_NAME && take_if(in, ':') && read_label(in, statement);
}

/* Half the lines of a debug build are `.b8 N`, with a number that has come before. There is room
 * for the rest of a group. */
static inline void take_single_bytes(reader *in, run *all)
{
    ptx_module *module = all->module;
    ptx_node line = {(uint32_t)module->nodes.count};

    for (; line.id < all->group_end && starts_bytes(in); line.id++) {
        const uint32_t start = in->at, digits = start + (uint32_t)strlen(".b8 ");
        const byte_word byte = byte_at(in->text + digits);
        const atom text = in->p->single_bytes[(uint8_t)byte.value];

        if (!byte.length || !text || memcmp(in->text + digits + byte.length, "\n.", 2) != 0)
            break;
        in->end = digits + byte.length;
        in->at = in->end + 1;
        in->next = node_edit(module, line);
        put(in, PTX_NODE_BYTES, PTX_FIELD_STATEMENT, text, start);
        add_in_group(all, line);
    }
    module->nodes.count = line.id;
}

ALL_INLINED static inline bool take_next(reader *in, run *all)
{
    take_single_bytes(in, all);
    return take_statement(in, all, read_in_section);
}

ALL_INLINED ptx_node take_plain_data(parser *p, ptx_node section)
{
    if (!p->single_bytes)
        p->single_bytes = ARENA_ARRAY(p->scratch, atom, UINT8_MAX + 1);
    return take_run(p, section, take_next);
}
