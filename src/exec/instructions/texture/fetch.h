/* `tex` and `tld4`. */
#ifndef PTX_EXEC_INSTRUCTIONS_TEXTURE_FETCH_H
#define PTX_EXEC_INSTRUCTIONS_TEXTURE_FETCH_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_texture_fetch(const ir_form *form);

#endif
