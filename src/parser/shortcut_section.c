#include "parser/shortcut.h"
#include "parser/shortcut_run.h"

enum {
    DIRECTIVE_LENGTH = sizeof ".b8 " - 1,
    KNOWN_LINE_BITS = 10
};

/* Half the lines of a debug build are `.b8 N`. The four characters after the directive hold the
 * number and its line feed, so one comparison tells a line that has come before. */
typedef struct known_line {
    uint32_t characters;
    uint32_t length;
    atom value;
} known_line;

static inline uint32_t characters_after_directive(const char *line)
{
    uint32_t characters;

    memcpy(&characters, line + DIRECTIVE_LENGTH, sizeof characters);
    return characters;
}

static inline known_line *known_line_for(const parser *p, uint32_t characters)
{
    return &p->known_lines[characters * 0x9e3779b1U >> (32 - KNOWN_LINE_BITS)];
}

/* With one value. */
static inline bool read_data(reader *in, family data, word directive)
{
    const word first = take_word(in);
    node_data *value = NULL;

    if (first.kind == TOKEN_INTEGER)
        value = put_word(in, PTX_NODE_INTEGER, PTX_FIELD_OPERAND, first);
    else if (first.kind == TOKEN_NAME || first.kind == TOKEN_DOT_WORD)
        value = read_sum(in, PTX_FIELD_OPERAND, first);
    const char next = next_character(in);

    return next != ',' && next != '+' && next != '-' && next != ':' && adopt(in, &data, value) &&
           finish(in, data, PTX_NODE_DATA, PTX_FIELD_STATEMENT, directive.text);
}

static inline bool starts_bytes(const reader *in)
{
    return in->p->text_end - in->at > strlen(".b8 255\n") &&
           memcmp(in->text + in->at, ".b8 ", DIRECTIVE_LENGTH) == 0;
}

/* For numbers with only commas between them. */
static inline bool read_bytes(reader *in, family line)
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
    const atom text = count < SHORT_ATOM ? atom_intern_short(&p->module->atoms, values, count)
                                         : atom_intern(&p->module->atoms, values, count);

    if (count == 1 && in->text[at] == '\n') {
        const uint32_t characters = characters_after_directive(in->text + line.start);

        *known_line_for(p, characters) = (known_line){characters, at - line.start, text};
    }
    return write_node(in, line.parent,
                      node_from(PTX_NODE_BYTES, PTX_FIELD_STATEMENT, text, line.start));
}

ALL_INLINED static inline bool read_in_section(reader *in, family parts)
{
    if (starts_bytes(in))
        return read_bytes(in, parts);
    const word first = take_word(in);

    if (first.kind == TOKEN_DATA_WORD)
        return first.text != ATOM_B8 && read_data(in, parts, first);
    return first.kind == TOKEN_NAME && take_if(in, ':') && read_label(in, parts, first);
}

static inline void take_single_bytes(reader *in, run *all)
{
    while (in->next < all->group_end && starts_bytes(in)) {
        const uint32_t start = in->at, characters = characters_after_directive(in->text + start);
        const known_line known = *known_line_for(in->p, characters);

        if (known.characters != characters || in->text[start + known.length + 1] != '.')
            break;
        in->end = start + known.length;
        in->at = in->end + 1;
        add_in_group(
            all, write_node(in, in->next++,
                            node_from(PTX_NODE_BYTES, PTX_FIELD_STATEMENT, known.value, start)));
    }
}

ALL_INLINED static inline bool take_next(reader *in, run *all)
{
    take_single_bytes(in, all);
    return take_statement(in, all, read_in_section);
}

ALL_INLINED ptx_node take_plain_data(parser *p, ptx_node section)
{
    if (!p->known_lines)
        p->known_lines = ARENA_ARRAY(p->scratch, known_line, 1U << KNOWN_LINE_BITS);
    return take_run(p, section, take_next);
}
