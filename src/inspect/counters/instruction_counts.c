/* Which counters an instruction adds to. */
#include "inspect/counters/counters.h"

enum {
    NARROWEST_BITS = 8,
    WIDEST_BITS = 256
};

static const uint8_t class_counters[ISA_CLASS_COUNT] = {
#define CLASS(name) COUNTER_CLASS_##name,
#define EFFECT(name)
#include "isa/traits.def"
#undef CLASS
#undef EFFECT
};

/* Each is followed by the counters of its widths. 0 for a space that has none. */
static const uint8_t load_counters[ISA_SPACE_COUNT] = {
    [ISA_SPACE_GENERIC] = COUNTER_LOADS_GENERIC, [ISA_SPACE_GLOBAL] = COUNTER_LOADS_GLOBAL,
    [ISA_SPACE_SHARED] = COUNTER_LOADS_SHARED,   [ISA_SPACE_LOCAL] = COUNTER_LOADS_LOCAL,
    [ISA_SPACE_PARAM] = COUNTER_LOADS_PARAM,     [ISA_SPACE_TMEM] = COUNTER_LOADS_TMEM,
    [ISA_SPACE_CONST] = COUNTER_LOADS_CONST};

static const uint8_t store_counters[ISA_SPACE_COUNT] = {
    [ISA_SPACE_GENERIC] = COUNTER_STORES_GENERIC, [ISA_SPACE_GLOBAL] = COUNTER_STORES_GLOBAL,
    [ISA_SPACE_SHARED] = COUNTER_STORES_SHARED,   [ISA_SPACE_LOCAL] = COUNTER_STORES_LOCAL,
    [ISA_SPACE_PARAM] = COUNTER_STORES_PARAM,     [ISA_SPACE_TMEM] = COUNTER_STORES_TMEM};

typedef struct access {
    isa_space space;
    unsigned bits; /* that one thread moves; 0 if the spelling does not tell */
} access;

static access access_of(const isa_spelling *spelling)
{
    access found = {spelling->spaces[0],
                    isa_type_bits(spelling->types[0]) * spelling->vector_length};
    const isa_signature *signature = spelling->signatures;

    /* The matrix forms move whole vectors of registers, whatever the type of their elements. */
    for (size_t i = spelling->signature_count ? signature->operand_count : 0; i-- > 0;) {
        const isa_operand *operand = &signature->operands[i];

        if (operand->shape == ISA_SHAPE_ADDRESS)
            found.space = operand->space;
        else if (operand->length > 0)
            found.bits = isa_type_bits(operand->types[0]) * operand->length;
    }
    return found;
}

static void count_access(const isa_spelling *spelling, const uint8_t by_space[ISA_SPACE_COUNT],
                         uint64_t values[COUNTER_COUNT])
{
    const access found = access_of(spelling);
    unsigned counter = by_space[found.space];

    if (!counter)
        return;
    values[counter]++;
    for (unsigned bits = NARROWEST_BITS; bits <= WIDEST_BITS; bits *= 2)
        values[++counter] += bits == found.bits;
}

/* Moving or selecting a double needs no double-precision unit. */
static bool computes_with_f64(const isa_spelling *spelling)
{
    const isa_class work = spelling->work_class;

    if (work == ISA_CLASS_move || work == ISA_CLASS_load || work == ISA_CLASS_store ||
        spelling->operation == ISA_OPERATION_select ||
        spelling->operation == ISA_OPERATION_select_by_sign)
        return false;
    for (size_t i = 0; i < spelling->type_count; i++) {
        if (spelling->types[i] == ISA_TYPE_f64)
            return true;
    }
    return false;
}

void count_instruction(const isa_spelling *spelling, uint64_t values[COUNTER_COUNT])
{
    const isa_class work = spelling->work_class;

    values[COUNTER_INSTRUCTIONS]++;
    if (!spelling->name) {
        values[COUNTER_UNKNOWN]++;
        return;
    }
    values[class_counters[work]]++;
    if (work == ISA_CLASS_load) {
        values[COUNTER_LOADS]++;
        count_access(spelling, load_counters, values);
    } else if (work == ISA_CLASS_store) {
        values[COUNTER_STORES]++;
        count_access(spelling, store_counters, values);
    }
    values[COUNTER_F64] += computes_with_f64(spelling);
    values[COUNTER_TENSOR_CORE] += work == ISA_CLASS_matrix;
    values[COUNTER_ATOMICS] += work == ISA_CLASS_atomic;
    values[COUNTER_BARRIERS] += isa_has_effect(spelling, ISA_EFFECT_barrier);
    values[COUNTER_BRANCHES] += isa_has_effect(spelling, ISA_EFFECT_branches);
    values[COUNTER_CALLS] += isa_has_effect(spelling, ISA_EFFECT_calls);
}
