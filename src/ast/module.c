#include "ast/module.h"

#include <string.h>

#include "ast/link.h"

ptx_module *module_create(arena *memory, const char *text, size_t length)
{
    static const char *const fixed_atoms[] = {
#define X(name, text) text,
        FIXED_ATOMS(X)
#undef X
    };
    ptx_module *module = ARENA_NEW(memory, ptx_module);

    module->memory = memory;
    source_init(&module->input, memory, text, length);
    atoms_init(&module->atoms, memory);
    for (size_t index = 0; index < COUNT_OF(fixed_atoms); index++)
        atom_intern(&module->atoms, fixed_atoms[index], strlen(fixed_atoms[index]));
    module->syntax_errors = diagnostics_new(memory);
    module->edit_errors = diagnostics_new(memory);

    /* Compiler output has a node for every eight to twelve bytes. */
    VECTOR_RESERVE(memory, &module->nodes, length / 8 + 2);
    node_create(module, PTX_NODE_NONE, ATOM_EMPTY, (ptx_span){0, 0});
    module->root =
        node_create(module, PTX_NODE_MODULE, ATOM_EMPTY, (ptx_span){0, (uint32_t)length});
    return module;
}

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
