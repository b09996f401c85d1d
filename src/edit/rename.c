/* Renaming symbols. A renaming is sound if resolving the module again binds every name as before,
 * so the rules of scope are written only once, in src/resolve. */
#include "edit/rename.h"

#include "ast/schema.h"
#include "edit/debug/registers.h"
#include "lexer/lexer.h"
#include "support/buffer.h"

typedef struct renaming {
    const ptx_node *nodes;
    const char *const *names;
    size_t count;
} renaming;

static bool is_one_token(const char *text, token_kind kind)
{
    lexer input = {.text = text};
    const token first = lexer_next(&input);

    return first.kind == kind && first.span.start == 0 && first.span.end == strlen(text);
}

static uint32_t symbol_to_rename(editor *edit, const ptx_symbols *table, ptx_node node,
                                 const char *name)
{
    edit_require_node(edit, node);
    const symbol_entry *symbol = symbol_of(table, node);

    if (!symbol)
        edit_refuse(edit, PTX_ERROR_NOT_FOUND, node, "the node names no symbol of the module");
    const char *old_name = symbol_name(table, symbol);
    const bool is_section = symbol->declared->kind == PTX_SYMBOL_SECTION;

    if (symbol->declared->kind == PTX_SYMBOL_SPECIAL_REGISTER)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, node, "'%s' is a special register", old_name);
    if (symbol->declared->range && !symbol_is_range(table, symbol))
        edit_refuse(edit, PTX_ERROR_ARGUMENT, node,
                    "'%s' is one of a range; rename the range through its declaration", old_name);
    if (!is_one_token(name, is_section ? TOKEN_DOT_WORD : TOKEN_NAME))
        edit_refuse(edit, PTX_ERROR_MALFORMED, node, "'%s' cannot be the name of a %s", name,
                    is_section ? "section" : "symbol");
    return symbol_id(table, symbol);
}

static void apply(editor *edit, const ptx_symbols *table, const char *const *new_names)
{
    const ptx_module *module = edit->module;
    buffer element = {.memory = edit->scratch};

    FOR_EACH_DESCENDANT(node, module, module->root) {
        const symbol_entry *symbol = symbol_of(table, node);
        if (!symbol || schema_of(node_kind(module, node))->text != TEXT_NAME)
            continue;
        const uint32_t id = symbol_id(table, symbol), range = symbol->declared->range;
        if (new_names[id]) {
            edit_set_text(edit, node, new_names[id]);
        } else if (new_names[range]) {
            element.length = 0;
            buffer_format(&element, "%s%u", new_names[range], symbol->index);
            edit_set_text(edit, node, buffer_text(&element));
        }
    }
}

static bool covers_same_labels(const ptx_symbols *before, const ptx_symbols *after, ptx_node range)
{
    for (uint32_t index = 0; index < before->bindings[range.id]; index++) {
        const uint64_t key = map_pair(range.id, index);
        if (map_get(&before->range_targets, key) != map_get(&after->range_targets, key))
            return false;
    }
    return true;
}

/* Symbols are numbered as they are met, so the same meaning gives the same numbers. */
static void require_same_meaning(editor *edit, const ptx_symbols *before, const ptx_symbols *after)
{
    const ptx_module *module = edit->module;

    FOR_EACH_DESCENDANT(node, module, module->root) {
        if (map_get(&before->conflicts, node.id) != map_get(&after->conflicts, node.id))
            edit_refuse(edit, PTX_ERROR_CONFLICT, node, "'%s' would be declared twice",
                        ptx_node_name(module, node));
        if (before->bindings[node.id] != after->bindings[node.id] ||
            (node_kind(module, node) == PTX_NODE_NAME_RANGE &&
             !covers_same_labels(before, after, node)))
            edit_refuse(edit, PTX_ERROR_CONFLICT, node, "'%s' would change its meaning",
                        ptx_node_name(module, node));
    }
}

void rename_symbols(editor *edit, const ptx_symbols *before, const char *const *new_names)
{
    apply(edit, before, new_names);
    require_same_meaning(edit, before, resolve_module(edit->scratch, edit->module));
    debug_rename_registers(edit, before, new_names);
}

static void rename_nodes(editor *edit, void *context)
{
    const renaming *asked = context;
    const ptx_symbols *before = resolve_module(edit->scratch, edit->module);
    const char **new_names = ARENA_ARRAY(edit->scratch, const char *, before->symbols.count);

    for (size_t index = 0; index < asked->count; index++) {
        const ptx_node node = asked->nodes[index];
        const uint32_t symbol = symbol_to_rename(edit, before, node, asked->names[index]);
        if (new_names[symbol])
            edit_refuse(edit, PTX_ERROR_ARGUMENT, node, "the symbol is given two new names");
        new_names[symbol] = asked->names[index];
    }
    rename_symbols(edit, before, new_names);
}

ptx_status ptx_rename_all(ptx_module *module, const ptx_node *nodes, const char *const *names,
                          size_t count)
{
    return edit_run(module, rename_nodes, &(renaming){nodes, names, count});
}

ptx_status ptx_rename(ptx_module *module, ptx_node node, const char *name)
{
    return ptx_rename_all(module, &node, &name, 1);
}
