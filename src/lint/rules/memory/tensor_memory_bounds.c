/* PTX ISA, "Tensor Memory Addressing": the low 16 bits of an address are its column. */
#include <inttypes.h>

#include "analysis/values/accesses.h"
#include "lint/lint.h"

enum {
    COLUMN_BITS = 16,
    COLUMN_BYTES = 4,
    LONGEST_CHAIN = 32
};

typedef struct allocation {
    uint32_t instruction;
    flow_value slot; /* the shared word that gets its address */
    uint64_t columns;
} allocation;

static bool allocates(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_tensor_memory_allocate;
}

/* False unless the kernel has just one, as code may count on several to be neighbours. */
static bool find_allocation(lint_context *lint, allocation *out)
{
    size_t count = 0;

    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        if (!allocates(ir_spelling(lint->code, i)) || !flow_can_run(lint->flow, i))
            continue;

        const flow_value columns = flow_operand_value(
            lint->flow, i, ir_operand_for(lint->code, i, ISA_PURPOSE_column_count));

        *out =
            (allocation){i, flow_operand_value(lint->flow, i, ir_base(ir_operands(lint->code, i))),
                         flow_is_constant(&columns) ? columns.bits : 0};
        count++;
    }
    return count == 1 && out->columns > 0 && out->slot.base && out->slot.known == FLOW_ALL_BITS;
}

static bool loads_slot(lint_context *lint, uint32_t load, const flow_value *slot)
{
    const ir_operand *operands = ir_operands(lint->code, load);
    const flow_value address = flow_operand_value(lint->flow, load, ir_base(&operands[1]));

    return operands[0].kind == IR_REGISTER && address.base == slot->base &&
           address.known == FLOW_ALL_BITS && address.bits == slot->bits;
}

/* The source that holds the address, after adding the other's columns to `*column`; else NULL. */
static const ir_operand *address_among_sources(lint_context *lint, uint32_t instruction,
                                               uint64_t *column)
{
    const isa_operation operation = lint->code->instructions[instruction].form->operation.op;
    const ir_operand *operands = ir_operands(lint->code, instruction);

    if (operation == ISA_OPERATION_copy ||
        ir_spelling(lint->code, instruction)->operation == ISA_OPERATION_shuffle_index)
        return &operands[1];
    for (size_t i = 1; operation == ISA_OPERATION_add && i <= 2; i++) {
        const flow_value addend = flow_operand_value(lint->flow, instruction, &operands[i]);

        if (addend.form == FLOW_NUMBER && addend.known >= COLUMN_BITS) {
            *column += addend.bits;
            return &operands[3 - i];
        }
    }
    return NULL;
}

/* How many columns an address lies past the start of the allocation; false if that is not known. */
static bool find_column(lint_context *lint, const allocation *from, const ir_operand *operand,
                        uint64_t *column)
{
    const flow_definitions *all = flow_definitions_of(lint->flow);

    *column = 0;
    for (size_t length = 0; operand && operand->kind == IR_REGISTER && length < LONGEST_CHAIN;
         length++) {
        const uint32_t writer = all->items[flow_definition_read(lint->flow, operand)].instruction;

        *column = (*column + ir_offset(operand)) & flow_low_bits(COLUMN_BITS);
        if (writer == NO_INDEX)
            return false;
        if (ir_spelling(lint->code, writer)->operation == ISA_OPERATION_load)
            return loads_slot(lint, writer, &from->slot);
        operand = address_among_sources(lint, writer, column);
    }
    return false;
}

static void check_access(lint_context *lint, const allocation *from, uint32_t instruction,
                         const ir_access *access)
{
    const uint32_t row_bytes = access->description->access.row_bytes;
    uint64_t column;

    if (access->space != ISA_SPACE_TMEM ||
        !find_column(lint, from, ir_base(access->operand), &column))
        return;

    const uint64_t last = column + (row_bytes ? row_bytes / COLUMN_BYTES - 1 : 0);

    if (last < from->columns)
        return;
    lint_report_once(lint, (lint_mistake){lint->code->instructions[from->instruction].node, 0},
                     instruction, access->operand->node,
                     "'%s' reaches column %" PRIu64 " of tensor memory, of which %" PRIu64
                     " columns are allocated",
                     ir_spelling(lint->code, instruction)->text, last, from->columns);
    lint_note_at(lint, from->instruction, "they are allocated here");
}

static void check(lint_context *lint)
{
    allocation only = {0};
    ir_access accesses[IR_MAX_ACCESSES];

    if (!find_allocation(lint, &only))
        return;
    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        const size_t count =
            flow_can_run(lint->flow, i) ? ir_accesses_of(lint->code, i, accesses) : 0;

        for (size_t j = 0; j < count; j++)
            check_access(lint, &only, i, &accesses[j]);
    }
}

#define EXAMPLE(columns)                                                                           \
    ".version 9.2\n"                                                                               \
    ".target sm_100a\n"                                                                            \
    ".address_size 64\n"                                                                           \
    ".shared .align 4 .b32 slot;\n"                                                                \
    ".visible .entry k() .reqntid 32\n"                                                            \
    "{\n"                                                                                          \
    "    .reg .b32 %base;\n"                                                                       \
    "    tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [slot], " columns ";\n"           \
    "    bar.sync 0;\n"                                                                            \
    "    ld.shared.b32 %base, [slot];\n"                                                           \
    "    tcgen05.st.sync.aligned.32x32b.x2.b32 [%base+32], {%base, 0};\n"                          \
    "    tcgen05.wait::st.sync.aligned;\n"                                                         \
    "    tcgen05.dealloc.cta_group::1.sync.aligned.b32 %base, " columns ";\n"                      \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_tensor_memory_bounds = {
    .name = "tensor-memory-bounds",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An access lies past the columns of tensor memory that were allocated",
    .explanation =
        "Those columns may belong to another block. An access is reported when its address is what "
        "`tcgen05.alloc` gave plus a constant number of columns, in any lane. `tcgen05.ld`, `.st` "
        "and "
        "`.cp` count with all their columns, and the operands of `tcgen05.mma` with their "
        "first.\n\n"
        "It is silent in a kernel with several allocations, and when the column is only known at "
        "run time.",
    .bad_example = EXAMPLE("32"),
    .good_example = EXAMPLE("64"),
    .concerns = allocates,
    .follows_calls = true,
    .check_function = check,
};
