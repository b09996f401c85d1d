/* `txq`, `suq` and `istypep`. */
#ifndef PTX_EXEC_INSTRUCTIONS_TEXTURE_QUERY_H
#define PTX_EXEC_INSTRUCTIONS_TEXTURE_QUERY_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_texture_query(const ir_form *form);

#endif
