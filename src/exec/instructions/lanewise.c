#include "exec/instructions/lanewise.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

NOT_INLINED static void blend(void *to, const void *from, exec_cell cell, exec_lanes lanes)
{
    FOR_EACH_LANE(lane, lanes)
        exec_write_cell(to, 0, cell, lane, exec_read_cell(from, 0, cell, lane));
}

#ifdef __x86_64__
/* Takes the words whose sign bit is set in `signs`. */
__attribute__((target("avx2"))) static void take_avx2(float *to, const float *from, __m256i signs)
{
    _mm256_storeu_ps(to, _mm256_blendv_ps(_mm256_loadu_ps(to), _mm256_loadu_ps(from),
                                          _mm256_castsi256_ps(signs)));
}

__attribute__((target("avx2"))) static void blend_avx2(void *to, const void *from, exec_cell cell,
                                                       exec_lanes lanes)
{
    const __m256i bits = _mm256_set1_epi32((int)lanes);
    float *mine = to;
    const float *theirs = from;

    if (cell == EXEC_WORD) {
        const __m256i first = _mm256_sllv_epi32(bits, _mm256_set_epi32(0, 1, 2, 3, 4, 5, 6, 7));

        for (int i = 0; i < 4; i++)
            take_avx2(mine + 8 * i, theirs + 8 * i, _mm256_slli_epi32(first, 24 - 8 * i));
    } else {
        const __m256i first = _mm256_sllv_epi32(bits, _mm256_set_epi32(0, 0, 1, 1, 2, 2, 3, 3));

        for (int i = 0; i < 8; i++)
            take_avx2(mine + 8 * i, theirs + 8 * i, _mm256_slli_epi32(first, 28 - 4 * i));
    }
}
#endif

void exec_blend(const exec_warp *warp EXEC_UNUSED, void *to, const void *from, exec_cell cell,
                exec_lanes lanes)
{
#ifdef __x86_64__
    if (warp->launch->device->has_avx2) {
        blend_avx2(to, from, cell, lanes);
        return;
    }
#endif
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
