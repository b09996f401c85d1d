#include "exec/instructions/matrix/product.h"

#include "exec/numbers/native.h"

enum {
    MAX_A_ELEMENTS = 1024, /* that a warp stores */
    MAX_K = 128,
    MAX_TILES = 2 * MATRIX_MAX_LINES / MATRIX_TILE,
    TILE_ELEMENTS = MATRIX_TILE * MATRIX_TILE
};

static float value_of_code(isa_type type, unsigned bits, unsigned code)
{
    const number_format *format = number_format_of(type);

    if (!format)
        return (float)integer_value(code, bits, isa_type_kind_of(type) == ISA_KIND_SIGNED);
    /* In a byte of its own, an .e2m1 has two bits of padding below it. */
    code >>= type == ISA_TYPE_e2m1 && bits == 8 ? 2 : 0;
    return f32_from_bits((uint32_t)number_convert(&number_f32, format, code, NUMBER_NEAREST_EVEN));
}

matrix_input matrix_input_of(arena *memory, isa_type type, unsigned bits)
{
    float *values = bits > 1 && bits <= 8 ? ARENA_ARRAY(memory, float, 1U << bits) : NULL;

    for (unsigned code = 0; values && code < 1U << bits; code++)
        values[code] = value_of_code(type, bits, code);
    return (matrix_input){type, bits, values};
}

void matrix_size_factor(const matrix_product *product, matrix_side side, matrix_factor *factor)
{
    const bool is_halved = side == MATRIX_A && product->metadata;

    factor->lines = side == MATRIX_A ? product->shape.m : product->shape.n;
    factor->line_words = product->shape.k * product->inputs[side].bits / 32 >> is_halved;
}

static void decode(const matrix_input *input, const uint32_t *restrict words, size_t count,
                   double *restrict out)
{
    const unsigned bits = input->bits;

    switch (input->type) {
    case ISA_TYPE_f16:
        for (size_t i = 0; i < count; i++) {
            out[2 * i] = f16_to_f32(words[i]);
            out[2 * i + 1] = f16_to_f32(words[i] >> 16);
        }
        break;
    case ISA_TYPE_bf16:
        for (size_t i = 0; i < count; i++) {
            out[2 * i] = bf16_to_f32(words[i]);
            out[2 * i + 1] = bf16_to_f32(words[i] >> 16);
        }
        break;
    case ISA_TYPE_tf32:
        for (size_t i = 0; i < count; i++)
            out[i] = f32_from_bits(words[i] & ~(uint32_t)low_bits(number_tf32.padding_bits));
        break;
    default:
        for (size_t i = 0; i < count; i++) {
            for (unsigned at = 0; at < 32; at += bits)
                *out++ = input->values[words[i] >> at & ((1U << bits) - 1)];
        }
    }
}

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): it does not see that a shape's counts
 * agree, and to clear the largest shape's room would cost more than a product. */

/* Of each quad of lanes, a pair has the factors for two rows of A, and one lane those for a column
 * of B. */
static void scale_lines(const exec_warp *warp, const matrix_scales *scales, matrix_side side,
                        double *values, unsigned lines, unsigned length)
{
    for (unsigned line = 0; line < lines; line++) {
        const unsigned quad = line % MATRIX_TILE * MATRIX_QUAD;
        const unsigned thread = (unsigned)exec_get(warp, scales->thread, 0, quad);
        const unsigned lane =
            quad + (side == MATRIX_A ? 2 * thread + line / MATRIX_TILE : thread) % MATRIX_QUAD;
        const uint64_t bytes =
            exec_get(warp, scales->data, 0, lane) >> exec_get(warp, scales->byte, 0, lane) % 4 * 8;

        for (unsigned i = 0; i < length; i++)
            *values++ *= scales->input.values[bytes >> i * scales->parts / length * 8 & 0xff];
    }
}

/* PTX ISA, "Matrix fragments for multiply-accumulate operation with sparse matrix A". The metadata
 * of a row is a list of indexes of 2 bits. Where elements have 16 bits or more, a lane has 8 of
 * them for each of two rows; else it has 16 for one row. */
