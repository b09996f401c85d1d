/* A topological sort of the blocks without their back edges, which takes the most deeply nested
 * block that is ready. Any order gives right results; a good one lets lanes merge soon. */
#include "exec/compile/order.h"

enum {
    MAX_DEPTH = 16 /* loops that are nested deeper count as one */
};

typedef struct sorter {
    arena *memory;
    const ir_function *code;
    /* A search of the blocks numbers them as it enters and as it leaves; 0 if it never does. */
    uint32_t *entered, *left;
    index_list preorder;
    uint32_t *waiting_for; /* edges into the block, other than back edges */
    uint8_t *depths;
    bool *is_header;
} sorter;

static bool is_within(const sorter *it, uint32_t block, uint32_t ancestor)
{
    return it->entered[ancestor] <= it->entered[block] && it->left[block] <= it->left[ancestor];
}

static void search(sorter *it)
{
    const digraph *graph = &it->code->successors;
    edge_list path = {0}; /* each block, and how many of its edges are done */
    uint32_t time = 1;

    it->entered[IR_ENTRY] = time;
    VECTOR_PUSH(it->memory, &path, (graph_edge){IR_ENTRY, 0});
    while (path.count > 0) {
        graph_edge *top = &VECTOR_LAST(&path);

        if (top->to == graph_degree(graph, top->from)) {
            it->left[VECTOR_POP(&path).from] = ++time;
            continue;
        }

        const uint32_t next = graph_targets(graph, top->from)[top->to++];

        if (it->entered[next] && !it->left[next])
            it->is_header[next] = true;
        else
            it->waiting_for[next]++;
        if (!it->entered[next]) {
            it->entered[next] = ++time;
            VECTOR_PUSH(it->memory, &it->preorder, next);
            VECTOR_PUSH(it->memory, &path, (graph_edge){next, 0});
        }
    }
}

/* A loop is what leads back to its header, among the blocks that the search found from there. */
static void find_depths(sorter *it)
{
    uint32_t *latest_loop = no_index_array(it->memory, it->code->block_count);
    index_list pending = {0};

    for (size_t i = 0; i < it->preorder.count; i++) {
        const uint32_t header = it->preorder.items[i];

        if (!it->is_header[header] || it->depths[header] == MAX_DEPTH)
            continue;
        latest_loop[header] = header;
        VECTOR_PUSH(it->memory, &pending, header);
        while (pending.count > 0) {
            const uint32_t block = VECTOR_POP(&pending);

            it->depths[block] = (uint8_t)exec_min(it->depths[block] + 1U, MAX_DEPTH);
            FOR_EACH_TARGET(earlier, &it->code->predecessors, block) {
                if (latest_loop[*earlier] != header && is_within(it, *earlier, header)) {
                    latest_loop[*earlier] = header;
                    VECTOR_PUSH(it->memory, &pending, *earlier);
                }
            }
        }
    }
}

static uint32_t rank_block(const exec_function *function, uint32_t block, uint32_t rank)
{
    const ir_function *code = function->code;
    const ir_block range = block == code->closing_brace
                               ? (ir_block){code->instruction_count, code->instruction_count + 1}
                               : code->blocks[block];

    for (uint32_t i = function->first_ops[range.first]; i < function->first_ops[range.end]; i++)
        function->ops[i].rank = rank++;
    return rank;
}

void exec_rank_ops(arena *scratch, const exec_function *function)
{
    const uint32_t count = function->code->block_count;
    sorter it = {.memory = scratch,
                 .code = function->code,
                 .entered = ARENA_ARRAY(scratch, uint32_t, count),
                 .left = ARENA_ARRAY(scratch, uint32_t, count),
                 .waiting_for = ARENA_ARRAY(scratch, uint32_t, count),
                 .depths = ARENA_ARRAY(scratch, uint8_t, count),
                 .is_header = ARENA_ARRAY(scratch, bool, count)};
    index_list ready[MAX_DEPTH + 1] = {0};
    uint32_t rank = 0;

    search(&it);
    find_depths(&it);
    VECTOR_PUSH(scratch, &ready[0], IR_ENTRY);
    for (int depth = 0; depth >= 0; depth--) {
        if (ready[depth].count == 0)
            continue;

        const uint32_t block = VECTOR_POP(&ready[depth]);

        rank = rank_block(function, block, rank);
        FOR_EACH_TARGET(next, &it.code->successors, block) {
            /* A header belongs to the loop around its own, until it is taken. */
            index_list *list = &ready[it.depths[*next] - (it.is_header[*next] && it.depths[*next])];

            if (!is_within(&it, block, *next) && --it.waiting_for[*next] == 0)
                VECTOR_PUSH(scratch, list, *next);
        }
        depth = MAX_DEPTH + 1;
    }
}
