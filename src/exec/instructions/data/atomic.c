/* PTX ISA, "Parallel Synchronization and Communication Instructions": atom and red. */
#include "exec/instructions/data/atomic.h"

#include <math.h>

#include "exec/machine/access.h"
#include "exec/machine/strands.h"
#include "exec/numbers/native.h"

static uint32_t combine_halves(const exec_update *how, uint32_t old, uint32_t b)
{
    const bool is_brain = how->type == ISA_TYPE_bf16 || how->type == ISA_TYPE_bf16x2;
    const float x = is_brain ? bf16_to_f32((uint16_t)old) : f16_to_f32((uint16_t)old);
    const float y = is_brain ? bf16_to_f32((uint16_t)b) : f16_to_f32((uint16_t)b);
    float result = x + y; /* exact enough that rounding it again is right */

    if (how->operation != ISA_MOD_add) {
        const bool is_less = x < y || (x == y && signbit(x));

        result = isnan(y) || (!isnan(x) && is_less == (how->operation == ISA_MOD_min)) ? x : y;
    }
    return is_brain ? bf16_from_f32(result) : f16_from_f32(result);
}

static uint64_t combine_integers(const exec_update *how, uint64_t old, uint64_t b, uint64_t c)
{
    const uint64_t sign = how->is_signed ? UINT64_C(1) << (8 * how->bytes - 1) : 0;

    switch (how->operation) {
    case ISA_MOD_add:
        return old + b;
    case ISA_MOD_and:
        return old & b;
    case ISA_MOD_or:
        return old | b;
    case ISA_MOD_xor:
        return old ^ b;
    case ISA_MOD_inc:
        return old >= b ? 0 : old + 1;
    case ISA_MOD_dec:
        return old == 0 || old > b ? b : old - 1;
    case ISA_MOD_min:
        return (old ^ sign) < (b ^ sign) ? old : b;
    case ISA_MOD_max:
        return (old ^ sign) > (b ^ sign) ? old : b;
    case ISA_MOD_cas:
        return old == b ? c : old;
    default:
        return b;
    }
}

static float add_singles(float a, float b, bool flushes)
{
    return f32_canonical(flushes ? f32_flush(f32_flush(a) + f32_flush(b)) : a + b);
}

static uint64_t combine(const exec_update *how, bool is_shared, uint64_t old, uint64_t b,
                        uint64_t c)
{
    switch (how->type) {
    case ISA_TYPE_f32: /* only global memory flushes subnormals */
        return f32_bits(
            add_singles(f32_from_bits((uint32_t)old), f32_from_bits((uint32_t)b), !is_shared));
    case ISA_TYPE_f64:
        return f64_bits(f64_from_bits(old) + f64_from_bits(b));
    case ISA_TYPE_f16:
    case ISA_TYPE_bf16:
        return combine_halves(how, (uint32_t)old, (uint32_t)b);
    case ISA_TYPE_f16x2:
    case ISA_TYPE_bf16x2:
        return combine_halves(how, (uint32_t)old >> 16, (uint32_t)b >> 16) << 16 |
               combine_halves(how, (uint32_t)old, (uint32_t)b);
    default:
        return combine_integers(how, old, b, c);
    }
}

/* A cluster's shared memory has one thread of the host. */
#define UPDATE_AS(type)                                                                            \
    do {                                                                                           \
        type __attribute__((may_alias)) *at = element; /* NOLINT(bugprone-macro-parentheses) */    \
        type old = __atomic_load_n(at, __ATOMIC_ACQUIRE), updated;                                 \
                                                                                                   \
        do                                                                                         \
            updated = (type)combine(how, is_shared, old, (type)b, c);                              \
        while (!is_shared && updated != old &&                                                     \
               !__atomic_compare_exchange_n(at, &old, updated, false, __ATOMIC_SEQ_CST,            \
                                            __ATOMIC_ACQUIRE));                                    \
        if (is_shared)                                                                             \
            *at = updated;                                                                         \
        return old;                                                                                \
    } while (0)

