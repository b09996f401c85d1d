/* Instructions that have passed the description, so that others like them need not be asked.
 *
 * Two are alike if they have one form, and their operands and parts have the same shapes. Where the
 * description can tell two operands of one shape apart, those must agree in that detail too. */
#ifndef PTX_CHECK_INSTRUCTION_PRECEDENT_H
#define PTX_CHECK_INSTRUCTION_PRECEDENT_H

#include "ir/function.h"

/* A node in a tree that has a root for each form, and a level for each operand or part. */
typedef struct precedent {
    struct precedent *first_child, *sibling;
    uint64_t detail;
    uint32_t shape;
    bool has_detail;
    /* At the last operand: */
    bool is_settled;    /* no hook or later check could object to such an instruction either */
    uint16_t signature; /* 1 + the index of the one that it passed as; 0 if none did */
} precedent;

/* A zeroed one is empty. */
typedef struct precedent_table {
    VECTOR(precedent) roots; /* by form */
    size_t count;
} precedent_table;

static inline uint64_t precedent_detail(const ir_function *code, const ir_operand *operand)
{
    if (operand->kind != IR_VARIABLE)
        return operand->bits;

    const symbol_facts *declared = ir_symbol(code, operand)->declared;

    return map_pair(declared->space, declared->is_array);
}

static inline precedent *precedent_child(const precedent *parent, const ir_function *code,
                                         const ir_operand *operand)
{
    precedent *child = parent->first_child;

    while (child && (child->shape != operand->shape ||
                     (child->has_detail && child->detail != precedent_detail(code, operand))))
        child = child->sibling;
    return child;
}

/* Makes the roots for the program's new forms. */
static inline void precedents_cover(arena *memory, precedent_table *table,
                                    const ir_program *program)
{
    while (table->roots.count < program->form_count)
        VECTOR_PUSH(memory, &table->roots, (precedent){0});
}

/* NULL if no instruction like this one has passed. */
static inline const precedent *precedent_find(const precedent_table *table, const ir_function *code,
                                              uint32_t instruction)
{
    const precedent *at = &table->roots.items[code->instructions[instruction].form->index];

    FOR_EACH_OPERAND(operand, code, instruction) {
        at = precedent_child(at, code, operand);
        if (!at)
            return NULL;
    }
    return at->signature ? at : NULL;
}

/* Returns the node to fill in, or NULL if the instruction is too unusual to be remembered. */
precedent *precedent_add(arena *memory, precedent_table *table, const ir_function *code,
                         uint32_t instruction);

#endif
