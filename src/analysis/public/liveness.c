/* Liveness for <ptx/flow.h>: the sets of every batch, kept. */
#include "analysis/liveness.h"

#include "analysis/public/analyse.h"

typedef struct live_sets {
    uint64_t in, out;
} live_sets;

typedef struct register_row {
    const live_mention *mentions; /* in the order of the instructions */
    uint32_t mention_count;
    uint32_t batch;
} register_row;

struct ptx_liveness {
    const ir_function *code;
    register_row *registers;
    VECTOR(live_sets) sets; /* the first is empty */
    map set_numbers;        /* by batch and block */
};

static void keep_batch(ptx_liveness *liveness, const live_batches *job, uint32_t batch)
{
    for (size_t i = job->first; i < job->end; i++) {
        register_row *row = &liveness->registers[job->mentions.items[i].reg];

        if (row->mention_count++ == 0)
            row->mentions = &job->mentions.items[i];
        row->batch = batch;
    }
    for (size_t i = 0; i < job->touched.count; i++) {
        const uint32_t block = job->touched.items[i];
        const live_block *sets = &job->blocks[block];

        *map_slot(job->memory, &liveness->set_numbers, map_pair(batch, block)) =
            (uint32_t)liveness->sets.count;
        VECTOR_PUSH(job->memory, &liveness->sets,
                    (live_sets){sets->leaving[LIVE_BACKWARD], sets->arriving[LIVE_BACKWARD]});
    }
}

static void *make_liveness(ir_function *function, const ptx_code *code)
{
    arena *memory = function->memory;
    ptx_liveness *liveness = ARENA_NEW(memory, ptx_liveness);
    live_batches job = live_batches_new(memory, function, NULL);

    liveness->code = function;
    liveness->registers = ARENA_ARRAY(memory, register_row, ptx_code_register_count(code));
    VECTOR_PUSH(memory, &liveness->sets, (live_sets){0});
    for (uint32_t batch = 0; live_next_batch(&job); batch++)
        keep_batch(liveness, &job, batch);
    if (job.end < job.mentions.count)
        arena_fail(memory, PTX_ERROR_LIMIT);
    return liveness;
}

ptx_status ptx_liveness_new(ptx_code *code, ptx_liveness **out)
{
    ptx_status status;

    *out = analyse(code, make_liveness, &status);
    return status;
}

void ptx_liveness_free(ptx_liveness *liveness)
{
    if (liveness)
        arena_free(liveness->code->memory);
}

static bool belongs_to_module(const ptx_liveness *liveness, uint32_t reg)
{
    return reg != IR_CARRY && !liveness->code->registers[reg]->declared->function;
}

/* Only the register's own bit, as bit 0. */
static live_sets sets_of(const ptx_liveness *liveness, uint32_t block, uint32_t reg)
{
    if (block >= liveness->code->block_count || reg >= liveness->code->register_count ||
        liveness->registers[reg].mention_count == 0)
        return (live_sets){0};
    if (belongs_to_module(liveness, reg))
        return (live_sets){1, 1};

    const register_row *row = &liveness->registers[reg];
    const live_sets all =
        liveness->sets.items[map_get(&liveness->set_numbers, map_pair(row->batch, block))];

    return (live_sets){all.in >> row->mentions->bit & 1, all.out >> row->mentions->bit & 1};
}

bool ptx_is_live_in(const ptx_liveness *liveness, uint32_t block, uint32_t reg)
{
    return sets_of(liveness, block, reg).in;
}

bool ptx_is_live_out(const ptx_liveness *liveness, uint32_t block, uint32_t reg)
{
    return sets_of(liveness, block, reg).out;
}

/* NULL if no later instruction names the register. */
static const live_mention *mention_after(const register_row *row, uint32_t instruction)
{
    uint32_t low = 0, high = row->mention_count;

    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;

        if (row->mentions[middle].instruction > instruction)
            high = middle;
        else
            low = middle + 1;
    }
    return low < row->mention_count ? &row->mentions[low] : NULL;
}

bool ptx_is_live_after(const ptx_liveness *liveness, uint32_t instruction, uint32_t reg)
{
    const ir_function *code = liveness->code;

    if (instruction >= code->instruction_count || reg >= code->register_count)
        return false;

    const uint32_t block = code->instructions[instruction].block;
    const live_mention *next = mention_after(&liveness->registers[reg], instruction);

    if (!next || code->instructions[next->instruction].block != block ||
        belongs_to_module(liveness, reg))
        return ptx_is_live_out(liveness, block, reg);
    return next->reads || (next->is_live_after && !next->kills);
}