static unsigned sparse_index(const exec_warp *warp, const matrix_product *product,
                             unsigned line_words, unsigned row, unsigned i)
{
    const bool is_wide = product->inputs[MATRIX_A].bits >= 16;
    const unsigned lower = row / MATRIX_TILE;
    const unsigned thread = is_wide ? product->selector * (line_words / MATRIX_QUAD) + i / 8
                                    : 2 * (product->selector + i / 16) + lower;
    const unsigned lane = row % MATRIX_TILE * MATRIX_QUAD + thread % MATRIX_QUAD;

    return exec_get(warp, product->metadata, 0, lane) >>
               2 * (is_wide ? 8 * lower + i % 8 : i % 16) &
           3;
}

/* Two indexes choose two of four units. A unit is an element; but it is half of a .tf32, and a pair
 * of elements of 4 bits. */
static void find_columns(const exec_warp *warp, const matrix_product *product, unsigned line_words,
                         uint8_t *columns)
{
    const unsigned bits = product->inputs[MATRIX_A].bits;
    const unsigned unit_bits = bits >= 16 ? 16 : 8;

    for (unsigned row = 0; row < product->shape.m; row++) {
        for (unsigned at = 0; at < 32 * line_words; at += bits) {
            const unsigned i = at / unit_bits;
            const unsigned unit = i / 2 * 4 + sparse_index(warp, product, line_words, row, i);

            *columns++ = (uint8_t)((unit * unit_bits + at % unit_bits) / bits);
        }
    }
}

/* A tile of an accumulator, by row, which is also by lane. */
typedef struct tile {
    double sums[TILE_ELEMENTS];
} tile;

/* Adds to one row of a tile. `b` has the tile's columns side by side. */
NUMBER_INLINE void add_row(double *restrict sums, const double *a, const uint8_t *columns,
                           size_t length, const double (*b)[MATRIX_TILE])
{
    double row[MATRIX_TILE];

    memcpy(row, sums, sizeof row);
    for (size_t i = 0; i < length; i++) {
        const double *across = b[columns ? columns[i] : i];

#pragma GCC unroll 8
        for (size_t n = 0; n < MATRIX_TILE; n++)
            row[n] += a[i] * across[n];
    }
    memcpy(sums, row, sizeof row);
}

static void add_products(const exec_warp *warp, const matrix_product *product,
                         const matrix_factor *a, const matrix_factor *b, tile *tiles)
{
    const unsigned m = product->shape.m, k = product->shape.k;
    const size_t stored = product->metadata ? k / 2 : k;
    double rows[MAX_A_ELEMENTS], lines[MATRIX_TILE * MAX_K], across[MAX_K][MATRIX_TILE];
    uint8_t columns[MAX_A_ELEMENTS];

    decode(&product->inputs[MATRIX_A], a->words, (size_t)m * a->line_words, rows);
    for (size_t i = 0; product->negates && i < m * stored; i++)
        rows[i] = -rows[i];
    if (product->scales[MATRIX_A].data)
        scale_lines(warp, &product->scales[MATRIX_A], MATRIX_A, rows, m, (unsigned)stored);
    if (product->metadata)
        find_columns(warp, product, a->line_words, columns);

    for (size_t n = 0; n < product->shape.n; n += MATRIX_TILE, tiles += m / MATRIX_TILE) {
        decode(&product->inputs[MATRIX_B], &b->words[n * b->line_words],
               (size_t)MATRIX_TILE * b->line_words, lines);
        if (product->scales[MATRIX_B].data)
            scale_lines(warp, &product->scales[MATRIX_B], MATRIX_B, lines, MATRIX_TILE, k);
        for (size_t i = 0; i < k; i++) {
            for (size_t line = 0; line < MATRIX_TILE; line++)
                across[i][line] = lines[line * k + i];
        }
        for (size_t row = 0; row < m; row++) {
            double *sums = &tiles[row / MATRIX_TILE].sums[row % MATRIX_TILE * MATRIX_TILE];
            const double(*b_rows)[MATRIX_TILE] = (const double(*)[MATRIX_TILE])across;

            if (product->metadata)
                add_row(sums, &rows[row * stored], &columns[row * stored], stored, b_rows);
            else
                add_row(sums, &rows[row * stored], NULL, stored, b_rows);
        }
    }
}

