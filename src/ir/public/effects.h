/* The effects of the description, as the API names them. */
#ifndef PTX_IR_PUBLIC_EFFECTS_H
#define PTX_IR_PUBLIC_EFFECTS_H

#include "ir/program.h"

/* A set of ptx_effect. */
uint32_t public_effects_of(const ir_form *form);

#endif
