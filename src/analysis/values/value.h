/* What can be known of a value, and the value of an operand given those of the definitions. */
#ifndef PTX_ANALYSIS_VALUE_H
#define PTX_ANALYSIS_VALUE_H

#include "analysis/definitions.h"
#include "analysis/values/bits.h"

typedef enum flow_form {
    FLOW_UNKNOWN,  /* it may be an address or not */
    FLOW_NUMBER,   /* a constant, a product, or too narrow for a generic address */
    FLOW_ARGUMENT, /* from a kernel parameter of the size of an address, without `.ptr` */
    FLOW_RAW,      /* an address within `space` */
    FLOW_GENERIC,  /* a generic address, of something in `space` */
    FLOW_MIXED     /* made from an address, but neither one nor an offset */
} flow_form;

/* What a value is computed from by arithmetic alone, apart from constants and from what all threads
 * share, such as a kernel's parameters. */
enum flow_source {
    FLOW_FROM_TID_X = 1 << 0,
    FLOW_FROM_TID_Y = 1 << 1,
    FLOW_FROM_TID_Z = 1 << 2,
    FLOW_FROM_LANE = 1 << 3,        /* %laneid, a %lanemask or `elect` */
    FLOW_FROM_BLOCK_SIZE = 1 << 4,  /* %ntid, unless `.reqntid` makes it a constant */
    FLOW_FROM_BLOCK_INDEX = 1 << 5, /* %ctaid */
    FLOW_FROM_WARP_SLOT = 1 << 6,   /* %warpid */
    FLOW_FROM_BROADCAST = 1 << 7,   /* shfl.idx */
    FLOW_FROM_PATH = 1 << 8,        /* a merge: it depends on the way taken, or on a loop's turn */
    FLOW_FROM_DATA = 1 << 9,        /* a load, a call or the like: it may differ in any way */
    FLOW_FROM_PEER = 1 << 10,       /* mapa: its base is another block's copy of the variable */

    FLOW_FROM_TID = FLOW_FROM_TID_X | FLOW_FROM_TID_Y | FLOW_FROM_TID_Z,
    FLOW_FROM_THREAD = FLOW_FROM_TID | FLOW_FROM_LANE
};

/* `base + bits`. A zeroed value says nothing. */
typedef struct flow_value {
    uint64_t bits;    /* the low `known` bits of a number, or of the signed offset from `base` */
    uint32_t base;    /* the id of a variable or parameter; 0 if none, or not always the same */
    ptx_node origin;  /* of an address: an instruction that gave it its form */
    uint16_t sources; /* flow_source, on any path */
    uint8_t known;
    uint8_t form;    /* flow_form */
    uint8_t space;   /* isa_space; ISA_SPACE_GENERIC if it is not known */
    bool is_pointee; /* `base` stands for what that kernel parameter points to */
} flow_value;

typedef struct flow_values {
    VECTOR(flow_value) items; /* many definitions share one that tells only its sources */
    uint32_t *item_of;        /* by definition */
    bool *runs;               /* by block */
} flow_values;

static inline flow_value flow_constant(uint64_t bits)
{
    return (flow_value){.form = FLOW_NUMBER, .bits = bits, .known = FLOW_ALL_BITS};
}

/* These three read `flow->values` as they stand, for the solver. Others use
 * analysis/values/values.h.
 */

static inline const flow_value *flow_value_so_far(const flow_function *flow, uint32_t definition)
{
    return &flow->values->items.items[flow->values->item_of[definition]];
}

/* For an operand that is neither an integer nor a bare register. */
flow_value flow_other_operand_value(flow_function *flow, uint32_t instruction,
                                    const ir_operand *operand);

static inline flow_value flow_operand_value_so_far(flow_function *flow, uint32_t instruction,
                                                   const ir_operand *operand)
{
    if (operand->kind == IR_REGISTER && ir_is_bare(operand))
        return *flow_value_so_far(flow, flow_definition_read(flow, operand));
    return operand->kind == IR_INTEGER ? flow_constant(operand->bits)
                                       : flow_other_operand_value(flow, instruction, operand);
}

flow_value flow_special_value(flow_function *flow, const ir_operand *operand);

static inline bool flow_is_address(const flow_value *value)
{
    return value->form == FLOW_RAW || value->form == FLOW_GENERIC;
}

static inline bool flow_is_from_thread(const flow_value *value)
{
    return (value->sources & (FLOW_FROM_THREAD | FLOW_FROM_WARP_SLOT)) != 0;
}

static inline bool flow_is_constant(const flow_value *value)
{
    return value->form == FLOW_NUMBER && value->known == FLOW_ALL_BITS;
}

/* The variable or parameter that the address lies in or near; NULL if it is not known. */
const symbol_entry *flow_variable_of(const flow_function *flow, const flow_value *address);

/* The alignment that the declaration of its base promises; 0 if there is none. */
uint32_t flow_base_alignment(const flow_function *flow, const flow_value *address);

/* Whether the address is shown not to be one of `space`, which may be ISA_SPACE_GENERIC. */
bool flow_is_wrong_space(const flow_function *flow, const flow_value *address, isa_space space);

#endif
