#include "exec/module/kernels.h"

#include "ir/call_graph.h"
#include "ir/decode.h"
#include "ir/launch.h"
#include "resolve/declaration.h"
#include "resolve/layout.h"
#include "resolve/literal.h"

enum {
    /* Real kernels count on these, whatever they declare. */
    VARIABLE_ALIGNMENT = 16,
    DYNAMIC_ALIGNMENT = 1024,
    LEAST_GAP = 1024
};

typedef struct loader {
    ptx_run_module *module;
    const ptx_symbols *symbols;
    const ir_call_graph *graph;
    arena *scratch;
    index_list address_taken;
    uint32_t *reached_by; /* by symbol id: the latest kernel that reaches it */
    index_list reached;   /* by the present kernel */
} loader;

static void list_declarations(loader *load)
{
    const ptx_symbols *symbols = load->symbols;
    edge_list edges = {0};

    for (uint32_t id = 1; id < symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(symbols, id);
        const symbol_facts *declared = symbol->declared;
        const bool is_formal =
            declared->kind == PTX_SYMBOL_PARAMETER || declared->kind == PTX_SYMBOL_RESULT;

        if (load->graph->is_address_taken[id] && declared->kind == PTX_SYMBOL_FUNCTION)
            VECTOR_PUSH(load->scratch, &load->address_taken, id);
        if (declared->function && declared->definition.id && !symbol_is_range(symbols, symbol) &&
            (is_formal || symbol_area(symbols, symbol) != PTX_AREA_NONE))
            VECTOR_PUSH(load->scratch, &edges, (graph_edge){declared->function, id});
    }
    load->module->declared_in =
        graph_new(load->module->memory, (uint32_t)symbols->symbols.count, &edges);
}

static void reach(loader *load, uint32_t kernel, uint32_t id)
{
    const symbol_entry *symbol = ir_without_alias(load->symbols, symbol_at(load->symbols, id));

    id = symbol_id(load->symbols, symbol);
    /* To name another kernel is not to run it. */
    if (load->reached_by[id] == kernel ||
        (symbol->declared->kind == PTX_SYMBOL_KERNEL && id != kernel) ||
        (symbol->declared->kind == PTX_SYMBOL_FUNCTION &&
         exec_in_device_runtime(symbol_name(load->symbols, symbol))))
        return;
    load->reached_by[id] = kernel;
    VECTOR_PUSH(load->scratch, &load->reached, id);
}

static void find_reached(loader *load, uint32_t kernel)
{
    const digraph *const graphs[] = {&load->graph->calls, &load->graph->mentions,
                                     &load->module->declared_in};
    bool has_open_call = false;

    load->reached.count = 0;
    reach(load, kernel, kernel);
    for (size_t i = 0; i < load->reached.count; i++) {
        const uint32_t id = load->reached.items[i];

        for (size_t g = 0; g < COUNT_OF(graphs); g++) {
            FOR_EACH_TARGET(target, graphs[g], id)
                reach(load, kernel, *target);
        }
        if (!has_open_call && map_get(&load->graph->open_calls, id)) {
            has_open_call = true;
            for (size_t f = 0; f < load->address_taken.count; f++)
                reach(load, kernel, load->address_taken.items[f]);
        }
    }
}

static void lay_out_parameters(const loader *load, ptx_run_kernel *kernel)
{
    arena *memory = load->module->memory;
    VECTOR(ptx_run_parameter) parameters = {0};
    uint64_t end = 0;

    FOR_EACH_TARGET(id, &load->module->declared_in, symbol_id(load->symbols, kernel->symbol)) {
        const symbol_entry *symbol = symbol_at(load->symbols, *id);
        const symbol_facts *declared = symbol->declared;

        if (symbol_area(load->symbols, symbol) != PTX_AREA_KERNEL_PARAMETER)
            continue;

        const uint32_t offset = (uint32_t)layout_append(&end, declared, declared->size);

        if (end > load->module->device->limits.parameter_bytes) {
            exec_set_error(load->module->device, "the parameters of '%s' take more than %u bytes",
                           kernel->info.name, load->module->device->limits.parameter_bytes);
            arena_fail(memory, PTX_ERROR_INPUT);
        }
        *map_slot(memory, &kernel->parameter_offsets, *id) = offset + 1;
        VECTOR_PUSH(memory, &parameters,
                    (ptx_run_parameter){.name = symbol_name(load->symbols, symbol),
                                        .type = isa_type_name(declared->type),
                                        .offset = offset,
                                        .size = (uint32_t)declared->size,
                                        .alignment = declared->alignment});
    }
    kernel->info.parameters = parameters.items;
    kernel->info.parameter_count = (uint32_t)parameters.count;
    kernel->info.parameter_bytes = (uint32_t)end;
}

static bool is_static_shared(ptx_area area)
{
    return area == PTX_AREA_SHARED || area == PTX_AREA_KERNEL_SHARED;
}

static void add_shared(const loader *load, ptx_run_kernel *kernel, uint64_t offset, uint64_t size,
                       const char *name)
{
    VECTOR_PUSH(load->module->memory, &kernel->shared,
                (exec_region){.start = EXEC_SHARED_WINDOW + offset,
                              .size = size,
                              .offset = (uint32_t)offset,
                              .space = ISA_SPACE_SHARED,
                              .name = name});
}

