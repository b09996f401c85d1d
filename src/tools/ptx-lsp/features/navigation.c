/* Definition, references and highlights. */
#include "tools/ptx-lsp/features/features.h"
#include "tools/ptx-lsp/features/source_lines.h"

enum {
    HIGHLIGHT_TEXT = 1,
    HIGHLIGHT_READ = 2,
    HIGHLIGHT_WRITE = 3
};

static ptx_symbol symbol_asked_about(request *asked)
{
    const occurrence *name = document_name_at(asked->doc, asked->offset);

    return name ? name->symbol : (ptx_symbol){0};
}

json_t *answer_definition(request *asked)
{
    const name_index *names = asked->names;
    const ptx_symbol symbol = symbol_asked_about(asked);
    const ptx_node definition = ptx_symbol_definition(names->symbols, symbol);
    const ptx_node node =
        definition.id ? definition : ptx_symbol_declaration(names->symbols, symbol);
    ptx_position position;

    if (node.id)
        return document_location(asked->doc, name_span(names->module, node));

    const char *source = source_named_at(names, asked->offset, &position);

    return source ? source_location(asked->doc, source, position) : NULL;
}

json_t *answer_references(request *asked)
{
    const bool wants_declarations =
        json_is_true(member(asked->params, "context.includeDeclaration"));
    size_t count;
    occurrence *found = occurrences_of(asked->names, symbol_asked_about(asked), &count);
    json_t *locations = PACK("[]");

    for (size_t index = 0; index < count; index++) {
        if (wants_declarations || !found[index].declares)
            json_push(locations, document_location(asked->doc, found[index].span));
    }
    free(found);
    return locations;
}

static void mark_writes(bool *is_written, const ptx_module *module, const ptx_code *code)
{
    for (uint32_t instruction = 0; instruction < ptx_code_instruction_count(code); instruction++) {
        PTX_FOR_EACH_REGISTER(operand, code, instruction) {
            ptx_node node = ptx_operand_node(code, operand);

            while (node.id && ptx_node_kind_of(module, node) != PTX_NODE_NAME)
                node = ptx_node_first_child(module, node);
            is_written[node.id] |= (ptx_operand_flags(code, operand) & PTX_OPERAND_WRITTEN) != 0;
        }
    }
}

/* By node: the names of registers that the symbol's function writes. To free(). */
static bool *written_names(const name_index *names, ptx_symbol symbol)
{
    const ptx_symbol function = ptx_symbol_function(names->symbols, symbol);
    bool *is_written = cli_allocated(calloc(ptx_module_node_limit(names->module), sizeof(bool)));
    ptx_program *program;
    ptx_code *code = NULL;

    if (cli_succeeded(ptx_program_new(names->symbols, &program)) &&
        cli_succeeded(
            ptx_code_new(program, ptx_symbol_definition(names->symbols, function), &code)))
        mark_writes(is_written, names->module, code);
    ptx_code_free(code);
    ptx_program_free(program);
    return is_written;
}

json_t *answer_highlights(request *asked)
{
    const ptx_symbol symbol = symbol_asked_about(asked);
    const bool is_register = ptx_symbol_space(asked->names->symbols, symbol) == PTX_SPACE_REG;
    bool *is_written = written_names(asked->names, symbol);
    size_t count;
    occurrence *found = occurrences_of(asked->names, symbol, &count);
    json_t *highlights = PACK("[]");

    for (size_t index = 0; index < count; index++) {
        const int access = is_written[found[index].node.id] ? HIGHLIGHT_WRITE : HIGHLIGHT_READ;

        json_push(highlights,
                  PACK("{so si}", "range", text_range(&asked->doc->text, found[index].span), "kind",
                       is_register && !found[index].declares ? access : HIGHLIGHT_TEXT));
    }
    free(found);
    free(is_written);
    return highlights;
}
