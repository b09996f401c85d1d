/* Registers go through the dataflow 64 at a time, a bit each, and visit only the blocks in which
 * one of them is live. So no block needs a set of all registers. */
#include "inspect/counters/pressure.h"

enum {
    WORD_BYTES = 4,
    /* Enough for 16,000 registers that are live across 16,000 blocks. */
    SPARE_VISITS = 1 << 23
};

/* All that one instruction does to one register. */
typedef struct mention {
    uint32_t reg, instruction;
    uint32_t words; /* 0 for a predicate */
    bool reads, writes, kills, is_live_after;
} mention;

typedef enum direction {
    BACKWARD, /* where a read may lie ahead */
    FORWARD   /* where that is so, and a write may lie behind */
} direction;

/* Sets of the current batch. Going backward, they arrive at a block's end and leave its start. */
typedef struct block_state {
    uint64_t kills;
    uint64_t arriving[2], leaving[2]; /* by direction */
    bool is_touched, is_waiting;
} block_state;

typedef struct liveness {
    const flow_function *flow;
    VECTOR(mention) mentions; /* by weight, register and instruction */
    block_state *blocks;
    index_list touched, waiting;
    size_t visits;
    register_count *at_start; /* by block */
    register_count *changes;  /* by instruction, modulo 2^64 */
} liveness;

register_count register_weight(const symbol_entry *symbol)
{
    const uint64_t size = symbol->declared->size;

    if (symbol->declared->type == ISA_TYPE_pred)
        return (register_count){0, 1};
    return (register_count){size / WORD_BYTES + (size % WORD_BYTES != 0), 0};
}

static void add_weight(register_count *count, uint32_t words, int times)
{
    if (words)
        count->words += (uint64_t)times * words;
    else
        count->predicates += (uint64_t)times;
}

static register_count sum_of(register_count a, register_count b)
{
    return (register_count){a.words + b.words, a.predicates + b.predicates};
}

static int compare_mentions(const void *left, const void *right)
{
    const mention *a = left, *b = right;

    return a->words != b->words ? COMPARE(a->words, b->words) : COMPARE(a->reg, b->reg);
}

static void list_mentions(liveness *job)
{
    const flow_function *flow = job->flow;
    uint32_t *latest = no_index_array(flow->memory, flow->code->register_count);

    for (uint32_t instruction = 0; instruction < flow->code->instruction_count; instruction++) {
        FOR_EACH_REGISTER(reference, flow->code, instruction) {
            const uint32_t reg = reference->reg;
            const register_count weight =
                reg == IR_CARRY ? (register_count){0} : register_weight(flow->code->registers[reg]);

            if (!weight.words && !weight.predicates)
                continue;
            if (latest[reg] == NO_INDEX ||
                job->mentions.items[latest[reg]].instruction != instruction) {
                latest[reg] = (uint32_t)job->mentions.count;
                VECTOR_PUSH(flow->memory, &job->mentions,
                            (mention){.reg = reg,
                                      .instruction = instruction,
                                      .words = weight.words < UINT32_MAX ? (uint32_t)weight.words
                                                                         : UINT32_MAX});
            }
            mention *own = &job->mentions.items[latest[reg]];
            own->reads |= reference->is_read;
            own->writes |= reference->is_written;
            own->kills |= reference->is_written && !reference->is_partial;
        }
    }
    sort_items(flow->memory, job->mentions.items, job->mentions.count, sizeof(mention),
               compare_mentions);
}

static block_state *touch(liveness *job, uint32_t block)
{
    if (!job->blocks[block].is_touched)
        VECTOR_PUSH(job->flow->memory, &job->touched, block);
    job->blocks[block].is_touched = true;
    return &job->blocks[block];
}

static uint32_t block_of(const liveness *job, const mention *at)
{
    return job->flow->code->instructions[at->instruction].block;
}

/* A caller writes the parameters, and reads the results. */
static void seed_register(liveness *job, const symbol_entry *symbol, uint64_t bit)
{
    const symbol_facts *declared = symbol->declared;

    if (declared->kind == PTX_SYMBOL_PARAMETER || !declared->function)
        touch(job, IR_ENTRY)->leaving[FORWARD] |= bit;
    if (declared->kind == PTX_SYMBOL_RESULT)
        touch(job, job->flow->code->exit)->leaving[BACKWARD] |= bit;
}

/* Takes up to 64 registers of one weight, and returns the end of their mentions. */
static mention *seed_batch(liveness *job, mention *first, const mention *last)
{
    mention *at = first;

    for (uint64_t bit = 1; bit && at <= last && at->words == first->words; bit <<= 1) {
        const uint32_t reg = at->reg;

        seed_register(job, job->flow->code->registers[reg], bit);
        for (; at <= last && at->reg == reg; at++) {
            block_state *block = touch(job, block_of(job, at));

            block->leaving[BACKWARD] |= at->reads ? bit & ~block->kills : 0;
            block->leaving[FORWARD] |= at->writes ? bit : 0;
            block->kills |= at->kills ? bit : 0;
        }
    }
    return at;
}

