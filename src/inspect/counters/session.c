/* Sessions: sampling the counters over functions and ranges of statements. */
#include <string.h>

#include "analysis/loops.h"
#include "inspect/counters/counters.h"
#include "inspect/counters/pressure.h"
#include "ir/decode.h"
#include "resolve/declaration.h"
#include "resolve/intermediate.h"
#include "resolve/layout.h"

/* What is kept of an instruction once its function is dropped. */
typedef struct instruction_facts {
    register_count live;
    const isa_spelling *spelling;
    uint32_t variables_end; /* in `variables`; its own start where the previous one's end */
    bool starts_block, starts_loop;
} instruction_facts;

struct ptx_counter_session {
    arena *memory;
    const ptx_module *module;
    const ptx_symbols *symbols;
    ir_program *program;
    VECTOR(instruction_facts) facts; /* the first is zeroed */
    index_list variables;            /* the ids of those in memory that each instruction names */
    uint32_t *facts_index; /* by node: for an instruction, its index; for a function, 1 once done */
    uint64_t *counted_in;  /* by symbol: the round in which its bytes were last added */
    uint64_t round;        /* rises with each reset */
    uint64_t values[COUNTER_COUNT];
    struct uncounted {
        ptx_node instruction, directive, allocation, dynamic_shared;
    } uncounted; /* the last of each that was sampled */
};

typedef struct opening {
    const ptx_module *module;
    ptx_counter_session *session;
} opening;

static void open_session(arena *memory, void *context)
{
    opening *job = context;
    const ptx_symbols *symbols = resolve_module(memory, job->module);
    ptx_counter_session *session = job->session = ARENA_NEW(memory, ptx_counter_session);

    *session =
        (ptx_counter_session){.memory = memory,
                              .module = job->module,
                              .symbols = symbols,
                              .program = ir_program_new(memory, symbols),
                              .facts_index = ARENA_ARRAY(memory, uint32_t, symbols->node_limit),
                              .counted_in = ARENA_ARRAY(memory, uint64_t, symbols->symbols.count),
                              .round = 1};
    VECTOR_PUSH(memory, &session->facts, (instruction_facts){0});
}

ptx_status ptx_counter_session_new(const ptx_module *module, ptx_counter_session **out)
{
    opening job = {.module = module};
    const ptx_status status = ptx_diagnostics_count(ptx_module_syntax_errors(module)) > 0
                                  ? PTX_ERROR_SYNTAX
                                  : arena_build(ptx_module_allocator(module), open_session, &job);

    *out = status == PTX_OK ? job.session : NULL;
    return status;
}

void ptx_counter_session_free(ptx_counter_session *session)
{
    if (session)
        arena_free(session->memory);
}

typedef struct analysis_job {
    ptx_counter_session *session;
    ptx_node function;
} analysis_job;

static void analyse_function(arena *memory, void *context)
{
    const analysis_job *job = context;
    ptx_counter_session *session = job->session;
    flow_function *flow =
        flow_function_new(ir_decode(arena_child(memory), session->program, job->function));
    const flow_loops *loops = flow_loops_of(flow);
    const register_count *live = register_pressure(flow);

    /* Drop what an attempt that ran out of memory left after the last instruction. */
    session->variables.count = VECTOR_LAST(&session->facts).variables_end;
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const uint32_t block = flow->code->instructions[i].block, loop = loops->innermost[block];
        const bool is_first = flow->code->blocks[block].first == i;

        FOR_EACH_OPERAND(operand, flow->code, i) {
            if (operand->kind == IR_VARIABLE)
                VECTOR_PUSH(memory, &session->variables, operand->symbol);
        }
        session->facts_index[flow->code->instructions[i].node.id] = (uint32_t)session->facts.count;
        VECTOR_PUSH(memory, &session->facts,
                    (instruction_facts){live[i], ir_spelling(flow->code, i),
                                        (uint32_t)session->variables.count, is_first,
                                        is_first && loop != NO_INDEX &&
                                            loops->items[loop].header == block});
    }
    session->facts_index[job->function.id] = 1;
    arena_free(flow->memory);
}

