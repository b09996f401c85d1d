/* Ring buffers, whose addresses move on with each turn of a loop. The first turns are replayed,
 * with the bytes that each copy and each use has in them. */
#ifndef PTX_LINT_PROTOCOL_STAGES_H
#define PTX_LINT_PROTOCOL_STAGES_H

#include "lint/protocol/paths.h"
#include "lint/protocol/places.h"

typedef struct stage_query {
    const lint_paths *paths; /* which tell the commits and the waits */
    isa_completion kind;     /* only the `copies` that issue this count */
    const lint_places *copies, *uses;
} stage_query;

/* A use of a stage whose copy is in flight. Turns count from 0. */
typedef struct stage_clash {
    path_finding path;
    uint32_t copy_turn, use_turn;
} stage_clash;

typedef VECTOR(stage_clash) stage_clashes;

/* lint_find_hazards() for one copy, less the uses that lint_may_skip_turns(). */
path_findings lint_find_copy_hazards(lint_paths *paths, const path_query *query,
                                     const lint_places *uses);

/* One for each use that clashes. */
stage_clashes lint_find_stage_clashes(const stage_query *query);

void lint_note_turns(lint_context *lint, const stage_clash *clash);

#endif
