#include "analysis/calls/callees.h"

#include "ir/call_graph.h"
#include "ir/decode.h"

enum {
    KERNEL_BUDGET = 1 << 19, /* instructions */
    BUDGET_PER_NODE = 32,    /* of the module */
    COPY_SIZES = 5           /* a predicate, and 1, 2, 4 and 8 bytes */
};

struct flow_callees {
    arena *memory;
    ir_program *program;
    map numbers; /* from a function's id to 1 + an index in `summaries` */
    VECTOR(flow_summary *) summaries;
    size_t budget;
    uint16_t *threads; /* by symbol; NULL until asked for */
    const ir_form *branch, *copies[2][COPY_SIZES];
};

/* A function whose callees are being summarised. */
typedef struct visit {
    uint32_t number;
    uint32_t next;   /* in its callees */
    uint32_t lowest; /* of the numbers of the unfinished functions that it leads to */
} visit;

/* Tarjan's search for strongly connected components, which finishes callees before callers. */
typedef struct search {
    flow_callees *callees;
    VECTOR(visit) path;
    index_list unfinished;
} search;

flow_callees *flow_callees_new(arena *memory, ir_program *program)
{
    flow_callees *callees = ARENA_NEW(memory, flow_callees);

    *callees = (flow_callees){.memory = memory,
                              .program = program,
                              .budget = 2 * (size_t)KERNEL_BUDGET +
                                        BUDGET_PER_NODE * (size_t)program->symbols->node_limit};
    return callees;
}

static flow_summary *summarise(flow_callees *callees, const symbol_entry *function)
{
    ir_program *program = callees->program;
    const ptx_node definition = function->declared->definition;

    if (function->declared->kind != PTX_SYMBOL_FUNCTION || !definition.id ||
        !ir_has_body(program->module, definition) || ir_never_returns(program, function))
        return NULL;
    return flow_summarise(callees->memory, ir_decode(callees->memory, program, definition));
}

static flow_summary *summary_numbered(const flow_callees *callees, uint32_t number)
{
    return callees->summaries.items[number - 1];
}

/* The function's number. If it is new, its visit starts. */
static uint32_t discover(search *find, const symbol_entry *function)
{
    flow_callees *callees = find->callees;
    const ptx_symbols *symbols = callees->program->symbols;

    function = ir_without_alias(symbols, function);

    uint32_t *number = map_slot(callees->memory, &callees->numbers, symbol_id(symbols, function));

    if (*number)
        return *number;

    flow_summary *summary = summarise(callees, function);

    VECTOR_PUSH(callees->memory, &callees->summaries, summary);
    *number = (uint32_t)callees->summaries.count;
    if (summary) {
        VECTOR_PUSH(callees->memory, &find->path, (visit){*number, 0, *number});
        VECTOR_PUSH(callees->memory, &find->unfinished, *number);
    }
    return *number;
}

static void add_callee(search *find, uint32_t number, uint32_t lowest)
{
    visit *at = &VECTOR_LAST(&find->path);
    flow_summary *caller = summary_numbered(find->callees, at->number);
    const flow_summary *callee = summary_numbered(find->callees, number);

    caller->has_effects |= !callee || !callee->cycle || callee->has_effects;
    if (callee && !callee->cycle && lowest < at->lowest)
        at->lowest = lowest;
}

static void finish_cycle(search *find, uint32_t first)
{
    while (find->unfinished.count && VECTOR_LAST(&find->unfinished) >= first)
        summary_numbered(find->callees, VECTOR_POP(&find->unfinished))->cycle = first;
}

static void advance(search *find)
{
    const size_t depth = find->path.count;
    visit *at = &VECTOR_LAST(&find->path);
    const index_list *called = &summary_numbered(find->callees, at->number)->callees;

    if (at->next < called->count) {
        const uint32_t number =
            discover(find, symbol_at(find->callees->program->symbols, called->items[at->next++]));

        if (find->path.count == depth)
            add_callee(find, number, number);
        return;
    }

    const visit done = VECTOR_POP(&find->path);

    if (done.lowest == done.number)
        finish_cycle(find, done.number);
    if (find->path.count)
        add_callee(find, done.number, done.lowest);
}

