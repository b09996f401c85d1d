#include "analysis/function.h"

#include <string.h>

#include "analysis/blocks.h"
#include "resolve/literal.h"

typedef struct lister {
    flow_function *flow;
    uint32_t *numbers; /* of a register, its index; of a label, that of the next instruction */
    VECTOR(flow_instruction) instructions;
    VECTOR(flow_reference) references;
    VECTOR(const symbol_entry *) registers;
    bool is_guarded;
} lister;

flow_module flow_module_new(arena *memory, const ptx_symbols *symbols, sema_decoder *decoder)
{
    return (flow_module){symbols, decoder, ARENA_ARRAY(memory, uint32_t, symbols->symbols.count)};
}

static uint32_t register_index(lister *list, const symbol_entry *symbol)
{
    uint32_t *number = &list->numbers[symbol_id(list->flow->symbols, symbol)];

    /* What another function left there fails this test, so nothing needs clearing. */
    if (*number >= list->registers.count || list->registers.items[*number] != symbol) {
        *number = (uint32_t)list->registers.count;
        VECTOR_PUSH(list->flow->memory, &list->registers, symbol);
    }
    return *number;
}

static void add_reference(lister *list, flow_reference reference)
{
    VECTOR_PUSH(list->flow->memory, &list->references, reference);
}

/* In a list such as `[map, {x, y}]`, only the first part is one. */
static bool is_address(const ptx_module *module, const isa_operand *operand, ptx_node name)
{
    const ptx_node parent = node_parent(module, name);

    if (operand->shape != ISA_SHAPE_LIST)
        return operand->shape == ISA_SHAPE_ADDRESS;
    return node_kind(module, parent) == PTX_NODE_ADDRESS &&
           node_first_child(module, parent).id == name.id;
}

static void add_name(void *context, ptx_node name, const isa_operand *operand, isa_role access)
{
    lister *list = context;
    const ptx_module *module = list->flow->module;
    const symbol_entry *symbol = symbol_of(list->flow->symbols, name);

    if (!symbol || !symbol_is_register(symbol))
        return;

    flow_reference reference = {.name = name,
                                .reg = register_index(list, symbol),
                                .is_guard = !operand,
                                .is_address = operand && is_address(module, operand, name)};

    if (isa_role_reads(access))
        add_reference(list, reference);
    if (isa_role_writes(access)) {
        reference.is_write = true;
        reference.is_partial = list->is_guarded || node_field(module, name) == PTX_FIELD_BASE;
        add_reference(list, reference);
    }
}

static void add_undescribed_names(lister *list, ptx_node instruction)
{
    static const isa_operand anything = {.shape = ISA_SHAPE_ANY};
    const ptx_module *module = list->flow->module;

    FOR_EACH_FIELD(operand, module, instruction, PTX_FIELD_OPERAND) {
        FOR_EACH_DESCENDANT(node, module, operand) {
            if (node_kind(module, node) == PTX_NODE_NAME)
                add_name(list, node, &anything, ISA_ROLE_INOUT);
        }
    }
}

static void add_instruction(lister *list, ptx_node node)
{
    const ptx_module *module = list->flow->module;
    const ptx_node guard = node_first_child(module, node);
    sema_operands operands;

    sema_operands_of(list->flow->decoder, node, &operands);
    list->is_guarded = node_field(module, guard) == PTX_FIELD_GUARD;

    const flow_instruction instruction = {
        .spelling = operands.spelling,
        .node = node,
        .first_reference = (uint32_t)list->references.count,
        .is_described = operands.signature != NULL,
        .is_guarded = list->is_guarded,
        .is_guard_negated = list->is_guarded && node_kind(module, guard) == PTX_NODE_UNARY};

    VECTOR_PUSH(list->flow->memory, &list->instructions, instruction);
    if (instruction.is_guarded)
        add_name(list, instruction.is_guard_negated ? node_first_child(module, guard) : guard, NULL,
                 ISA_ROLE_IN);
    if (instruction.is_described)
        sema_visit_names(module, &operands, add_name, list);
    else
        add_undescribed_names(list, node);
    if (isa_has_effect(operands.spelling, ISA_EFFECT_reads_carry))
        add_reference(list, (flow_reference){.reg = FLOW_CARRY});
    if (isa_has_effect(operands.spelling, ISA_EFFECT_writes_carry) || !instruction.is_described)
        add_reference(
            list,
            (flow_reference){.reg = FLOW_CARRY, .is_write = true, .is_partial = list->is_guarded});
}

