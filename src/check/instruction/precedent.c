#include "check/instruction/precedent.h"

/* They bound the time of a search, and the memory. */
enum {
    MOST_SIBLINGS = 48,
    MOST_PRECEDENTS = 1 << 14
};

/* NOLINTNEXTLINE(misc-no-recursion): the description bounds the depth. */
static bool limits_values(const isa_operand *operands, size_t count)
{
    for (const isa_operand *each = operands; count-- > 0; each++) {
        if (each->value_count || each->multiple || limits_values(each->parts, each->part_count))
            return true;
    }
    return false;
}

static bool may_ask_values(const isa_spelling *spelling)
{
    for (size_t i = 0; i < spelling->signature_count; i++) {
        const isa_signature *signature = &spelling->signatures[i];

        if (signature->rules_per_use.count > 0 ||
            limits_values(signature->operands, signature->operand_count))
            return true;
    }
    return false;
}

static bool has_detail(const isa_spelling *spelling, const ir_operand *operand)
{
    switch (operand->kind) {
    case IR_REGISTER:
    case IR_FUNCTION:
    case IR_LABEL:
    case IR_TARGETS:
    case IR_FLOAT:
        return false;
    case IR_INTEGER:
        return operand->place != IR_IN_INDEX && may_ask_values(spelling);
    default:
        return true;
    }
}

static size_t child_count(const precedent *parent)
{
    size_t count = 0;

    for (const precedent *child = parent->first_child; child; child = child->sibling)
        count++;
    return count;
}

/* The first to come is likely to be the most common, so it stays first. */
static precedent *add_child(arena *memory, precedent *parent, precedent child)
{
    precedent **end = &parent->first_child;

    while (*end)
        end = &(*end)->sibling;
    *end = ARENA_NEW(memory, precedent);
    **end = child;
    return *end;
}

precedent *precedent_add(arena *memory, precedent_table *table, const ir_function *code,
                         uint32_t instruction)
{
    const ir_form *form = code->instructions[instruction].form;
    precedent *at = &table->roots.items[form->index];

    FOR_EACH_OPERAND(operand, code, instruction) {
        precedent *child = precedent_child(at, code, operand);

        if (!child) {
            /* A shape has neither the text of a suffix nor the length of a named vector. */
            if (operand->has_suffix || operand->is_vector || table->count == MOST_PRECEDENTS ||
                child_count(at) == MOST_SIBLINGS)
                return NULL;
            table->count++;
            child = add_child(memory, at,
                              (precedent){.shape = operand->shape,
                                          .detail = precedent_detail(code, operand),
                                          .has_detail = has_detail(form->spelling, operand)});
        }
        at = child;
    }
    return at;
}
