#include "elf/cubin/relocate.h"

#include <inttypes.h>

#include "elf/cubin/addresses.h"
#include "elf/patch.h"

typedef struct relocator {
    reporter *faults;
    const cubin *file; /* all reading is from here, so a patch cannot mislead a later one */
    uint8_t *copy;
    load_addresses addresses;
    bool has_warned_of_truncation;
} relocator;

static void store_addresses(const relocator *state)
{
    const cubin *file = state->file;

    for (uint32_t index = 1; index < file->section_count; index++)
        STORE_MEMBER(state->copy + file->section_table + index * sizeof(Elf64_Shdr), Elf64_Shdr,
                     sh_addr, state->addresses.sections[index]);
    for (size_t index = 0; index < file->symbol_count; index++)
        STORE_MEMBER(state->copy + file->sections[file->symbol_table].header.sh_offset +
                         index * sizeof(Elf64_Sym),
                     Elf64_Sym, st_value, state->addresses.symbols[index]);
}

bool warn_of_truncation(reporter *faults, uint32_t type, const char *target, const char *symbol,
                        uint64_t address)
{
    if ((type != R_CUDA_32 && type != R_CUDA_G32) || address <= UINT32_MAX)
        return false;
    report(faults, PTX_WARNING, NO_NODE,
           "%s has only 32 bits for 0x%" PRIx64 ", in '%s'; choose a lower address", target,
           address, symbol);
    return true;
}

static void apply_entry(relocator *state, const cubin_section *table, const cubin_section *target,
                        const uint8_t *entry)
{
    const uint64_t offset = LOAD_MEMBER(entry, Elf64_Rel, r_offset);
    const uint64_t info = LOAD_MEMBER(entry, Elf64_Rel, r_info);
    const uint32_t type = (uint32_t)ELF64_R_TYPE(info);
    const patch shape = patch_of(type);
    cursor place = cursor_at(target->contents, offset);

    if (type == R_CUDA_NONE)
        return;
    if (shape.size == 0 && !is_left_to_others(type))
        refuse(state->faults, "unknown relocation type %u (0x%x) in %s, at offset 0x%" PRIx64, type,
               type, table->name, offset);
    if (ELF64_R_SYM(info) >= state->file->symbol_count)
        refuse(state->faults, "damaged: a relocation in %s names symbol %u, which does not exist",
               table->name, (unsigned)ELF64_R_SYM(info));
    if (cursor_take(&place, shape.size).overrun)
        refuse(state->faults, "damaged: a relocation in %s is at 0x%" PRIx64 ", past the end of %s",
               table->name, offset, target->name);

    const cubin_symbol *symbol = &state->file->symbols[ELF64_R_SYM(info)];
    if (shape.size == 0 || (symbol->section == 0 && !symbol->is_absolute))
        return;
    const uint64_t addend = table->header.sh_type == SHT_RELA
                                ? LOAD_MEMBER(entry, Elf64_Rela, r_addend)
                                : patch_load(&shape, target->contents.bytes + offset);
    const uint64_t address = state->addresses.symbols[ELF64_R_SYM(info)] + addend;
    state->has_warned_of_truncation =
        state->has_warned_of_truncation ||
        warn_of_truncation(state->faults, type, target->name, symbol->name, address);
    patch_store(&shape, state->copy + target->header.sh_offset + offset, address);
}

static void apply_table(relocator *state, const cubin_section *table, relocation_scope scope)
{
    const cubin *file = state->file;
    const size_t step = table->header.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);

    if (table->contents.end % step != 0)
        refuse(state->faults, "damaged: %s does not hold whole relocations", table->name);
    if (table->header.sh_link != file->symbol_table)
        refuse(state->faults, "damaged: %s is not linked to the symbol table", table->name);
    if (table->header.sh_info == 0 || table->header.sh_info >= file->section_count)
        refuse(state->faults, "damaged: %s applies to a section that does not exist", table->name);

    const cubin_section *target = &file->sections[table->header.sh_info];
    if (scope == RELOCATE_DEBUG_DATA && (target->header.sh_flags & SHF_ALLOC))
        return;
    for (size_t at = 0; at < table->contents.end; at += step)
        apply_entry(state, table, target, table->contents.bytes + at);
}

void relocate(reporter *faults, const cubin *file, const ptx_image_options *options,
              relocation_scope scope, uint8_t *copy)
{
    relocator state = {faults, file, NULL, choose_addresses(faults, file, options), false};
    uint64_t table_bytes = 0;

    state.copy = copy;
    for (uint32_t index = 1; index < file->section_count; index++) {
        const cubin_section *table = &file->sections[index];
        if (table->header.sh_type != SHT_REL && table->header.sh_type != SHT_RELA)
            continue;
        table_bytes += table->contents.end;
        if (table_bytes > file->size)
            refuse(faults, "damaged: %s overlaps other relocations", table->name);
        apply_table(&state, table, scope);
    }
    store_addresses(&state);
}
