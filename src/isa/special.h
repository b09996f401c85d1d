/* The predefined, read-only special registers. */
#ifndef PTX_ISA_SPECIAL_H
#define PTX_ISA_SPECIAL_H

#include "isa/gate.h"
#include "isa/type.h"

/* The largest group of threads that is sure to read one value. */
typedef enum {
    ISA_SAME_IN_THREAD,
    ISA_SAME_IN_WARP,
    ISA_SAME_IN_CTA,
    ISA_SAME_IN_GRID,
    ISA_VOLATILE, /* clocks and counters: two reads may differ */
} isa_uniformity;

typedef struct {
    char name[28];
    uint8_t type;          /* isa_type of the register, or of each component */
    uint8_t vector_length; /* 4 for %tid and its like, else 0 */
    uint8_t legacy_bits;   /* its narrowest past size, at which mov and cvt still read it; or 0 */
    uint8_t uniformity;    /* isa_uniformity */
    isa_gate gate;
} isa_special;

/* Looks up a name such as "%tid" or "%envreg7", without a component. NULL when there is none. */
const isa_special *isa_special_find(const char *text, size_t length);

size_t isa_special_count(void);
const isa_special *isa_special_at(size_t index);

#endif
