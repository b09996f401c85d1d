/* An initialiser as bytes and addresses. */
#include "resolve/declaration.h"
#include "resolve/initializer.h"

enum {
    RUN_CAPACITY = 4096
};

typedef struct layout_job {
    const ptx_symbols *table;
    const symbol_facts *facts;
    ptx_initial_bytes_fn *receive_bytes;
    ptx_initial_address_fn *receive_address;
    void *context;
    uint64_t run_offset;
    size_t run_length;
    uint8_t run[RUN_CAPACITY];
} layout_job;

/* A float takes the format of 32 bits in a scalar of that size, and of 64 bits in any other. */
static uint64_t scalar_bits(constant_value value, unsigned size)
{
    if (constant_is_integer(value) || (value.kind == PTX_CONSTANT_F32) == (size == sizeof(float)))
        return value.bits;

    const double wide = constant_as_double(value);
    const float narrow = (float)wide;
    uint64_t wide_bits;
    uint32_t narrow_bits;

    memcpy(&wide_bits, &wide, sizeof wide);
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    return size == sizeof narrow ? narrow_bits : wide_bits;
}

static void end_run(arena *memory, layout_job *job)
{
    if (job->run_length > 0 &&
        !job->receive_bytes(job->context, job->run_offset, job->run, job->run_length))
        arena_fail(memory, PTX_ERROR_WRITE);
    job->run_length = 0;
}

static void add_constant(arena *memory, layout_job *job, const initial_item *item, unsigned size)
{
    uint64_t bits = scalar_bits(item->value, size);

    if (item->offset != job->run_offset + job->run_length || job->run_length + size > RUN_CAPACITY)
        end_run(memory, job);
    if (job->run_length == 0)
        job->run_offset = item->offset;
    for (unsigned i = 0; i < size; i++, bits >>= 8)
        job->run[job->run_length++] = (uint8_t)bits;
}

static void add_address(arena *memory, layout_job *job, const initial_item *item, unsigned size)
{
    const ptx_symbol target = {symbol_id(job->table, item->target)};

    end_run(memory, job);
    if (!job->receive_address(job->context, item->offset, size, target, (int64_t)item->value.bits,
                              item->is_generic, item->mask))
        arena_fail(memory, PTX_ERROR_WRITE);
}

static void lay_out(arena *memory, void *context)
{
    layout_job *job = context;
    const unsigned size = scalar_size(job->facts->type);
    initial_cursor cursor = initializer_start(memory, job->table, *job->facts);
    initial_item item;

    while (initializer_next(&cursor, &item)) {
        if (item.fault != INITIAL_VALID || job->facts->size == UINT64_MAX)
            arena_fail(memory, PTX_ERROR_INPUT);
        if (item.target)
            add_address(memory, job, &item, size);
        else
            add_constant(memory, job, &item, size);
    }
    end_run(memory, job);
}

ptx_status ptx_symbol_initializer(const ptx_symbols *symbols, ptx_symbol variable,
                                  ptx_initial_bytes_fn *bytes, ptx_initial_address_fn *address,
                                  void *context)
{
    if (!ptx_symbols_are_current(symbols) ||
        ptx_symbol_kind_of(symbols, variable) != PTX_SYMBOL_VARIABLE)
        return PTX_ERROR_ARGUMENT;

    const symbol_facts *facts = symbol_at(symbols, variable.id)->declared;

    if (isa_type_kind_of(facts->type) == ISA_KIND_OPAQUE ||
        !node_child(symbols->module, facts->definition, PTX_FIELD_INITIALIZER).id)
        return PTX_OK;

    layout_job job = {.table = symbols,
                      .facts = facts,
                      .receive_bytes = bytes,
                      .receive_address = address,
                      .context = context};

    return arena_scratch(ptx_module_allocator(symbols->module), lay_out, &job);
}
