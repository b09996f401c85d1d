#include "elf/image/elf_symbols.h"

static void place_aliases(builder *build)
{
    for (size_t index = 0; index < build->aliases.count; index++) {
        const ptx_node node = build->aliases.items[index];
        const ptx_symbol alias =
            ptx_symbol_of(build->symbols, ptx_node_child(build->module, node, PTX_FIELD_NAME));
        const ptx_symbol target =
            ptx_symbol_of(build->symbols, ptx_node_child(build->module, node, PTX_FIELD_VALUE));
        if (ptx_symbol_kind_of(build->symbols, alias) == PTX_SYMBOL_FUNCTION &&
            ptx_symbol_kind_of(build->symbols, target) == PTX_SYMBOL_FUNCTION &&
            !place_of(build, alias)->home) {
            const place shared = *place_of(build, target);
            *own_place(build, alias) = shared;
        }
    }
}

static bool is_code(ptx_symbol_kind kind)
{
    return kind == PTX_SYMBOL_KERNEL || kind == PTX_SYMBOL_FUNCTION;
}

static bool needs_elf_symbol(const builder *build, ptx_symbol symbol)
{
    const ptx_symbol_kind kind = ptx_symbol_kind_of(build->symbols, symbol);

    if (place_of(build, symbol)->home || is_code(kind))
        return true;
    const ptx_space space = ptx_symbol_space(build->symbols, symbol);
    return kind == PTX_SYMBOL_VARIABLE && (space == PTX_SPACE_GLOBAL || space == PTX_SPACE_CONST) &&
           ptx_symbol_definition(build->symbols, symbol).id == 0;
}

static unsigned binding_of(const builder *build, ptx_symbol symbol)
{
    const ptx_linkage linkage = ptx_symbol_linkage(build->symbols, symbol);

    if (linkage == PTX_LINKAGE_WEAK)
        return STB_WEAK;
    return linkage == PTX_LINKAGE_NONE && place_of(build, symbol)->home ? STB_LOCAL : STB_GLOBAL;
}

static void add_symbol(builder *build, ptx_symbol symbol)
{
    const ptx_symbol_kind kind = ptx_symbol_kind_of(build->symbols, symbol);
    place *where = own_place(build, symbol);
    function *code = is_code(kind) ? function_of(build, symbol) : NULL;
    const Elf64_Sym entry = {
        .st_info = (unsigned char)ELF64_ST_INFO(binding_of(build, symbol),
                                                is_code(kind) ? STT_FUNC : STT_OBJECT),
        .st_other = kind == PTX_SYMBOL_KERNEL ? STO_CUDA_ENTRY : 0,
        .st_value = where->offset,
        .st_size = code ? code->size : ptx_symbol_size(build->symbols, symbol),
    };

    where->elf_symbol = object_add_symbol(&build->output, ptx_symbol_name(build->symbols, symbol),
                                          where->home, entry) &
                        INT32_MAX;
    if (code && code->symbol.id == symbol.id)
        code->elf_symbol = where->elf_symbol;
}

void add_elf_symbols(builder *build)
{
    VECTOR(ptx_symbol) later = {0};

    place_aliases(build);
    for (size_t index = 0; index < build->stored.count; index++) {
        const ptx_symbol symbol = build->stored.items[index];
        if (!needs_elf_symbol(build, symbol))
            continue;
        if (binding_of(build, symbol) == STB_LOCAL)
            add_symbol(build, symbol);
        else
            VECTOR_PUSH(build->memory, &later, symbol);
    }
    for (size_t index = 0; index < later.count; index++)
        add_symbol(build, later.items[index]);
    arena_release(later.items);
}

bool address_of_symbol(const builder *build, ptx_symbol target, uint32_t *elf_symbol,
                       uint64_t *offset)
{
    const place *where = place_of(build, target);

    if (where->is_code_label) {
        *elf_symbol = function_of(build, target)->elf_symbol;
        *offset = offset_of(build, target);
        return true;
    }
    *elf_symbol = where->elf_symbol;
    *offset = 0;
    return where->elf_symbol != 0 && ptx_symbol_space(build->symbols, target) != PTX_SPACE_SHARED;
}
