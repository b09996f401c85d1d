#include "analysis/liveness.h"

enum {
    BATCH_SIZE = 64,
    /* Enough for 16,000 registers that are live across 16,000 blocks, in both directions. */
    SPARE_VISITS = 1 << 23,
    VISITS_PER_OPERAND = 8
};

static int compare_mentions(const void *left, const void *right)
{
    const live_mention *a = left, *b = right;

    return a->group != b->group ? COMPARE(a->group, b->group) : COMPARE(a->reg, b->reg);
}

live_batches live_batches_new(arena *memory, const ir_function *code, const uint32_t *groups)
{
    live_batches job = {memory, code, .blocks = ARENA_ARRAY(memory, live_block, code->block_count)};
    uint32_t *latest = no_index_array(memory, code->register_count);

    for (uint32_t instruction = 0; instruction < code->instruction_count; instruction++) {
        FOR_EACH_REGISTER(operand, code, instruction) {
            const uint32_t reg = operand->reg, group = groups ? groups[reg] : 0;

            if (group == NO_INDEX)
                continue;
            if (latest[reg] == NO_INDEX ||
                job.mentions.items[latest[reg]].instruction != instruction) {
                latest[reg] = (uint32_t)job.mentions.count;
                VECTOR_PUSH(memory, &job.mentions,
                            (live_mention){.reg = reg, .instruction = instruction, .group = group});
            }
            live_mention *own = &job.mentions.items[latest[reg]];

            own->reads |= operand->is_read;
            own->writes |= operand->is_written;
            own->kills |= operand->is_written && !operand->is_partial;
        }
    }
    sort_items(memory, job.mentions.items, job.mentions.count, sizeof(live_mention),
               compare_mentions);
    return job;
}

static live_block *touch(live_batches *job, uint32_t block)
{
    if (!job->blocks[block].is_touched)
        VECTOR_PUSH(job->memory, &job->touched, block);
    job->blocks[block].is_touched = true;
    return &job->blocks[block];
}

/* A caller writes the parameters, and reads the results. */
static void seed_ends(live_batches *job, const symbol_entry *symbol, uint64_t bit)
{
    if (!symbol)
        return;
    if (symbol->declared->kind == PTX_SYMBOL_PARAMETER || !symbol->declared->function)
        touch(job, IR_ENTRY)->leaving[LIVE_FORWARD] |= bit;
    if (symbol->declared->kind == PTX_SYMBOL_RESULT)
        touch(job, job->code->exit)->leaving[LIVE_BACKWARD] |= bit;
}

/* Takes the next registers of one group, and notes what each block does to them. */
static void seed_batch(live_batches *job)
{
    live_mention *const first = &job->mentions.items[job->first], *at = first;
    const live_mention *last = &VECTOR_LAST(&job->mentions);

    for (uint8_t place = 0; place < BATCH_SIZE && at <= last && at->group == first->group;
         place++) {
        const uint64_t bit = UINT64_C(1) << place;
        const uint32_t reg = at->reg;

        seed_ends(job, job->code->registers[reg], bit);
        for (; at <= last && at->reg == reg; at++) {
            live_block *block = touch(job, live_block_of(job, at));

            at->bit = place;
            block->leaving[LIVE_BACKWARD] |= at->reads ? bit & ~block->kills : 0;
            block->leaving[LIVE_FORWARD] |= at->writes ? bit : 0;
            block->kills |= at->kills ? bit : 0;
        }
    }
    job->end = (size_t)(at - job->mentions.items);
}

static void enqueue(live_batches *job, uint32_t block)
{
    if (!job->blocks[block].is_waiting)
        VECTOR_PUSH(job->memory, &job->waiting, block);
    job->blocks[block].is_waiting = true;
}

/* The first `seed_count` touched blocks are sorted. Starting at the far end lets each walk gather
 * the registers of the seeds that it meets. */
static void spread(live_batches *job, live_direction way, size_t seed_count)
{
    const digraph *edges = way == LIVE_FORWARD ? &job->code->successors : &job->code->predecessors;

    for (size_t i = 0; i < seed_count; i++)
        enqueue(job, job->touched.items[way == LIVE_FORWARD ? seed_count - 1 - i : i]);
    while (job->waiting.count > 0) {
        const uint32_t from = VECTOR_POP(&job->waiting);

        job->blocks[from].is_waiting = false;
        job->visits++;
        FOR_EACH_TARGET(to, edges, from) {
            const live_block *next = &job->blocks[*to];
            const uint64_t admitted =
                way == LIVE_FORWARD ? next->leaving[LIVE_BACKWARD] : UINT64_MAX;
            const uint64_t fresh = job->blocks[from].leaving[way] & admitted & ~next->arriving[way];
            const uint64_t passed = fresh & ~next->kills & ~next->leaving[way];

            if (fresh)
                touch(job, *to)->arriving[way] |= fresh;
            if (passed) {
                job->blocks[*to].leaving[way] |= passed;
                enqueue(job, *to);
            }
        }
    }
}

static void mark_mentions(live_batches *job)
{
    const live_mention *next = NULL;

    for (size_t i = job->end; i-- > job->first;) {
        live_mention *at = &job->mentions.items[i];
        const uint32_t block = live_block_of(job, at);

        if (next && next->reg == at->reg && live_block_of(job, next) == block)
            at->is_live_after = next->reads || (next->is_live_after && !next->kills);
        else
            at->is_live_after = job->blocks[block].arriving[LIVE_BACKWARD] >> at->bit & 1;
        next = at;
    }
}

static int compare_blocks(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

bool live_next_batch(live_batches *job)
{
    const size_t size = (size_t)job->code->operand_count + job->code->block_count;

    while (job->touched.count > 0)
        job->blocks[VECTOR_POP(&job->touched)] = (live_block){0};
    job->first = job->end;
    if (job->first == job->mentions.count || job->visits > SPARE_VISITS + VISITS_PER_OPERAND * size)
        return false;
    seed_batch(job);

    const size_t seed_count = job->touched.count;

    sort_items(job->memory, job->touched.items, seed_count, sizeof(uint32_t), compare_blocks);
    spread(job, LIVE_BACKWARD, seed_count);
    spread(job, LIVE_FORWARD, seed_count);
    mark_mentions(job);
    return true;
}
