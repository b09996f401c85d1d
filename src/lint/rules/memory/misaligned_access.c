#include <inttypes.h>

#include "analysis/threads/ranges.h"
#include "lint/evidence.h"

static void note_base(lint_context *lint, const flow_access *access, uint32_t alignment)
{
    const symbol_entry *base = symbol_at(lint->symbols, access->address.base);

    lint_note_origin(lint, &access->address,
                     lint->flow->code->instructions[access->instruction].node);
    lint_note(lint, base->declared->node,
              access->address.is_pointee ? "'%s' points to a multiple of %" PRIu32
                                         : "'%s' is declared with an alignment of %" PRIu32,
              symbol_name(lint->symbols, base), alignment);
}

/* The variables whose addresses' bits the function looks at, as to choose a width at run time. */
static map find_inspected(lint_context *lint)
{
    flow_function *flow = lint->flow;
    map inspected = {0};

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const isa_operation operation = ir_spelling(flow->code, i)->operation;

        if (operation != ISA_OPERATION_and && operation != ISA_OPERATION_or &&
            operation != ISA_OPERATION_remainder)
            continue;
        FOR_EACH_REGISTER(read, flow->code, i) {
            const uint32_t base = flow_value_of(flow, flow_definition_read(flow, read))->base;

            if (base)
                *map_slot(lint->memory, &inspected, base) = true;
        }
    }
    return inspected;
}

/* The shared variables that a kernel names are all that it has, unless it makes calls. */
static bool names_all_its_variables(const lint_context *lint)
{
    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        if (ir_has_effect(lint->code, i, ISA_EFFECT_calls))
            return false;
    }
    return flow_is_kernel(lint->flow);
}

/* Shared memory starts aligned, so it takes a neighbour of an odd size to push a variable off.
 * These are the two whose sizes have the fewest factors of 2. */
typedef struct neighbours {
    const symbol_entry *oddest[2];
    uint32_t dynamic_alignment; /* the greatest of the module's `.extern .shared` arrays */
    bool is_known;
} neighbours;

static bool is_dynamic(const symbol_entry *variable)
{
    return variable->declared->space == ISA_SPACE_SHARED &&
           variable->declared->linkage == PTX_LINKAGE_EXTERN && variable->declared->size == 0;
}

static void add_neighbour(neighbours *found, const symbol_entry *symbol)
{
    if (!symbol || symbol->declared->space != ISA_SPACE_SHARED ||
        symbol->declared->linkage == PTX_LINKAGE_EXTERN || symbol == found->oddest[0] ||
        symbol == found->oddest[1])
        return;
    for (size_t i = 0; i < COUNT_OF(found->oddest) && symbol; i++) {
        const symbol_entry *held = found->oddest[i];

        if (!held || flow_trailing_zeros(symbol->declared->size) <
                         flow_trailing_zeros(held->declared->size)) {
            found->oddest[i] = symbol;
            symbol = held;
        }
    }
}

/* A function's callers may have any of the module's variables. */
static const neighbours *neighbours_in_module(lint_context *lint)
{
    neighbours *found = lint_module_state(lint, sizeof *found);

    for (uint32_t id = 1; !found->is_known && id < lint->symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(lint->symbols, id);

        if (symbol->use_count > 0)
            add_neighbour(found, symbol);
        if (is_dynamic(symbol) && symbol->declared->alignment > found->dynamic_alignment)
            found->dynamic_alignment = symbol->declared->alignment;
    }
    found->is_known = true;
    return found;
}

typedef struct inspection {
    lint_context *lint;
    bool is_done;
    bool is_complete; /* the function names all its shared variables */
    map tested;       /* the variables whose addresses' bits the function looks at */
    neighbours beside;
    map needs;           /* from a variable that may slip to the greatest alignment that it needs */
    index_list slipping; /* the accesses of those */
} inspection;

static void inspect(inspection *seen)
{
    lint_context *lint = seen->lint;

    if (seen->is_done)
        return;
    seen->is_done = true;
    seen->tested = find_inspected(lint);
    seen->is_complete = names_all_its_variables(lint);
    if (!seen->is_complete) {
        seen->beside = *neighbours_in_module(lint);
        return;
    }
    for (uint32_t i = 0; i < lint->code->operand_count; i++) {
        if (lint->code->operands[i].kind == IR_VARIABLE)
            add_neighbour(&seen->beside, ir_symbol(lint->code, &lint->code->operands[i]));
    }
}

/* Dynamic shared memory follows the static variables, at a multiple of 16 or of what any of its
 * names asks for. */
static uint32_t dynamic_alignment(lint_context *lint)
{
    const uint32_t asked = neighbours_in_module(lint)->dynamic_alignment;

    return asked > 16 ? asked : 16;
}

