/* `barrier.cluster`, `mapa` and `getctarank`. */
#ifndef PTX_EXEC_INSTRUCTIONS_SYNC_CLUSTERS_H
#define PTX_EXEC_INSTRUCTIONS_SYNC_CLUSTERS_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_cluster(const ir_form *form);

#endif
