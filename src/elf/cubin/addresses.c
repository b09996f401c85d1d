#include "elf/cubin/addresses.h"

#include <inttypes.h>

#include "support/vector.h"

enum {
    NOT_LOADED = 0,
    DEFAULT_DATA_ALIGNMENT = 0x10000
};

typedef struct loaded_section {
    uint64_t address, end;
    const char *name;
} loaded_section;

typedef struct loader {
    reporter *faults;
    const cubin *file;
    const ptx_image_options *options;
    uint64_t *addresses;
    VECTOR(loaded_section) loaded;
} loader;

/* Shared memory and parameters exist once for each block or launch, so they have no address. */
static int kind_of(const cubin_section *section)
{
    if (!(section->header.sh_flags & SHF_ALLOC))
        return NOT_LOADED;
    if (section->header.sh_flags & SHF_EXECINSTR)
        return PTX_SECTION_CODE;
    if (starts_with(section->name, ".nv.global"))
        return PTX_SECTION_GLOBAL;
    if (starts_with(section->name, ".nv.constant") && !starts_with(section->name, ".nv.constant0"))
        return PTX_SECTION_CONSTANT;
    return NOT_LOADED;
}

static uint64_t alignment_of(const cubin_section *section)
{
    return section->header.sh_addralign ? section->header.sh_addralign : 1;
}

static uint64_t address_for(const loader *state, const cubin_section *section, uint64_t next)
{
    const uint64_t alignment = alignment_of(section);
    const ptx_image_options *options = state->options;

    if (options->section_address)
        return options->section_address(options->context, section->name,
                                        (ptx_section_kind)kind_of(section), section->header.sh_size,
                                        alignment);
    const uint64_t address = align_up(next, alignment);
    return address > 0 ? address : UINT64_MAX;
}

/* Loads the code or the data, and returns the first address after it. */
static uint64_t load_sections(loader *state, bool code, uint64_t next)
{
    for (uint32_t index = 1; index < state->file->section_count; index++) {
        const cubin_section *section = &state->file->sections[index];
        const int kind = kind_of(section);
        if (kind == NOT_LOADED || (kind == PTX_SECTION_CODE) != code)
            continue;
        const uint64_t address = address_for(state, section, next);
        if (address == 0)
            continue;
        if (section->header.sh_size >= UINT64_MAX - address)
            refuse(state->faults, "%s would run past the end of the address space", section->name);
        state->addresses[index] = address;
        next = address + section->header.sh_size;
        if (next > address)
            VECTOR_PUSH(state->faults->memory, &state->loaded,
                        (loaded_section){address, next, section->name});
    }
    return next;
}

static int compare_addresses(const void *a, const void *b)
{
    return COMPARE(((const loaded_section *)a)->address, ((const loaded_section *)b)->address);
}

static void refuse_overlaps(loader *state)
{
    loaded_section *loaded = state->loaded.items;

    sort_items(state->faults->memory, loaded, state->loaded.count, sizeof *loaded,
               compare_addresses);
    for (size_t index = 1; index < state->loaded.count; index++) {
        if (loaded[index].address < loaded[index - 1].end)
            refuse(state->faults, "%s and %s would overlap at 0x%" PRIx64, loaded[index - 1].name,
                   loaded[index].name, loaded[index].address);
    }
}

static uint64_t place_symbol(const loader *state, const cubin_symbol *symbol)
{
    const ptx_image_options *options = state->options;
    uint64_t address = 0;

    if (options->variable_address && symbol->type != STT_SECTION) {
        const cubin_section *home = &state->file->sections[symbol->section];
        const int kind = kind_of(home);
        if (kind == PTX_SECTION_GLOBAL || kind == PTX_SECTION_CONSTANT)
            address =
                options->variable_address(options->context, symbol->name, (ptx_section_kind)kind,
                                          symbol->size, alignment_of(home));
    }
    return address != 0 ? address : state->addresses[symbol->section] + symbol->value;
}

load_addresses choose_addresses(reporter *faults, const cubin *file,
                                const ptx_image_options *options)
{
    loader state = {
        faults, file, options, ARENA_ARRAY(faults->memory, uint64_t, file->section_count), {0}};
    const uint64_t code_end = load_sections(
        &state, true, options->code_base ? options->code_base : PTX_DEFAULT_CODE_BASE);

    load_sections(&state, false,
                  options->data_base ? options->data_base
                                     : align_up(code_end, DEFAULT_DATA_ALIGNMENT));
    refuse_overlaps(&state);

    uint64_t *symbols = ARENA_ARRAY(faults->memory, uint64_t, file->symbol_count);
    for (size_t index = 0; index < file->symbol_count; index++)
        symbols[index] = place_symbol(&state, &file->symbols[index]);
    return (load_addresses){state.addresses, symbols};
}
