#include "exec/launch/influence.h"

#include "exec/instructions/flow/call.h"
#include "exec/machine/access.h"

typedef enum node_role {
    NODE_STEP, /* an op, or the passing of one value in a call */
    NODE_SLOT,
    NODE_LOCAL,  /* a word of a function's variables, in every lane and frame */
    NODE_MEMORY, /* a word anywhere else */
    NODE_ROLES
} node_role;

enum {
    DECIDES = 1,  /* spreads against the edges */
    IS_TIMED = 2, /* spreads along them */
    HAS_CHANGED = 4
};

/* Nodes and edges are known by their index; 0 is none. */
typedef struct graph_node {
    node_role role;
    uint32_t flags;
    uint32_t first_in, first_out;
    uint32_t function, offset; /* of a slot, or of a local word */
    exec_cell cell;
    const exec_region *global; /* of a word of global memory */
} graph_node;

typedef struct influence {
    uint32_t from, to, next_in, next_out;
    /* All calls of a function share its nodes, and a count must not be taken for a time that
     * another call passes. So time goes only within a function, and out of it as a result. */
    bool carries_time;
    uint64_t reading; /* a hash of the latest, if it comes from memory */
} influence;

struct exec_influences {
    arena *memory;
    const exec_program *program;
    VECTOR(graph_node) nodes;
    VECTOR(influence) edges;
    map numbers[NODE_ROLES], edge_numbers;
    uint32_t *steps;      /* by op */
    index_list *decisive; /* by function: its slots and local words */
    index_list pending;
    exec_knowledge known;
};

static uint32_t add_node(exec_influences *it, graph_node added)
{
    VECTOR_PUSH(it->memory, &it->nodes, added);
    it->known.size++;
    it->known.words_of_memory += added.role == NODE_MEMORY;
    return (uint32_t)it->nodes.count - 1;
}

static uint32_t node_for(exec_influences *it, uint64_t key, graph_node wanted)
{
    uint32_t *number = map_slot(it->memory, &it->numbers[wanted.role], key);

    if (!*number)
        *number = add_node(it, wanted);
    return *number;
}

static uint32_t node_in(exec_influences *it, const exec_function *function, node_role role,
                        uint32_t offset, exec_cell cell)
{
    return node_for(
        it, map_pair(function->number, offset),
        (graph_node){.role = role, .function = function->number, .offset = offset, .cell = cell});
}

static void set_flag(exec_influences *it, uint32_t number, uint32_t flag)
{
    graph_node *node = &it->nodes.items[number];

    if (node->flags & flag)
        return;
    node->flags |= flag;
    VECTOR_PUSH(it->memory, &it->pending, number);
    if (flag == DECIDES && (node->role == NODE_SLOT || node->role == NODE_LOCAL))
        VECTOR_PUSH(it->memory, &it->decisive[node->function], number);
    if (node->flags & DECIDES) {
        it->known.has_changed_memory |= (node->flags & HAS_CHANGED) != 0;
        if (node->global && !exec_is_hosts(it->known.polled))
            it->known.polled = node->global;
    }
}

static void mark(exec_influences *it, uint32_t number, uint32_t flag)
{
    const influence *edges = it->edges.items;

    set_flag(it, number, flag);
    while (it->pending.count > 0) {
        const graph_node *node = &it->nodes.items[VECTOR_POP(&it->pending)];

        for (uint32_t i = node->first_in; i && flag == DECIDES; i = edges[i].next_in)
            set_flag(it, edges[i].from, flag);
        for (uint32_t i = node->first_out; i && flag == IS_TIMED; i = edges[i].next_out) {
            if (edges[i].carries_time)
                set_flag(it, edges[i].to, flag);
        }
    }
}

