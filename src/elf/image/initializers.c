#include "elf/image/initializers.h"

#include "elf/image/elf_symbols.h"

typedef struct initial_address {
    uint64_t offset; /* in the section */
    unsigned size;
    ptx_symbol target;
    int64_t addend;
    bool generic;
    uint64_t mask;
} initial_address;

typedef struct filler {
    builder *build;
    const place *where;
    ptx_node node;
    initial_address address;
    ptx_status status;
} filler;

static bool receive_bytes(void *context, uint64_t offset, const uint8_t *bytes, size_t length)
{
    const place *where = ((const filler *)context)->where;

    if (length > 0)
        memcpy(where->home->data.bytes + where->offset + offset, bytes, length);
    return true;
}

/* Which byte a mask such as 0xFF00 selects. */
static unsigned selected_byte(uint64_t mask)
{
    return (unsigned)__builtin_ctzll(mask) / 8;
}

/* R_CUDA_NONE if there is no room for an address. */
static uint32_t type_for(const initial_address *address)
{
    if (address->mask != 0)
        return R_CUDA_G8_0 + selected_byte(address->mask);
    if (address->size == 8)
        return address->generic ? R_CUDA_G64 : R_CUDA_64;
    if (address->size == 4)
        return address->generic ? R_CUDA_G32 : R_CUDA_32;
    return R_CUDA_NONE;
}

static void store_offset(const filler *state)
{
    const initial_address *address = &state->address;
    uint64_t value = place_of(state->build, address->target)->offset + (uint64_t)address->addend;

    if (address->mask != 0)
        value = (value & address->mask) >> 8 * selected_byte(address->mask);
    store_integer(state->where->home->data.bytes + address->offset, value,
                  address->size < sizeof value ? address->size : sizeof value);
}

static void add_address(arena *memory, void *context)
{
    const filler *state = context;
    const builder *build = state->build;
    const initial_address *address = &state->address;
    const bool is_bank_offset =
        !address->generic && place_of(build, address->target)->home &&
        ptx_symbol_space(build->symbols, address->target) == PTX_SPACE_CONST;
    uint32_t elf_symbol;
    uint64_t offset;

    (void)memory;
    if (is_bank_offset || !address_of_symbol(build, address->target, &elf_symbol, &offset))
        store_offset(state);
    else if (type_for(address) == R_CUDA_NONE)
        report(build->faults, PTX_ERROR, state->node, "the address of '%s' does not fit in %u bits",
               ptx_symbol_name(build->symbols, address->target), 8 * address->size);
    else
        section_relocate(state->where->home, address->offset, type_for(address), elf_symbol,
                         (int64_t)(offset + (uint64_t)address->addend));
}

/* A failure must not unwind through libptx, so it is caught here. */
static bool receive_address(void *context, uint64_t offset, unsigned size, ptx_symbol target,
                            int64_t addend, bool generic, uint64_t mask)
{
    filler *state = context;

    state->address =
        (initial_address){state->where->offset + offset, size, target, addend, generic, mask};
    state->status = arena_try(state->build->memory, add_address, state);
    return state->status == PTX_OK;
}

static void fill(builder *build, ptx_symbol variable)
{
    filler state = {build, place_of(build, variable),
                    .node = ptx_symbol_definition(build->symbols, variable)};
    section *home = state.where->home;

    if (home->data.length < home->size)
        buffer_repeat(&home->data, 0, (size_t)home->size);
    const ptx_status status =
        ptx_symbol_initializer(build->symbols, variable, receive_bytes, receive_address, &state);
    arena_require(build->memory, state.status);
    if (status == PTX_ERROR_INPUT)
        report(build->faults, PTX_ERROR, state.node,
               "the initialiser of '%s' is invalid; ptx-lint says why",
               ptx_symbol_name(build->symbols, variable));
    else
        arena_require(build->memory, status);
}

void add_initializers(builder *build)
{
    for (size_t index = 0; index < build->stored.count; index++) {
        const ptx_symbol symbol = build->stored.items[index];
        const section *home = place_of(build, symbol)->home;
        if (home && home->type == SHT_PROGBITS && !(home->flags & SHF_EXECINSTR))
            fill(build, symbol);
    }
}
