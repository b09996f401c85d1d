/* What a dotted opcode such as "ld.global.v2.f32" means. isa/decode.h makes these. */
#ifndef PTX_ISA_SPELLING_H
#define PTX_ISA_SPELLING_H

#include "isa/table.h"
#include "support/vector.h"

enum {
    ISA_MAX_MODIFIERS = 32,
    ISA_MAX_TYPES = 6,
    ISA_MAX_SPACES = 2
};

typedef struct {
    int64_t low, high;
} isa_interval;

/* How an instruction touches the memory at an address. The size is in `bytes`, or in the operand
 * named `size_operand`, or neither tells it, as for a texture or a tensor. */
typedef struct {
    uint32_t bytes;                /* that one thread touches; 0 if the spelling does not tell */
    uint32_t alignment;            /* that the manual demands; 1 if it demands none */
    const char *size_operand;      /* or NULL */
    const char *alignment_operand; /* or NULL; the address must be a multiple of its value too */
    bool is_partial;               /* other operands may leave out some or all of the bytes */
    uint8_t lanes; /* only this many first lanes' addresses are used; 0 if all are */

    /* Of a matrix or a tile, which has no `bytes`: it has at least this many rows, each this long.
     * They follow each other, unless an operand gives their stride. */
    uint8_t rows;
    uint16_t row_bytes;
    isa_proxy proxy;

    /* ISA_COMPLETION_NONE if the access is over when the next instruction starts. Registers that
     * an asynchronous instruction goes on using have this too, and so has a matrix descriptor. */
    isa_completion completion;
} isa_access;

/* What a stride must be a multiple of, in bytes. The manual asks for the alignment of the address,
 * but its own default strides do not always give that, and CUDA asks for 16. */
static inline uint32_t isa_stride_grain(const isa_access *access)
{
    const uint32_t most = access->row_bytes < 16 ? access->row_bytes : 16;

    return access->alignment < most ? access->alignment : most;
}

/* An operand, with all that depends on the modifiers worked out. */
typedef struct isa_operand {
    const char *name; /* as in the description; equal names are equal pointers */
    isa_shape shape;
    isa_role role;
    uint32_t attributes;                   /* isa_attribute */
    isa_type types[ISA_MAX_OPERAND_TYPES]; /* any of these, up to the first ISA_TYPE_NONE */
    unsigned length;                       /* of a vector; 0 for a scalar */
    isa_space space;                       /* of an address */
    int64_t multiple;                      /* 0 if any constant will do */
    const isa_interval *values;            /* none if any constant will do */
    size_t value_count;
    const char *selectors;           /* patterns of the suffixes it may have, or "" */
    const struct isa_operand *parts; /* of a pair or a list */
    size_t part_count;
    isa_purpose purpose;
    isa_spread spread; /* of a result */
    isa_access access;
} isa_operand;

/* The modifier in each slot of a form; ISA_MOD_NONE for an empty slot. */
typedef struct {
    uint16_t in[ISA_MAX_SLOTS];
} isa_filling;

typedef VECTOR(const isa_rule_row *) isa_rule_list;

/* One list of operands that a spelling can take: a form, less some of its optional operands. */
typedef struct {
    const isa_form_row *form;
    const isa_filling *filling;
    const isa_operand *operands;
    size_t operand_count;
    isa_rule_list gates;         /* those that the modifiers bring into force */
    isa_rule_list rules_per_use; /* those that the operands or the module may yet bring */
} isa_signature;

typedef struct {
    const char *text;
    size_t length;
    isa_opcode opcode;        /* the word before the first dot; ISA_OP_NONE if unknown */
    const isa_name_row *name; /* the fixed part, such as "mul.lo"; NULL if unknown */

    /* Every dotted word in order, ISA_MOD_NONE for an unknown one. The name's come first. */
    uint16_t modifiers[ISA_MAX_MODIFIERS];
    uint8_t modifier_count, name_modifier_count;
    bool is_truncated; /* it has more than ISA_MAX_MODIFIERS */

    /* In the order written; the rest are ISA_TYPE_NONE and ISA_SPACE_GENERIC. */
    isa_type types[ISA_MAX_TYPES];
    isa_space spaces[ISA_MAX_SPACES];
    uint8_t type_count, space_count;
    unsigned vector_length; /* 1 without .v2 or the like */
    isa_modifier rounding;

    isa_class work_class;
    unsigned effects; /* isa_effect */
    isa_participants participants;

    isa_operation operation;
    bool clamps;       /* the result of the operation is then saturated, or cut off at 0 */
    unsigned outcomes; /* isa_outcome: those for which a comparison is true */
    isa_combiner combiner;

    /* With the manual's defaults where no modifier says. A volatile access is relaxed, at the scope
     * of the system. An asynchronous operation's signal on its mbarrier is not covered by these: it
     * is a release at the scope of the cluster. */
    isa_ordering ordering;
    isa_memory_scope scope;
    isa_proxy fenced_proxy; /* the one that a proxy fence orders with the generic proxy */
    isa_space fenced_space; /* the only one that a fence covers; ISA_SPACE_GENERIC for all */

    /* Its part in asynchronous operations. Each is a kind of them, or ISA_COMPLETION_NONE. */
    isa_completion issues;     /* it starts one */
    isa_completion commits;    /* it makes a group of the thread's earlier ones, before any wait */
    isa_completion signals;    /* its mbarrier gets an arrival when the earlier ones are complete */
    isa_completion waits;      /* it waits for them; on an mbarrier, its result says if it has */
    bool waits_for_reads_only; /* after the wait their writes may still be in flight */

    /* None if no form takes these modifiers; then see isa/explain.h. */
    const isa_signature *signatures;
    size_t signature_count;
} isa_spelling;

static inline bool isa_has(const isa_spelling *spelling, isa_modifier modifier)
{
    for (size_t i = 0; i < spelling->modifier_count; i++)
        if (spelling->modifiers[i] == modifier)
            return true;
    return false;
}

/* Whether it is a `cvta`. */
static inline bool isa_converts_address(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_to_generic ||
           spelling->operation == ISA_OPERATION_from_generic;
}

static inline bool isa_has_effect(const isa_spelling *spelling, unsigned effects)
{
    return (spelling->effects & effects) != 0;
}

static inline bool isa_operand_is(const isa_operand *operand, unsigned attributes)
{
    return (operand->attributes & attributes) != 0;
}

/* Whether the operand's registers are written, and whether they are read. */
static inline bool isa_role_writes(isa_role role)
{
    return role == ISA_ROLE_OUT || role == ISA_ROLE_INOUT;
}

static inline bool isa_role_reads(isa_role role)
{
    return role != ISA_ROLE_OUT;
}

/* The same for the memory at an address. */
static inline bool isa_role_stores(isa_role role)
{
    return role == ISA_ROLE_STORE || role == ISA_ROLE_UPDATE;
}

static inline bool isa_role_loads(isa_role role)
{
    return role == ISA_ROLE_LOAD || role == ISA_ROLE_UPDATE;
}

static inline bool isa_role_touches_memory(isa_role role)
{
    return isa_role_loads(role) || isa_role_stores(role);
}

/* The index of the first operand with that purpose, or `operand_count` if there is none. */
static inline size_t isa_operand_for(const isa_signature *signature, isa_purpose purpose)
{
    size_t index = 0;

    while (index < signature->operand_count && signature->operands[index].purpose != purpose)
        index++;
    return index;
}

#endif