const flow_summary *flow_summary_of(flow_callees *callees, const symbol_entry *function)
{
    search find = {.callees = callees};
    const uint32_t number = discover(&find, function);

    while (find.path.count)
        advance(&find);
    arena_release(find.path.items);
    arena_release(find.unfinished.items);
    return summary_numbered(callees, number);
}

size_t flow_call_budget(const flow_callees *callees)
{
    return callees->budget < KERNEL_BUDGET ? callees->budget : KERNEL_BUDGET;
}

void flow_spend_on_calls(flow_callees *callees, size_t instructions)
{
    callees->budget -= instructions < callees->budget ? instructions : callees->budget;
}

static int compare_by_threads(const void *left, const void *right)
{
    return COMPARE(((const graph_edge *)right)->to, ((const graph_edge *)left)->to);
}

/* From each function that is entered from outside to its threads, with the most first. */
static edge_list find_entries(flow_callees *callees, const ir_call_graph *graph)
{
    const ptx_symbols *symbols = callees->program->symbols;
    edge_list entries = {0};

    for (uint32_t id = 1; id < symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(symbols, id);
        const bool is_kernel = symbol->declared->kind == PTX_SYMBOL_KERNEL;
        const uint32_t threads = is_kernel ? ir_launch_of(symbols->module, symbol).threads : 0;

        if (is_kernel || graph->is_address_taken[id])
            VECTOR_PUSH(callees->memory, &entries,
                        (graph_edge){id, threads ? threads : IR_MAX_THREADS});
    }
    sort_items(callees->memory, entries.items, entries.count, sizeof(graph_edge),
               compare_by_threads);
    return entries;
}

uint32_t flow_callers_threads(flow_callees *callees, const symbol_entry *function)
{
    const ptx_symbols *symbols = callees->program->symbols;

    if (callees->threads)
        return callees->threads[symbol_id(symbols, function)];

    const ir_call_graph *graph = ir_call_graph_of(callees->program);
    const edge_list entries = find_entries(callees, graph);
    index_list pending = {0};

    callees->threads = ARENA_ARRAY(callees->memory, uint16_t, symbols->symbols.count);
    for (size_t i = 0; i < entries.count; i++) {
        VECTOR_PUSH(callees->memory, &pending, entries.items[i].from);
        while (pending.count) {
            const uint32_t reached = VECTOR_POP(&pending);

            if (callees->threads[reached])
                continue;
            callees->threads[reached] = (uint16_t)entries.items[i].to;
            FOR_EACH_TARGET(callee, &graph->calls, reached)
                VECTOR_PUSH(callees->memory, &pending, *callee);
        }
    }
    return callees->threads[symbol_id(symbols, function)];
}

bool flow_is_root(flow_callees *callees, const symbol_entry *function)
{
    return function->declared->kind == PTX_SYMBOL_KERNEL ||
           (function->declared->linkage == PTX_LINKAGE_VISIBLE &&
            flow_callers_threads(callees, function) == 0);
}

const ir_form *flow_branch_form(flow_callees *callees)
{
    if (!callees->branch)
        callees->branch = ir_form_named(callees->program, "bra");
    return callees->branch;
}

const ir_form *flow_copy_form(flow_callees *callees, unsigned bytes, bool is_signed)
{
    static const char *const names[2][COPY_SIZES] = {
        {"mov.pred", "cvt.u8.u8", "cvt.u16.u16", "cvt.u32.u32", "cvt.u64.u64"},
        {"mov.pred", "cvt.s8.s8", "cvt.s16.s16", "cvt.s32.s32", "cvt.s64.s64"}};
    const int size = __builtin_ffs((int)bytes);
    const ir_form **form = &callees->copies[is_signed][size];

    if (!*form)
        *form = ir_form_named(callees->program, names[is_signed][size]);
    return *form;
}
