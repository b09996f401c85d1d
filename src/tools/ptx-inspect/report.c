#include "tools/ptx-inspect/report.h"

uint32_t line_of(const ptx_module *module, ptx_node node)
{
    return node.id ? ptx_module_position(module, ptx_node_span(module, node).start).line : 0;
}

const char *target_of(const ptx_module *module)
{
    PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        if (ptx_node_kind_of(module, statement) == PTX_NODE_TARGET)
            return ptx_node_text(module, ptx_node_first_child(module, statement));
    }
    return NULL;
}

bool is_kernel(const ptx_module *module, ptx_node function)
{
    PTX_FOR_EACH(qualifier, module, function, PTX_FIELD_QUALIFIER) {
        if (strcmp(ptx_node_text(module, qualifier), ".entry") == 0)
            return true;
    }
    return false;
}
