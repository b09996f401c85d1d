/* The side table of <ptx/effects.h>. */
#include <ptx/effects.h>

#include "ir/decoder.h"
#include "resolve/constant.h"
#include "resolve/declaration.h"

enum {
    READS,
    WRITES,
    ADDRESSES,
    LIST_COUNT
};

enum {
    EFFECTS_OF_UNKNOWN = PTX_EFFECT_BRANCHES - 1
};

typedef struct instruction_row {
    uint32_t effects;
    uint32_t ends[LIST_COUNT]; /* its part of each list starts where the previous row's ends */
} instruction_row;

typedef struct node_row {
    uint8_t access; /* ptx_access */
    uint8_t space;  /* ptx_space */
    bool is_instruction;
    uint32_t number; /* an instruction's row, or the size at an address */
} node_row;

struct ptx_effects {
    arena *memory;
    node_row *nodes; /* by id */
    uint32_t node_limit;
    VECTOR(instruction_row) instructions; /* the first is zeroed */
    VECTOR(ptx_node) lists[LIST_COUNT];
};

typedef struct builder {
    const ptx_symbols *symbols;
    ptx_effects *table;
    sema_operands operands;
} builder;

static uint32_t public_effects(unsigned effects)
{
    static const struct {
        isa_effect inside;
        ptx_effect outside;
    } pairs[] = {{ISA_EFFECT_reads_memory, PTX_EFFECT_READS_MEMORY},
                 {ISA_EFFECT_writes_memory, PTX_EFFECT_WRITES_MEMORY},
                 {ISA_EFFECT_reads_carry, PTX_EFFECT_READS_CARRY},
                 {ISA_EFFECT_writes_carry, PTX_EFFECT_WRITES_CARRY},
                 {ISA_EFFECT_fence, PTX_EFFECT_FENCE},
                 {ISA_EFFECT_barrier, PTX_EFFECT_BARRIER},
                 {ISA_EFFECT_collective, PTX_EFFECT_COLLECTIVE},
                 {ISA_EFFECT_aligned, PTX_EFFECT_ALIGNED},
                 {ISA_EFFECT_async, PTX_EFFECT_ASYNC},
                 {ISA_EFFECT_stateful, PTX_EFFECT_STATEFUL},
                 {ISA_EFFECT_branches, PTX_EFFECT_BRANCHES},
                 {ISA_EFFECT_calls, PTX_EFFECT_CALLS},
                 {ISA_EFFECT_returns, PTX_EFFECT_RETURNS},
                 {ISA_EFFECT_exits, PTX_EFFECT_EXITS}};
    uint32_t flags = 0;

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        flags |= effects & pairs[i].inside ? pairs[i].outside : 0;
    return flags;
}

static bool holds_value(const builder *build, ptx_node name)
{
    const symbol_entry *symbol = symbol_of(build->symbols, name);
    const isa_space space = symbol ? symbol->declared->space : ISA_SPACE_GENERIC;

    return space == ISA_SPACE_REG || space == ISA_SPACE_SREG ||
           (space == ISA_SPACE_PARAM && build->operands.spelling->opcode == ISA_OP_call);
}

static void add_name(void *context, ptx_node name, const isa_operand *operand, isa_role role)
{
    const builder *build = context;
    ptx_effects *table = build->table;

    (void)operand;
    if (!holds_value(build, name))
        return;
    if (isa_role_reads(role)) {
        table->nodes[name.id].access |= PTX_ACCESS_READ;
        VECTOR_PUSH(table->memory, &table->lists[READS], name);
    }
    if (isa_role_writes(role)) {
        table->nodes[name.id].access |= PTX_ACCESS_WRITE;
        VECTOR_PUSH(table->memory, &table->lists[WRITES], name);
    }
}

static void add_names(builder *build, ptx_node root, isa_role role)
{
    FOR_EACH_DESCENDANT(node, build->symbols->module, root)
        add_name(build, node, NULL, role);
}

static uint32_t size_at(const builder *build, const isa_operand *address)
{
    const ptx_module *module = build->symbols->module;
    const isa_spelling *spelling = build->operands.spelling;
    const ptx_node size = sema_operand_named(module, &build->operands, "size");

    if (spelling->opcode == ISA_OP_mbarrier || strcmp(address->name, "mbar") == 0)
        return ISA_MBARRIER_SIZE;
    if (size.id) {
        const constant_value value = constant_evaluate(build->table->memory, module, size);

        return constant_is_plain(value) && value.bits <= UINT32_MAX ? (uint32_t)value.bits : 0;
    }
    return isa_moved_bytes(spelling);
}

static ptx_space space_at(const builder *build, const isa_operand *address)
{
    if (address->shape != ISA_SHAPE_LIST)
        return address->space == ISA_SPACE_TMEM ? PTX_SPACE_TMEM : (ptx_space)address->space;
    /* A tensor map, a texture or a surface, with coordinates. */
    return build->operands.spelling->work_class == ISA_CLASS_copy ? PTX_SPACE_GLOBAL
                                                                  : PTX_SPACE_TEX;
}

