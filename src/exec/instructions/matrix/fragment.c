#include "exec/instructions/matrix/fragment.h"

#include <inttypes.h>

#include "exec/machine/meeting.h"
#include "exec/machine/observer.h"
#include "exec/machine/report.h"

matrix_shape matrix_shape_of(const isa_spelling *spelling)
{
    for (size_t i = 0; i < spelling->modifier_count; i++) {
        const isa_modifier_row *row = &isa_modifiers[spelling->modifiers[i]];

        if (row->text[1] == 'm' && row->numbers[1] > 0)
            return (matrix_shape){row->numbers[0], row->numbers[1], row->numbers[2]};
    }
    return (matrix_shape){0};
}

static unsigned registers_for(const matrix_factor *factor)
{
    return factor->lines * factor->line_words / EXEC_LANES;
}

/* The index of the word that lane 0 has in a register. Those of A alternate between the upper and
 * the lower 8 of 16 rows. */
static unsigned first_word(const matrix_factor *factor, matrix_side side, unsigned reg)
{
    const unsigned stacked = side == MATRIX_A && factor->lines > MATRIX_TILE ? 2 : 1;
    const unsigned across = factor->line_words / MATRIX_QUAD;
    const unsigned line = (reg / stacked / across * stacked + reg % stacked) * MATRIX_TILE;

    return line * factor->line_words + reg / stacked % across * MATRIX_QUAD;
}

void matrix_gather(const exec_warp *warp, const exec_operand *fragment, matrix_side side,
                   matrix_factor *factor)
{
    for (unsigned reg = 0; reg < registers_for(factor); reg++) {
        const exec_word *from = exec_words(warp, fragment->slots[reg]);
        uint32_t *to = &factor->words[first_word(factor, side, reg)];

        for (size_t line = 0; line < MATRIX_TILE; line++)
            memcpy(to + line * factor->line_words, from + line * MATRIX_QUAD,
                   MATRIX_QUAD * sizeof *to);
    }
}

void matrix_scatter(const exec_warp *warp, const exec_operand *fragment, matrix_side side,
                    const matrix_factor *factor)
{
    for (unsigned reg = 0; reg < fragment->count; reg++) {
        const uint32_t *from =
            &factor->words[first_word(factor, side, reg % registers_for(factor))];
        exec_word *to = exec_words(warp, fragment->slots[reg]);

        for (size_t line = 0; line < MATRIX_TILE; line++)
            memcpy(to + line * MATRIX_QUAD, from + line * factor->line_words,
                   MATRIX_QUAD * sizeof *to);
    }
}

bool matrix_converge(exec_warp *warp, exec_lanes lanes)
{
    lanes = exec_converge(warp, lanes);
    if (lanes && lanes != EXEC_ALL_LANES)
        exec_fault(warp, exec_first_lane(lanes), PTX_RUN_SYNC,
                   "'%s' needs a whole warp, but the lanes 0x%08" PRIx32
                   " have exited or do not exist",
                   exec_spelling(warp->op)->text, ~lanes);
    return lanes != 0;
}

void matrix_part(exec_warp *warp)
{
    exec_notify_sync(warp,
                     (exec_sync){.kind = EXEC_SYNC_MEET, .op = warp->op, .lanes = EXEC_ALL_LANES});
}
