/* Setting up a parse, of a module or of a fragment. */
#include "parser/errors.h"
#include "support/options.h"

/* Fills `p.holder`. False if it did not get to the end. */
static bool parse_piece(parser p, const source_piece *piece)
{
    p.scratch = p.text.memory = arena_child(p.module->memory);
    p.input = lexer_at(piece, piece->start);
    p.text_start = piece->start;
    p.text_end = piece->end;
    p.input.packs_bytes = p.goal == FRAGMENT_SECTION;
    p.lookahead.span = (ptx_span){piece->start, piece->start};

    const bool finished = !report_binary_input(&p, piece) && parser_run(&p);
    arena_free(p.scratch);
    return finished;
}

fragment_kind fragment_kind_for(ptx_node_kind parent, ptx_field field)
{
    switch (field) {
    case PTX_FIELD_STATEMENT:
        if (parent == PTX_NODE_SECTION)
            return FRAGMENT_SECTION;
        return parent == PTX_NODE_MODULE ? FRAGMENT_MODULE : FRAGMENT_BODY;
    case PTX_FIELD_BODY:
        return FRAGMENT_BODY;
    case PTX_FIELD_QUALIFIER:
        return FRAGMENT_QUALIFIERS;
    case PTX_FIELD_VARIABLE:
        return FRAGMENT_VARIABLES;
    case PTX_FIELD_DIRECTIVE:
        return FRAGMENT_DIRECTIVES;
    case PTX_FIELD_RESULTS:
    case PTX_FIELD_PARAMETERS:
    case PTX_FIELD_DIMENSION:
    case PTX_FIELD_INLINED_AT:
        return FRAGMENT_PART;
    default:
        break;
    }
    if (parent == PTX_NODE_CALL_TARGETS || parent == PTX_NODE_BRANCH_TARGETS)
        return FRAGMENT_TARGETS;
    if (parent == PTX_NODE_DWARF)
        return FRAGMENT_PART;
    return parent == PTX_NODE_PARAMETERS ? FRAGMENT_PARAMETERS : FRAGMENT_OPERANDS;
}

ptx_node parse_fragment(ptx_module *module, fragment_kind kind, const char *text, size_t length,
                        ptx_diagnostics *errors)
{
    const source_piece piece = source_append(&module->input, module->memory, text, length);
    const ptx_node holder =
        node_create(module, PTX_NODE_LIST, ATOM_EMPTY, (ptx_span){piece.start, piece.end});
    const parser p = {.module = module, .errors = errors, .goal = kind, .holder = holder};

    return parse_piece(p, &piece) ? holder : NO_NODE;
}

typedef struct parse_job {
    const char *text;
    size_t length;
    bool borrows;
    uint32_t first_line;
    size_t kept_errors;
    ptx_module *module;
} parse_job;

static void parse_module(arena *memory, void *context)
{
    parse_job *job = context;
    const char *text = job->borrows ? job->text : arena_string(memory, job->text, job->length);
    ptx_module *module = module_create(memory, text, job->length);
    const source_piece *piece = module->input.pieces.items;
    const parser p = {.module = module,
                      .errors = module->syntax_errors,
                      .kept_errors = job->kept_errors ? job->kept_errors : PTX_KEPT_SYNTAX_ERRORS,
                      .goal = FRAGMENT_MODULE,
                      .recovers = true,
                      .takes_shortcuts = true,
                      .holder = module->root};

    if (job->first_line > 1)
        source_number_from(&module->input, job->first_line);
    if (!parse_piece(p, piece)) {
        const ptx_node last = node_last_child(module, module->root);
        const ptx_span rest = {last.id ? node_span(module, last).end : piece->start, piece->end};
        node_append(module, module->root, PTX_FIELD_STATEMENT,
                    node_create(module, PTX_NODE_ERROR, ATOM_EMPTY, rest));
    }
    VECTOR_TRIM(memory, &module->nodes);
    job->module = module;
}

ptx_status ptx_parse(const char *text, size_t length, const ptx_module_options *options,
                     ptx_module **out)
{
    ptx_module_options known;

    *out = NULL;
    if (!options_read(&known, sizeof known, options))
        return PTX_ERROR_ARGUMENT;
    if (length > PTX_MAX_TEXT_LENGTH || known.first_line > PTX_MAX_TEXT_LENGTH)
        return PTX_ERROR_LIMIT;
    if (known.borrow_text && text[length] != '\0')
        return PTX_ERROR_ARGUMENT;

    parse_job job = {
        text, length, known.borrow_text, (uint32_t)known.first_line, known.kept_syntax_errors,
        NULL};
    const ptx_status status = arena_build(known.allocator, parse_module, &job);
    *out = job.module;
    return status;
}

ptx_status ptx_module_new(const ptx_module_options *options, ptx_module **out)
{
    return ptx_parse("", 0, options, out);
}
