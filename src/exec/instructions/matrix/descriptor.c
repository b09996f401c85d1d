#include "exec/instructions/matrix/descriptor.h"

#include "exec/async/operation.h"
#include "exec/async/spots.h"
#include "exec/async/swizzle.h"

enum {
    CHUNK = EXEC_SWIZZLE_CHUNK,
    CHUNK_WORDS = CHUNK / sizeof(uint32_t),
    CHUNK_HALVES = CHUNK / sizeof(uint16_t),
    ADDRESS_MASK = 0x3ffff
};

/* Memory is made of atoms, each of 8 rows of `width` bytes. A row runs along k, unless the factor
 * is transposed. */
typedef struct reader {
    exec_async *async;
    exec_finder finder;
    uint32_t start, swizzle, phase, width;
    uint32_t down,
        across; /* from an atom to that with the next rows, and to that with more of these */
} reader;

static uint32_t offset_field(uint64_t descriptor, unsigned at)
{
    return (uint32_t)(descriptor >> at << 4) & ADDRESS_MASK;
}

static reader reader_for(exec_async *async, uint64_t descriptor, bool is_transposed)
{
    static const uint32_t swizzles[] = {0, 128, 64, 32};
    const uint32_t swizzle = swizzles[descriptor >> 62];
    const uint32_t leading = offset_field(descriptor, 16), stride = offset_field(descriptor, 32);
    const bool swaps = is_transposed && !swizzle;

    return (reader){.async = async,
                    .finder = {.space = ISA_SPACE_SHARED, .direction = EXEC_READ, .alignment = 1},
                    .start = offset_field(descriptor, 0),
                    .swizzle = swizzle,
                    .phase = descriptor >> 49 & 7,
                    .width = swizzle ? swizzle : CHUNK,
                    .down = swaps ? leading : stride,
                    .across = swaps ? stride : leading};
}

static inline const uint8_t *read_chunk(reader *it, uint32_t row, uint32_t chunk)
{
    const uint32_t byte = chunk * CHUNK;
    const uint32_t address =
        it->start + row / MATRIX_TILE * it->down + row % MATRIX_TILE * it->width +
        (byte >> __builtin_ctz(it->width)) * it->across + (byte & (it->width - 1));
    exec_warp *warp = it->async->warp;
    const exec_spot spot = exec_find_spot(
        warp, &it->finder, 0, exec_swizzle(address & ADDRESS_MASK, it->swizzle, it->phase), CHUNK);

    if (warp->launch->observer_count > 0)
        exec_add_transfer(it->async, (exec_transfer){.from = spot, .bytes = CHUNK});
    return exec_spot_bytes(spot);
}

/* It takes the chunks that lie together one after the other, so that they make few transfers. */
static void read_along_k(reader *it, unsigned first_line, matrix_factor *factor)
{
    const unsigned chunks = factor->line_words / CHUNK_WORDS, of_atom = it->width / CHUNK;

    for (unsigned first = 0; first < chunks; first += of_atom) {
        for (size_t line = 0; line < factor->lines; line++) {
            for (size_t chunk = first; chunk < exec_min(first + of_atom, chunks); chunk++)
                memcpy(&factor->words[line * factor->line_words + chunk * CHUNK_WORDS],
                       read_chunk(it, first_line + (uint32_t)line, (uint32_t)chunk), CHUNK);
        }
    }
}

static void read_across_k(reader *it, unsigned first_line, matrix_factor *factor)
{
    const size_t length = 2 * (size_t)factor->line_words, half = sizeof(uint16_t);

    for (unsigned k = 0; k < length; k++) {
        for (unsigned line = 0; line < factor->lines; line += CHUNK_HALVES) {
            const uint8_t *from = read_chunk(it, k, (first_line + line) / CHUNK_HALVES);

            for (size_t i = 0; i < CHUNK_HALVES; i++)
                memcpy((uint8_t *)factor->words + ((line + i) * length + k) * half, from + i * half,
                       half);
        }
    }
}

void matrix_read_described(exec_async *async, uint64_t descriptor, bool is_transposed,
                           unsigned first_line, matrix_factor *factor)
{
    reader it = reader_for(async, descriptor, is_transposed);

    if (is_transposed)
        read_across_k(&it, first_line, factor);
    else
        read_along_k(&it, first_line, factor);
}
