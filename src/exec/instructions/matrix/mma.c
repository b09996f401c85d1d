/* PTX ISA, "Warp Level Matrix Multiply-Accumulate Instructions": mma, mma.sp and wmma.mma. */
#include "exec/instructions/matrix/mma.h"

#include "exec/instructions/matrix/product.h"
#include "exec/numbers/native.h"

/* The operands that all forms start with. */
enum {
    D,
    A,
    B,
    C
};

ROUTINE(multiply)
{
    matrix_factor a, b;

    if (!matrix_converge(warp, lanes))
        return;
    matrix_size_factor(op->data, MATRIX_A, &a);
    matrix_size_factor(op->data, MATRIX_B, &b);
    matrix_gather(warp, &op->operands[A], MATRIX_A, &a);
    matrix_gather(warp, &op->operands[B], MATRIX_B, &b);
    matrix_multiply(warp, op->data, &a, &b, EXEC_ALL_LANES);
}

static uint64_t fused(uint64_t a, uint64_t b, uint64_t c, number_rounding rounding)
{
    if (rounding == NUMBER_NEAREST_EVEN) {
        const double x = f64_from_bits(a), y = f64_from_bits(b), z = f64_from_bits(c);

        return f64_bits(f64_result(fma(x, y, z), x, y, z));
    }

    const number product =
        number_multiply(number_decode(&number_f64, a), number_decode(&number_f64, b));

    return number_encode(&number_f64, number_add(product, number_decode(&number_f64, c), rounding),
                         rounding);
}

/* The fragments are as in fragment.h, with words of 64 bits. Each step is an `fma`. */
ROUTINE(multiply_doubles)
{
    const matrix_shape shape = ((const matrix_product *)op->data)->shape;
    const number_rounding rounding = number_rounding_of(exec_spelling(op)->rounding);
    const unsigned tiles = shape.m / MATRIX_TILE;
    uint64_t sums[4][EXEC_LANES];

    if (!matrix_converge(warp, lanes))
        return;
    for (unsigned i = 0; i < 2 * tiles; i++) {
        for (unsigned lane = 0; lane < EXEC_LANES; lane++) {
            const unsigned row = lane / MATRIX_QUAD, column = lane % MATRIX_QUAD * 2 + i % 2;
            uint64_t sum = exec_get(warp, &op->operands[C], i, lane);

            for (unsigned k = 0; k < shape.k; k++)
                sum = fused(exec_get(warp, &op->operands[A], k / MATRIX_QUAD * tiles + i / 2,
                                     row * MATRIX_QUAD + k % MATRIX_QUAD),
                            exec_get(warp, &op->operands[B], k / MATRIX_QUAD,
                                     column * MATRIX_QUAD + k % MATRIX_QUAD),
                            sum, rounding);
            sums[i][lane] = sum;
        }
    }
    for (unsigned i = 0; i < 2 * tiles; i++)
        memcpy(exec_longs(warp, op->operands[D].slots[i]), sums[i], sizeof sums[i]);
}

/* Element k of a line of `.m8n8k4`, in the product whose lanes are `quad` to `quad` + 3 and the
 * four 16 above those. A lane has either a whole line, or one element of four. */
static double volta_input(const exec_warp *warp, const exec_operand *fragment, bool has_whole_line,
                          unsigned quad, unsigned line, unsigned k)
{
    const unsigned lane = quad + line / 4 * 16 + (has_whole_line ? line % 4 : k);

    return matrix_accumulated(warp, fragment, ISA_TYPE_f16, has_whole_line ? k : line % 4, lane);
}

typedef struct volta_holder {
    unsigned element, lane;
} volta_holder;

static volta_holder volta_accumulator(isa_type type, unsigned quad, unsigned row, unsigned column)
{
    const unsigned first = quad + row / 4 * 16;

    if (type == ISA_TYPE_f16)
        return (volta_holder){column, first + row % 4};
    return (volta_holder){(column & 5) | (row & 2), first + (row & 1) + (column & 2)};
}

/* PTX ISA, "Matrix Fragments for mma.m8n8k4 with .f16 floating point type": four products at once.
 * `mode` has a bit for each side whose lanes have whole lines. */
