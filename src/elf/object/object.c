#include "elf/object/object.h"

#include "elf/patch.h"

void object_init(object *file, arena *memory)
{
    *file = (object){.memory = memory};
    file->section_names = object_add_section(file, ".shstrtab", SHT_STRTAB, 0);
    file->symbol_names = object_add_section(file, ".strtab", SHT_STRTAB, 0);
    file->symbol_table = object_add_section(file, ".symtab", SHT_SYMTAB, 0);
    file->symbol_table->link = file->symbol_names->index;
    file->symbol_table->alignment = sizeof(Elf64_Xword);
    file->symbol_table->entry_size = sizeof(Elf64_Sym);
    object_add_symbol(file, "", NULL, (Elf64_Sym){0});
}

section *object_add_section(object *file, const char *name, uint32_t type, uint64_t flags)
{
    arena *memory = file->memory;
    section *added = ARENA_NEW(memory, section);

    *added = (section){.name = name,
                       .index = (uint32_t)file->sections.count + 1,
                       .type = type,
                       .flags = flags,
                       .alignment = 1,
                       .data = {.memory = memory}};
    VECTOR_PUSH(memory, &file->sections, added);
    return added;
}

void section_start_block(section *part)
{
    buffer full = part->data;

    full.bytes = arena_resize(full.memory, full.bytes, full.length, 1);
    VECTOR_PUSH(full.memory, &part->blocks, full);
    part->size_of_blocks += full.length;
    part->data = (buffer){.memory = full.memory};
    buffer_grow(&part->data, SECTION_BLOCK);
}

uint32_t object_add_symbol(object *file, const char *name, const section *home, Elf64_Sym symbol)
{
    const uint32_t index = (uint32_t)file->symbols.count;
    const uint32_t home_index = home ? home->index : SHN_UNDEF;
    const bool is_extended = home_index >= SHN_LORESERVE;

    symbol.st_name = (Elf64_Word)file->symbol_names->data.length;
    symbol.st_shndx = is_extended ? SHN_XINDEX : (Elf64_Section)home_index;
    put_string(&file->symbol_names->data, name);
    VECTOR_PUSH(file->memory, &file->symbols, symbol);
    VECTOR_PUSH(file->memory, &file->symbol_sections, is_extended ? home_index : 0);
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
        file->symbol_table->info = index + 1;
    return index;
}

void section_relocate(section *target, uint64_t offset, uint32_t type, uint32_t symbol,
                      int64_t addend)
{
    const patch shape = patch_of(type);

    patch_store(&shape, (uint8_t *)target->data.bytes + offset, (uint64_t)addend);
    VECTOR_PUSH(target->data.memory, &target->relocations,
                (Elf64_Rela){offset, ELF64_R_INFO(symbol, type), addend});
}

void section_apply_relocations(section *target, const uint64_t *addresses)
{
    for (size_t index = 0; index < target->relocations.count; index++) {
        const Elf64_Rela *each = &target->relocations.items[index];
        const patch shape = patch_of((uint32_t)ELF64_R_TYPE(each->r_info));
        const uint64_t base = addresses ? addresses[ELF64_R_SYM(each->r_info)] : 0;

        patch_store(&shape, (uint8_t *)target->data.bytes + each->r_offset,
                    base + (uint64_t)each->r_addend);
    }
}

static void store_address(void *target, size_t offset, size_t width, uint32_t symbol,
                          int64_t addend)
{
    section_relocate(target, offset, width == 4 ? R_CUDA_32 : R_CUDA_64, symbol, addend);
}

dwarf_output section_output(section *target)
{
    return (dwarf_output){&target->data, store_address, target};
}
