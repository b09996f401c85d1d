#include "exec/instructions/families.h"

#include "exec/instructions/arithmetic/arithmetic.h"
#include "exec/instructions/async/copies.h"
#include "exec/instructions/async/mbarriers.h"
#include "exec/instructions/async/tensor_copies.h"
#include "exec/instructions/async/tensor_maps.h"
#include "exec/instructions/data/atomic.h"
#include "exec/instructions/data/memory.h"
#include "exec/instructions/data/move.h"
#include "exec/instructions/flow/call.h"
#include "exec/instructions/flow/control.h"
#include "exec/instructions/matrix/mma.h"
#include "exec/instructions/matrix/tiles.h"
#include "exec/instructions/matrix/wgmma.h"
#include "exec/instructions/matrix/wmma_memory.h"
#include "exec/instructions/sync/barriers.h"
#include "exec/instructions/sync/clusters.h"
#include "exec/instructions/sync/collectives.h"
#include "exec/instructions/texture/fetch.h"
#include "exec/instructions/texture/query.h"
#include "exec/instructions/texture/surface.h"

/* clang-format off */
static exec_family *const families[] = {
    exec_bind_arithmetic, exec_bind_atomic,
    exec_bind_barrier,
    exec_bind_call,
    exec_bind_cluster,
    exec_bind_collective,
    exec_bind_control,
    exec_bind_copy,
    exec_bind_mbarrier,
    
    exec_bind_memory,
    exec_bind_mma,
    exec_bind_move,
    exec_bind_surface,
    exec_bind_texture_fetch,
    exec_bind_texture_query,
    exec_bind_tensor_copy,
    exec_bind_tensor_map,
    exec_bind_tile,
    exec_bind_wgmma,
    exec_bind_wmma_memory,
};
/* clang-format on */

exec_binding exec_bind(const ir_form *form)
{
    exec_binding binding = {0};

    for (size_t i = 0; form->signature && !binding.routine && i < COUNT_OF(families); i++)
        binding = families[i](form);
    return binding;
}