static const symbol_entry *own_variable(inspection *seen, const flow_access *access)
{
    const symbol_entry *variable = flow_variable_of(seen->lint->flow, &access->address);

    if (!variable || (variable->declared->linkage == PTX_LINKAGE_EXTERN && !is_dynamic(variable)))
        return NULL;
    inspect(seen);
    if (is_dynamic(variable) && !seen->is_complete)
        return NULL;
    return map_get(&seen->tested, access->address.base) ? NULL : variable;
}

/* Whether the variable is aligned for the access, whatever its declaration says. */
static bool is_held_in_place(inspection *seen, const flow_access *access)
{
    const symbol_entry *variable = own_variable(seen, access);
    const symbol_entry *other = seen->beside.oddest[seen->beside.oddest[0] == variable];

    if (variable && is_dynamic(variable) && access->alignment <= dynamic_alignment(seen->lint))
        return true;
    return variable && variable->declared->space == ISA_SPACE_SHARED &&
           (!other || other->declared->size % access->alignment == 0);
}

/* An offset with unknown low bits may be meant to make up for where the variable lies. */
static bool may_slip(inspection *seen, const flow_access *access)
{
    return access->address.known >= flow_trailing_zeros(access->alignment) &&
           own_variable(seen, access);
}

static void report_slip(lint_context *lint, const flow_access *access, uint32_t needed)
{
    const symbol_entry *variable = flow_variable_of(lint->flow, &access->address);

    lint_report_once(lint, (lint_mistake){variable->declared->node, 0}, access->instruction,
                     access->operand->node,
                     "'%s' needs an address that is a multiple of %" PRIu32
                     ", but '%s' may lie at any multiple of %" PRIu32,
                     ir_spelling(lint->code, access->instruction)->text,
                     (uint32_t)access->alignment, symbol_name(lint->symbols, variable),
                     variable->declared->alignment);
    note_base(lint, access, variable->declared->alignment);
    lint_note(lint, NO_NODE,
              "declare it with '.align %" PRIu32 "', which is '__align__(%" PRIu32 ")' in CUDA",
              needed, needed);
}

/* The first thread whose offset has one of the bits of `mask`, which it sets in `*excess`. */
static uint32_t find_misaligned_thread(flow_function *flow, const flow_access *access,
                                       uint64_t mask, uint64_t *excess)
{
    if (!flow_is_from_thread(&access->address) ||
        (access->address.sources & (FLOW_FROM_DATA | FLOW_FROM_BLOCK_INDEX)))
        return NO_INDEX;

    flow_trial *trial = flow_witness_trial(flow);
    const flow_numbers offsets = flow_offsets_in(trial, access);

    if (offsets.certainty != FLOW_EXACT)
        return NO_INDEX;

    const flow_reach reach = flow_reach_of_access(trial, access);
    const flow_thread_set threads = flow_witnesses(flow, &reach.threads, IR_WARP_SIZE);

    FOR_EACH_THREAD(thread, &threads) {
        *excess = flow_number_in(&offsets, thread) & mask;
        if (*excess)
            return thread;
    }
    return NO_INDEX;
}

/* Reports an access whose offset is wrong wherever its base lies. */
static bool check_offset(inspection *seen, const flow_access *access, uint32_t promised)
{
    lint_context *lint = seen->lint;
    flow_function *flow = lint->flow;
    const unsigned sure_bits = flow_trailing_zeros(flow_fewer(access->alignment, promised));
    unsigned bits = flow_fewer(sure_bits, access->address.known);
    uint64_t excess = access->address.bits & flow_low_bits(bits);
    uint32_t thread = NO_INDEX;

    if (excess == 0 && bits < sure_bits) {
        bits = sure_bits;
        thread = find_misaligned_thread(flow, access, flow_low_bits(bits), &excess);
    }
    if (excess == 0 || flow_find_overrun(flow, access).kind != FLOW_NO_OVERRUN)
        return false;

    /* An unrolled loop makes the same mistake again and again. */
    lint_mistake mistake = lint_mistake_with(lint, symbol_at(lint->symbols, access->address.base));

    mistake.variant = map_pair((uint32_t)mistake.variant, (uint32_t)(access->alignment + excess));
    lint_report_once(
        lint, mistake, access->instruction, access->operand->node,
        "'%s' needs an address that is a multiple of %" PRIu32 ", but %s%s is %" PRIu64
        " past a multiple of %" PRIu64,
        ir_spelling(flow->code, access->instruction)->text, (uint32_t)access->alignment,
        thread == NO_INDEX ? "this one" : "that of ",
        thread == NO_INDEX
            ? ""
            : lint_name_thread(lint, flow_trial_shape(flow_witness_trial(flow)), thread),
        excess, flow_low_bits(bits) + 1);
    note_base(lint, access, flow_base_alignment(flow, &access->address));
    return true;
}

