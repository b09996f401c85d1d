/* Statements that did not parse. Each has its syntax error, and must cause no other. */
#include "check/module/checks.h"
#include "ir/decode.h"
#include "isa/decode.h"

/* An instruction declares nothing, unless it has run on into a label. */
static bool is_instruction(check_context *checker, const char *text, size_t size)
{
    const char *colon = memchr(text, ':', size);

    if (colon && colon[1] != ':')
        return false;

    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789");
    arena *scratch = arena_child(checker->memory);
    const bool is_known = length > 0 && length < ISA_MAX_WORD &&
                          isa_decode(scratch, text, length)->opcode != ISA_OP_NONE;

    arena_free(scratch);
    return is_known || text[0] == '@';
}

/* A stray character in a name is seldom in its uses too. */
static void excuse_visible_names(check_context *checker, const char *text, size_t length,
                                 uint32_t function)
{
    char *visible = arena_resize(checker->memory, NULL, length + 1, 1);
    size_t kept = 0;

    for (size_t i = 0; i < length; i++) {
        if (is_space(text[i]) || (text[i] > ' ' && text[i] <= '~'))
            visible[kept++] = text[i];
    }
    if (kept < length)
        excuse_names(checker, visible, kept, function);
    arena_release(visible);
}

static void excuse_statement(check_context *checker, ptx_node error, uint32_t function)
{
    const ptx_module *module = checker->module;
    const ptx_node body = node_first_child(module, error);
    const ptx_span span = node_span(module, error);
    const char *text = source_text_at(&module->input, span.start);
    const size_t length = (body.id ? node_span(module, body).start : span.end) - span.start;

    if (*text == ';' || (function && is_instruction(checker, text, span.end - span.start)))
        return;
    checker->lacks_directives |= !function || *text == '.';
    excuse_names(checker, text, length, function);
    excuse_visible_names(checker, text, length, function);
}

static bool belongs_in_body(const ptx_module *module, ptx_node statement)
{
    return node_kind(module, statement) == PTX_NODE_DECLARATION &&
           !node_has_qualifier(module, statement, ".global") &&
           !node_has_qualifier(module, statement, ".const");
}

/* A function that lacks its '{' falls apart: a head, declarations, and code that does not parse. */
static void excuse_neighbours(check_context *checker, ptx_node error)
{
    const ptx_module *module = checker->module;
    map *excused = &checker->state->excused_statements;
    ptx_node node = node_next_sibling(module, error);

    for (; belongs_in_body(module, node); node = node_next_sibling(module, node))
        is_first_time(checker, excused, node.id);
    for (node = ptx_node_previous_sibling(module, error); belongs_in_body(module, node);
         node = ptx_node_previous_sibling(module, node))
        is_first_time(checker, excused, node.id);
    if (node_kind(module, node) == PTX_NODE_FUNCTION && !ir_has_body(module, node))
        is_first_time(checker, excused, node.id);
}

void excuse_broken_statements(check_context *checker)
{
    const ptx_module *module = checker->module;
    const ptx_diagnostics *errors = module->syntax_errors;

    /* What follows a function that lacks its '}' was taken for a part of it. */
    for (size_t i = 0; i < errors->entries.count; i++)
        checker->lacks_directives |= errors->entries.items[i]->code == CODE_UNCLOSED_BRACE;
    FOR_EACH_CHILD(statement, module, module->root) {
        const ptx_node_kind kind = node_kind(module, statement);
        const uint32_t function =
            kind == PTX_NODE_FUNCTION ? checker->symbols->bindings[statement.id] : 0;

        if (kind == PTX_NODE_ERROR) {
            /* Even a stray ';' parts the directives of the header. */
            checker->lacks_directives = true;
            excuse_statement(checker, statement, 0);
            excuse_neighbours(checker, statement);
            continue;
        }
        FOR_EACH_DESCENDANT(node, module, statement) {
            if (node_kind(module, node) == PTX_NODE_ERROR)
                excuse_statement(checker, node, function);
        }
    }
}
