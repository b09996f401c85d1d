/* PTX ISA, "Warp-level matrix load instruction: ldmatrix", stmatrix and movmatrix. Each of the
 * first lanes gives the address of a row of 16 bytes. */
#include "exec/instructions/matrix/tiles.h"

#include "exec/async/spots.h"
#include "exec/instructions/matrix/fragment.h"
#include "exec/numbers/integer.h"

enum {
    ROW_BYTES = 16,
    REGISTER_BYTES = EXEC_LANES * sizeof(exec_word)
};

/* How registers hold the rows; the `mode` of an op. */
typedef enum arrangement {
    BY_ROW,
    HALVES_BY_COLUMN,    /* `.m8n8.trans` */
    BYTES_BY_COLUMN,     /* `.m16n16.trans` */
    BYTE_PAIRS_BY_COLUMN /* `.m16n8.trans` */
} arrangement;

typedef struct tile_byte {
    unsigned row, column;
} tile_byte;

/* Which byte of the rows a lane has in a byte of a register. */
EXEC_INLINE tile_byte locate(arrangement how, unsigned reg, unsigned lane, unsigned byte)
{
    const unsigned quad = lane / MATRIX_QUAD, member = lane % MATRIX_QUAD;

    switch (how) {
    case BY_ROW:
        return (tile_byte){8 * reg + quad, 4 * member + byte};
    case HALVES_BY_COLUMN:
        return (tile_byte){8 * reg + 2 * member + byte / 2, 2 * quad + byte % 2};
    case BYTES_BY_COLUMN:
        return (tile_byte){reg / 2 * 16 + 4 * member + byte, reg % 2 * 8 + quad};
    default:
        return (tile_byte){8 * reg + 2 * member + byte % 2, byte / 2 * 8 + quad};
    }
}

/* Moves `run` bytes at a time, which must stay together. */
EXEC_INLINE void move_register(uint8_t *cells, uint8_t *const rows[], unsigned reg, bool loads,
                               arrangement how, unsigned run)
{
    for (unsigned at = 0; at < REGISTER_BYTES; at += run) {
        const tile_byte byte = locate(how, reg, at / 4, at % 4);
        uint8_t *held = rows[byte.row] + byte.column;

        memcpy(loads ? cells + at : held, loads ? held : cells + at, run);
    }
}

static void move_registers(const exec_warp *warp, const exec_operand *fragment,
                           uint8_t *const rows[], bool loads, arrangement how)
{
    for (unsigned reg = 0; reg < fragment->count; reg++) {
        uint8_t *cells = warp->registers + fragment->slots[reg];

        if (how == BY_ROW)
            move_register(cells, rows, reg, loads, BY_ROW, ROW_BYTES);
        else if (how == HALVES_BY_COLUMN)
            move_register(cells, rows, reg, loads, HALVES_BY_COLUMN, 2);
        else
            move_register(cells, rows, reg, loads, how, 1);
    }
}

/* Returns how many there are. */
static unsigned find_rows(exec_warp *warp, const exec_operand *address, uint8_t *rows[EXEC_LANES])
{
    const unsigned count = address->description->access.lanes;
    exec_access access = exec_access_of(address);
    uint64_t addresses[EXEC_LANES];

    access.space = ISA_SPACE_SHARED;
    for (unsigned lane = 0; lane < count; lane++)
        addresses[lane] = exec_shared_address(warp, address, lane);
    exec_locate(warp, &access, (exec_lanes)low_bits(count), addresses, rows);
    return count;
}

/* Gives each of a row's 16 packed elements the low bits of a byte. */
static void unpack(const uint8_t *packed, unsigned bits, uint8_t row[ROW_BYTES])
{
    for (unsigned i = 0, at = 0; i < ROW_BYTES; i++, at += bits)
        row[i] = (uint8_t)((packed[at / 8] | (unsigned)packed[at / 8 + 1] << 8) >> at % 8 &
                           ((1U << bits) - 1));
}

ROUTINE(load)
{
    uint8_t *rows[EXEC_LANES];

    if (!matrix_converge(warp, lanes))
        return;
    find_rows(warp, &op->operands[1], rows);
    move_registers(warp, &op->operands[0], rows, true, op->mode);
    matrix_part(warp);
}

ROUTINE(load_packed)
{
    const unsigned bits = isa_has(exec_spelling(op), ISA_MOD_b6x16_p32) ? 6 : 4;
    uint8_t *rows[EXEC_LANES], unpacked[EXEC_LANES][ROW_BYTES];

    if (!matrix_converge(warp, lanes))
        return;
    for (unsigned i = find_rows(warp, &op->operands[1], rows); i-- > 0;) {
        unpack(rows[i], bits, unpacked[i]);
        rows[i] = unpacked[i];
    }
    move_registers(warp, &op->operands[0], rows, true, op->mode);
    matrix_part(warp);
}

ROUTINE(store)
{
    uint8_t *rows[EXEC_LANES];

    if (!matrix_converge(warp, lanes))
        return;
    find_rows(warp, &op->operands[0], rows);
    move_registers(warp, &op->operands[1], rows, false, op->mode);
    matrix_part(warp);
}

ROUTINE(transpose)
{
    uint8_t *rows[MATRIX_TILE], tile[MATRIX_TILE][ROW_BYTES];

    if (!matrix_converge(warp, lanes))
        return;
    memcpy(tile, exec_words(warp, op->slots[1]), sizeof tile);
    for (size_t i = 0; i < MATRIX_TILE; i++)
        rows[i] = tile[i];
    move_register(warp->registers + op->slots[0], rows, 0, true, HALVES_BY_COLUMN, 2);
}

static arrangement arrangement_of(const isa_spelling *spelling)
{
    if (!isa_has(spelling, ISA_MOD_trans))
        return BY_ROW;
    if (isa_has(spelling, ISA_MOD_m8n8))
        return HALVES_BY_COLUMN;
    return isa_has(spelling, ISA_MOD_m16n16) ? BYTES_BY_COLUMN : BYTE_PAIRS_BY_COLUMN;
}

exec_binding exec_bind_tile(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    switch (spelling->opcode) {
    case ISA_OP_ldmatrix:
        if (isa_has(spelling, ISA_MOD_s4))
            return (exec_binding){0};
        return (exec_binding){.routine = isa_has(spelling, ISA_MOD_b8x16) ? &load_packed : &load,
                              .mode = arrangement_of(spelling)};
    case ISA_OP_stmatrix:
        return (exec_binding){.routine = &store, .mode = arrangement_of(spelling)};
    case ISA_OP_movmatrix:
        return (exec_binding){.routine = &transpose};
    default:
        return (exec_binding){0};
    }
}
