/* Checking instructions against the description. */
#ifndef PTX_CHECK_INSTRUCTION_INSTRUCTION_H
#define PTX_CHECK_INSTRUCTION_INSTRUCTION_H

#include "check/context.h"
#include "ir/function.h"

/* The instructions of one function, which are checked in order. */
typedef struct body_check {
    const ir_function *code;
    uint32_t next;
    size_t excused_errors;   /* those that leave the function sound */
    index_list for_assembly; /* the instructions that check_assembly() is about */
} body_check;

body_check check_begin_body(check_context *checker, const ir_function *code);

/* Goes on up to `end`. Of each instruction, reports each operand that no instruction could take, or
 * else at most one error. */
void check_instructions_before(check_context *checker, body_check *body, uint32_t end);

/* For a new target, on which what has passed may fail. */
void check_forget_precedents(check_context *checker);

#endif