static void enqueue(liveness *job, uint32_t block)
{
    if (!job->blocks[block].is_waiting)
        VECTOR_PUSH(job->flow->memory, &job->waiting, block);
    job->blocks[block].is_waiting = true;
}

/* The first `seed_count` touched blocks are sorted. Starting at the far end lets each walk gather
 * the registers of the seeds that it meets. */
static void spread(liveness *job, direction way, size_t seed_count)
{
    const digraph *edges =
        way == FORWARD ? &job->flow->code->successors : &job->flow->code->predecessors;

    for (size_t i = 0; i < seed_count; i++)
        enqueue(job, job->touched.items[way == FORWARD ? seed_count - 1 - i : i]);
    while (job->waiting.count > 0) {
        const uint32_t from = VECTOR_POP(&job->waiting);

        job->blocks[from].is_waiting = false;
        job->visits++;
        FOR_EACH_TARGET(to, edges, from) {
            const block_state *next = &job->blocks[*to];
            const uint64_t admitted = way == FORWARD ? next->leaving[BACKWARD] : UINT64_MAX;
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

/* Records where one register comes alive or dies in one block. */
static void trace_block(liveness *job, mention *first, mention *end, uint64_t bit)
{
    const block_state *block = &job->blocks[block_of(job, first)];
    bool is_live = block->arriving[BACKWARD] & bit;
    bool is_held = block->arriving[FORWARD] & bit, is_written = is_held;

    for (mention *at = end; at != first;) {
        (--at)->is_live_after = is_live;
        is_live = at->reads || (is_live && !at->kills);
    }
    for (const mention *at = first; at < end; at++) {
        is_written |= at->writes;
        add_weight(&job->changes[at->instruction], at->words,
                   (is_written && at->is_live_after) - is_held);
        is_held = is_written && at->is_live_after;
    }
}

static void count_batch(liveness *job, mention *first, const mention *end)
{
    uint64_t bit = 1;

    for (mention *run = first, *next = first; run < end; run = next) {
        while (next < end && next->reg == run->reg && block_of(job, next) == block_of(job, run))
            next++;
        trace_block(job, run, next, bit);
        bit <<= next < end && next->reg != run->reg;
    }
    while (job->touched.count > 0) {
        const uint32_t block = VECTOR_POP(&job->touched);

        add_weight(&job->at_start[block], first->words,
                   __builtin_popcountll(job->blocks[block].arriving[FORWARD]));
        job->blocks[block] = (block_state){0};
    }
}

/* Takes the register of each mention from `done` on to be live from its first to its last. */
static void estimate_rest(liveness *job, size_t done)
{
    const flow_function *flow = job->flow;
    register_count *changes =
        ARENA_ARRAY(flow->memory, register_count, flow->code->instruction_count);
    register_count live = {0};

    for (size_t i = done; i + 1 < job->mentions.count; i++) {
        const mention *at = &job->mentions.items[i];

        if (at[0].reg == at[1].reg) {
            add_weight(&changes[at[0].instruction], at->words, 1);
            add_weight(&changes[at[1].instruction], at->words, -1);
        }
    }
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const uint32_t block = flow->code->instructions[i].block;

        if (flow->code->blocks[block].first == i)
            job->at_start[block] = sum_of(job->at_start[block], live);
        job->changes[i] = sum_of(job->changes[i], changes[i]);
        live = sum_of(live, changes[i]);
    }
}

static int compare_blocks(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Turns the changes into the counts. */
static void sum_block(liveness *job, uint32_t block)
{
    register_count before = job->at_start[block];

    for (uint32_t i = job->flow->code->blocks[block].first; i < job->flow->code->blocks[block].end;
         i++) {
        const register_count after = sum_of(before, job->changes[i]);

        job->changes[i] = (register_count){greater(before.words, after.words),
                                           greater(before.predicates, after.predicates)};
        before = after;
    }
}

const register_count *register_pressure(const flow_function *flow)
{
    arena *memory = flow->memory;
    liveness job = {.flow = flow,
                    .blocks = ARENA_ARRAY(memory, block_state, flow->code->block_count),
                    .at_start = ARENA_ARRAY(memory, register_count, flow->code->block_count),
                    .changes = ARENA_ARRAY(memory, register_count, flow->code->instruction_count)};
    size_t done = 0;

    list_mentions(&job);
    while (done < job.mentions.count && job.visits < SPARE_VISITS + flow_work_limit(flow)) {
        mention *first = &job.mentions.items[done];
        const mention *end = seed_batch(&job, first, &VECTOR_LAST(&job.mentions));
        const size_t seed_count = job.touched.count;

        sort_items(memory, job.touched.items, seed_count, sizeof(uint32_t), compare_blocks);
        spread(&job, BACKWARD, seed_count);
        spread(&job, FORWARD, seed_count);
        count_batch(&job, first, end);
        done += (size_t)(end - first);
    }
    if (done < job.mentions.count)
        estimate_rest(&job, done);
    for (uint32_t block = 0; block < flow->code->block_count; block++)
        sum_block(&job, block);
    return job.changes;
}
