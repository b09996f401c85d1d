/* The side table of <ptx/effects.h>: a copy of what the decoded form says, by node, that outlives
 * the module. */
#include "ir/public/effects.h"

#include <ptx/effects.h>

#include "ir/access.h"
#include "ir/decode.h"

enum {
    READS,
    WRITES,
    ADDRESSES,
    LIST_COUNT
};

enum {
    EFFECTS_OF_UNKNOWN = PTX_EFFECT_BRANCHES - 1
};

_Static_assert((int)ISA_SPACE_TMEM == (int)PTX_SPACE_TMEM, "the two lists of spaces agree");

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
    const ir_function *code;
    uint32_t instruction;
} builder;

uint32_t public_effects_of(const ir_form *form)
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
    uint32_t flags = form->signature ? 0 : EFFECTS_OF_UNKNOWN;

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        flags |= isa_has_effect(form->spelling, pairs[i].inside) ? pairs[i].outside : 0;
    return flags;
}

static uint8_t public_access(bool reads, bool writes)
{
    return (reads ? PTX_ACCESS_READ : 0) | (writes ? PTX_ACCESS_WRITE : 0);
}

static bool holds_value(const builder *build, const ir_operand *operand)
{
    if (operand->kind == IR_VARIABLE)
        return ir_symbol(build->code, operand)->declared->space == ISA_SPACE_PARAM &&
               ir_has_effect(build->code, build->instruction, ISA_EFFECT_calls);
    return operand->kind == IR_REGISTER || operand->kind == IR_SPECIAL;
}

/* NOLINTNEXTLINE(misc-no-recursion): parts nest at most three deep. */
static void add_names(const builder *build, const ir_operand *operand)
{
    ptx_effects *table = build->table;

    if (holds_value(build, operand)) {
        const ptx_node name = ir_name_node(build->symbols->module, operand);

        table->nodes[name.id].access = public_access(operand->is_read, operand->is_written);
        if (operand->is_read)
            VECTOR_PUSH(table->memory, &table->lists[READS], name);
        if (operand->is_written)
            VECTOR_PUSH(table->memory, &table->lists[WRITES], name);
    }
    FOR_EACH_PART(part, operand)
        add_names(build, part);
}

static void add_address(ptx_effects *table, const ir_access *access)
{
    const isa_role role = access->description->role;
    const ptx_node node = access->operand->node;

    /* Only an invalid instruction has a register for an address. */
    if (!isa_role_touches_memory(role) || table->nodes[node.id].access)
        return;
    table->nodes[node.id] =
        (node_row){.access = public_access(role != ISA_ROLE_STORE, role != ISA_ROLE_LOAD),
                   .space = (uint8_t)access->space,
                   .number = access->bytes};
    VECTOR_PUSH(table->memory, &table->lists[ADDRESSES], node);
}

static void add_instruction(const builder *build)
{
    const ir_instruction *at = &build->code->instructions[build->instruction];
    ptx_effects *table = build->table;
    instruction_row row = {.effects = public_effects_of(at->form)};
    ir_access accesses[IR_MAX_ACCESSES];
    const size_t access_count = ir_accesses_of(build->code, build->instruction, accesses);

    for (uint32_t i = 0; i < (uint32_t)at->is_guarded + at->operand_count; i++)
        add_names(build, &build->code->operands[at->start + i]);
    for (size_t i = 0; i < access_count; i++)
        add_address(table, &accesses[i]);
    for (size_t list = 0; list < LIST_COUNT; list++)
        row.ends[list] = (uint32_t)table->lists[list].count;
    table->nodes[at->node.id] =
        (node_row){.is_instruction = true, .number = (uint32_t)table->instructions.count};
    VECTOR_PUSH(table->memory, &table->instructions, row);
}

static void build_table(arena *memory, void *context)
{
    builder *build = context;
    const ptx_module *module = build->symbols->module;
    ir_program *program = ir_program_new(arena_child(memory), build->symbols);
    ptx_effects *table = build->table = ARENA_NEW(memory, ptx_effects);

    table->memory = memory;
    table->node_limit = build->symbols->node_limit;
    table->nodes = ARENA_ARRAY(memory, node_row, table->node_limit);
    VECTOR_PUSH(memory, &table->instructions, (instruction_row){0});
    FOR_EACH_CHILD(function, module, module->root) {
        if (!ir_has_body(module, function))
            continue;
        build->code = ir_decode(arena_child(memory), program, function);
        for (build->instruction = 0; build->instruction < build->code->instruction_count;
             build->instruction++)
            add_instruction(build);
        arena_free(build->code->memory);
    }
    arena_free(program->memory);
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