/* Each variable is followed by a gap, which is as large as the variable while addresses last. */
static void lay_out_shared(const loader *load, ptx_run_kernel *kernel, size_t count)
{
    const uint64_t taken = kernel->has_dynamic_shared
                               ? load->module->device->limits.shared_per_block_optin
                               : kernel->info.shared_bytes;
    const uint64_t room = EXEC_SHARED_END - EXEC_SHARED_START - DYNAMIC_ALIGNMENT;
    const uint64_t widest_gap = (room - exec_min(taken, room)) / (count + 1);
    uint64_t end = EXEC_SHARED_START, dynamic_alignment = DYNAMIC_ALIGNMENT;

    for (size_t i = 0; i < load->reached.count; i++) {
        const symbol_entry *symbol = symbol_at(load->symbols, load->reached.items[i]);
        const ptx_area area = symbol_area(load->symbols, symbol);
        const uint64_t size = exec_min(symbol->declared->size, EXEC_SHARED_END);
        const uint64_t alignment = exec_max(symbol->declared->alignment, VARIABLE_ALIGNMENT);

        if (area == PTX_AREA_DYNAMIC_SHARED)
            dynamic_alignment = exec_max(dynamic_alignment, alignment);
        if (!is_static_shared(area) && area != PTX_AREA_DYNAMIC_SHARED)
            continue;
        if (is_static_shared(area)) {
            end = exec_align(end, alignment);
            add_shared(load, kernel, end, size, symbol_name(load->symbols, symbol));
            end += size + exec_min(size + LEAST_GAP, widest_gap);
        }
        *map_slot(load->module->memory, &kernel->shared_numbers, load->reached.items[i]) =
            (uint32_t)(is_static_shared(area) ? kernel->shared.count : count + 1);
    }
    add_shared(load, kernel, exec_align(end, dynamic_alignment), 0, NULL);
}

static void take_stock(const loader *load, ptx_run_kernel *kernel)
{
    size_t shared_count = 0;

    for (size_t i = 0; i < load->reached.count; i++) {
        const symbol_entry *symbol = symbol_at(load->symbols, load->reached.items[i]);
        const symbol_facts *declared = symbol->declared;
        const ptx_area area = symbol_area(load->symbols, symbol);

        if (declared->definition.id && ir_has_body(load->module->tree, declared->definition))
            VECTOR_PUSH(load->module->memory, &kernel->functions, load->reached.items[i]);
        if (area == PTX_AREA_LOCAL)
            layout_append(&kernel->info.local_bytes, declared, declared->size);
        if (is_static_shared(area))
            layout_append(&kernel->info.shared_bytes, declared, declared->size);
        shared_count += is_static_shared(area);
        kernel->has_dynamic_shared |= area == PTX_AREA_DYNAMIC_SHARED;
    }
    lay_out_shared(load, kernel, shared_count);
}

/* Zeroes if the kernel lacks the directive. */
static ptx_run_dim3 directive_sizes(const ptx_module *tree, const symbol_entry *kernel,
                                    const char *name)
{
    const ptx_node directive = function_directive(tree, kernel, name);
    uint32_t sizes[3] = {1, 1, 1};
    size_t count = 0;

    if (!directive.id)
        return (ptx_run_dim3){0};
    FOR_EACH_CHILD(operand, tree, directive) {
        if (count < COUNT_OF(sizes))
            sizes[count++] = (uint32_t)exec_min(literal_integer(tree, operand), UINT32_MAX);
    }
    return (ptx_run_dim3){sizes[0], sizes[1], sizes[2]};
}

static void load_kernel(loader *load, uint32_t id)
{
    ptx_run_module *module = load->module;
    const ptx_module *tree = module->tree;
    const symbol_entry *symbol = symbol_at(load->symbols, id);
    const uint32_t threads = ir_launch_of(tree, symbol).threads;
    ptx_run_kernel kernel = {
        .symbol = symbol,
        .info = {.name = symbol_name(load->symbols, symbol),
                 .module = module,
                 .const_bytes = module->const_bytes,
                 .max_threads = threads ? threads : IR_MAX_THREADS,
                 .required_block = directive_sizes(tree, symbol, ".reqntid"),
                 .required_cluster = directive_sizes(tree, symbol, ".reqnctapercluster"),
                 .max_cluster_blocks = directive_sizes(tree, symbol, ".maxclusterrank").x,
                 .needs_cluster = function_directive(tree, symbol, ".explicitcluster").id != 0,
                 .target = load->symbols->header.target.number}};

    lay_out_parameters(load, &kernel);
    find_reached(load, id);
    take_stock(load, &kernel);
    VECTOR_PUSH(module->memory, &module->kernels, kernel);
    *map_slot(module->memory, &module->kernel_numbers, id) = (uint32_t)module->kernels.count;
}

void exec_load_kernels(ptx_run_module *module)
{
    loader load = {
        .module = module, .symbols = module->symbols, .graph = ir_call_graph_of(module->program)};

    load.scratch = arena_child(module->memory);
    load.reached_by = ARENA_ARRAY(load.scratch, uint32_t, load.symbols->symbols.count);
    list_declarations(&load);
    FOR_EACH_CHILD(statement, module->tree, module->tree->root) {
        const symbol_entry *symbol = symbol_of(load.symbols, statement);

        if (ir_has_body(module->tree, statement) && symbol->declared->kind == PTX_SYMBOL_KERNEL)
            load_kernel(&load, symbol_id(load.symbols, symbol));
    }
    arena_free(load.scratch);
}
