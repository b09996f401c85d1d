/* Removing debug information. */
#include <ptx/transform.h>

#include "ast/schema.h"
#include "edit/prune.h"
#include "resolve/declaration.h"
#include "resolve/intermediate.h"

static void strip_debug(editor *edit, void *context)
{
    const uint64_t debug_directives = KIND(LOC) | KIND(FILE) | KIND(SECTION) | KIND(DWARF);
    const ptx_module *module = edit->module;
    bool *doomed = ARENA_ARRAY(edit->scratch, bool, module->nodes.count);

    (void)context;
    FOR_EACH_DESCENDANT(node, module, module->root) {
        if (kind_in(node_kind(module, node), debug_directives) || is_intermediate(module, node))
            doomed[node.id] = true;
        else if (node_kind(module, node) == PTX_NODE_TARGET)
            doom_debug_option(module, node, doomed);
    }
    prune(edit, resolve_module(edit->scratch, module), doomed);
}

ptx_status ptx_strip_debug(ptx_module *module)
{
    return edit_run(module, strip_debug, NULL);
}
