/* A kernel in the form that runs: each instruction is bound to a function, and each operand to a
 * place in a frame's registers. compile/ makes this from the decoded form. */
#ifndef PTX_EXEC_MACHINE_CODE_H
#define PTX_EXEC_MACHINE_CODE_H

#include "exec/module/module.h"
#include "ir/function.h"

enum {
    EXEC_LANES = 32,
    EXEC_GROUP = 8, /* lanes whose words one of the host's vectors holds */
    EXEC_HOT_SLOTS = 6
};

typedef uint32_t exec_lanes; /* lane 0 is the lowest bit */
#define EXEC_ALL_LANES UINT32_MAX

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (uint32_t lane##_rest = (lanes), (lane);                                                   \
         lane##_rest && ((lane) = exec_first_lane(lane##_rest), true);                             \
         lane##_rest &= lane##_rest - 1)

static inline unsigned exec_first_lane(exec_lanes lanes)
{
    return (unsigned)__builtin_ctz(lanes);
}

static inline exec_lanes exec_lane_bit(unsigned lane)
{
    return UINT32_C(1) << lane;
}

/* The offset in a frame's registers of one scalar for all lanes. Constants have slots too. */
typedef uint32_t exec_slot;

enum {
    EXEC_TRUE_SLOT = 0 /* a predicate that holds in every lane */
};

/* How a slot holds its values. The number is the bytes for each lane. */
typedef enum exec_cell {
    EXEC_PREDICATE = 0, /* one exec_lanes */
    /* Up to 32 bits. A narrower value is written extended, by its sign if its type has one; but a
     * reader must not count on the upper bits. */
    EXEC_WORD = 4,
    EXEC_LONG = 8 /* a .b128 takes two, the low half first */
} exec_cell;

/* One operand of the description; each part of `d|p` or `[t, {x, y}]` is one of its own. A value
 * always has the cell of its described type, whatever register the instruction names. */
typedef struct exec_operand {
    const isa_operand *description;
    const ir_operand *source; /* NULL for the carry flag, an absent `|p`, and in a helper */
    const exec_slot *slots;   /* one for each element; for an address, its base; none for a label */
    uint32_t count;
    exec_cell cell;
    uint64_t offset;          /* that an address adds to its base */
    bool is_read, is_written; /* its slots */
    bool is_constant;         /* every lane of its one slot holds `value` */
    uint64_t value;
} exec_operand;

typedef struct exec_warp exec_warp;
typedef struct exec_op exec_op;
typedef struct exec_function exec_function;

/* Does an op for `lanes`, which are never none. */
typedef void exec_fn(exec_warp *warp, const exec_op *op, exec_lanes lanes);

struct exec_op {
    exec_fn *run;
    const exec_op *following; /* the next that is not settled, or the last, in its block; or NULL */
    exec_slot guard;
    exec_lanes guard_flip;           /* all for `@!p` */
    exec_slot slots[EXEC_HOT_SLOTS]; /* the first of all its operands' slots, in order */
    uint32_t mode;                   /* from its binding */
    bool ends_block;
    bool is_simple; /* it has no guard, leaves the schedule alone, and is not the last in its block
                     */
    /* It only serves the instruction's own op, as by reading a special register for it. */
    bool is_helper;
    bool is_prepared, reads_clock, reads_parameter;
    bool varies;      /* its result depends on the thread or the frame, besides its operands */
    bool is_settled;  /* a frame has its result from the start; it runs only for observers */
    uint32_t number;  /* dense from 0 in the program */
    uint32_t rank;    /* of divergent lanes, those at the lower one go first */
    const void *data; /* from its binding */

    /* In the order of the description, with the carry flag last if it reads or writes that. */
    const exec_operand *operands;
    uint32_t operand_count;
    uint32_t instruction; /* in the function's `code`; the closing brace is a `ret` */
    const ir_form *form;  /* NULL for the closing brace */
    const exec_function *function;
};

#define FOR_EACH_EXEC_OPERAND(operand, op)                                                         \
    for (const exec_operand *(operand) = (op)->operands;                                           \
         (operand) < (op)->operands + (op)->operand_count; (operand)++)

/* A register or a `.param` variable that passes a value in a call. */
typedef struct exec_carrier {
    bool is_register;
    bool is_double_constant; /* it is rounded for a parameter of 32 bits */
    uint32_t start;          /* the first slot, or the offset in a lane's part of the frame */
    uint32_t size;           /* in bytes; 0 for a register that is never used */
    exec_cell cell;
    uint32_t element_size; /* of a register */
} exec_carrier;

typedef struct exec_constant {
    exec_slot slot;
    exec_cell cell;
    uint64_t value;
} exec_constant;

/* A register that some path reads before it writes it. */
typedef struct exec_unset_register {
    uint32_t reg;
    bool is_never_written;
} exec_unset_register;

struct exec_function {
    const ir_function *code;
    const char *name;
    uint32_t number; /* dense from 0 in the program */

    exec_op *ops;
    uint32_t op_count;
    const uint32_t *first_ops; /* by instruction */

    uint32_t register_bytes;
    const exec_slot *register_slots; /* by register; the elements of a vector follow each other */
    VECTOR(exec_constant) constants;
    VECTOR(exec_unset_register) unset_registers; /* none unless the device checks for them */

    /* Its `.local` and `.param` variables, by address. */
    VECTOR(exec_region) variables;
    map variable_numbers; /* from a symbol id to 1 + an index there */
    uint64_t local_span;  /* of their addresses */
    uint64_t local_alignment;
    uint32_t local_bytes; /* that the host holds for each lane */
    uint32_t stack_bytes; /* that a call counts against the limit */
    VECTOR(exec_carrier) parameters, results;
};

typedef struct exec_program {
    const ptx_run_kernel *kernel;
    exec_function *functions; /* the kernel first */
    uint32_t function_count, op_count;
    bool polls; /* it has a load by which a block could wait for another */
    bool uses_reserved_shared;
    map function_numbers; /* from a symbol id to 1 + an index there */
} exec_program;

/* NULL unless the program has a body for that symbol id. */
static inline const exec_function *exec_function_of(const exec_program *program, uint32_t symbol)
{
    const uint32_t number = map_get(&program->function_numbers, symbol);

    return number ? &program->functions[number - 1] : NULL;
}

static inline uint32_t exec_slot_bytes(exec_cell cell)
{
    return cell == EXEC_PREDICATE ? sizeof(exec_lanes) : cell * (uint32_t)EXEC_LANES;
}

static inline exec_cell exec_cell_for(unsigned bits)
{
    if (bits == 1)
        return EXEC_PREDICATE;
    return bits <= 32 ? EXEC_WORD : EXEC_LONG;
}

static inline bool exec_starts_instruction(const exec_op *op)
{
    return op == op->function->ops + op->function->first_ops[op->instruction];
}

static inline const isa_spelling *exec_spelling(const exec_op *op)
{
    return op->form->spelling;
}

static inline bool exec_is_sink(const exec_operand *vector, uint32_t element)
{
    return vector->source->kind == IR_VECTOR && element < vector->source->count &&
           ir_parts(vector->source)[element].kind == IR_SINK;
}

/* For a variable of the function's frame, or for a register whose first slot is `slot`. */
exec_carrier exec_carrier_for(const exec_function *function, const symbol_entry *symbol,
                              exec_slot slot);

/* The bytes of one element of an array, which may be a vector. */
uint32_t exec_element_size(const symbol_entry *array);

/* The operand that has this name in the description, or this purpose; else NULL. These search, so
 * a hot instruction counts its operands or asks when it is prepared. */
const exec_operand *exec_operand_named(const exec_op *op, const char *name);
const exec_operand *exec_operand_for(const exec_op *op, isa_purpose purpose);

#endif
