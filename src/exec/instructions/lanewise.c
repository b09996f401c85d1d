#include "exec/instructions/lanewise.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

EXEC_INLINE void blend(void *to, const void *from, exec_cell cell, exec_lanes lanes)
{
    if (cell == EXEC_WORD) {
        FOR_ALL_LANES(lane) {
            const uint32_t taken = -exec_load_pred(&lanes, lane);

            exec_store_u32(
                to, lane, (exec_load_u32(from, lane) & taken) | (exec_load_u32(to, lane) & ~taken));
        }
        return;
    }
    FOR_ALL_LANES(lane) {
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

#ifdef __x86_64__
__attribute__((target("avx2"))) static void permute_avx2(void *to, const void *from,
                                                         const void *sources)
{
    __m256 values[4];

    for (int i = 0; i < 4; i++)
        values[i] = _mm256_loadu_ps((const float *)from + 8 * i);
    for (int i = 0; i < 4; i++) {
        const __m256i index = _mm256_loadu_si256((const __m256i *)sources + i);
        /* A blend goes by the sign bit. */
        const __m256 is_odd = _mm256_castsi256_ps(_mm256_slli_epi32(index, 28));
        const __m256 is_high = _mm256_castsi256_ps(_mm256_slli_epi32(index, 27));
        const __m256 low = _mm256_blendv_ps(_mm256_permutevar8x32_ps(values[0], index),
                                            _mm256_permutevar8x32_ps(values[1], index), is_odd);
        const __m256 high = _mm256_blendv_ps(_mm256_permutevar8x32_ps(values[2], index),
                                             _mm256_permutevar8x32_ps(values[3], index), is_odd);

        _mm256_storeu_ps((float *)to + 8 * i, _mm256_blendv_ps(low, high, is_high));
    }
}
#endif

void exec_permute(const exec_warp *warp EXEC_UNUSED, exec_word *to, const exec_word *from,
                  const uint32_t *sources)
{
    uint32_t values[EXEC_LANES];

#ifdef __x86_64__
    if (warp->launch->device->has_avx2) {
        permute_avx2(to, from, sources);
        return;
    }
#endif
    memcpy(values, from, sizeof values);
    for (size_t lane = 0; lane < EXEC_LANES; lane++)
        to[lane] = values[sources[lane]];
}