uint64_t exec_update_element(const exec_update *how, bool is_shared, void *element, uint64_t b,
                             uint64_t c)
{
    if (how->bytes == 2)
        UPDATE_AS(uint16_t);
    if (how->bytes == 4)
        UPDATE_AS(uint32_t);
    UPDATE_AS(uint64_t);
}

exec_update exec_update_of(const isa_spelling *spelling, isa_type type)
{
    static const isa_modifier operations[] = {ISA_MOD_add, ISA_MOD_and, ISA_MOD_or,
                                              ISA_MOD_xor, ISA_MOD_inc, ISA_MOD_dec,
                                              ISA_MOD_min, ISA_MOD_max, ISA_MOD_cas};
    exec_update how = {.operation = ISA_MOD_exch,
                       .type = type,
                       .bytes = isa_type_bits(type) / 8,
                       .is_signed = isa_type_kind_of(type) == ISA_KIND_SIGNED};

    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (isa_has(spelling, operations[i]))
            how.operation = operations[i];
    }
    return how;
}

/* The `data` of an op. */
typedef struct atomic {
    exec_update update;
    const exec_operand *result; /* NULL for `red` */
    const exec_operand *address, *b, *c;
} atomic;

ROUTINE(update_elements)
{
    const atomic *it = op->data;
    uint8_t *data[EXEC_LANES];
    uint64_t seen = 0;

    exec_locate_operand(warp, it->address, lanes, data);
    FOR_EACH_LANE(lane, lanes) {
        const uint64_t address =
            exec_generic(it->address->description->space, exec_address(warp, it->address, lane));
        uint64_t old[8];

        for (uint32_t i = 0; i < it->b->count; i++) {
            old[i] =
                exec_update_element(&it->update, exec_space_at(address) == ISA_SPACE_SHARED,
                                    data[lane] + i * it->update.bytes,
                                    exec_get(warp, it->b, i, lane), exec_get(warp, it->c, i, lane));
            seen = 31 * seen + (old[i] ^ address);
        }
        for (uint32_t i = 0; it->result && i < it->b->count; i++)
            exec_set(warp, it->result, i, lane, old[i]);
    }
    if (it->result)
        exec_poll(warp, seen);
}

/* The host may have no such instruction, so these take the lock, like other strong accesses of
 * their size. */
ROUTINE(update_128_bits)
{
    const atomic *it = op->data;
    uint8_t *data[EXEC_LANES];

    exec_locate_operand(warp, it->address, lanes, data);
    FOR_EACH_LANE(lane, lanes) {
        const uint64_t b[2] = {exec_get(warp, it->b, 0, lane), exec_get(warp, it->b, 1, lane)};
        const uint64_t c[2] = {exec_get(warp, it->c, 0, lane), exec_get(warp, it->c, 1, lane)};
        uint64_t old[2];

        pthread_mutex_lock(&warp->launch->lock);
        memcpy(old, data[lane], sizeof old);
        if (it->update.operation == ISA_MOD_exch || memcmp(old, b, sizeof old) == 0)
            memcpy(data[lane], c, sizeof c);
        pthread_mutex_unlock(&warp->launch->lock);
        exec_set(warp, it->result, 0, lane, old[0]);
        exec_set(warp, it->result, 1, lane, old[1]);
        exec_poll(warp, old[0] ^ old[1]);
    }
}

static void prepare_atomic(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    atomic *it = ARENA_NEW(with->memory, atomic);

    it->update = exec_update_of(spelling, spelling->types[0]);
    it->result = exec_operand_named(op, "d");
    it->address = exec_operand_named(op, "a");
    it->b = exec_operand_named(op, "b");
    it->c = it->update.operation == ISA_MOD_cas ? exec_operand_named(op, "c") : it->b;
    op->data = it;
}

exec_binding exec_bind_atomic(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    if (spelling->operation != ISA_OPERATION_atomic ||
        (spelling->opcode != ISA_OP_atom && spelling->opcode != ISA_OP_red))
        return (exec_binding){0};
    return (exec_binding){.routine = spelling->types[0] == ISA_TYPE_b128 ? &update_128_bits
                                                                         : &update_elements,
                          .prepare = prepare_atomic};
}
