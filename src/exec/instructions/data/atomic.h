/* `atom` and `red`. */
#ifndef PTX_EXEC_INSTRUCTIONS_DATA_ATOMIC_H
#define PTX_EXEC_INSTRUCTIONS_DATA_ATOMIC_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_atomic(const ir_form *form);

/* How an atomic operation changes one element. */
typedef struct exec_update {
    isa_modifier operation; /* such as ISA_MOD_add */
    isa_type type;
    unsigned bytes; /* 2, 4 or 8 */
    bool is_signed;
} exec_update;

exec_update exec_update_of(const isa_spelling *spelling, isa_type type);

/* Returns the old bits. `c` is for `.cas`. */
uint64_t exec_update_element(const exec_update *how, bool is_shared, void *element, uint64_t b,
                             uint64_t c);

#endif
