#include "elf/image/code.h"

#include "elf/image/code_layout.h"
#include "elf/image/elf_symbols.h"
#include "elf/patch.h"

/* Decodes as NOP from sm_75 to sm_120. */
static const uint8_t nop[SLOT_SIZE] = {0x18, 0x79, [13] = 0xc0, 0x0f};

static void add_relocation(builder *build, const function *owner, const code_relocation *entry)
{
    const ptx_symbol target = ptx_symbol_of(build->symbols, entry->target);
    uint32_t elf_symbol;
    uint64_t offset;

    if ((uint64_t)entry->offset + patch_of(entry->type).size > owner->given->code_size)
        report(build->faults, PTX_ERROR, owner->node,
               "the layout has a relocation at offset %u, but gives '%s' %u bytes of code",
               entry->offset, owner->name, owner->given->code_size);
    else if (!address_of_symbol(build, target, &elf_symbol, &offset))
        report(build->faults, PTX_ERROR, entry->target,
               "the layout has a relocation against this, which has no address");
    else
        section_relocate(owner->text, entry->offset, entry->type, elf_symbol,
                         (int64_t)(offset + (uint64_t)entry->addend));
}

/* As many NOPs as the longest function without code of its own needs. They all share them. */
static const char *make_nops(const builder *build)
{
    buffer nops = {.memory = build->output.memory};

    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        while (!each->given->code && nops.length < each->size)
            buffer_append(&nops, nop, sizeof nop);
    }
    return nops.bytes;
}

void add_code(builder *build)
{
    const char *nops = make_nops(build);

    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        each->text->link = build->output.symbol_table->index;
        each->text->info = each->elf_symbol;
        each->text->size = each->size;
        if (each->given->code)
            buffer_append(&each->text->data, each->given->code, each->size);
        else
            each->text->borrowed = nops;
        for (size_t entry = 0; entry < each->given->relocations.count; entry++)
            add_relocation(build, each, &each->given->relocations.items[entry]);
    }
}
