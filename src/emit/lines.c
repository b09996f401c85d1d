#include "emit/lines.h"

#include "lexer/lexer.h"

typedef struct line_walk {
    const ptx_module *module;
    ptx_node root;
    line_visitor visitor;
    size_t depth;
} line_walk;

static const ptx_span no_text = {NO_OFFSET, NO_OFFSET};

static ptx_span text_of(const ptx_module *module, ptx_node node)
{
    return node_has_flag(module, node, NODE_UNSOURCED) ? no_text : node_span(module, node);
}

/* The text of a function or a section before its `{`, and that brace. They are found in the source,
 * because edits may have replaced the children. */
static ptx_span head_of(const ptx_module *module, ptx_span whole, ptx_span *brace)
{
    *brace = no_text;
    if (whole.start == NO_OFFSET)
        return no_text;
    lexer input = lexer_at(source_piece_at(&module->input, whole.start), whole.start);
    ptx_span head = {whole.start, whole.start};

    while (head.end < whole.end) {
        const token next = lexer_next_code(&input);
        if (next.kind == TOKEN_OPEN_BRACE || next.kind == TOKEN_END) {
            *brace = next.span;
            break;
        }
        head.end = next.span.end;
    }
    return head;
}

/* `owner` is the statement that the line starts or ends, if it does. */
static inline void emit(const line_walk *walk, line next, ptx_node owner)
{
    ptx_span anchor;

    if (owner.id == walk->root.id || !trivia_anchor(walk->module, owner, &anchor))
        anchor = no_text;
    next.depth = walk->depth;
    next.leading_end = next.is_first ? anchor.start : next.text.start;
    next.trailing_start = next.is_last ? anchor.end : next.text.end;
    /* If an edit gave a prototype a body, its trailing comment goes after the closing brace. */
    if (!next.is_last && next.trailing_start == anchor.end)
        next.trailing_start = NO_OFFSET;
    walk->visitor.visit(walk->visitor.context, &next);
}

/* A function's body is not a statement: its braces are lines of the function. */
static ptx_node owner_of(const line_walk *walk, ptx_node node)
{
    const bool is_body =
        node_field(walk->module, node) == PTX_FIELD_BODY && node.id != walk->root.id;

    return is_body ? node_parent(walk->module, node) : node;
}

static void open_list(line_walk *walk, ptx_node list, ptx_span brace)
{
    const ptx_node owner = owner_of(walk, list);
    const bool is_first = node_kind(walk->module, owner) == PTX_NODE_BLOCK;

    emit(walk, (line){.kind = LINE_OPEN, .node = list, .text = brace, .is_first = is_first}, owner);
    walk->depth++;
}

static void close_list(line_walk *walk, ptx_node list)
{
    const ptx_span whole = text_of(walk->module, list);
    const bool has_brace =
        whole.start != NO_OFFSET && *source_text_at(&walk->module->input, whole.end - 1) == '}';
    const ptx_span brace = has_brace ? (ptx_span){whole.end - 1, whole.end} : no_text;

    walk->depth--;
    emit(walk, (line){.kind = LINE_CLOSE, .node = list, .text = brace, .is_last = true},
         owner_of(walk, list));
}

/* Emits the lines before a statement's inner statements, and returns the node that holds those:
 * NO_NODE if the statement is complete. */
static ptx_node start_statement(line_walk *walk, ptx_node node, bool whole)
{
    const ptx_module *module = walk->module;
    const ptx_node_kind kind = node_kind(module, node);
    line first = {
        .kind = LINE_STATEMENT, .node = node, .text = text_of(module, node), .is_first = true};
    ptx_node list = NO_NODE;
    ptx_span brace = no_text;

    if (!whole && (kind == PTX_NODE_FUNCTION || kind == PTX_NODE_SECTION)) {
        first.text = head_of(module, first.text, &brace);
        list = kind == PTX_NODE_SECTION ? node : node_child(module, node, PTX_FIELD_BODY);
    }
    if (!whole && kind == PTX_NODE_BLOCK) {
        list = node;
    } else {
        first.is_last = !list.id;
        emit(walk, first, node);
    }
    if (node_kind(module, list) == PTX_NODE_BLOCK) {
        brace = text_of(module, list);
        brace.end = brace.start == NO_OFFSET ? NO_OFFSET : brace.start + 1;
    }
    if (list.id)
        open_list(walk, list, brace);
    return list;
}

static void walk_statement(line_walk *walk, ptx_node top, bool whole_if_unedited)
{
    const ptx_module *module = walk->module;

    for (ptx_node node = top;;) {
        if (node.id != top.id && walk->visitor.take_run)
            node = walk->visitor.take_run(walk->visitor.context, node, walk->depth);
        const bool whole = whole_if_unedited &&
                           !node_has_flag(module, node, NODE_EDITED | NODE_UNSOURCED) &&
                           node_span(module, node).end <= module->input.length;
        ptx_node list = start_statement(walk, node, whole);
        ptx_node next = node_child(module, list, PTX_FIELD_STATEMENT);

        while (!next.id) {
            if (list.id) {
                close_list(walk, list);
                node = owner_of(walk, list);
            }
            if (node.id == top.id)
                return;
            next = node_next_sibling(module, node);
            list = node_parent(module, node);
        }
        node = next;
    }
}

void for_each_line(const ptx_module *module, ptx_node root, bool whole_if_unedited,
                   line_visitor visitor)
{
    line_walk walk = {module, root, visitor, 0};

    if (node_kind(module, root) != PTX_NODE_MODULE) {
        walk_statement(&walk, root, whole_if_unedited);
        return;
    }
    FOR_EACH_CHILD(statement, module, root)
        walk_statement(&walk, statement, whole_if_unedited);
    const uint32_t end = module->input.pieces.items[0].end;
    emit(&walk, (line){.kind = LINE_END, .node = root, .text = {end, end}}, root);
}
