#include "analysis/values/accesses.h"
#include "lint/lint.h"

enum {
    VECTOR_SIZE = 16,
    VECTOR_SIZE_BITS = 4,
    ALL_BYTES = (1 << VECTOR_SIZE) - 1
};

/* Accesses that agree in all of these can become one. */
enum {
    KEY_STRETCH,   /* of instructions, through which they can move */
    KEY_MODIFIERS, /* the direction and the cache operators */
    KEY_VARIABLE,  /* or parameter */
    KEY_REGISTER,  /* the definition of the base; NO_INDEX if the whole offset is constant */
    KEY_OFFSET,    /* of the aligned range */
    KEY_LENGTH
};

typedef struct candidate {
    uint64_t key[KEY_LENGTH];
    const flow_access *access;
} candidate;

static bool is_plain_access(const isa_spelling *spelling)
{
    return (spelling->operation == ISA_OPERATION_load ||
            spelling->operation == ISA_OPERATION_store) &&
           spelling->spaces[0] == ISA_SPACE_GLOBAL && !isa_has(spelling, ISA_MOD_L2_cache_hint) &&
           !isa_has_effect(spelling, ISA_EFFECT_stateful | ISA_EFFECT_async);
}

static uint64_t modifiers_of(const isa_spelling *spelling)
{
    uint64_t sum = spelling->opcode;

    for (size_t i = 0; i < spelling->modifier_count; i++) {
        const isa_modifier_row *modifier = &isa_modifiers[spelling->modifiers[i]];

        if (!modifier->type && !(modifier->flags & ISA_MODIFIER_VECTOR) &&
            spelling->modifiers[i] != ISA_MOD_weak)
            sum += hash_mix(1, spelling->modifiers[i]);
    }
    return sum;
}

/* By instruction, a number that changes wherever an access cannot move past: at a new block, and at
 * each instruction with one of the effects. */
static const uint32_t *number_stretches(const flow_function *flow, unsigned obstacle)
{
    uint32_t *stretches = ARENA_ARRAY(flow->memory, uint32_t, flow->code->instruction_count);

    for (uint32_t i = 1; i < flow->code->instruction_count; i++) {
        const isa_spelling *spelling = ir_spelling(flow->code, i);
        const bool is_obstacle =
            spelling->signature_count == 0 ||
            (isa_has_effect(spelling, obstacle | ISA_EFFECT_fence | ISA_EFFECT_barrier) &&
             spelling->spaces[0] != ISA_SPACE_PARAM && spelling->spaces[0] != ISA_SPACE_CONST);

        stretches[i] = stretches[i - 1] +
                       (is_obstacle || flow_block_of(flow, i) != flow_block_of(flow, i - 1));
    }
    return stretches;
}

static bool is_candidate(const flow_function *flow, const flow_access *access)
{
    const ir_instruction *instruction = &flow->code->instructions[access->instruction];

    return is_plain_access(instruction->form->spelling) && !instruction->is_guarded &&
           (access->size == 4 || access->size == 8) && access->address.known >= VECTOR_SIZE_BITS &&
           access->address.bits % access->size == 0 &&
           flow_base_alignment(flow, &access->address) >= VECTOR_SIZE;
}

/* False if the address is neither constant nor `register + constant`. */
static bool locate(flow_function *flow, candidate *out)
{
    const flow_access *access = out->access;
    uint64_t offset = access->address.bits;

    out->key[KEY_REGISTER] = NO_INDEX;
    if (access->address.known < FLOW_ALL_BITS || (access->address.sources & FLOW_FROM_PEER)) {
        const ir_operand *base = ir_base(access->operand);

        if (base->kind != IR_REGISTER)
            return false;
        out->key[KEY_REGISTER] = flow_definition_read(flow, base);
        offset = ir_offset(base);
    }
    out->key[KEY_VARIABLE] = access->address.base;
    out->key[KEY_OFFSET] = offset - access->address.bits % VECTOR_SIZE;
    return true;
}

static int compare_keys(const void *left, const void *right)
{
    return memcmp(((const candidate *)left)->key, ((const candidate *)right)->key,
                  sizeof(uint64_t[KEY_LENGTH]));
}

static void check_set(lint_context *lint, const candidate *set, size_t count)
{
    const ir_instruction *first = &lint->flow->code->instructions[set->access->instruction];
    const symbol_entry *base = symbol_at(lint->symbols, set->access->address.base);
    unsigned covered = 0;

    for (size_t i = 0; i < count; i++)
        covered |= ((1U << set[i].access->size) - 1) << set[i].access->address.bits % VECTOR_SIZE;
    if (covered != ALL_BYTES)
        return;
    lint_report(lint, first->node, "this and %zu more could be one %s of %d bytes", count - 1,
                set->access->role == ISA_ROLE_LOAD ? "load" : "store", VECTOR_SIZE);
    lint_note(lint, lint->flow->code->instructions[set[count - 1].access->instruction].node,
              "this is the last of them");
    lint_note(lint, base->declared->node, "the alignment of '%s' allows it",
              symbol_name(lint->symbols, base));
}

static void check(lint_context *lint)
{
    if (lint_is_debug_build(lint))
        return;

    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    const uint32_t *of_loads = number_stretches(flow, ISA_EFFECT_writes_memory);
    const uint32_t *of_stores = number_stretches(flow, ISA_EFFECT_reads_memory);
    VECTOR(candidate) all = {0};

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        candidate found = {.access = access};

        if (!is_candidate(flow, access) || !locate(flow, &found))
            continue;
        found.key[KEY_STRETCH] =
            (access->role == ISA_ROLE_LOAD ? of_loads : of_stores)[access->instruction];
        found.key[KEY_MODIFIERS] = modifiers_of(ir_spelling(flow->code, access->instruction));
        VECTOR_PUSH(lint->memory, &all, found);
    }
    sort_items(lint->memory, all.items, all.count, sizeof(candidate), compare_keys);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && compare_keys(&all.items[first], &all.items[end]) == 0)
            end++;
        check_set(lint, &all.items[first], end - first);
    }
}

#define EXAMPLE(stores)                                                                            \
    ".visible .entry k(.param .u64 .ptr .global .align 16 out)\n"                                  \
    "{\n"                                                                                          \
    "    .reg .b64 %out;\n"                                                                        \
    "    ld.param.u64 %out, [out];\n" stores "    ret;\n"                                          \
    "}\n"

const lint_rule lint_missed_vectorization = {
    .name = "missed-vectorization",
    .group = LINT_PERFORMANCE,
    .summary = "Adjacent global accesses could be one of 16 bytes",
    .explanation =
        "One vector access takes fewer instructions and memory requests than its parts. The rule "
        "reports the first of a set of unguarded 4- or 8-byte `ld.global` or `st.global` in one "
        "basic block that use one base, have the same cache operators and cover an aligned range "
        "of 16 bytes.\n\n"
        "It is silent unless the `.align` of a variable or of a `.ptr` parameter proves the "
        "alignment. It is also silent for volatile and ordered accesses, when an access of the "
        "other direction, an atomic, a barrier, a fence or a call lies between, and under "
        "`.target debug`.",
    .bad_example = EXAMPLE("    st.global.u64 [%out], 1;\n"
                           "    st.global.u64 [%out+8], 2;\n"),
    .good_example = EXAMPLE("    st.global.v2.u64 [%out], {1, 2};\n"),
    .concerns = is_plain_access,
    .check_function = check,
};
