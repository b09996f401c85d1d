#include "tools/ptx-lsp/features/source_lines.h"

#include <unistd.h>

#include "tools/common/config/config_file.h"
#include "tools/common/source_path.h"
#include "tools/ptx-lsp/protocol/uri.h"

char *source_uri(const document *doc, const char *name)
{
    char *path = source_path(name, doc->path ? doc->path : "untitled");

    /* An editor starts us anywhere, so a file that is nowhere is taken to lie beside the PTX. */
    if (*name != '/' && doc->path && access(path, F_OK) != 0) {
        char *folder = directory_of(doc->path);

        free(path);
        path = cli_format("%s/%s", folder, name);
        free(folder);
    }

    char *absolute = absolute_path(path), *uri = uri_from_path(absolute);

    free(absolute);
    free(path);
    return uri;
}

static int from_zero(uint32_t number)
{
    return number > 0 && number <= INT32_MAX ? (int)number - 1 : 0;
}

json_t *source_location(const document *doc, const char *name, ptx_position position)
{
    char *uri = source_uri(doc, name);
    json_t *place =
        PACK("{si si}", "line", from_zero(position.line), "character", from_zero(position.column));
    json_t *location = PACK("{ss s{sO so}}", "uri", uri, "range", "start", place, "end", place);

    free(uri);
    return location;
}

static uint64_t number_in(const ptx_module *module, ptx_node node, ptx_field field)
{
    return ptx_node_integer(module, ptx_node_child(module, node, field));
}

const char *source_named_by(const name_index *names, ptx_node node, ptx_position *position)
{
    const ptx_module *module = names->module;
    const ptx_node_kind kind = ptx_node_kind_of(module, node);

    if (kind != PTX_NODE_LOC && kind != PTX_NODE_INLINED_AT && kind != PTX_NODE_FILE)
        return NULL;
    *position = (ptx_position){(uint32_t)number_in(module, node, PTX_FIELD_LINE),
                               (uint32_t)number_in(module, node, PTX_FIELD_COLUMN)};
    return ptx_symbols_file_path(
        names->symbols,
        number_in(module, node, kind == PTX_NODE_FILE ? PTX_FIELD_INDEX : PTX_FIELD_FILE));
}

const char *source_named_at(const name_index *names, uint32_t offset, ptx_position *position)
{
    const ptx_node node = ptx_node_at(names->module, offset);
    const char *name = source_named_by(names, node, position);

    return name ? name : source_named_by(names, ptx_node_parent(names->module, node), position);
}
