#include "inspect/counters/pressure.h"

#include "analysis/liveness.h"

enum {
    WORD_BYTES = 4
};

/* A register's group in the batches is its size in words, or 0 for a predicate. */
typedef struct tally {
    const ir_function *code;
    live_batches live;
    register_count *at_start; /* by block */
    register_count *changes;  /* by instruction, modulo 2^64 */
} tally;

register_count register_weight(const symbol_entry *symbol)
{
    const uint64_t size = symbol->declared->size;

    if (symbol->declared->type == ISA_TYPE_pred)
        return (register_count){0, 1};
    return (register_count){size / WORD_BYTES + (size % WORD_BYTES != 0), 0};
}

static const uint32_t *group_by_weight(const ir_function *code)
{
    uint32_t *groups = no_index_array(code->memory, code->register_count);

    for (uint32_t reg = IR_CARRY + 1; reg < code->register_count; reg++) {
        const register_count weight = register_weight(code->registers[reg]);

        if (weight.words || weight.predicates)
            groups[reg] = weight.words < NO_INDEX ? (uint32_t)weight.words : NO_INDEX - 1;
    }
    return groups;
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

/* Records where the registers of the batch come alive and die. */
static void count_batch(tally *job)
{
    const live_batches *live = &job->live;
    const live_mention *const first = &live->mentions.items[live->first];
    bool is_held = false, is_written = false;

    for (const live_mention *at = first; at < live->mentions.items + live->end; at++) {
        const uint32_t block = live_block_of(live, at);

        if (at == first || at[-1].reg != at->reg || live_block_of(live, at - 1) != block)
            is_held = is_written = live->blocks[block].arriving[LIVE_FORWARD] >> at->bit & 1;
        is_written |= at->writes;
        add_weight(&job->changes[at->instruction], at->group,
                   (is_written && at->is_live_after) - is_held);
        is_held = is_written && at->is_live_after;
    }
    for (size_t i = 0; i < live->touched.count; i++) {
        const uint32_t block = live->touched.items[i];

        add_weight(&job->at_start[block], first->group,
                   __builtin_popcountll(live->blocks[block].arriving[LIVE_FORWARD]));
    }
}

/* Takes each register that was in no batch to be live from its first mention to its last. */
static void estimate_rest(tally *job)
{
    const ir_function *code = job->code;
    register_count *changes = ARENA_ARRAY(code->memory, register_count, code->instruction_count);
    register_count live = {0};

    for (size_t i = job->live.end; i + 1 < job->live.mentions.count; i++) {
        const live_mention *at = &job->live.mentions.items[i];

        if (at[0].reg == at[1].reg) {
            add_weight(&changes[at[0].instruction], at->group, 1);
            add_weight(&changes[at[1].instruction], at->group, -1);
        }
    }
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const uint32_t block = code->instructions[i].block;

        if (code->blocks[block].first == i)
            job->at_start[block] = sum_of(job->at_start[block], live);
        job->changes[i] = sum_of(job->changes[i], changes[i]);
        live = sum_of(live, changes[i]);
    }
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Turns the changes into the counts. */
static void sum_block(tally *job, uint32_t block)
{
    register_count before = job->at_start[block];

    for (uint32_t i = job->code->blocks[block].first; i < job->code->blocks[block].end; i++) {
        const register_count after = sum_of(before, job->changes[i]);

        job->changes[i] = (register_count){greater(before.words, after.words),
                                           greater(before.predicates, after.predicates)};
        before = after;
    }
}

const register_count *register_pressure(const flow_function *flow)
{
    const ir_function *code = flow->code;
    tally job = {.code = code,
                 .live = live_batches_new(code->memory, code, group_by_weight(code)),
                 .at_start = ARENA_ARRAY(code->memory, register_count, code->block_count),
                 .changes = ARENA_ARRAY(code->memory, register_count, code->instruction_count)};

    while (live_next_batch(&job.live))
        count_batch(&job);
    if (job.live.end < job.live.mentions.count)
        estimate_rest(&job);
    for (uint32_t block = 0; block < code->block_count; block++)
        sum_block(&job, block);
    return job.changes;
}
