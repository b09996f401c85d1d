/* The decoded program: what all the functions of a module share. See docs/decoded-form.md.
 *
 * Any module will do, also a faulty one. Make a new program after an edit. It remembers what it
 * decodes, so one thread uses it at a time. */
#ifndef PTX_IR_PROGRAM_H
#define PTX_IR_PROGRAM_H

#include "ir/operation.h"
#include "resolve/symbols.h"

/* What an instruction means, apart from which operands it has. All instructions of one spelling
 * and one list of operand shapes share a form. */
typedef struct ir_form {
    const isa_spelling *spelling;
    /* NULL if the description lacks the spelling, or has it with other operands. The instruction
     * may then read and write each register that it names, and branch to a label that it ends with.
     */
    const isa_signature *signature;
    ir_operation operation;
    bool is_arithmetic; /* it is described, and ir_is_arithmetic() holds */
    bool may_divert;    /* control may not go on to the next instruction */
    uint32_t index;     /* dense from 0, for side tables */
} ir_form;

typedef struct ir_program {
    arena *memory;
    const ptx_module *module;
    const ptx_symbols *symbols;

    /* For each spelling: its form without a signature, and then one for each signature. */
    VECTOR(const ir_form *) spellings;
    uint32_t *spelling_numbers; /* by atom: 1 + an index in `spellings`, or 0 */
    uint32_t form_count;
    VECTOR(struct ir_plan) plans; /* belongs to ir/decode_plain.c */
    bool takes_no_shortcut;       /* nor does the checker: for the tests that compare the results */

    /* By symbol. For a register, its number in the latest function that named it; for a function or
     * prototype, whether it returns. */
    uint32_t *numbers;

    const struct ir_call_graph *call_graph; /* belongs to ir/call_graph.c */
} ir_program;

ir_program *ir_program_new(arena *memory, const ptx_symbols *symbols);

/* Decodes a spelling that the program has not met, and returns its new spelling number. */
uint32_t ir_add_spelling(ir_program *program, ptx_node instruction);

/* A new form for the first signature of a valid spelling, whose text must outlive the program. */
const ir_form *ir_form_named(ir_program *program, const char *spelling);

/* The forms of the instruction's spelling, in the order that `spellings` has them. */
static inline const ir_form *ir_forms_of(ir_program *program, ptx_node instruction)
{
    uint32_t number = program->spelling_numbers[node_atom(program->module, instruction)];

    if (!number)
        number = ir_add_spelling(program, instruction);
    return program->spellings.items[number - 1];
}

/* Whether a function or a call prototype has `.noreturn`. */
bool ir_never_returns(ir_program *program, const symbol_entry *callee);

#endif