static void check_access(inspection *seen, const flow_access *access, uint32_t index)
{
    lint_context *lint = seen->lint;
    const flow_value *address = &access->address;
    const uint32_t promised = flow_base_alignment(lint->flow, address);

    if (promised == 0 || flow_is_wrong_space(lint->flow, address, access->space))
        return;

    const bool is_short = promised < access->alignment;
    const bool is_held = is_short && is_held_in_place(seen, access);

    if (check_offset(seen, access, is_held ? access->alignment : promised))
        return;
    if (is_short && !is_held && may_slip(seen, access) &&
        flow_find_overrun(lint->flow, access).kind == FLOW_NO_OVERRUN) {
        uint32_t *needed = map_slot(lint->memory, &seen->needs, address->base);

        VECTOR_PUSH(lint->memory, &seen->slipping, index);
        *needed = *needed > access->alignment ? *needed : access->alignment;
    }
}

/* Reports a number of bytes or of elements whose known low bits are no multiple of `grain`. */
static void check_count(lint_context *lint, uint32_t instruction, const ir_operand *count,
                        uint32_t grain, const char *noun, const char *unit)
{
    const flow_value value = flow_operand_value(lint->flow, instruction, count);
    const uint64_t mask = flow_low_bits(flow_fewer(flow_trailing_zeros(grain), value.known));
    const flow_definitions *all = flow_definitions_of(lint->flow);

    if (grain == 0 || value.form != FLOW_NUMBER || (value.bits & mask) == 0)
        return;
    lint_report_once(
        lint, (lint_mistake){lint->function->declared->node, value.bits}, instruction, count->node,
        "'%s' needs a %s that is a multiple of %" PRIu32 " %s, but this one is %" PRIu64
        " past a multiple of %" PRIu64,
        ir_spelling(lint->code, instruction)->text, noun, grain, unit, value.bits & mask, mask + 1);
    if (flow_is_write(all, flow_definition_read(lint->flow, count)))
        lint_note_at(lint, all->items[flow_definition_read(lint->flow, count)].instruction,
                     "it comes from here");
}

/* Each row of a matrix must be aligned too, and so must the end of a bulk copy. */
static void check_stride_and_size(lint_context *lint, const flow_access *access)
{
    const uint32_t at = access->instruction;
    const isa_access *how = &flow_description_of(lint->flow, access)->access;
    const ir_operand *stride =
        how->rows ? ir_operand_for(lint->code, at, ISA_PURPOSE_row_stride) : NULL;
    const ir_operand *size =
        how->size_operand ? ir_operand_named(lint->code, at, how->size_operand) : NULL;

    if (stride)
        check_count(lint, at, stride,
                    isa_stride_grain(how) * 8 /
                        isa_type_bits(ir_spelling(lint->code, at)->types[0]),
                    "stride", "elements");
    if (size)
        check_count(lint, at, size,
                    (uint32_t)ir_signature(lint->code, at)
                        ->operands[size - ir_operands(lint->code, at)]
                        .multiple,
                    "size", "bytes");
}

static void check(lint_context *lint)
{
    const flow_accesses *accesses = flow_accesses_of(lint->flow);
    inspection seen = {.lint = lint};

    for (uint32_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];

        check_access(&seen, access, i);
        if (ir_spelling(lint->code, access->instruction)->operation == ISA_OPERATION_NONE)
            check_stride_and_size(lint, access);
    }
    for (size_t i = 0; i < seen.slipping.count; i++) {
        const flow_access *access = &accesses->items[seen.slipping.items[i]];

        report_slip(lint, access, map_get(&seen.needs, access->address.base));
    }
}

const lint_rule lint_misaligned_access = {
    .name = "misaligned-access",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An address is not a multiple of the size of the access",
    .explanation =
        "An access must be aligned to its whole size, which for a vector is that of all its "
        "elements, or as the manual says for copies and matrices. Otherwise the kernel faults, or "
        "the low bits of the address are dropped. An access that is based on a variable or a "
        "`.ptr .align` parameter is reported when the low bits of its address are wrong, in all "
        "threads or in one. It is also reported when the variable is declared with less alignment "
        "than the access needs, as it then works only while the variables before it happen to "
        "leave it in the right place. The stride of a `wmma` matrix and the size of a bulk copy "
        "have their low bits checked too.\n\n"
        "Nothing is said when the low bits are unknown, or when out-of-bounds reports the access. "
        "Dynamic shared memory has an alignment of at least 16. Another `.extern` variable or a "
        "`.ptr` parameter may be better aligned than it is declared, "
        "and so may a variable whose address the function tests with `and`, `or` or `rem`. So is a "
        "shared variable when no other has a size that could push it off.",
    .bad_example = ".shared .align 16 .b8 tile[64];\n"
                   ".entry clear()\n"
                   "{\n"
                   "    st.shared.v2.u32 [tile+4], {0, 0};\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".shared .align 16 .b8 tile[64];\n"
                    ".entry clear()\n"
                    "{\n"
                    "    st.shared.v2.u32 [tile+8], {0, 0};\n"
                    "    ret;\n"
                    "}\n",
    .concerns = lint_takes_address,
    .follows_calls = true,
    .check_function = check,
};
