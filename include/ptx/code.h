/* Functions decoded for a compiler's passes: instructions, operands, registers and basic blocks.
 *
 * Instructions, registers and blocks are numbered densely from 0, so a side table is an array. Any
 * module will do, also a faulty one. The answers describe the module as it was when the function
 * was decoded, and may be read while it is edited. Only the *_new functions allocate. The others
 * take constant time, and give "none" for a number that is out of range. */
#ifndef PTX_CODE_H
#define PTX_CODE_H

#include <ptx/effects.h>

/* No instruction, register, block or loop. */
#define PTX_NO_INDEX UINT32_MAX

PTX_BEGIN_DECLARATIONS

/* What the functions of a module share. */
typedef struct ptx_program ptx_program;

/* One function with a body. */
typedef struct ptx_code ptx_code;

/* Fails with PTX_ERROR_MEMORY, or with PTX_ERROR_ARGUMENT if the module was edited after `symbols`
 * was made. Release it with ptx_program_free(), after all that was made from it and before
 * `symbols`. Making and freeing those changes the program, so only one thread may do so at a time.
 */
PTX_API ptx_status ptx_program_new(const ptx_symbols *symbols, ptx_program **out);

PTX_API void ptx_program_free(ptx_program *program);

/* Decodes a PTX_NODE_FUNCTION, in time and memory linear in its size. Fails with
 * PTX_ERROR_NOT_FOUND if the node is not a function with a body, PTX_ERROR_ARGUMENT if the module
 * has been edited, or PTX_ERROR_MEMORY. Release it with ptx_code_free(). */
PTX_API ptx_status ptx_code_new(ptx_program *program, ptx_node function, ptx_code **out);

PTX_API void ptx_code_free(ptx_code *code);

/* Instructions, in the order of the text. Their strings are static. */

PTX_API uint32_t ptx_code_instruction_count(const ptx_code *code);

/* From an instruction to its PTX_NODE_INSTRUCTION, and back. */
PTX_API ptx_node ptx_code_node(const ptx_code *code, uint32_t instruction);
PTX_API uint32_t ptx_code_find(const ptx_code *code, ptx_node node);

/* The fixed part of its name, such as "ld" or "cp.async.bulk"; NULL if this release does not know
 * it. */
PTX_API const char *ptx_code_operation(const ptx_code *code, uint32_t instruction);

/* The words after the operation, such as ".global" and ".f32", in the order written. NULL past the
 * last, and "" for one that this release does not know. */
PTX_API const char *ptx_code_modifier_at(const ptx_code *code, uint32_t instruction, size_t index);
PTX_API bool ptx_code_has_modifier(const ptx_code *code, uint32_t instruction,
                                   const char *modifier);

/* Those of the words that are types, and those that are state spaces. NULL and PTX_SPACE_NONE past
 * the last. */
PTX_API const char *ptx_code_type_at(const ptx_code *code, uint32_t instruction, size_t index);
PTX_API ptx_space ptx_code_space_at(const ptx_code *code, uint32_t instruction, size_t index);

/* 4 for `.v4`, and 1 for a scalar. */
PTX_API unsigned ptx_code_vector_length(const ptx_code *code, uint32_t instruction);

/* A set of ptx_effect. An instruction with none does nothing but write its registers. */
PTX_API uint32_t ptx_code_effects(const ptx_code *code, uint32_t instruction);

/* Operands */

/* Id 0 means none. */
typedef struct ptx_operand {
    uint32_t id;
} ptx_operand;

typedef enum ptx_operand_kind {
    PTX_OPERAND_NONE = 0,
    PTX_OPERAND_INVALID = 1, /* not declared, or such that no instruction could take it */

    /* Names. `name + 4` and `name[index]` have one part. */
    PTX_OPERAND_REGISTER = 2,
    PTX_OPERAND_SPECIAL_REGISTER = 3,
    PTX_OPERAND_VARIABLE = 4, /* in memory, so also a `.param` */
    PTX_OPERAND_FUNCTION = 5,
    PTX_OPERAND_LABEL = 6, /* or a call prototype, or a list of targets */

    /* Constant expressions, evaluated */
    PTX_OPERAND_INTEGER = 7,
    PTX_OPERAND_FLOAT = 8,

    PTX_OPERAND_SINK = 9, /* `_` */

    /* Operands with parts */
    PTX_OPERAND_VECTOR = 10,  /* {a, b} */
    PTX_OPERAND_ADDRESS = 11, /* [base + 4] has one part, and [texture, {x, y}] several */
    PTX_OPERAND_PAIR = 12,    /* a|b */
    PTX_OPERAND_LIST = 13     /* (a, b), in a call */
} ptx_operand_kind;

