/* An operand with its names resolved and its constants evaluated. */
#ifndef PTX_IR_OPERAND_H
#define PTX_IR_OPERAND_H

#include <ptx/core.h>

#include "isa/spelling.h"

typedef enum ir_operand_kind {
    IR_FAULTY, /* no instruction could take it; its parts are the names in it */

    /* Names */
    IR_UNDECLARED,
    IR_REGISTER,
    IR_SPECIAL,  /* such as %tid */
    IR_VARIABLE, /* in memory; it stands for its address */
    IR_FUNCTION, /* or kernel */
    IR_LABEL,
    IR_TARGETS, /* a list of them, or a call prototype */

    IR_INTEGER,
    IR_FLOAT,
    IR_SINK, /* `_` */

    /* Operands with parts */
    IR_VECTOR,  /* {a, b} */
    IR_ADDRESS, /* [base + 4] has one part, and [texture, {x, y}] several */
    IR_PAIR,    /* a|b */
    IR_LIST     /* (a, b), in a call */
} ir_operand_kind;

/* What is wrong with an IR_FAULTY operand. */
typedef enum ir_fault {
    IR_BAD_CONSTANT,       /* constant_evaluate() tells why */
    IR_INITIALIZER_SYNTAX, /* generic(a), or a mask */
    IR_OFFSET_AFTER_PART,  /* v.x + 1 */
    IR_EMPTY_VECTOR,
    IR_BAD_BRACKET_PART, /* the 1 in [a, 1] */
    IR_BAD_PAIR_PART,    /* the 1 in a|1 */
    IR_TWO_SINKS,        /* _|_ */

    /* These could stand in some other place. */
    IR_MISPLACED_OFFSET,
    IR_MISPLACED_BRACKETS,
    IR_MISPLACED_COMPONENT,
    IR_MISPLACED_ELEMENT,
    IR_MISPLACED_SINK,
    IR_MISPLACED_VECTOR
} ir_fault;

/* What an operand is directly inside. */
typedef enum ir_place {
    IR_IN_INSTRUCTION,
    IR_IN_GUARD,
    IR_IN_NEGATION,
    IR_IN_INDEX,
    IR_IN_VECTOR,
    IR_IN_ADDRESS,
    IR_IN_PAIR,
    IR_IN_LIST
} ir_place;

typedef struct ir_operand {
    ptx_node node; /* all of it, as in `-name.b0` or `name + 4`; none for the carry flag */
    union {
        struct {
            uint8_t kind; /* ir_operand_kind */
            union {
                uint8_t type;  /* isa_type of a name's scalars; .s64, .u64, .f32 or .f64 for a
                                  constant */
                uint8_t fault; /* ir_fault */
            };
            unsigned place : 3;     /* ir_place */
            unsigned component : 3; /* from 1 for `.x` to 4 for `.w`; else 0 */

            /* For an IR_ADDRESS these two are about the memory there. */
            unsigned is_read : 1, is_written : 1;
            unsigned
                is_partial : 1; /* the write may leave old bits: it is guarded, or of a component */
            unsigned is_pointer : 1;  /* it helps to form an address, or is a texture's or tensor's
                                         handle */
            unsigned is_inverted : 1; /* !p */
            unsigned is_negated : 1;  /* -r */
            unsigned is_vector : 1;   /* a name of a vector, with no component chosen */
            unsigned has_suffix : 1;  /* that is not a component, such as `.b0` or `.unified` */
            unsigned has_offset : 1;  /* name + constant; its one part is the constant */
            unsigned has_index : 1;   /* name[index]; its one part is the index */
        };
        uint32_t shape; /* all of those at once */
    };

    union {
        uint64_t bits; /* of a constant: two's complement or IEEE 754 */
        struct {
            union {
                uint32_t reg;    /* of a register, its number in the function */
                uint32_t symbol; /* of another declared name */
                uint32_t count;  /* of the parts, where it is not a name */
            };
            uint32_t first_part; /* how far after this operand they lie */
        };
    };
} ir_operand;

_Static_assert(sizeof(ir_operand) == 16, "operands are most of a function's memory");

/* A `shape` with these members. Shapes whose members differ are joined with `|`. */
#define IR_SHAPE(...) (((ir_operand){__VA_ARGS__}).shape)

static inline bool ir_is_name(const ir_operand *operand)
{
    return operand->kind >= IR_UNDECLARED && operand->kind <= IR_TARGETS;
}

static inline bool ir_is_constant(const ir_operand *operand)
{
    return operand->kind == IR_INTEGER || operand->kind == IR_FLOAT;
}

/* A name with nothing before or after it. */
static inline bool ir_is_bare(const ir_operand *operand)
{
    return ir_is_name(operand) && !operand->component && !operand->is_inverted &&
           !operand->is_negated && !operand->has_suffix && !operand->has_offset &&
           !operand->has_index;
}

static inline uint32_t ir_part_count(const ir_operand *operand)
{
    if (ir_is_name(operand))
        return operand->has_offset || operand->has_index;
    return operand->kind == IR_FAULTY || operand->kind >= IR_VECTOR ? operand->count : 0;
}

/* Parts lie after their operand, so this needs the function's own operand and not a copy. */
static inline const ir_operand *ir_parts(const ir_operand *operand)
{
    return ir_part_count(operand) > 0 ? operand + operand->first_part : operand;
}

#define FOR_EACH_PART(part, operand)                                                               \
    for (const ir_operand *(part) = ir_parts(operand), *const part##_end =                         \
                                                           (part) + ir_part_count(operand);        \
         (part) < part##_end; (part)++)

/* The 4 in `name + 4`, or 0. */
static inline uint64_t ir_offset(const ir_operand *name)
{
    return name->has_offset ? ir_parts(name)->bits : 0;
}

/* What `[base + offset]` has in its brackets. `array[index]` is its own base. */
static inline const ir_operand *ir_base(const ir_operand *address)
{
    return address->kind == IR_ADDRESS ? ir_parts(address) : address;
}

/* The value of an IR_FLOAT. */
double ir_as_double(const ir_operand *constant);

/* Sets parts[i] to the part of `operand` that description->parts[i] describes, or to NULL if that
 * is optional and absent. False if the operand does not have the shape. */
bool ir_split(const isa_operand *description, const ir_operand *operand,
              const ir_operand *parts[ISA_MAX_OPERANDS]);

/* Among the operands that `signature` describes, and their parts, the one that has this name in
 * the description; else NULL. */
const ir_operand *ir_find_operand(const isa_signature *signature, const ir_operand *operands,
                                  const char *name);

#endif
