/* Lanes of a warp that wait for each other, to do an instruction together. */
#ifndef PTX_EXEC_MACHINE_MEETING_H
#define PTX_EXEC_MACHINE_MEETING_H

#include "exec/machine/state.h"

/* For an `.aligned` instruction. Returns all the warp's live lanes once they are at the running op,
 * and they are then the running lanes. Until then it returns none, and `lanes` wait. */
exec_lanes exec_converge(exec_warp *warp, exec_lanes lanes);

/* Lanes that do a `.sync` collective together. They can be at different ops of one spelling. */
typedef struct exec_meeting {
    exec_lanes lanes;
    const exec_word *members; /* by lane: the mask that it names */
    bool is_whole;            /* for observers: all 32 are at one op, and name each other */
    uint32_t party_count;
    struct exec_party {
        const exec_op *op;
        exec_frame *frame;
        uint8_t *registers;
        exec_lanes lanes;
    } parties[EXEC_LANES];
    exec_word gathered_members[EXEC_LANES];
} exec_meeting;

/* For an op whose last operand is a member mask. Those of `lanes` whose members are not all there
 * wait. False if none can go on; else the caller does the instruction for the meeting's lanes, and
 * the parties that waited go on after their ops. */
bool exec_meet(exec_warp *warp, exec_lanes lanes, exec_meeting *meeting);

/* For the collectives without a mask, in which whichever lanes are there take part. */
void exec_meet_as_they_are(exec_warp *warp, exec_lanes lanes, exec_meeting *meeting);

#endif