static void add_bit_counts(const matrix_product *product, const matrix_factor *a,
                           const matrix_factor *b, tile *tiles)
{
    for (size_t row = 0; row < a->lines; row++) {
        for (size_t n = 0; n < b->lines; n++) {
            const uint32_t *x = &a->words[row * a->line_words], *y = &b->words[n * b->line_words];
            tile *to = &tiles[n / MATRIX_TILE * (a->lines / MATRIX_TILE) + row / MATRIX_TILE];
            int count = 0;

            for (size_t i = 0; i < a->line_words; i++)
                count += __builtin_popcount(product->differs ? x[i] ^ y[i] : x[i] & y[i]);
            to->sums[row % MATRIX_TILE * MATRIX_TILE + n % MATRIX_TILE] += count;
        }
    }
}

/* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */

NUMBER_INLINE double widen(uint32_t word, isa_type type, unsigned element)
{
    if (type == ISA_TYPE_f16)
        return f16_to_f32(word >> element % 2 * 16);
    return type == ISA_TYPE_s32 ? (double)(int32_t)word : f32_from_bits(word);
}

double matrix_accumulated(const exec_warp *warp, const exec_operand *c, isa_type type,
                          unsigned element, unsigned lane)
{
    return widen((uint32_t)exec_get(warp, c, element >> (type == ISA_TYPE_f16), lane), type,
                 element);
}

uint32_t matrix_round(double sum, isa_type type, bool saturates)
{
    if (type == ISA_TYPE_s32)
        return (uint32_t)(int64_t)(saturates ? fmin(fmax(sum, INT32_MIN), INT32_MAX) : sum);
    if (saturates) {
        const double most = type == ISA_TYPE_f16 ? 65504 : FLT_MAX;

        sum = isnan(sum) ? 0 : fmin(fmax(sum, -most), most);
    }
    return type == ISA_TYPE_f16 ? f16_from_f32(f32_sticky_sum(sum, -0.0))
                                : f32_bits(f32_canonical((float)sum));
}

static void read_tile(const exec_warp *warp, const matrix_product *product, size_t index,
                      exec_lanes adding, double *restrict sums)
{
    const isa_type type = product->c_type;
    const exec_slot *slots = &product->c->slots[type == ISA_TYPE_f16 ? index : 2 * index];
    const exec_word *even = exec_words(warp, slots[0]);
    const exec_word *odd = exec_words(warp, slots[type != ISA_TYPE_f16]);

    for (size_t lane = 0; lane < EXEC_LANES; lane++) {
        sums[2 * lane] = widen(even[lane], type, 0);
        sums[2 * lane + 1] = widen(odd[lane], type, 1);
    }
    FOR_EACH_LANE(lane, ~adding)
        sums[2 * (size_t)lane] = sums[2 * lane + 1] = 0;
}

static void write_tile(const exec_warp *warp, const matrix_product *product, size_t index,
                       const double *restrict sums)
{
    const isa_type type = product->d_type;
    uint32_t bits[TILE_ELEMENTS];

    if (type == ISA_TYPE_f32 && !product->saturates) {
        for (size_t i = 0; i < TILE_ELEMENTS; i++)
            bits[i] = f32_bits(f32_canonical((float)sums[i]));
    } else {
        for (size_t i = 0; i < TILE_ELEMENTS; i++)
            bits[i] = matrix_round(sums[i], type, product->saturates);
    }
    if (type == ISA_TYPE_f16) {
        exec_word *pairs = exec_words(warp, product->d->slots[index]);

        for (size_t lane = 0; lane < EXEC_LANES; lane++)
            pairs[lane] = bits[2 * lane] | bits[2 * lane + 1] << 16;
        return;
    }
    for (size_t half = 0; half < 2; half++) {
        exec_word *words = exec_words(warp, product->d->slots[2 * index + half]);

        for (size_t lane = 0; lane < EXEC_LANES; lane++)
            words[lane] = bits[2 * lane + half];
    }
}

void matrix_multiply(const exec_warp *warp, const matrix_product *product, const matrix_factor *a,
                     const matrix_factor *b, exec_lanes adding)
{
    const size_t count = product->shape.m * product->shape.n / TILE_ELEMENTS;
    tile tiles[MAX_TILES];

    for (size_t i = 0; i < count; i++)
        read_tile(warp, product, i, adding, tiles[i].sums);
    if (product->inputs[MATRIX_A].bits == 1)
        add_bit_counts(product, a, b, tiles);
    else
        add_products(warp, product, a, b, tiles);
    for (size_t i = 0; i < count; i++)
        write_tile(warp, product, i, tiles[i].sums);
}