/* After this, sampling in the function cannot fail. */
static ptx_status prepare(ptx_counter_session *session, ptx_node function)
{
    const ptx_module *module = session->module;
    analysis_job job = {session, function};

    if (!ptx_symbols_are_current(session->symbols) ||
        node_parent(module, function).id != module->root.id || !ir_has_body(module, function))
        return PTX_ERROR_ARGUMENT;
    return session->facts_index[function.id] ? PTX_OK
                                             : arena_try(session->memory, analyse_function, &job);
}

static void add(ptx_counter_session *session, counter_id counter, uint64_t amount)
{
    session->values[counter] = saturating_sum(session->values[counter], amount);
}

static void raise_to(ptx_counter_session *session, counter_id counter, uint64_t value)
{
    if (session->values[counter] < value)
        session->values[counter] = value;
}

static uint64_t element_count(const ptx_counter_session *session, const symbol_entry *symbol)
{
    return symbol_is_range(session->symbols, symbol) ? symbol->index : 1;
}

/* COUNTER_COUNT for what takes no memory that is counted. */
static counter_id memory_counter(const ptx_counter_session *session, const symbol_entry *symbol)
{
    const symbol_facts *declared = symbol->declared;

    switch (declared->space) {
    case ISA_SPACE_SHARED:
        return COUNTER_MEMORY_SHARED;
    case ISA_SPACE_LOCAL:
        return COUNTER_MEMORY_LOCAL;
    case ISA_SPACE_CONST:
        return COUNTER_MEMORY_CONST;
    case ISA_SPACE_PARAM:
        /* A function's own parameters count, and the arguments of its calls do not. */
        return declared->kind != PTX_SYMBOL_VARIABLE ||
                       symbol_area(session->symbols, symbol) == PTX_AREA_KERNEL_PARAMETER
                   ? COUNTER_MEMORY_PARAM
                   : COUNTER_COUNT;
    default:
        return COUNTER_COUNT;
    }
}

/* Lays the variable out after those counted before it. */
static void count_memory(ptx_counter_session *session, const symbol_entry *symbol)
{
    const symbol_facts *declared = symbol->declared;
    const counter_id counter = memory_counter(session, symbol);
    const uint32_t id = declared->range ? declared->range : symbol_id(session->symbols, symbol);

    if (counter == COUNTER_MEMORY_SHARED && declared->size == 0)
        session->uncounted.dynamic_shared = declared->node;
    if (counter == COUNTER_COUNT || declared->size == 0 ||
        session->counted_in[id] == session->round)
        return;
    session->counted_in[id] = session->round;
    layout_append(&session->values[counter], declared,
                  saturating_product(declared->size,
                                     element_count(session, symbol_at(session->symbols, id))));
}

static void count_declaration(ptx_counter_session *session, ptx_node declaration)
{
    FOR_EACH_FIELD(variable, session->module, declaration, PTX_FIELD_VARIABLE) {
        const symbol_entry *symbol = symbol_of(session->symbols, variable);
        const register_count weight =
            symbol_is_register(symbol) ? register_weight(symbol) : (register_count){0};

        count_memory(session, symbol);
        add(session, COUNTER_REGISTERS_DECLARED,
            saturating_product(weight.words, element_count(session, symbol)));
        add(session, COUNTER_PREDICATES_DECLARED,
            weight.predicates * element_count(session, symbol));
    }
}

static void count_operation(ptx_counter_session *session, ptx_node instruction)
{
    const instruction_facts *facts = &session->facts.items[session->facts_index[instruction.id]];
    const isa_spelling *spelling = facts->spelling;

    count_instruction(spelling, session->values);
    if (spelling->signature_count == 0)
        session->uncounted.instruction = instruction;
    if (spelling->operation == ISA_OPERATION_allocate)
        session->uncounted.allocation = instruction;
    add(session, COUNTER_BLOCKS, facts->starts_block);
    add(session, COUNTER_LOOPS, facts->starts_loop);
    raise_to(session, COUNTER_REGISTERS_LIVE, facts->live.words);
    raise_to(session, COUNTER_PREDICATES_LIVE, facts->live.predicates);
    for (uint32_t i = facts[-1].variables_end; i < facts->variables_end; i++)
        count_memory(session, symbol_at(session->symbols, session->variables.items[i]));
}

