/* Lengauer and Tarjan's algorithm with path compression. It names vertices by their numbers in a
 * depth-first search. */
#include "analysis/dominance.h"

#include <string.h>

typedef struct visit {
    uint32_t vertex;
    uint32_t parent; /* in the search */
    uint32_t semidominator;
    uint32_t ancestor, least; /* in the forest of finished vertices */
    /* The members of each union are in use one after another. */
    union {
        uint32_t edges_taken;
        uint32_t bucket; /* the first of the vertices that it semidominates */
        uint32_t size;   /* of its subtree of dominators */
    };
    union {
        uint32_t bucket_next;
        uint32_t dominator;
    };
} visit;

typedef struct search {
    visit *visits;
    uint32_t count;
    uint32_t *numbers; /* by vertex */
    uint32_t *postorder;
    uint32_t *path;
} search;

static uint32_t discover(search *state, uint32_t vertex, uint32_t parent)
{
    const uint32_t number = state->count++;

    state->numbers[vertex] = number;
    state->visits[number] = (visit){.vertex = vertex,
                                    .parent = parent,
                                    .semidominator = number,
                                    .ancestor = NO_INDEX,
                                    .least = number};
    return number;
}

/* Takes the last edge first, so that the reverse postorder keeps the order of the edges. */
static void search_from(search *state, const digraph *graph, uint32_t root)
{
    uint32_t finished = 0;

    for (uint32_t number = discover(state, root, NO_INDEX); number != NO_INDEX;) {
        visit *at = &state->visits[number];
        const uint32_t left = graph_degree(graph, at->vertex) - at->edges_taken++;

        if (left == 0) {
            state->postorder[finished++] = number;
            at->bucket = NO_INDEX;
            number = at->parent;
            continue;
        }

        const uint32_t next = graph_targets(graph, at->vertex)[left - 1];

        if (state->numbers[next] == NO_INDEX)
            number = discover(state, next, number);
    }
}

/* The vertex with the least semidominator on the way up the forest. */
static uint32_t least_above(search *state, uint32_t number)
{
    visit *visits = state->visits;
    uint32_t depth = 0;

    if (visits[number].ancestor == NO_INDEX)
        return number;
    for (uint32_t at = number; visits[visits[at].ancestor].ancestor != NO_INDEX;
         at = visits[at].ancestor)
        state->path[depth++] = at;
    while (depth > 0) {
        visit *at = &visits[state->path[--depth]];
        const visit *above = &visits[at->ancestor];

        if (visits[above->least].semidominator < visits[at->least].semidominator)
            at->least = above->least;
        at->ancestor = above->ancestor;
    }
    return visits[number].least;
}

static void find_dominators(search *state, const digraph *predecessors)
{
    visit *visits = state->visits;

    for (uint32_t number = state->count - 1; number > 0; number--) {
        visit *at = &visits[number];

        FOR_EACH_TARGET(from, predecessors, at->vertex) {
            if (state->numbers[*from] == NO_INDEX)
                continue;

            const visit *least = &visits[least_above(state, state->numbers[*from])];

            if (least->semidominator < at->semidominator)
                at->semidominator = least->semidominator;
        }
        at->bucket_next = visits[at->semidominator].bucket;
        visits[at->semidominator].bucket = number;
        at->ancestor = at->parent;

        for (uint32_t i = visits[at->parent].bucket, next; i != NO_INDEX; i = next) {
            const uint32_t least = least_above(state, i);

            next = visits[i].bucket_next;
            visits[i].dominator =
                visits[least].semidominator < visits[i].semidominator ? least : at->parent;
        }
        visits[at->parent].bucket = NO_INDEX;
    }
    for (uint32_t number = 1; number < state->count; number++) {
        visit *at = &visits[number];

        if (at->dominator != at->semidominator)
            at->dominator = visits[at->dominator].dominator;
    }
}

/* Lays out each vertex's children in reverse postorder. */
static flow_dominators lay_out(arena *memory, search *state, uint32_t vertex_count)
{
    visit *visits = state->visits;
    uint32_t *order = ARENA_ARRAY(memory, uint32_t, state->count);
    uint32_t *parent = no_index_array(memory, vertex_count);
    uint32_t *position = no_index_array(memory, vertex_count);
    uint32_t *end = no_index_array(memory, vertex_count);

    for (uint32_t number = 0; number < state->count; number++)
        visits[number].size = 1;
    for (uint32_t number = state->count - 1; number > 0; number--)
        visits[visits[number].dominator].size += visits[number].size;
    for (uint32_t i = state->count; i-- > 0;) {
        const visit *at = &visits[state->postorder[i]];
        uint32_t place = 0;

        if (at->parent != NO_INDEX) {
            parent[at->vertex] = visits[at->dominator].vertex;
            place = end[parent[at->vertex]];
            end[parent[at->vertex]] += at->size;
        }
        order[place] = at->vertex;
        position[at->vertex] = place;
        end[at->vertex] = place + 1;
    }
    return (flow_dominators){order, state->count, parent, position, end};
}

flow_dominators flow_dominators_new(arena *memory, const digraph *successors,
                                    const digraph *predecessors, uint32_t root)
{
    const uint32_t count = successors->count;
    arena *scratch = arena_child(memory), *searching = arena_child(scratch);
    search state = {.visits = ARENA_ARRAY(scratch, visit, count),
                    .numbers = no_index_array(searching, count),
                    .postorder = ARENA_ARRAY(scratch, uint32_t, count),
                    .path = ARENA_ARRAY(searching, uint32_t, count)};

    search_from(&state, successors, root);
    find_dominators(&state, predecessors);
    arena_free(searching);

    const flow_dominators tree = lay_out(memory, &state, count);

    arena_free(scratch);
    return tree;
}

/* Without `members` it counts them into `starts`, and stops past `limit`; then it fills them in. */
static bool visit_frontiers(const flow_dominators *tree, const digraph *predecessors, size_t limit,
                            uint32_t *latest_join, uint32_t *starts, uint32_t *members)
{
    size_t count = 0;

    memset(latest_join, 0xff, predecessors->count * sizeof *latest_join);
    for (uint32_t i = tree->count; i-- > 0 && count <= limit;) {
        const uint32_t join = tree->order[i];

        FOR_EACH_TARGET(from, predecessors, join) {
            if (!flow_is_reached(tree, *from))
                continue;
            for (uint32_t at = *from; at != tree->parent[join] && latest_join[at] != join;
                 at = tree->parent[at], count++) {
                latest_join[at] = join;
                if (members)
                    members[--starts[at]] = join;
                else
                    starts[at]++;
            }
        }
    }
    return count <= limit;
}

bool flow_frontiers(arena *memory, const flow_dominators *tree, const digraph *predecessors,
                    size_t limit, digraph *out)
{
    const uint32_t count = predecessors->count;
    uint32_t *latest_join = arena_resize(memory, NULL, count, sizeof *latest_join);
    uint32_t *starts = ARENA_ARRAY(memory, uint32_t, (size_t)count + 1);
    const bool fits = visit_frontiers(tree, predecessors, limit, latest_join, starts, NULL);

    if (fits) {
        uint32_t *members = graph_start_filling(memory, starts, count);

        visit_frontiers(tree, predecessors, limit, latest_join, starts, members);
        *out = (digraph){count, starts, members};
    }
    arena_release(latest_join);
    return fits;
}
