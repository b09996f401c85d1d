/* ptxas counts the variables that a kernel or its callees declare, and those of the module that
 * they name. A function whose address they take counts as called. With `-c` it leaves this to the
 * linker.
 */
#include "check/module/shared_memory.h"

#include <inttypes.h>

#include "ir/call_graph.h"
#include "resolve/declaration.h"
#include "resolve/layout.h"

enum {
    KIB = 1024,
    PORTABLE_LIMIT = 48 * KIB
};

/* Only code for one architecture may use all that the architecture has. */
static uint64_t limit_on(isa_target device)
{
    if (device.kind != ISA_ARCHITECTURE)
        return PORTABLE_LIMIT;
    return device.number / 10 == 12 ? 99 * KIB : 227 * KIB;
}

/* Open to the targets that have room for more than the portable limit, and for `bytes`. */
static isa_gate gate_for(uint64_t bytes)
{
    isa_gate gate = {0};
    size_t count = 0;

    for (size_t i = 0; i < isa_target_count() && count < ISA_GATE_RANGES * ISA_RANGE_TARGETS; i++) {
        if (limit_on(isa_target_at(i)) < bytes)
            continue;
        gate.ranges[count / ISA_RANGE_TARGETS].since = isa_version_at(0);
        gate.ranges[count / ISA_RANGE_TARGETS].targets[count % ISA_RANGE_TARGETS] =
            isa_target_at(i);
        count++;
    }
    return gate;
}

static bool is_static_shared(const ptx_symbols *table, const symbol_entry *symbol)
{
    return symbol->declared->space == ISA_SPACE_SHARED && !symbol_is_range(table, symbol) &&
           symbol_area(table, symbol) != PTX_AREA_DYNAMIC_SHARED;
}

/* More than any one kernel can have, found without the call graph. */
static uint64_t upper_bound(const ptx_symbols *table)
{
    uint64_t common = 0, own = 0, most = 0;
    uint32_t kernel = 0;

    for (size_t i = 0; i < table->variables.count; i++) {
        const symbol_entry *symbol = symbol_at(table, table->variables.items[i]);
        const symbol_facts *declared = symbol->declared;

        if (declared->space != ISA_SPACE_SHARED ||
            symbol_area(table, symbol) == PTX_AREA_DYNAMIC_SHARED)
            continue;

        const uint64_t padded =
            saturating_product(saturating_sum(declared->size, declared->alignment),
                               declared->range ? symbol->index : 1);

        if (symbol_area(table, symbol) == PTX_AREA_SHARED) {
            common = saturating_sum(common, padded);
            continue;
        }
        own = saturating_sum(declared->function == kernel ? own : 0, padded);
        kernel = declared->function;
        most = own > most ? own : most;
    }
    return saturating_sum(common, most);
}

/* A graph from each function or variable to those through which it comes to hold shared memory. */
static digraph find_paths(check_context *checker)
{
    const ptx_symbols *table = checker->symbols;
    const ir_call_graph *graph = ir_call_graph_of(checker->program);
    const uint32_t count = graph->calls.count;
    bool *leads_to_shared = ARENA_ARRAY(checker->memory, bool, count);
    edge_list backward = {0}, useful = {0};

    for (uint32_t id = 1; id < count; id++) {
        const symbol_entry *symbol = symbol_at(table, id);

        leads_to_shared[id] = is_static_shared(table, symbol);
        if (leads_to_shared[id] && symbol->declared->function)
            VECTOR_PUSH(checker->memory, &backward, (graph_edge){id, symbol->declared->function});
        FOR_EACH_TARGET(callee, &graph->calls, id)
            VECTOR_PUSH(checker->memory, &backward, (graph_edge){*callee, id});
        /* A kernel whose address is taken is launched with memory of its own. */
        FOR_EACH_TARGET(named, &graph->mentions, id) {
            if (symbol_at(table, *named)->declared->kind != PTX_SYMBOL_KERNEL)
                VECTOR_PUSH(checker->memory, &backward, (graph_edge){*named, id});
        }
    }

    const digraph users = graph_new(checker->memory, count, &backward);

    graph_flood(checker->memory, &users, leads_to_shared);
    for (uint32_t id = 1; id < count; id++) {
        FOR_EACH_TARGET(user, &users, id) {
            if (leads_to_shared[id])
                VECTOR_PUSH(checker->memory, &useful, (graph_edge){*user, id});
        }
    }
    return graph_new(checker->memory, count, &useful);
}

typedef struct census {
    digraph paths;
    uint32_t *met_for; /* by symbol: the latest kernel that reached it */
    index_list met;
} census;

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void check_kernel(check_context *checker, census *all, uint32_t kernel, isa_target device)
{
    const ptx_symbols *table = checker->symbols;
    const symbol_entry *largest = NULL;
    uint64_t bytes = 0;

    all->met.count = 0;
    VECTOR_PUSH(checker->memory, &all->met, kernel);
    for (size_t i = 0; i < all->met.count; i++) {
        FOR_EACH_TARGET(next, &all->paths, all->met.items[i]) {
            if (all->met_for[*next] != kernel)
                VECTOR_PUSH(checker->memory, &all->met, *next);
            all->met_for[*next] = kernel;
        }
    }
    sort_items(checker->memory, all->met.items, all->met.count, sizeof(uint32_t), compare_ids);
    for (size_t i = 0; i < all->met.count; i++) {
        const symbol_entry *symbol = symbol_at(table, all->met.items[i]);

        if (!is_static_shared(table, symbol))
            continue;
        layout_append(&bytes, symbol->declared, symbol->declared->size);
        if (!largest || symbol->declared->size > largest->declared->size)
            largest = symbol;
    }
    if (!largest || bytes <= PORTABLE_LIMIT)
        return;

    const symbol_entry *symbol = symbol_at(table, kernel);
    const ptx_node name = name_node_of(checker->module, symbol->declared->definition);
    const isa_gate gate = gate_for(bytes);

    /* The device decides, which may not be the module's target. This tells who watches the gates.
     */
    (void)check_allows(checker, name, &gate, "more than 48 KB of static shared memory");
    if (bytes <= limit_on(device))
        return;
    check_error(checker, CODE_RESOURCE_LIMIT, name,
                "'%s' has %" PRIu64 " bytes of static shared memory; the limit on %s is %" PRIu64,
                symbol_name(table, symbol), bytes, isa_target_spell(device).text, limit_on(device));
    check_note(checker, largest->declared->node, "'%s' takes %" PRIu64 " of them",
               symbol_name(table, largest), largest->declared->size);
    check_note(checker, NO_NODE,
               "a kernel can have more as '.extern .shared', whose size the launch gives");
}

void check_shared_memory(check_context *checker)
{
    const ptx_symbols *table = checker->symbols;
    const isa_target device =
        checker->options.arch ? target_named(checker->options.arch) : checker->header.target;

    if (upper_bound(table) <= PORTABLE_LIMIT)
        return;

    census all = {.paths = find_paths(checker),
                  .met_for = ARENA_ARRAY(checker->memory, uint32_t, table->symbols.count)};

    for (uint32_t id = 1; id < table->symbols.count; id++) {
        const symbol_facts *declared = symbol_at(table, id)->declared;

        if (declared->kind == PTX_SYMBOL_KERNEL && declared->definition.id)
            check_kernel(checker, &all, id, device);
    }
}
