/* The outline: functions with their parameters, memory and labels; variables; and sections. */
#include "tools/common/demangle.h"
#include "tools/ptx-lsp/features/features.h"

enum {
    SYMBOL_NAMESPACE = 3,
    SYMBOL_FUNCTION = 12,
    SYMBOL_VARIABLE = 13,
    SYMBOL_CONSTANT = 14
};

/* 0 for what would only crowd it: registers, the arguments of calls, and all but one declaration.
 */
static int kind_in_outline(const name_index *names, ptx_symbol symbol, ptx_node node)
{
    const ptx_node definition = ptx_symbol_definition(names->symbols, symbol);
    const ptx_space space = ptx_symbol_space(names->symbols, symbol);
    const bool is_alias = ptx_node_kind_of(names->module, definition) == PTX_NODE_ALIAS;

    if (node.id !=
        (definition.id && !is_alias ? definition : ptx_symbol_declaration(names->symbols, symbol))
            .id)
        return 0;
    switch (ptx_symbol_kind_of(names->symbols, symbol)) {
    case PTX_SYMBOL_KERNEL:
    case PTX_SYMBOL_FUNCTION:
        return SYMBOL_FUNCTION;
    case PTX_SYMBOL_SECTION:
        return SYMBOL_NAMESPACE;
    case PTX_SYMBOL_LABEL:
        return SYMBOL_CONSTANT;
    case PTX_SYMBOL_PARAMETER:
    case PTX_SYMBOL_RESULT:
        return definition.id ? SYMBOL_VARIABLE : 0;
    case PTX_SYMBOL_VARIABLE:
        return space == PTX_SPACE_REG || space == PTX_SPACE_PARAM ? 0 : SYMBOL_VARIABLE;
    default:
        return 0;
    }
}

/* To free(). */
static char *detail_of(const ptx_symbols *symbols, ptx_symbol symbol, int kind)
{
    const char *name = ptx_symbol_name(symbols, symbol), *type = ptx_symbol_type(symbols, symbol);

    if (kind != SYMBOL_FUNCTION)
        return cli_format("%s%s%s", space_name(ptx_symbol_space(symbols, symbol)), type ? " " : "",
                          type ? type : "");

    char *readable = demangled(name);

    if (strcmp(readable, name) != 0)
        return readable;
    free(readable);
    return cli_format(ptx_symbol_kind_of(symbols, symbol) == PTX_SYMBOL_KERNEL ? ".entry"
                                                                               : ".func");
}

static json_t *entry_for(request *asked, const occurrence *name, ptx_node node, int kind)
{
    const ptx_symbols *symbols = asked->names->symbols;
    const ptx_symbol function = ptx_symbol_function(symbols, name->symbol);
    const ptx_span span = ptx_node_span(asked->names->module, node);
    json_t *entry = PACK("{so si}", "name", json_from_text(ptx_symbol_name(symbols, name->symbol)),
                         "kind", kind);

    if (!asked->editor->nests_symbols) {
        json_put(entry, "location", document_location(asked->doc, span));
        if (function.id)
            json_put(entry, "containerName", json_from_text(ptx_symbol_name(symbols, function)));
        return entry;
    }

    char *detail = detail_of(symbols, name->symbol, kind);

    json_put(entry, "detail", json_from_text(detail));
    json_put(entry, "range", text_range(&asked->doc->text, span));
    json_put(entry, "selectionRange", text_range(&asked->doc->text, name->span));
    free(detail);
    return entry;
}

/* A function's results stand before its name, so its children are gathered apart from it. */
static json_t *children_of(json_t **by_symbol, ptx_symbol function)
{
    if (!by_symbol[function.id])
        by_symbol[function.id] = PACK("[]");
    return by_symbol[function.id];
}

json_t *answer_outline(request *asked)
{
    const name_index *names = asked->names;
    const size_t limit = (size_t)ptx_symbols_count(names->symbols) + 1;
    json_t **children = cli_allocated(calloc(limit, sizeof(json_t *)));
    json_t *outline = json_incref(children_of(children, (ptx_symbol){0}));
    const bool nests = asked->editor->nests_symbols;

    for (size_t index = 0; index < names->count; index++) {
        const occurrence *name = &names->names[index];
        const bool is_field = ptx_node_kind_of(names->module, name->node) == PTX_NODE_NAME;
        const ptx_node node = is_field ? ptx_node_parent(names->module, name->node) : name->node;
        const int kind = name->declares ? kind_in_outline(names, name->symbol, node) : 0;

        if (!kind)
            continue;

        json_t *entry = entry_for(asked, name, node, kind);

        if (nests && kind == SYMBOL_FUNCTION)
            json_put(entry, "children", json_incref(children_of(children, name->symbol)));
        json_push(nests && kind != SYMBOL_FUNCTION
                      ? children_of(children, ptx_symbol_function(names->symbols, name->symbol))
                      : outline,
                  entry);
    }
    for (size_t index = 0; index < limit; index++)
        json_decref(children[index]);
    free(children);
    return outline;
}
