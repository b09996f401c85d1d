#include "emit/phrase.h"

#include "emit/rows.h"

/* The texts of the 10 or 100 numbers whose digits start with `p`, each followed by a comma. */
#define TEN(p) p "0,", p "1,", p "2,", p "3,", p "4,", p "5,", p "6,", p "7,", p "8,", p "9,"
#define HUNDRED(p)                                                                                 \
    TEN(p "0"), TEN(p "1"), TEN(p "2"), TEN(p "3"), TEN(p "4"), TEN(p "5"), TEN(p "6"),            \
        TEN(p "7"), TEN(p "8"), TEN(p "9")

const char byte_texts[][8] = {TEN(" "),  TEN(" 1"), TEN(" 2"),     TEN(" 3"),
                              TEN(" 4"), TEN(" 5"), TEN(" 6"),     TEN(" 7"),
                              TEN(" 8"), TEN(" 9"), HUNDRED(" 1"), HUNDRED(" 2")};

/* What a kind prints around its text and its children. */
typedef struct spelling {
    const char *before_text, *after_text; /* the first is NULL if the text is not printed here */
    const char *before_children;          /* only if there are any */
    const char *between_children, *close;
} spelling;

/* clang-format off */
static const spelling spellings[] = {
    [PTX_NODE_VERSION]        = {".version"     , ""                , " " , ""  , ""},
    [PTX_NODE_TARGET]         = {".target"      , ""                , " " , ", ", ""},
    [PTX_NODE_ADDRESS_SIZE]   = {".address_size", ""                , " " , ""  , ""},
    [PTX_NODE_PRAGMA]         = {".pragma"      , ""                , " " , ", ", ";"},
    [PTX_NODE_ALIAS]          = {".alias"       , ""                , " " , ", ", ";"},
    [PTX_NODE_DECLARATION]    = {""             , ""                , ""  , " " , ";"},
    [PTX_NODE_LABEL]          = {""             , ":"               , ""  , ""  , ""},
    [PTX_NODE_CALL_TARGETS]   = {""             , ": .calltargets"  , " " , ", ", ";"},
    [PTX_NODE_BRANCH_TARGETS] = {""             , ": .branchtargets", " " , ", ", ";"},
    [PTX_NODE_FILE]           = {".file"        , ""                , " " , " " , ""},
    [PTX_NODE_LOC]            = {".loc"         , ""                , " " , " " , ""},
    [PTX_NODE_DATA]           = {""             , ""                , " " , ", ", ""},
    [PTX_NODE_DWARF]          = {"@@DWARF"      , ""                , " " , ""  , ""},
    [PTX_NODE_QUALIFIER]      = {""             , ""                , ""  , ", ", ""},
    [PTX_NODE_VARIABLE]       = {""             , ""                , ""  , ""  , ""},
    [PTX_NODE_DIMENSION]      = {"["            , ""                , ""  , ""  , "]"},
    [PTX_NODE_PARAMETERS]     = {"("            , ""                , ""  , ", ", ")"},
    [PTX_NODE_PARAMETER]      = {""             , ""                , ""  , " " , ""},
    [PTX_NODE_DIRECTIVE]      = {""             , ""                , " " , ", ", ""},
    [PTX_NODE_INLINED_AT]     = {"inlined_at"   , ""                , " " , " " , ""},
    [PTX_NODE_NAME_RANGE]     = {""             , ""                , ""  , ""  , ""},
    [PTX_NODE_NAME]           = {""             , ""                , ""  , ""  , ""},
    [PTX_NODE_SINK]           = {"_"            , ""                , ""  , ""  , ""},
    [PTX_NODE_INTEGER]        = {""             , ""                , ""  , ""  , ""},
    [PTX_NODE_FLOAT]          = {""             , ""                , ""  , ""  , ""},
    [PTX_NODE_STRING]         = {"\""           , "\""              , ""  , ""  , ""},
    [PTX_NODE_UNARY]          = {""             , ""                , ""  , ""  , ""},
    [PTX_NODE_BINARY]         = {NULL           , ""                , ""  , ""  , ""},
    [PTX_NODE_CONDITIONAL]    = {""             , ""                , ""  , ""  , ""},
    [PTX_NODE_CAST]           = {"("            , ")"               , ""  , ""  , ""},
    [PTX_NODE_LIST]           = {"("            , ""                , ""  , ", ", ")"},
    [PTX_NODE_VECTOR]         = {"{"            , ""                , ""  , ", ", "}"},
    [PTX_NODE_ADDRESS]        = {"["            , ""                , ""  , ", ", "]"},
    [PTX_NODE_SUBSCRIPT]      = {""             , ""                , ""  , "[" , "]"},
    [PTX_NODE_MEMBER]         = {NULL           , ""                , ""  , ""  , ""},
    [PTX_NODE_APPLY]          = {""             , ""                , ""  , "(" , ")"},
};
/* clang-format on */