static void add_statements(lister *list, ptx_node body)
{
    const flow_function *flow = list->flow;

    for (ptx_node node = body; node.id;) {
        const ptx_node_kind kind = node_kind(flow->module, node);

        if (kind == PTX_NODE_INSTRUCTION)
            add_instruction(list, node);
        else if (kind == PTX_NODE_LABEL)
            list->numbers[flow->symbols->bindings[node.id]] = (uint32_t)list->instructions.count;
        node = kind == PTX_NODE_BLOCK ? walk_next(flow->module, body, node)
                                      : walk_skip(flow->module, body, node);
    }
}

static flow_launch read_launch(const ptx_module *module, const symbol_entry *function)
{
    const ptx_node required = flow_directive(module, function, ".reqntid");
    flow_launch launch = {.threads = 1,
                          .is_exact = required.id != 0,
                          .directive = required.id ? required
                                                   : flow_directive(module, function, ".maxntid")};
    ptx_node operand = node_first_child(module, launch.directive);

    if (!operand.id)
        return (flow_launch){0};
    for (size_t i = 0; i < COUNT_OF(launch.size); i++) {
        const uint64_t size =
            node_kind(module, operand) == PTX_NODE_INTEGER ? literal_integer(module, operand) : 1;

        if (size == 0 || size > FLOW_MAX_THREADS / launch.threads)
            return (flow_launch){0};
        launch.size[i] = (uint32_t)size;
        launch.threads *= launch.size[i];
        operand = node_next_sibling(module, operand);
    }
    return launch;
}

flow_function *flow_function_new(arena *memory, flow_module *module, const symbol_entry *function)
{
    flow_function *flow = ARENA_NEW(memory, flow_function);
    lister list = {.flow = flow, .numbers = module->numbers};

    *flow = (flow_function){.memory = memory,
                            .module = module->symbols->module,
                            .symbols = module->symbols,
                            .decoder = module->decoder,
                            .symbol = function,
                            .launch = read_launch(module->symbols->module, function)};
    VECTOR_PUSH(memory, &list.registers, NULL); /* FLOW_CARRY */
    add_statements(&list, node_child(flow->module, function->declared->definition, PTX_FIELD_BODY));
    flow->instruction_count = (uint32_t)list.instructions.count;
    flow->reference_count = (uint32_t)list.references.count;
    flow->register_count = (uint32_t)list.registers.count;

    /* These end the last instruction's references. */
    VECTOR_PUSH(memory, &list.instructions,
                (flow_instruction){.first_reference = flow->reference_count});
    add_reference(&list, (flow_reference){0});

    flow->instructions = list.instructions.items;
    flow->references = list.references.items;
    flow->registers = list.registers.items;
    flow_find_blocks(flow, list.instructions.items, list.numbers);
    flow->dominators =
        flow_dominators_new(memory, &flow->successors, &flow->predecessors, FLOW_ENTRY);
    return flow;
}

const flow_reference *flow_reference_at(const flow_function *flow, uint32_t instruction,
                                        ptx_node name)
{
    FOR_EACH_REFERENCE(reference, flow, instruction) {
        if (reference->name.id == name.id && name.id)
            return reference;
    }
    return NULL;
}

ptx_node flow_directive(const ptx_module *module, const symbol_entry *function, const char *name)
{
    const symbol_facts *declared = function->declared;
    const ptx_node node = declared->definition.id ? declared->definition : declared->node;

    FOR_EACH_FIELD(directive, module, node, PTX_FIELD_DIRECTIVE) {
        if (strcmp(node_text(module, directive), name) == 0)
            return directive;
    }
    return NO_NODE;
}