static influence *add_edge(exec_influences *it, uint32_t from, uint32_t to, bool carries_time)
{
    uint32_t *number = map_slot(it->memory, &it->edge_numbers, map_pair(from, to));
    graph_node *tail = &it->nodes.items[from], *head = &it->nodes.items[to];

    if (!*number) {
        VECTOR_PUSH(it->memory, &it->edges,
                    (influence){from, to, head->first_in, tail->first_out, carries_time, 0});
        *number = tail->first_out = head->first_in = (uint32_t)it->edges.count - 1;
        it->known.size++;
        if (head->flags & DECIDES)
            mark(it, from, DECIDES);
        if (carries_time && (tail->flags & IS_TIMED))
            mark(it, to, IS_TIMED);
    }
    return &it->edges.items[*number];
}

exec_influences *exec_influences_new(arena *memory, const exec_program *program)
{
    exec_influences *it = ARENA_NEW(memory, exec_influences);

    it->memory = memory;
    it->program = program;
    it->steps = ARENA_ARRAY(memory, uint32_t, program->op_count);
    it->decisive = ARENA_ARRAY(memory, index_list, program->function_count);
    VECTOR_PUSH(memory, &it->nodes, (graph_node){0});
    VECTOR_PUSH(memory, &it->edges, (influence){0});
    return it;
}

/* A step takes a call's value from its carrier, or gives it to one. */
static void connect_carrier(exec_influences *it, const exec_function *function,
                            const exec_carrier *carrier, uint32_t step, bool is_written,
                            bool carries_time)
{
    const uint32_t unit = carrier->is_register ? carrier->element_size : EXEC_WORD;

    for (uint32_t i = 0; i * unit < carrier->size; i++) {
        const uint32_t part =
            carrier->is_register
                ? node_in(it, function, NODE_SLOT,
                          carrier->start + i * exec_slot_bytes(carrier->cell), carrier->cell)
                : node_in(it, function, NODE_LOCAL, carrier->start + i * unit, EXEC_WORD);

        add_edge(it, is_written ? step : part, is_written ? part : step, carries_time);
    }
}

static void learn_direct_call(exec_influences *it, const exec_op *op, const exec_function *callee)
{
    const exec_call *call = op->data;

    for (size_t i = 0; i < exec_min(call->arguments.count, callee->parameters.count); i++) {
        const uint32_t step = add_node(it, (graph_node){.role = NODE_STEP});

        connect_carrier(it, op->function, &call->arguments.items[i], step, false, false);
        connect_carrier(it, callee, &callee->parameters.items[i], step, true, false);
    }
    for (size_t i = 0; i < exec_min(call->results.count, callee->results.count); i++) {
        const uint32_t step = add_node(it, (graph_node){.role = NODE_STEP});

        connect_carrier(it, callee, &callee->results.items[i], step, false, true);
        connect_carrier(it, op->function, &call->results.items[i], step, true, true);
    }
}

/* All that it passes decides, and so does all that a pointer could bring back. */
static void learn_other_call(exec_influences *it, const exec_op *op, uint32_t step)
{
    const exec_call *call = op->data;

    for (size_t i = 0; i < call->arguments.count; i++)
        connect_carrier(it, op->function, &call->arguments.items[i], step, false, false);
    for (uint32_t f = 0; call->pointer && f < it->program->function_count; f++) {
        const exec_function *callee = &it->program->functions[f];

        for (size_t i = 0; i < callee->results.count; i++)
            connect_carrier(it, callee, &callee->results.items[i], step, false, false);
    }
}

/* Whether all that the op does is to make its results and its stores from its sources and loads. */
static bool only_moves_values(const exec_op *op)
{
    if (!op->form || op->is_helper || op->reads_clock || op->form->is_arithmetic)
        return true;

    const isa_opcode opcode = exec_spelling(op)->opcode;
    const isa_operation operation = exec_spelling(op)->operation;

    return opcode == ISA_OP_nanosleep || (opcode == ISA_OP_ld && operation == ISA_OPERATION_load) ||
           (opcode == ISA_OP_st && operation == ISA_OPERATION_store) ||
           ((opcode == ISA_OP_atom || opcode == ISA_OP_red) && operation == ISA_OPERATION_atomic);
}

