/* Questions about what comes before what. */
#ifndef PTX_LINT_PATHS_H
#define PTX_LINT_PATHS_H

#include "analysis/function.h"
#include "lint/lint.h"

/* A callee may hold any wait or fence, and an instruction that we don't know may be one. */
static inline bool lint_is_opaque(const ir_instruction *instruction)
{
    return isa_has_effect(instruction->form->spelling, ISA_EFFECT_calls) ||
           !instruction->form->signature;
}

/* By instruction, and then for the closing brace: whether any path to it from the entry passes a
 * marked instruction first. */
const bool *lint_mark_followers(const flow_function *flow, const bool *marked);

/* The rest is a search for the rules about asynchronous work: which instructions can follow a
 * cause, such as a copy, when no path at all has settled it by then, as a wait does?
 *
 * A search goes only as far as its causes stay unsettled, unless it meets a hazard there. All the
 * searches of one lint_paths share a budget that is linear in the function's size, and give up once
 * that is spent. */

/* What an instruction does to the work in flight. One with a guard counts as executed. */
typedef enum path_event {
    PATH_PASSES,
    PATH_COMMITS, /* closes a group */
    PATH_WAITS,   /* for all but the latest groups, whose number is its operand */
    PATH_SETTLES
} path_event;

typedef enum path_direction {
    PATH_FORWARD,
    PATH_BACKWARD
} path_direction;

typedef struct lint_paths lint_paths;

/* What an instruction does to asynchronous operations of one kind. */
path_event lint_completion_event(const isa_spelling *spelling, isa_completion kind);

/* `event_of` is not asked about opaque instructions, which settle everything. */
lint_paths *lint_paths_new(flow_function *flow, path_direction direction,
                           path_event (*event_of)(const isa_spelling *spelling));

path_event lint_path_event(const lint_paths *paths, uint32_t instruction);

/* Takes a rule's own work from the budget. False once that is spent. */
bool lint_paths_spend(lint_paths *paths, size_t work);

/* A search. Every index in it is that of an instruction. */
typedef struct path_query {
    /* Where the work starts that the search is about, such as the copies into one variable. */
    index_list causes;
    /* Instructions that may start such work, but are not shown to. They lead to no finding. If a
     * wait has covered one of them, though, a later hazard may be using its result, and is spared.
     */
    index_list possible_causes;
    /* Instructions that spare every hazard that can follow them, such as a plain store that the
     * hazard may be reading instead. */
    index_list excuses;
    /* Set this if running the one cause again replaces its earlier work, so that a path that comes
     * round to it ends there. */
    bool cause_ends_paths;
    /* Whether the instruction must not run while the work is in flight. It gets `context`. */
    bool (*is_hazard)(const void *context, uint32_t instruction);
    const void *context;
} path_query;

/* One path from a cause to a hazard. */
typedef struct path_finding {
    uint32_t cause, hazard;
    uint32_t wait;      /* the last on the path, or NO_INDEX */
    bool was_committed; /* before that wait */
} path_finding;

/* Of the hazards that come first on some path, the earliest that stands after its cause in the text
 * and the earliest that does not. */
typedef struct path_findings {
    path_finding items[2];
    size_t count;
} path_findings;

path_findings lint_find_hazards(lint_paths *paths, const path_query *query);

/* Notes why the path's wait does not do. `family` is "wgmma" or "cp.async". */
void lint_note_wait(lint_context *lint, const path_finding *path, const char *family);

#endif
