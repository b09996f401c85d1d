/* A link from each `.loc` to its source line, and from each `.file` to its file. */
#include "tools/ptx-lsp/features/features.h"
#include "tools/ptx-lsp/features/source_lines.h"

/* `known` maps names to URIs, since each search asks the file system. */
static const char *uri_for(json_t *known, const document *doc, const char *name)
{
    if (!json_object_get(known, name)) {
        char *uri = source_uri(doc, name);

        if (json_object_set_new_nocheck(known, name, json_string(uri)) != 0)
            cli_out_of_memory();
        free(uri);
    }
    return json_string_value(json_object_get(known, name));
}

/* The link of a `.loc` stops short of that of its `inlined_at`. */
static ptx_span linked_span(const ptx_module *module, ptx_node node)
{
    const ptx_node path = ptx_node_child(module, node, PTX_FIELD_PATH);
    const ptx_node column = ptx_node_child(module, node, PTX_FIELD_COLUMN);

    return path.id
               ? ptx_node_span(module, path)
               : (ptx_span){ptx_node_span(module, node).start, ptx_node_span(module, column).end};
}

json_t *answer_links(request *asked)
{
    const ptx_module *module = asked->names->module;
    const ptx_node root = ptx_module_root(module);
    json_t *links = PACK("[]"), *known = PACK("{}");

    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        ptx_position position;
        const char *name = source_named_by(asked->names, node, &position);

        if (!name)
            continue;

        const char *uri = uri_for(known, asked->doc, name);

        json_push(links, PACK("{so so}", "range",
                              text_range(&asked->doc->text, linked_span(module, node)), "target",
                              position.line ? json_sprintf("%s#L%u", uri, position.line)
                                            : json_string(uri)));
    }
    json_decref(known);
    return links;
}
