#include "exec/checks/race/idioms.h"

enum {
    MAX_DISTANCE = 256 /* in ops, from a load to the store that replaces it */
};

typedef struct excuser {
    arena *memory;
    const exec_function *function;
    race_op *ops;
    map reads; /* by slot: how many operands read it. Empty until it is needed. */
} excuser;

static bool does(const exec_op *op, isa_operation operation)
{
    return op->form && !op->is_helper && op->operand_count > 1 &&
           exec_spelling(op)->operation == operation;
}

/* Of a load, a store or an `atom`. */
static const exec_operand *address_of(const exec_op *op)
{
    return &op->operands[!does(op, ISA_OPERATION_store)];
}

static uint64_t address_key(const exec_op *op)
{
    return hash_mix(address_of(op)->slots[0], address_of(op)->offset);
}

static uint32_t reads_of(excuser *it, exec_slot slot)
{
    const exec_function *function = it->function;

    for (uint32_t left = it->reads.count ? 0 : function->op_count; left-- > 0;) {
        const exec_op *op = &function->ops[left];

        ++*map_slot(it->memory, &it->reads, op->guard);
        FOR_EACH_EXEC_OPERAND(operand, op) {
            for (uint32_t i = 0; operand->is_read && i < operand->count; i++)
                ++*map_slot(it->memory, &it->reads, operand->slots[i]);
        }
    }
    return map_get(&it->reads, slot);
}

/* Adds the op's results to `derived`, and returns how often the function reads those that are new.
 */
static uint32_t derive(excuser *it, map *derived, const exec_op *op)
{
    uint32_t reads = 0;

    FOR_EACH_EXEC_OPERAND(operand, op) {
        for (uint32_t i = 0; operand->is_written && i < operand->count; i++) {
            if ((*map_slot(it->memory, derived, operand->slots[i]))++ == 0)
                reads += reads_of(it, operand->slots[i]);
        }
    }
    return reads;
}

static uint32_t reads_by(const map *derived, const exec_op *op)
{
    uint32_t reads = 0;

    FOR_EACH_EXEC_OPERAND(operand, op) {
        for (uint32_t i = 0; operand->is_read && i < operand->count; i++)
            reads += map_get(derived, operand->slots[i]) != 0;
    }
    return reads;
}

/* Whether the loaded value goes, through arithmetic, to that store and nowhere else. */
static bool only_feeds(excuser *it, const exec_op *load, const exec_op *store)
{
    const exec_slot base = address_of(store)->slots[0];
    map derived = {0};
    uint32_t unseen = derive(it, &derived, load);
    bool is_plain = true;

    for (const exec_op *op = load + 1; op < store && is_plain; op++) {
        const uint32_t reads = reads_by(&derived, op);
        const bool is_arithmetic = op->is_helper || op->form->is_arithmetic;

        is_plain = !op->ends_block && (is_arithmetic || (!reads && does(op, ISA_OPERATION_load))) &&
                   (op->operand_count == 0 || op->slots[0] != base);
        unseen += reads ? derive(it, &derived, op) - reads : 0;
    }
    is_plain &= unseen > 0 && unseen == reads_by(&derived, store) && !map_get(&derived, base);
    map_clear(&derived);
    return is_plain;
}

/* Where a tensor is smaller than a block, Triton has several threads load an element and only one
 * store it back. The others drop what they read, and for that one the store stands for both. */
static void excuse_update(excuser *it, const exec_op *load, const exec_op *store)
{
    if (store - load <= MAX_DISTANCE && !load->ends_block && !it->ops[store->number].scope &&
        address_of(load)->description->access.bytes ==
            address_of(store)->description->access.bytes &&
        only_feeds(it, load, store)) {
        it->ops[load->number].is_ignored = true;
        it->ops[store->number].replaces_load = true;
    }
}

void race_excuse_loads(arena *memory, const exec_function *function, race_op *ops)
{
    excuser it = {memory, function, ops, {0}};
    map swaps = {0}, stores = {0}; /* by address: the scope of a later one; the next one's index */

    for (uint32_t i = function->op_count; i-- > 0;) {
        const exec_op *op = &function->ops[i];

        if (does(op, ISA_OPERATION_atomic) && isa_has(exec_spelling(op), ISA_MOD_cas))
            *map_slot(memory, &swaps, address_key(op)) = exec_spelling(op)->scope;
        if (does(op, ISA_OPERATION_store) && op->guard != EXEC_TRUE_SLOT)
            *map_slot(memory, &stores, address_key(op)) = i;
        if (!does(op, ISA_OPERATION_load) || ops[op->number].scope)
            continue;

        const uint32_t store = map_get(&stores, address_key(op));

        /* A loop around `atom.cas` starts with a plain load of a first guess, as in the CUDA
         * Programming Guide. A stale guess only costs a round, so that load counts as relaxed. */
        ops[op->number].scope = map_get(&swaps, address_key(op));
        if (store)
            excuse_update(&it, op, &function->ops[store]);
    }
}
