/* PTX ISA, "Matrix Storage for WMMA". In memory a matrix is a list of runs: its rows or its
 * columns. For observers, lane i touches run i. */
#include "exec/instructions/matrix/wmma_memory.h"

#include <inttypes.h>

#include "exec/instructions/matrix/fragment.h"
#include "exec/machine/access.h"
#include "exec/machine/report.h"
#include "exec/numbers/integer.h"

/* The `data` of an op. The matrix has `lines` as in fragment.h; those of C and D are rows. */
typedef struct storage {
    const exec_operand *address, *fragment, *stride;
    unsigned lines, line_length, bits;
    bool is_crosswise; /* runs cross the lines */
    bool is_accumulator;
    matrix_side side;
} storage;

static uint64_t run_bytes(const storage *it)
{
    return it->address->description->access.row_bytes;
}

static void require_uniform(exec_warp *warp, const exec_operand *operand, const char *what)
{
    for (unsigned lane = 1; lane < EXEC_LANES; lane++) {
        if (exec_get(warp, operand, 0, lane) != exec_get(warp, operand, 0, 0))
            exec_fault(warp, lane, PTX_RUN_SYNC, "all lanes of '%s' must give the same %s",
                       exec_spelling(warp->op)->text, what);
    }
}

static uint64_t stride_bytes(exec_warp *warp, const storage *it, uint64_t grain)
{
    if (!it->stride)
        return run_bytes(it);
    require_uniform(warp, it->stride, "stride");

    const uint64_t stride = (uint32_t)exec_get(warp, it->stride, 0, 0);

    if (stride * it->bits % (8 * grain) != 0)
        exec_fault(warp, 0, PTX_RUN_MISALIGNED,
                   "the stride of %" PRIu64 " elements is not a multiple of %" PRIu64 " bytes",
                   stride, grain);
    return stride * it->bits / 8;
}

static void find_runs(exec_warp *warp, const storage *it, uint8_t *runs[EXEC_LANES])
{
    const isa_access *how = &it->address->description->access;
    const uint64_t start = exec_address(warp, it->address, 0);
    exec_access access = exec_access_of(it->address);
    uint64_t addresses[EXEC_LANES];

    require_uniform(warp, it->address, "address");
    access.bytes = run_bytes(it);
    access.alignment = exec_min(access.alignment, access.bytes);
    access.is_unobserved = true;
    exec_locate_one(warp, &access, 0, start);
    access.alignment = isa_stride_grain(how);
    access.is_unobserved = false;

    const uint64_t stride = stride_bytes(warp, it, access.alignment);

    for (unsigned i = 0; i < how->rows; i++)
        addresses[i] = start + i * stride;
    exec_locate(warp, &access, (exec_lanes)low_bits(how->rows), addresses, runs);
}

/* Elements of less than a byte are never crosswise. */
static uint8_t *element_at(const storage *it, uint8_t *const runs[], size_t line, size_t index)
{
    return it->is_crosswise ? runs[index] + line * it->bits / 8 : runs[line] + index * it->bits / 8;
}

static void load_factor(const exec_warp *warp, const storage *it, uint8_t *const runs[])
{
    const size_t step = it->is_crosswise ? 1 : it->line_length, bytes = step * it->bits / 8;
    matrix_factor factor;
    uint8_t *to = (uint8_t *)factor.words;

    factor.lines = it->lines;
    factor.line_words = it->line_length * it->bits / 32;
    for (size_t line = 0; line < it->lines; line++) {
        for (size_t i = 0; i < it->line_length; i += step, to += bytes)
            memcpy(to, element_at(it, runs, line, i), bytes);
    }
    matrix_scatter(warp, it->fragment, it->side, &factor);
}

static void load_doubles(const exec_warp *warp, const storage *it, uint8_t *const runs[])
{
    for (unsigned lane = 0; lane < EXEC_LANES; lane++)
        memcpy(&exec_longs(warp, it->fragment->slots[0])[lane],
               element_at(it, runs, lane / MATRIX_QUAD, lane % MATRIX_QUAD), sizeof(double));
}

static void move_accumulator(const exec_warp *warp, const storage *it, uint8_t *const runs[],
                             bool loads)
{
    const size_t bytes = it->bits / 8;
    const size_t cell = it->fragment->cell, per_register = it->bits == 16 ? 2 : 1;

    for (size_t i = 0; i < it->fragment->count * per_register; i++) {
        uint8_t *cells = warp->registers + it->fragment->slots[i / per_register];
        const size_t row = i / 2 * MATRIX_TILE; /* as if the tiles were one column */
        const size_t top = row & (it->lines - 1),
                     left = (row >> __builtin_ctz(it->lines)) * MATRIX_TILE;

        for (size_t lane = 0; lane < EXEC_LANES; lane++) {
            uint8_t *own = cells + lane * cell + i % per_register * bytes;
            uint8_t *held = element_at(it, runs, top + lane / MATRIX_QUAD,
                                       left + lane % MATRIX_QUAD * 2 + i % 2);

            memcpy(loads ? own : held, loads ? held : own, bytes);
        }
    }
}

ROUTINE(move_matrix)
{
    const storage *it = op->data;
    uint8_t *runs[EXEC_LANES];

    if (!matrix_converge(warp, lanes))
        return;
    find_runs(warp, it, runs);
    if (it->is_accumulator)
        move_accumulator(warp, it, runs, it->fragment->is_written);
    else if (it->fragment->cell == EXEC_LONG)
        load_doubles(warp, it, runs);
    else
        load_factor(warp, it, runs);
    matrix_part(warp);
}

static void prepare_storage(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    const matrix_shape shape = matrix_shape_of(spelling);
    const bool is_b = isa_has(spelling, ISA_MOD_b);
    storage *it = ARENA_NEW(with->memory, storage);

    it->address = exec_operand_named(op, "p");
    it->fragment = exec_operand_named(op, "r");
    it->stride = exec_operand_named(op, "stride");
    it->is_accumulator = !is_b && !isa_has(spelling, ISA_MOD_a);
    it->side = is_b ? MATRIX_B : MATRIX_A;
    it->lines = is_b ? shape.n : shape.m;
    it->line_length = it->is_accumulator ? shape.n : shape.k;
    it->bits = isa_type_bits(spelling->types[0]);
    it->is_crosswise = isa_has(spelling, is_b ? ISA_MOD_row : ISA_MOD_col);
    op->data = it;
}

exec_binding exec_bind_wmma_memory(const ir_form *form)
{
    if (form->spelling->opcode != ISA_OP_wmma || form->spelling->work_class == ISA_CLASS_matrix)
        return (exec_binding){0};
    return (exec_binding){.routine = &move_matrix, .prepare = prepare_storage};
}