/* These strings are a byte or two long: a loop beats strlen() and memcpy(). */
static void put_short(printer *to, const char *text)
{
    for (; *text != '\0'; text++)
        put_char(to, *text);
}

/* `%rd1+4`, `generic(a)+4`, `end-start` and `p|q` read as one thing. Arithmetic gets spaces, which
 * `7 % 2` needs. */
static bool is_tight(const ptx_module *module, ptx_node binary)
{
    const atom symbol = node_atom(module, binary);
    const uint64_t symbolic = KIND(NAME) | KIND(SINK) | KIND(MEMBER) | KIND(APPLY) | KIND(VECTOR);

    return (symbol == ATOM_PLUS || symbol == ATOM_MINUS || symbol == ATOM_BIT_OR) &&
           kind_in(node_kind(module, node_first_child(module, binary)), symbolic) &&
           node_kind(module, node_last_child(module, binary)) != PTX_NODE_BINARY &&
           node_kind(module, node_parent(module, binary)) != PTX_NODE_BINARY;
}

static void put_operator(printer *to, ptx_node binary)
{
    const char *gap = is_tight(to->module, binary) ? "" : " ";

    put_short(to, gap);
    put_text_of(to, binary);
    put_short(to, gap);
}

/* What a qualifier has around its operands: `.align 4`, `.const[2]`, `.attribute(.unified(1, 2))`.
 */
static const char *qualifier_bracket(const ptx_module *module, ptx_node qualifier, bool opening)
{
    if (node_atom(module, qualifier) == ATOM_ALIGN)
        return opening ? " " : "";
    if (node_atom(module, qualifier) == ATOM_ATTRIBUTE ||
        node_field(module, qualifier) == PTX_FIELD_OPERAND)
        return opening ? "(" : ")";
    return opening ? "[" : "]";
}

/* What stands before a child, after its parent's opening or its elder sibling. */
static const char *separator(const ptx_module *module, ptx_node parent, ptx_node child)
{
    const ptx_node_kind kind = node_kind(module, parent);
    const ptx_node elder = node_previous_sibling(module, child);

    switch (node_field(module, child)) {
    case PTX_FIELD_COUNT:
        return "<";
    case PTX_FIELD_INITIALIZER:
        return " = ";
    case PTX_FIELD_VARIABLE:
        return node_field(module, elder) == PTX_FIELD_VARIABLE ? ", " : " ";
    case PTX_FIELD_TIMESTAMP:
    case PTX_FIELD_SIZE:
    case PTX_FIELD_INLINED_AT:
        return ", ";
    case PTX_FIELD_FUNCTION_NAME:
        return ", function_name ";
    case PTX_FIELD_LEFT:
        return elder.id ? " ? " : "";
    case PTX_FIELD_RIGHT:
        return kind == PTX_NODE_CONDITIONAL ? " : " : "";
    default:
        if (elder.id)
            return spellings[kind].between_children;
        if (kind == PTX_NODE_QUALIFIER)
            return qualifier_bracket(module, parent, true);
        /* `- -1`, which is no decrement. */
        if (kind == PTX_NODE_UNARY && node_kind(module, child) == PTX_NODE_UNARY &&
            node_atom(module, parent) == ATOM_MINUS && node_atom(module, child) == ATOM_MINUS)
            return " ";
        return spellings[kind].before_children;
    }
}

static void put_row_break(printer *to)
{
    put_char(to, ',');
    put_line_break(to, to->row_indent);
}

static inline void enter(printer *to, ptx_node node)
{
    const spelling *how = &spellings[node_kind(to->module, node)];

    if (how->before_text) {
        put_short(to, how->before_text);
        if (node_atom(to->module, node) != ATOM_EMPTY)
            put_text_of(to, node);
        put_short(to, how->after_text);
    }
}

static void leave(printer *to, ptx_node node)
{
    const node_data *data = node_at(to->module, node);

    if (data->kind == PTX_NODE_MEMBER)
        put_text_of(to, node);
    else if (data->kind == PTX_NODE_QUALIFIER && node_first_child(to->module, node).id)
        put_short(to, qualifier_bracket(to->module, node, false));
    else
        put_short(to, spellings[data->kind].close);
}

void print_compound_phrase(printer *to, ptx_node node)
{
    const ptx_module *module = to->module;

    for (tour at = {node, false}; at.node.id; at = tour_step(module, node, at)) {
        const bool inner = at.node.id != node.id;
        if (at.leaving) {
            leave(to, at.node);
            if (inner && node_field(module, at.node) == PTX_FIELD_COUNT)
                put_char(to, '>');
            continue;
        }
        if (inner) {
            const ptx_node parent = node_parent(module, at.node);
            if (node_field(module, at.node) == PTX_FIELD_RIGHT &&
                node_kind(module, parent) == PTX_NODE_BINARY)
                put_operator(to, parent);
            else if (to->row_indent > 0 && starts_row(to, at.node))
                put_row_break(to);
            else
                put_short(to, separator(module, parent, at.node));
        }
        enter(to, at.node);
    }
}