ROUTINE(multiply_as_volta)
{
    const matrix_product *product = op->data;
    const unsigned is_half = product->d_type == ISA_TYPE_f16;
    uint32_t results[MATRIX_TILE][EXEC_LANES] = {{0}};

    if (!matrix_converge(warp, lanes))
        return;
    for (unsigned i = 0; i < 4 * MATRIX_TILE * MATRIX_TILE; i++) {
        const unsigned quad = i / 64 * 4, row = i / 8 % 8, column = i % 8;
        const volta_holder c = volta_accumulator(product->c_type, quad, row, column);
        const volta_holder d = volta_accumulator(product->d_type, quad, row, column);
        double sum = matrix_accumulated(warp, product->c, product->c_type, c.element, c.lane);

        for (unsigned k = 0; k < 4; k++)
            sum += volta_input(warp, &op->operands[A], op->mode >> MATRIX_A & 1, quad, row, k) *
                   volta_input(warp, &op->operands[B], op->mode >> MATRIX_B & 1, quad, column, k);
        results[d.element >> is_half][d.lane] |= matrix_round(sum, product->d_type, false)
                                                 << (d.element & is_half) * 16;
    }
    for (unsigned i = 0; i < product->d->count; i++)
        memcpy(exec_words(warp, product->d->slots[i]), results[i], sizeof results[i]);
}

static uint32_t volta_mode(const isa_spelling *spelling)
{
    uint32_t mode = 0, side = MATRIX_A;

    for (size_t i = 0; i < spelling->modifier_count; i++) {
        const isa_modifier layout = spelling->modifiers[i];

        if (layout == ISA_MOD_row || layout == ISA_MOD_col) {
            mode |= (uint32_t)(layout == (side == MATRIX_A ? ISA_MOD_row : ISA_MOD_col)) << side;
            side++;
        }
    }
    return mode;
}

static void prepare_scales(arena *memory, const exec_op *op, matrix_product *product)
{
    static const char *const names[][3] = {{"scale_a", "byte_a", "thread_a"},
                                           {"scale_b", "byte_b", "thread_b"}};
    const isa_spelling *spelling = exec_spelling(op);
    unsigned parts = isa_has(spelling, ISA_MOD_kind_mxf8f6f4) ? 1 : 2;

    if (isa_has(spelling, ISA_MOD_scale_vec_4X))
        parts = 4;
    for (size_t side = MATRIX_A; side <= MATRIX_B; side++)
        product->scales[side] = (matrix_scales){
            exec_operand_named(op, names[side][0]), exec_operand_named(op, names[side][1]),
            exec_operand_named(op, names[side][2]), matrix_input_of(memory, spelling->types[4], 8),
            parts};
}

static void prepare_product(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    const bool omits_inputs = spelling->type_count == 2; /* `wmma` does so for .f16 */
    const bool pads =
        isa_has(spelling, ISA_MOD_kind_f8f6f4) || isa_has(spelling, ISA_MOD_kind_mxf8f6f4);
    matrix_product *product = ARENA_NEW(with->memory, matrix_product);

    product->shape = matrix_shape_of(spelling);
    for (size_t side = MATRIX_A; side <= MATRIX_B; side++) {
        const isa_type type = omits_inputs ? ISA_TYPE_f16 : spelling->types[1 + side];

        product->inputs[side] = matrix_input_of(with->memory, type, pads ? 8 : isa_type_bits(type));
    }
    product->d_type = spelling->types[0];
    product->c_type = spelling->types[omits_inputs ? 1 : 3];
    product->d = &op->operands[D];
    product->c = &op->operands[C];
    product->metadata = exec_operand_named(op, "metadata");
    product->selector = product->metadata ? (unsigned)exec_operand_named(op, "selector")->value : 0;
    product->saturates = isa_has(spelling, ISA_MOD_satfinite);
    product->differs = isa_has(spelling, ISA_MOD_xor);
    if (isa_has(spelling, ISA_MOD_block_scale))
        prepare_scales(with->memory, op, product);
    op->data = product;
}

exec_binding exec_bind_mma(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    if (spelling->work_class != ISA_CLASS_matrix ||
        (spelling->opcode != ISA_OP_mma && spelling->opcode != ISA_OP_wmma))
        return (exec_binding){0};
    if (spelling->types[0] == ISA_TYPE_f64)
        return (exec_binding){.routine = &multiply_doubles, .prepare = prepare_product};
    if (isa_has(spelling, ISA_MOD_m8n8k4))
        return (exec_binding){.routine = &multiply_as_volta,
                              .mode = volta_mode(spelling),
                              .prepare = prepare_product};
    return (exec_binding){.routine = &multiply, .prepare = prepare_product};
}
