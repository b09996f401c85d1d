/* `suld`, `sust` and `sured`. */
#ifndef PTX_EXEC_INSTRUCTIONS_TEXTURE_SURFACE_H
#define PTX_EXEC_INSTRUCTIONS_TEXTURE_SURFACE_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_surface(const ir_form *form);

#endif