static void count_statements(ptx_counter_session *session, ptx_node function, ptx_node first,
                             ptx_node last)
{
    const ptx_module *module = session->module;
    const ptx_node end = walk_skip(module, function, last);

    for (ptx_node at = first; at.id != end.id; at = walk_statements(module, function, at)) {
        if (node_kind(module, at) == PTX_NODE_INSTRUCTION)
            count_operation(session, at);
        else if (node_kind(module, at) == PTX_NODE_DECLARATION)
            count_declaration(session, at);
        else if (node_kind(module, at) == PTX_NODE_UNKNOWN && !is_intermediate(module, at))
            session->uncounted.directive = at;
    }
}

ptx_status ptx_counter_session_sample(ptx_counter_session *session, ptx_node function)
{
    const ptx_module *module = session->module;
    const ptx_status status = prepare(session, node_checked(module, function));

    if (status != PTX_OK)
        return status;
    FOR_EACH_CHILD(part, module, function) {
        if (node_kind(module, part) == PTX_NODE_BLOCK)
            count_statements(session, function, part, part);
        if (node_kind(module, part) != PTX_NODE_PARAMETERS)
            continue;
        FOR_EACH_CHILD(parameter, module, part)
            count_declaration(session, parameter);
    }
    return PTX_OK;
}

ptx_status ptx_counter_session_sample_range(ptx_counter_session *session, ptx_node first,
                                            ptx_node last)
{
    const ptx_module *module = session->module;
    ptx_node at = node_checked(module, first);
    const ptx_node function = node_enclosing(module, node_parent(module, at), PTX_NODE_FUNCTION);

    if (node_field(module, at) != PTX_FIELD_STATEMENT || !function.id)
        return PTX_ERROR_ARGUMENT;
    while (at.id && at.id != last.id)
        at = walk_statements(module, function, at);

    const ptx_status status = at.id ? prepare(session, function) : PTX_ERROR_ARGUMENT;

    if (status == PTX_OK)
        count_statements(session, function, first, last);
    return status;
}

uint64_t ptx_counter_session_read(const ptx_counter_session *session, const ptx_counter *counter)
{
    return session->values[ptx_counter_index(counter)];
}

static ptx_node either(ptx_node first, ptx_node second)
{
    return first.id ? first : second;
}

ptx_node ptx_counter_session_uncounted(const ptx_counter_session *session,
                                       const ptx_counter *counter)
{
    const struct uncounted *met = &session->uncounted;

    switch (ptx_counter_index(counter)) {
    case COUNTER_INSTRUCTIONS:
    case COUNTER_UNKNOWN:
    case COUNTER_MEMORY_PARAM:
        return NO_NODE;
    case COUNTER_REGISTERS_DECLARED:
    case COUNTER_PREDICATES_DECLARED:
    case COUNTER_MEMORY_CONST:
        return met->directive;
    case COUNTER_MEMORY_SHARED:
        return either(met->directive, met->dynamic_shared);
    case COUNTER_MEMORY_LOCAL:
        return either(met->allocation, either(met->directive, met->instruction));
    default:
        return met->instruction;
    }
}

size_t ptx_counter_session_copy(const ptx_counter_session *session, uint64_t *values,
                                size_t capacity)
{
    const size_t count = capacity < COUNTER_COUNT ? capacity : COUNTER_COUNT;

    memcpy(values, session->values, count * sizeof *values);
    return count;
}

void ptx_counter_session_reset(ptx_counter_session *session)
{
    memset(session->values, 0, sizeof session->values);
    session->uncounted = (struct uncounted){0};
    session->round++;
}
