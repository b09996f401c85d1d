#include "ast/module.h"

void ptx_module_free(ptx_module *module)
{
    if (module)
        arena_free(module->memory);
}

ptx_node ptx_module_root(const ptx_module *module)
{
    return module->root;
}

const ptx_diagnostics *ptx_module_syntax_errors(const ptx_module *module)
{
    return module->syntax_errors;
}

const char *ptx_module_text(const ptx_module *module, size_t *length)
{
    if (length)
        *length = module->input.length;
    return source_text_at(&module->input, 0);
}

ptx_position ptx_module_position(const ptx_module *module, uint32_t offset)
{
    return source_position(&module->input, offset);
}

uint64_t ptx_module_revision(const ptx_module *module)
{
    return module->revision;
}

uint32_t ptx_module_node_limit(const ptx_module *module)
{
    return (uint32_t)module->nodes.count;
}

const ptx_allocator *ptx_module_allocator(const ptx_module *module)
{
    return arena_allocator(module->memory);
}
