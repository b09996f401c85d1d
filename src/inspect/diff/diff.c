/* The entry points of <ptx/diff.h>, and which function is compared with which. */
#include "inspect/diff/diff_part.h"
#include "inspect/diff/lister.h"

struct ptx_diff {
    arena *memory;
    VECTOR(ptx_diff_part) parts;
};

typedef struct diff_job {
    const ptx_module *modules[SIDE_COUNT];
    arena *scratch;
    atom_table shapes;
    module_listing sides[SIDE_COUNT];
    uint32_t *partners[SIDE_COUNT]; /* by function: 1 + an index on the other side, or 0 */
    size_t pair_count;
    ptx_diff *diff;
} diff_job;

typedef uint64_t function_key(const listing *function);

static uint64_t name_key(const listing *function)
{
    return function->name;
}

/* Of all lines but the first, which has the name. */
static uint64_t content_key(const listing *function)
{
    uint64_t key = 0;

    for (size_t line = 1; line < function->lines.count; line++)
        key = hash_mix(key, function->lines.items[line].shape);
    return key;
}

static uint64_t same_key(const listing *function)
{
    (void)function;
    return 0;
}

/* Pairs the unpaired functions that have equal keys, in their order. */
static void pair_functions(diff_job *job, function_key *key_of)
{
    const module_listing *old = &job->sides[PTX_DIFF_OLD], *new = &job->sides[PTX_DIFF_NEW];
    uint32_t *next = ARENA_ARRAY(job->scratch, uint32_t, old->functions.count);
    map waiting = {0};

    for (size_t index = old->functions.count; index-- > 0;) {
        if (job->partners[PTX_DIFF_OLD][index])
            continue;
        uint32_t *first = map_slot(job->scratch, &waiting, key_of(&old->functions.items[index]));
        next[index] = *first;
        *first = (uint32_t)index + 1;
    }
    for (size_t index = 0; index < new->functions.count; index++) {
        if (job->partners[PTX_DIFF_NEW][index])
            continue;
        uint32_t *first = map_slot(job->scratch, &waiting, key_of(&new->functions.items[index]));
        if (!*first)
            continue;
        job->partners[PTX_DIFF_NEW][index] = *first;
        job->partners[PTX_DIFF_OLD][*first - 1] = (uint32_t)index + 1;
        job->pair_count++;
        *first = next[*first - 1];
    }
}

static void compare(diff_job *job, const listing *old, const listing *new)
{
    const ptx_diff_part part = diff_listings(job->diff->memory, old, new);

    if (part.lines.count > 0)
        VECTOR_PUSH(job->diff->memory, &job->diff->parts, part);
}

static void compare_functions(diff_job *job)
{
    const module_listing *old = &job->sides[PTX_DIFF_OLD], *new = &job->sides[PTX_DIFF_NEW];
    const listing absent = {.symbols = new->outside.symbols};

    /* A new parameter or namespace changes a mangled name. It is still that function. */
    pair_functions(job, name_key);
    pair_functions(job, content_key);
    if (old->functions.count == job->pair_count + 1 && new->functions.count == job->pair_count + 1)
        pair_functions(job, same_key);

    for (size_t index = 0; index < new->functions.count; index++) {
        const uint32_t partner = job->partners[PTX_DIFF_NEW][index];

        compare(job, partner ? &old->functions.items[partner - 1] : &absent,
                &new->functions.items[index]);
    }
    for (size_t index = 0; index < old->functions.count; index++) {
        if (!job->partners[PTX_DIFF_OLD][index])
            compare(job, &old->functions.items[index], &absent);
    }
}

static void build_diff(arena *memory, void *context)
{
    diff_job *job = context;

    job->diff = ARENA_NEW(memory, ptx_diff);
    job->diff->memory = memory;
    job->scratch = arena_child(memory);
    atoms_init(&job->shapes, job->scratch);
    for (int side = 0; side < SIDE_COUNT; side++) {
        job->sides[side] = list_module(job->scratch, job->modules[side], &job->shapes);
        job->partners[side] = ARENA_ARRAY(job->scratch, uint32_t, job->sides[side].functions.count);
    }
    compare(job, &job->sides[PTX_DIFF_OLD].outside, &job->sides[PTX_DIFF_NEW].outside);
    compare_functions(job);
    arena_free(job->scratch);
}

ptx_status ptx_diff_new(const ptx_module *old_module, const ptx_module *new_module, ptx_diff **out)
{
    diff_job job = {.modules = {old_module, new_module}};
    ptx_status status = PTX_ERROR_SYNTAX;

    if (ptx_diagnostics_count(ptx_module_syntax_errors(old_module)) == 0 &&
        ptx_diagnostics_count(ptx_module_syntax_errors(new_module)) == 0)
        status = arena_build(ptx_module_allocator(new_module), build_diff, &job);
    *out = status == PTX_OK ? job.diff : NULL;
    return status;
}

void ptx_diff_free(ptx_diff *diff)
{
    if (diff)
        arena_free(diff->memory);
}

size_t ptx_diff_part_count(const ptx_diff *diff)
{
    return diff->parts.count;
}

const ptx_diff_part *ptx_diff_part_at(const ptx_diff *diff, size_t index)
{
    return index < diff->parts.count ? &diff->parts.items[index] : NULL;
}

ptx_node ptx_diff_part_node(const ptx_diff_part *part, ptx_diff_side side)
{
    return part->nodes[side == PTX_DIFF_NEW];
}

size_t ptx_diff_line_count(const ptx_diff_part *part)
{
    return part->lines.count;
}

const ptx_diff_line *ptx_diff_line_at(const ptx_diff_part *part, size_t index)
{
    return index < part->lines.count ? &part->lines.items[index] : NULL;
}

ptx_diff_change ptx_diff_line_change(const ptx_diff_line *line)
{
    if (!line->nodes[PTX_DIFF_OLD].id)
        return PTX_DIFF_ADDED;
    return line->nodes[PTX_DIFF_NEW].id ? PTX_DIFF_KEPT : PTX_DIFF_REMOVED;
}

const char *ptx_diff_line_text(const ptx_diff_line *line)
{
    return line->text;
}

ptx_node ptx_diff_line_node(const ptx_diff_line *line, ptx_diff_side side)
{
    return line->nodes[side == PTX_DIFF_NEW];
}

uint32_t ptx_diff_line_number(const ptx_diff_line *line, ptx_diff_side side)
{
    return line->numbers[side == PTX_DIFF_NEW];
}
