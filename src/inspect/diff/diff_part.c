#include "inspect/diff/diff_part.h"

#include "inspect/diff/line_text.h"

typedef struct side_state {
    const listing *list;
    line_writer writer;
    bool *is_retyped; /* by register declaration */
    size_t next_line, next_register;
} side_state;

typedef struct comparison {
    arena *memory, *scratch;
    side_state sides[SIDE_COUNT];
    matching found;
    ptx_diff_part part;
} comparison;

/* Paired names have the same shape, so if one is a listed register, both are. */
static bool find_retyped_registers(comparison *job)
{
    side_state *old = &job->sides[PTX_DIFF_OLD], *new = &job->sides[PTX_DIFF_NEW];
    bool any = false;

    for (size_t name = 0; name < old->list->names.count; name++) {
        const uint32_t partner = job->found.names[PTX_DIFF_OLD][name];
        const register_declaration *before =
            partner ? listed_register(old->list, old->list->names.items[name]) : NULL;
        const register_declaration *after =
            partner ? listed_register(new->list, new->list->names.items[partner - 1]) : NULL;

        if (before && after && before->line.shape != after->line.shape) {
            old->is_retyped[before - old->list->registers.items] = true;
            new->is_retyped[after - new->list->registers.items] = true;
            any = true;
        }
    }
    return any;
}

/* How to write the old names so that they agree with the lines around them. */
static const char **new_spellings(const comparison *job)
{
    const listing *old = job->sides[PTX_DIFF_OLD].list, *new = job->sides[PTX_DIFF_NEW].list;
    const char **spellings = ARENA_ARRAY(job->scratch, const char *, old->names.count);
    map taken = {0};

    for (size_t name = 0; name < new->names.count; name++) {
        const uint32_t partner = job->found.names[PTX_DIFF_NEW][name];

        if (partner) {
            spellings[partner - 1] = symbol_name(new->symbols, new->names.items[name]);
            *map_slot(job->scratch, &taken, new->names.items[name]->name) = 1;
        }
    }
    for (size_t name = 0; name < old->names.count; name++) {
        const char *own = symbol_name(old->symbols, old->names.items[name]);

        if (!spellings[name] &&
            map_get(&taken, atom_find(&new->symbols->module->atoms, own, strlen(own))))
            spellings[name] = arena_format(job->scratch, "%s'", own);
    }
    return spellings;
}

static void place_line(comparison *job, ptx_diff_side side, const listed_line *line)
{
    VECTOR_LAST(&job->part.lines).nodes[side] = line->node;
    VECTOR_LAST(&job->part.lines).numbers[side] = line_number(job->sides[side].list, line);
}

static void add_line(comparison *job, ptx_diff_side side, const listed_line *line)
{
    const char *text = line_text(&job->sides[side].writer, line);

    VECTOR_PUSH(job->memory, &job->part.lines,
                (ptx_diff_line){.text = arena_string(job->memory, text, strlen(text))});
    place_line(job, side, line);
}

/* Adds what one side alone has before its line `end`. */
static void add_changes(comparison *job, ptx_diff_side side, size_t end)
{
    side_state *at = &job->sides[side];
    const listing *list = at->list;

    for (;; at->next_line++) {
        for (; at->next_register < list->registers.count &&
               list->registers.items[at->next_register].before <= at->next_line;
             at->next_register++) {
            if (at->is_retyped[at->next_register])
                add_line(job, side, &list->registers.items[at->next_register].line);
        }
        if (at->next_line == end)
            return;
        add_line(job, side, &list->lines.items[at->next_line]);
    }
}

static void add_lines(comparison *job)
{
    side_state *old = &job->sides[PTX_DIFF_OLD], *new = &job->sides[PTX_DIFF_NEW];

    old->writer.spellings = new_spellings(job);
    for (size_t line = 0; line < old->list->lines.count; line++) {
        if (!job->found.lines[line])
            continue;
        add_changes(job, PTX_DIFF_OLD, line);
        add_changes(job, PTX_DIFF_NEW, job->found.lines[line] - 1);
        add_line(job, PTX_DIFF_NEW, &new->list->lines.items[new->next_line++]);
        place_line(job, PTX_DIFF_OLD, &old->list->lines.items[old->next_line++]);
    }
    add_changes(job, PTX_DIFF_OLD, old->list->lines.count);
    add_changes(job, PTX_DIFF_NEW, new->list->lines.count);
}

ptx_diff_part diff_listings(arena *memory, const listing *old, const listing *new)
{
    const listing *const lists[SIDE_COUNT] = {old, new};
    comparison job = {memory, arena_child(memory), .part.nodes = {old->node, new->node}};

    job.found = match_listings(job.scratch, lists);
    for (int side = 0; side < SIDE_COUNT; side++)
        job.sides[side] = (side_state){
            .list = lists[side],
            .writer = line_writer_new(job.scratch, lists[side]),
            .is_retyped = ARENA_ARRAY(job.scratch, bool, lists[side]->registers.count)};
    if (find_retyped_registers(&job) || job.found.paired_lines < old->lines.count ||
        job.found.paired_lines < new->lines.count)
        add_lines(&job);
    arena_free(job.scratch);
    return job.part;
}
