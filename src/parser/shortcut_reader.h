/* What the shortcuts in bodies and in sections share: taking words, and making nodes in place. */
#ifndef PTX_PARSER_SHORTCUT_READER_H
#define PTX_PARSER_SHORTCUT_READER_H

#include "parser/words.h"

enum {
    /* A longer statement is left to the grammar. So every link between the nodes of one fits in a
     * byte, and they can be written in place, parents first. */
    MOST_NODES = INT8_MAX,
    MOST_NODES_OF_ITEM = 6 /* that any function here makes between two tests of that limit */
};

typedef struct reader {
    parser *p;
    const char *text; /* the module's, so an offset is an index */
    uint32_t at;      /* past the white space after the last token */
    uint32_t end;     /* of that token */
    node_data *next;  /* room for the next node, past those that the module counts */
    const node_data *limit;
} reader;

static inline void move_past(reader *in, uint32_t end)
{
    in->at = in->end = end;
    while (is_space(in->text[in->at]))
        in->at++;
}

static inline bool take_if(reader *in, char punctuation)
{
    if (in->text[in->at] != punctuation)
        return false;
    move_past(in, in->at + 1);
    return true;
}

static inline word take_word(reader *in)
{
    const word taken = word_at(in->p, in->at);

    move_past(in, in->at + taken.length);
    return taken;
}

static inline uint32_t past_comments(parser *p, uint32_t offset)
{
    p->input.offset = offset;
    return parser_scan(p).span.start;
}

/* Passes comments, which are read only between statements, and returns what follows them. */
static inline char next_character(reader *in)
{
    if (RARELY(in->text[in->at] == '/' || in->text[in->at] == '#'))
        in->at = past_comments(in->p, in->at);
    return in->text[in->at];
}

/* Making nodes */

static inline uint32_t link_to(link_kind link, ptrdiff_t distance)
{
    return (uint32_t)(uint8_t)distance << 8 * link;
}

/* A node that ends with the last token. Its bit-fields are put together before they are stored. */
static inline node_data *write_node(const reader *in, node_data *place, node_data node)
{
    node.length = (in->end - node.start) & LONG_SPAN;
    return memcpy(place, &node, sizeof node);
}

static inline node_data node_from(ptx_node_kind kind, ptx_field field, atom text, uint32_t start)
{
    return (node_data){
        .kind = (uint8_t)kind, .field = field & FIELD_MASK, .start = start, .text = text};
}

/* A leaf for the word that was just taken. */
static inline node_data *put_word(reader *in, ptx_node_kind kind, ptx_field field, word last)
{
    return write_node(in, in->next++, node_from(kind, field, last.text, in->end - last.length));
}

/* The room for a node whose children come next. */
typedef struct family {
    node_data *parent, *last;
    uint32_t start;
} family;

static inline family open_family(reader *in, uint32_t start)
{
    node_data *parent = in->next++;

    return (family){parent, parent + 1, start};
}

/* Returns false if there is no child, or no room for another. */
static inline bool adopt(const reader *in, family *all, node_data *child)
{
    if (RARELY(!child))
        return false;
    child->links |=
        link_to(LINK_PARENT, all->parent - child) | link_to(LINK_PREVIOUS, all->last - child);
    all->last->links |= link_to(LINK_NEXT, child - all->last);
    all->last = child;
    return !RARELY(in->next >= in->limit);
}

/* Writes the parent, after at least one child. */
static inline node_data *finish(const reader *in, family all, ptx_node_kind kind, ptx_field field,
                                atom text)
{
    node_data parent = node_from(kind, field, text, all.start);

    parent.links = link_to(LINK_FIRST_CHILD, 1);
    all.parent[1].links |= link_to(LINK_PREVIOUS, all.last - (all.parent + 1));
    return write_node(in, all.parent, parent);
}

/* Each of these returns NULL if it finds anything else. */

static inline node_data *read_only(reader *in, token_kind wanted, ptx_node_kind kind,
                                   ptx_field field)
{
    const word next = take_word(in);

    return next.kind == wanted ? put_word(in, kind, field, next) : NULL;
}

static inline node_data *read_integer(reader *in, ptx_field field)
{
    return read_only(in, TOKEN_INTEGER, PTX_NODE_INTEGER, field);
}

/* The name that was just read, or `name+1`. */
static inline node_data *read_sum(reader *in, ptx_field field, word name)
{
    if (in->text[in->at] != '+')
        return put_word(in, PTX_NODE_NAME, field, name);
    family sides = open_family(in, in->end - name.length);

    adopt(in, &sides, put_word(in, PTX_NODE_NAME, PTX_FIELD_LEFT, name));
    take_if(in, '+');
    return adopt(in, &sides, read_integer(in, PTX_FIELD_RIGHT))
               ? finish(in, sides, PTX_NODE_BINARY, field, ATOM_PLUS)
               : NULL;
}

/* After its `:`. A prototype or a list of targets starts in the same way. */
static inline bool read_label(reader *in, family label, word name)
{
    const token_set labelled =
        TOKEN_BIT(CALL_PROTOTYPE) | TOKEN_BIT(CALL_TARGETS) | TOKEN_BIT(BRANCH_TARGETS);

    write_node(in, label.parent,
               node_from(PTX_NODE_LABEL, PTX_FIELD_STATEMENT, name.text, label.start));
    if (next_character(in) != '.')
        return true;
    const token_kind next = word_at(in->p, in->at).kind;

    return next != TOKEN_BAD_CHARACTER && !token_in(next, labelled);
}

#endif