static void add_address(const builder *build, const isa_operand *operand, ptx_node node)
{
    static const uint8_t accesses[] = {[ISA_ROLE_LOAD] = PTX_ACCESS_READ,
                                       [ISA_ROLE_STORE] = PTX_ACCESS_WRITE,
                                       [ISA_ROLE_UPDATE] = PTX_ACCESS_UPDATE};
    ptx_effects *table = build->table;

    /* Only an invalid instruction has a register for an address. */
    if (!accesses[operand->role] || table->nodes[node.id].access)
        return;
    table->nodes[node.id] = (node_row){.access = accesses[operand->role],
                                       .space = (uint8_t)space_at(build, operand),
                                       .number = size_at(build, operand)};
    VECTOR_PUSH(table->memory, &table->lists[ADDRESSES], node);
}

static void add_instruction(builder *build, ptx_node instruction)
{
    const ptx_module *module = build->symbols->module;
    const sema_operands *operands = &build->operands;
    ptx_effects *table = build->table;
    instruction_row row = {.effects = public_effects(operands->spelling->effects)};

    add_names(build, node_child(module, instruction, PTX_FIELD_GUARD), ISA_ROLE_IN);
    if (operands->signature) {
        sema_visit_names(module, operands, add_name, build);
        for (size_t i = 0; i < operands->count; i++)
            add_address(build, &operands->signature->operands[i], operands->nodes[i]);
    } else {
        row.effects |= EFFECTS_OF_UNKNOWN;
        FOR_EACH_FIELD(operand, module, instruction, PTX_FIELD_OPERAND)
            add_names(build, operand, ISA_ROLE_INOUT);
    }
    for (size_t list = 0; list < LIST_COUNT; list++)
        row.ends[list] = (uint32_t)table->lists[list].count;
    table->nodes[instruction.id] =
        (node_row){.is_instruction = true, .number = (uint32_t)table->instructions.count};
    VECTOR_PUSH(table->memory, &table->instructions, row);
}

static void build_table(arena *memory, void *context)
{
    builder *build = context;
    const ptx_module *module = build->symbols->module;
    sema_decoder decoder = sema_decoder_new(arena_child(memory), module);
    ptx_effects *table = build->table = ARENA_NEW(memory, ptx_effects);

    table->memory = memory;
    table->node_limit = build->symbols->node_limit;
    table->nodes = ARENA_ARRAY(memory, node_row, table->node_limit);
    VECTOR_PUSH(memory, &table->instructions, (instruction_row){0});
    FOR_EACH_DESCENDANT(node, module, module->root) {
        if (node_kind(module, node) == PTX_NODE_INSTRUCTION) {
            sema_operands_of(&decoder, node, &build->operands);
            add_instruction(build, node);
        }
    }
    arena_free(decoder.memory);
}

ptx_status ptx_effects_new(const ptx_symbols *symbols, ptx_effects **out)
{
    builder build = {.symbols = symbols};
    const ptx_status status =
        ptx_symbols_are_current(symbols)
            ? arena_build(ptx_module_allocator(symbols->module), build_table, &build)
            : PTX_ERROR_ARGUMENT;

    *out = status == PTX_OK ? build.table : NULL;
    return status;
}

void ptx_effects_free(ptx_effects *effects)
{
    if (effects)
        arena_free(effects->memory);
}

static node_row row_of(const ptx_effects *table, ptx_node node)
{
    return table->nodes[node.id < table->node_limit ? node.id : 0];
}

uint32_t ptx_instruction_effects(const ptx_effects *effects, ptx_node instruction)
{
    const node_row node = row_of(effects, instruction);

    return node.is_instruction ? effects->instructions.items[node.number].effects : 0;
}

static const ptx_node *list_of(const ptx_effects *table, ptx_node instruction, size_t list,
                               size_t *count)
{
    const node_row node = row_of(table, instruction);

    *count = 0;
    if (!node.is_instruction)
        return NULL;

    const uint32_t start = table->instructions.items[node.number - 1].ends[list];

    *count = table->instructions.items[node.number].ends[list] - start;
    return *count > 0 ? table->lists[list].items + start : NULL;
}

const ptx_node *ptx_instruction_reads(const ptx_effects *effects, ptx_node instruction,
                                      size_t *count)
{
    return list_of(effects, instruction, READS, count);
}

const ptx_node *ptx_instruction_writes(const ptx_effects *effects, ptx_node instruction,
                                       size_t *count)
{
    return list_of(effects, instruction, WRITES, count);
}

const ptx_node *ptx_instruction_addresses(const ptx_effects *effects, ptx_node instruction,
                                          size_t *count)
{
    return list_of(effects, instruction, ADDRESSES, count);
}

ptx_access ptx_operand_access(const ptx_effects *effects, ptx_node operand)
{
    return (ptx_access)row_of(effects, operand).access;
}

ptx_space ptx_address_space(const ptx_effects *effects, ptx_node address)
{
    return (ptx_space)row_of(effects, address).space;
}

uint32_t ptx_address_bytes(const ptx_effects *effects, ptx_node address)
{
    const node_row node = row_of(effects, address);

    return node.is_instruction ? 0 : node.number;
}