static void learn_operands(exec_influences *it, const exec_op *op, uint32_t step)
{
    const bool is_plain = only_moves_values(op);

    for (const exec_operand *at = op->operands; at < op->operands + op->operand_count; at++) {
        for (uint32_t i = 0; i < at->count; i++) {
            const uint32_t slot = node_in(it, op->function, NODE_SLOT, at->slots[i], at->cell);

            if (at->is_read && at->description->shape == ISA_SHAPE_ADDRESS)
                mark(it, slot, DECIDES);
            else if (at->is_read)
                add_edge(it, slot, step, is_plain);
            if (at->is_written)
                add_edge(it, step, slot, is_plain);
        }
    }
    if (!is_plain)
        mark(it, step, DECIDES);
}

void exec_learn_op(exec_influences *it, const exec_op *op)
{
    if (it->steps[op->number])
        return;

    const uint32_t step = it->steps[op->number] = add_node(it, (graph_node){.role = NODE_STEP});
    /* One that cannot run has no operands. */
    const bool is_call =
        op->operand_count > 0 && !op->is_helper && exec_spelling(op)->opcode == ISA_OP_call;
    const exec_call *call = is_call ? op->data : NULL;
    const exec_function *callee =
        call && !call->pointer ? exec_function_of(it->program, call->callee) : NULL;

    mark(it, node_in(it, op->function, NODE_SLOT, op->guard, EXEC_PREDICATE), DECIDES);
    if (callee)
        learn_direct_call(it, op, callee);
    else
        learn_operands(it, op, step);
    if (call && !callee)
        learn_other_call(it, op, step);
    if (op->reads_clock)
        mark(it, step, IS_TIMED);
    it->known.reads_clock |= op->reads_clock;
}

void exec_learn_access(exec_influences *it, const exec_op *op, const exec_watch *access)
{
    const uint32_t step = it->steps[op->number];
    const uint64_t start = access->owner ? access->offset : (uintptr_t)access->bytes;
    const bool is_own = access->owner == op->function && only_moves_values(op);
    const bool has_changed = access->is_written && !access->owner &&
                             exec_hash_bytes(access->bytes, access->size) != access->hash;

    for (uint64_t at = start - start % EXEC_WORD; at < start + access->size; at += EXEC_WORD) {
        const uint32_t word =
            access->owner
                ? node_in(it, access->owner, NODE_LOCAL, (uint32_t)at, EXEC_WORD)
                : node_for(it, at, (graph_node){.role = NODE_MEMORY, .global = access->global});

        if (access->is_read)
            add_edge(it, word, step, is_own)->reading = access->hash;
        if (access->is_written)
            add_edge(it, step, word, is_own);
        /* Such as an mbarrier, which an operation in flight may look at. */
        if (access->is_written && !only_moves_values(op))
            mark(it, word, DECIDES);
        if (has_changed)
            mark(it, word, HAS_CHANGED);
    }
}

const exec_knowledge *exec_knowledge_of(const exec_influences *it)
{
    return &it->known;
}

static uint64_t hash_words(uint64_t hash, const uint8_t *first, size_t count, size_t stride)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_mix(hash + 1, *(const exec_word *)(const void *)(first + i * stride));
    return hash;
}

uint64_t exec_hash_frame(const exec_influences *it, const exec_frame *frame)
{
    const index_list *decisive = &it->decisive[frame->function->number];
    uint64_t hash = 0;

    for (size_t i = 0; i < decisive->count; i++) {
        const graph_node *node = &it->nodes.items[decisive->items[i]];

        if (node->flags & IS_TIMED)
            continue;
        if (node->role == NODE_SLOT)
            hash = hash_words(hash, frame->registers + node->offset,
                              exec_slot_bytes(node->cell) / EXEC_WORD, EXEC_WORD);
        else
            hash = hash_words(hash, frame->locals + node->offset, EXEC_LANES,
                              frame->function->local_bytes);
    }
    return hash;
}

uint64_t exec_hash_readings(const exec_influences *it)
{
    uint64_t sum = 0;

    for (const influence *at = it->edges.items; at < it->edges.items + it->edges.count; at++) {
        const graph_node *from = &it->nodes.items[at->from];

        if (from->role == NODE_MEMORY && (from->flags & DECIDES))
            sum += at->reading;
    }
    return sum;
}