/* Each is none if there is no such operand. */
PTX_API ptx_operand ptx_code_guard(const ptx_code *code, uint32_t instruction);
PTX_API ptx_operand ptx_code_operand_at(const ptx_code *code, uint32_t instruction, size_t index);
PTX_API ptx_operand ptx_operand_part_at(const ptx_code *code, ptx_operand operand, size_t index);

PTX_API ptx_operand_kind ptx_operand_kind_of(const ptx_code *code, ptx_operand operand);

/* All of it, as in `-name.b0` or `name + 4`. */
PTX_API ptx_node ptx_operand_node(const ptx_code *code, ptx_operand operand);

/* What a name means. */
PTX_API ptx_symbol ptx_operand_symbol(const ptx_code *code, ptx_operand operand);

/* A constant's two's complement or IEEE 754 bits. False, with nothing set, for another operand. */
PTX_API bool ptx_operand_constant(const ptx_code *code, ptx_operand operand,
                                  ptx_constant_kind *kind, uint64_t *bits);

/* The 4 of `name + 4` and of `[name + 4]`; else 0. */
PTX_API int64_t ptx_operand_offset(const ptx_code *code, ptx_operand operand);

typedef enum ptx_operand_flag {
    /* For an address these two are about the memory there. */
    PTX_OPERAND_READ = 1 << 0,
    PTX_OPERAND_WRITTEN = 1 << 1,
    PTX_OPERAND_PARTIAL = 1 << 2, /* the write may leave old bits: it is guarded, or of `%v.x` */
    PTX_OPERAND_NEGATED = 1 << 3  /* `!p` or `-r` */
} ptx_operand_flag;

/* A set of ptx_operand_flag. */
PTX_API uint32_t ptx_operand_flags(const ptx_code *code, ptx_operand operand);

/* Registers: those that the function names, without the special ones */

/* The carry flag of `add.cc` and its like is a register too. It has no symbol and no node. */
#define PTX_CARRY_FLAG 0u

PTX_API uint32_t ptx_code_register_count(const ptx_code *code);
PTX_API ptx_symbol ptx_code_register_symbol(const ptx_code *code, uint32_t reg);
PTX_API uint32_t ptx_operand_register(const ptx_code *code, ptx_operand operand);

/* Steps through every place where an instruction reads or writes a register: its guard, its
 * operands and their parts, and the carry flag. Start with none; none follows the last. */
PTX_API ptx_operand ptx_code_next_register(const ptx_code *code, uint32_t instruction,
                                           ptx_operand previous);

#define PTX_FOR_EACH_REGISTER(operand, code, instruction)                                          \
    for (ptx_operand operand = {0};                                                                \
         ((operand) = ptx_code_next_register(code, instruction, operand)).id != 0;)

/* Basic blocks
 *
 * Those with instructions are numbered in the order of the text. A few are empty: the entry; the
 * closing brace; the exit, which follows that and every `ret` and `exit`; and one for each
 * `.branchtargets`. A `trap`, and a call that does not return, lead nowhere. */

#define PTX_ENTRY_BLOCK 0u

PTX_API uint32_t ptx_code_block_count(const ptx_code *code);
PTX_API uint32_t ptx_code_exit_block(const ptx_code *code);
PTX_API uint32_t ptx_code_block_of(const ptx_code *code, uint32_t instruction);

/* A block holds the instructions from its first up to, and not including, its end. */
PTX_API uint32_t ptx_block_first(const ptx_code *code, uint32_t block);
PTX_API uint32_t ptx_block_end(const ptx_code *code, uint32_t block);

/* No block is listed twice. After a guarded instruction, the first successor is where control goes
 * if the guard is false. The code owns the arrays. */
PTX_API const uint32_t *ptx_block_successors(const ptx_code *code, uint32_t block, size_t *count);
PTX_API const uint32_t *ptx_block_predecessors(const ptx_code *code, uint32_t block, size_t *count);

PTX_END_DECLARATIONS

#endif
