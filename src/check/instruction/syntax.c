#include "check/instruction/syntax.h"

#include "check/module/checks.h"

static void report_faulty(check_context *checker, const ir_operand *operand)
{
    static const char *const messages[] = {
        [IR_INITIALIZER_SYNTAX] = "'generic()' and masks are only for initialisers",
        [IR_OFFSET_AFTER_PART] = "only a plain name can have an offset",
        [IR_EMPTY_VECTOR] = "a vector cannot be empty",
        [IR_BAD_BRACKET_PART] =
            "brackets with several parts take a name, and then names or vectors",
        [IR_BAD_PAIR_PART] = "only a predicate or '_' can follow '|'",
        [IR_TWO_SINKS] = "only one side of '|' can be '_'",
        [IR_MISPLACED_OFFSET] = "an offset",
        [IR_MISPLACED_BRACKETS] = "brackets",
        [IR_MISPLACED_COMPONENT] = "a component of a vector",
        [IR_MISPLACED_ELEMENT] = "an element of an array",
        [IR_MISPLACED_SINK] = "'_'",
        [IR_MISPLACED_VECTOR] = "a vector"};
    static const char *const places[] = {[IR_IN_INSTRUCTION] = "an operand",
                                         [IR_IN_GUARD] = "a guard",
                                         [IR_IN_NEGATION] = "a negation",
                                         [IR_IN_INDEX] = "an index",
                                         [IR_IN_VECTOR] = "a vector",
                                         [IR_IN_ADDRESS] = "an address",
                                         [IR_IN_PAIR] = "a pair",
                                         [IR_IN_LIST] = "the lists of a call"};

    /* `a.b` may be meant as one name, whose declaration has had its error. */
    if (operand->fault == IR_MISPLACED_COMPONENT && ir_parts(operand)->kind == IR_UNDECLARED)
        check_name(checker, ir_name_node(checker->module, ir_parts(operand)));
    else if (operand->fault == IR_BAD_CONSTANT)
        report_fault(checker, constant_evaluate(checker->memory, checker->module, operand->node));
    else if (operand->fault < IR_MISPLACED_OFFSET)
        check_error(checker, CODE_BAD_OPERAND, operand->node, "%s", messages[operand->fault]);
    else
        check_error(checker, CODE_BAD_OPERAND, operand->node, "%s cannot stand in %s",
                    messages[operand->fault], places[operand->place]);
}

/* NOLINTNEXTLINE(misc-no-recursion): parts nest at most three deep. */
static bool check_syntax(check_context *checker, const ir_operand *operand)
{
    bool is_valid = true;

    if (operand->kind == IR_FAULTY) {
        report_faulty(checker, operand);
        return false;
    }
    if (ir_is_name(operand) && !check_name(checker, ir_name_node(checker->module, operand)))
        return false;
    FOR_EACH_PART(part, operand) {
        /* One mistake, such as a comma for a plus, can spoil all the later parts of an address. */
        if (is_valid || operand->kind != IR_ADDRESS)
            is_valid &= check_syntax(checker, part);
    }
    return is_valid;
}

static void check_guard(check_context *checker, const ir_operand *guard)
{
    const ptx_node name = ir_name_node(checker->module, guard);
    const symbol_entry *symbol = check_name(checker, name);

    if (!symbol)
        return;
    if (guard->type != ISA_TYPE_pred)
        report_wrong_symbol(checker, name, symbol, "a guard", "a predicate");
    else if (guard->kind == IR_SPECIAL)
        check_require(checker, name, &symbol->declared->special->gate, "'%s'",
                      text_of(checker, name));
}

bool check_operand_syntax(const instruction_check *instruction)
{
    check_context *checker = instruction->checker;
    const ir_operand *guard = ir_guard(instruction->code, instruction->index);
    bool is_valid = true;

    if (guard)
        check_guard(checker, guard);
    if (!instruction->code->instructions[instruction->index].is_malformed &&
        declarations_are_sound(checker))
        return true;
    for (size_t i = 0; i < instruction->operand_count; i++)
        is_valid &= check_syntax(checker, &instruction->operands[i]);
    return is_valid;
}
