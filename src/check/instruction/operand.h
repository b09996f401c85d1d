/* Checking one operand against its description. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_H
#define PTX_CHECK_INSTRUCTION_OPERAND_H

#include "check/instruction/instruction.h"

/* Reports what is wrong with operand `index`, if anything, and then returns false. */
bool check_operand_at(const instruction_check *instruction, size_t index);

/* The same in silence, and without regard to versions and targets. */
bool operand_fits(const instruction_check *instruction, size_t index);

typedef enum term_kind {
    TERM_OTHER, /* a pair or a list, or NO_NODE */
    TERM_REGISTER,
    TERM_SPECIAL,
    TERM_VARIABLE, /* in memory */
    TERM_FUNCTION,
    TERM_LABEL, /* or anything else that is named like one */
    TERM_INTEGER,
    TERM_FLOAT,
    TERM_SINK,
    TERM_VECTOR,
    TERM_ADDRESS
} term_kind;

/* An operand or an element as it is written, as in `-name.suffix` or `name[index] + offset`. */
typedef struct sema_term {
    term_kind kind;
    ptx_node node;
    ptx_node core; /* the NAME or the ADDRESS */
    const symbol_entry *symbol;
    isa_type type;          /* of the symbol's scalars */
    unsigned vector_length; /* of the symbol; 0 once a component is selected */
    atom prefix;            /* ATOM_MINUS, ATOM_NOT or 0 */
    ptx_node suffix;        /* a MEMBER that is not a component of the symbol */
    ptx_node index;
    bool has_offset;
    constant_value value; /* of a constant */
} sema_term;

sema_term sema_term_of(const check_context *checker, ptx_node node);

/* The rest is shared by the files that implement check_operand_at(). */

typedef struct operand_check {
    const instruction_check *instruction;
    check_context *checker;
    size_t index;
    const isa_operand *operand; /* the operand's description, or that of a part */
    bool is_part;
    bool is_quiet;
} operand_check;

static inline operand_check operand_check_of(const instruction_check *instruction, size_t index)
{
    return (operand_check){.instruction = instruction,
                           .checker = instruction->checker,
                           .index = index,
                           .operand = &instruction->operands.signature->operands[index]};
}

static inline bool operand_has(const operand_check *check, unsigned attributes)
{
    return isa_operand_is(check->operand, attributes);
}

bool check_value(const operand_check *check, ptx_node node);
bool check_address(const operand_check *check, ptx_node node);

/* The index of `array[index]`. */
bool check_index(const operand_check *check, const sema_term *array);

/* Whether a register of type `have` can be an operand of type `wanted`. */
bool register_fits(const isa_operand *operand, isa_type wanted, isa_type have);

/* Whether the term, as a scalar, can stand for one of the operand's types. */
bool operand_type_fits(const operand_check *check, const sema_term *term);

/* Reports "operand 2 of 'add.s32' " and the rest, unless the check is quiet. Returns false. */
bool operand_error(const operand_check *check, ptx_node node, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Reports "... must be <wanted>, but <what the term is>", with a note at its declaration. A NULL
 * `wanted` stands for what the description says. Returns false. */
bool operand_mismatch(const operand_check *check, const sema_term *term, const char *wanted);

/* Reports a constant that is not among the operand's values. Returns false. */
bool operand_out_of_range(const operand_check *check, const sema_term *term);

#endif
