#include "exec/instructions/lanewise.h"

EXEC_INLINE void blend(void *to, const void *from, exec_cell cell, exec_lanes lanes)
{
    if (cell == EXEC_WORD) {
        FOR_ALL_LANES(lane)
        {
            const uint32_t taken = -exec_load_pred(&lanes, lane);

            exec_store_u32(
                to, lane, (exec_load_u32(from, lane) & taken) | (exec_load_u32(to, lane) & ~taken));
        }
        return;
    }
    FOR_ALL_LANES(lane)
    {
        const uint64_t taken = -(uint64_t)exec_load_pred(&lanes, lane);

        exec_store_u64(to, lane,
                       (exec_load_u64(from, lane) & taken) | (exec_load_u64(to, lane) & ~taken));
    }
}

#ifdef __x86_64__
__attribute__((target("avx2")))
#endif
static void
blend_avx2(void *to, const void *from, exec_cell cell, exec_lanes lanes)
{
    blend(to, from, cell, lanes);
}

void exec_blend(const exec_warp *warp, void *to, const void *from, exec_cell cell, exec_lanes lanes)
{
    if (warp->launch->device->has_avx2)
        blend_avx2(to, from, cell, lanes);
    else
        blend(to, from, cell, lanes);
}
