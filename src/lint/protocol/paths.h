/* The search that the rules about waits and fences share. It has three terms:
 *
 *     cp.async [tile], ...     a CAUSE starts some work,
 *     cp.async.wait_all        which an instruction like this SETTLES;
 *     ld.shared %r, [tile]     a HAZARD is wrong until then.
 *
 * It finds the hazards that follow a cause when no path at all between the two settles the work.
 * One path that does is enough to spare a hazard, as the others may be ones that never run.
 *
 * Most searches end a few instructions on, at the wait. So that the others cannot add up to
 * quadratic time, all the searches of one lint_paths share a budget that is linear in the
 * function. Once that is spent they find nothing, and the function's `shortfall` says so. */
#ifndef PTX_LINT_PROTOCOL_PATHS_H
#define PTX_LINT_PROTOCOL_PATHS_H

#include "lint/lint.h"
#include "lint/order.h"

/* What an instruction does to the work. One with a guard is taken to run. */
typedef enum path_event {
    PATH_PASSES,  /* nothing */
    PATH_COMMITS, /* puts all earlier work into a group, as `cp.async.commit_group` does */
    PATH_WAITS,   /* settles all groups but the latest N, as `cp.async.wait_group N` does */
    PATH_SETTLES  /* settles all work, in a group or not */
} path_event;

typedef enum path_direction {
    PATH_FORWARD,
    PATH_BACKWARD /* the hazards come before the cause */
} path_direction;

typedef struct lint_paths lint_paths;

/* What an instruction does to asynchronous operations of one kind. */
path_event lint_completion_event(const isa_spelling *spelling, isa_completion kind);

/* Whether it is a barrier, also of a warp, or a read that may be of a flag or an mbarrier that
 * another thread sets. */
bool lint_may_wait_for_threads(const isa_spelling *spelling);

/* `event_of` is not asked about opaque instructions: they settle all work. */
lint_paths *lint_paths_new(lint_context *lint, path_direction direction,
                           path_event (*event_of)(const isa_spelling *spelling));

/* Makes one more instruction settle all work, where its spelling does not tell. */
void lint_paths_settle_at(lint_paths *paths, uint32_t instruction);

path_event lint_path_event(const lint_paths *paths, uint32_t instruction);

/* How many of the latest groups a wait leaves in flight. */
uint32_t lint_groups_left_by(const lint_paths *paths, uint32_t wait);

/* Those whose event is PATH_SETTLES. */
index_list lint_settling_instructions(const lint_paths *paths);

/* Takes a rule's own steps from the budget. False once that is spent. */
bool lint_paths_spend(lint_paths *paths, size_t steps);

/* In place of an instruction: the start of the function, as a cause or an excuse; and its end,
 * which the tests of a query are asked about only if it has `tests_exit`. */
#define PATH_ENTRY (NO_INDEX - 1)
#define PATH_EXIT (NO_INDEX - 2)

typedef bool path_test(const void *context, uint32_t instruction);

/* Only `causes` and `is_hazard` are required. The lists hold indices of instructions. */
typedef struct path_query {
    index_list causes;
    path_test *is_hazard;

    /* Where to stop following a path. A copy in a loop needs this for itself:
     *
     *     again: st [tile]; copy from [tile]; commit; wait_group 1; bra again
     *
     * Twice round the loop, the wait does settle the first copy. That must not spare the store,
     * which by then follows a second one. */
    path_test *ends_path;

    /* Instructions that may be causes, such as a copy to an unknown address. They lead to no
     * finding, but once one is settled, a later hazard may be using its result, and is spared. */
    index_list possible_causes;

    /* Instructions that spare every hazard after them, such as a plain store whose data the load
     * may be meant to read. */
    index_list excuses;

    const void *context; /* for the two tests */
    bool tests_exit;
} path_query;

/* A path from a cause to a hazard. */
typedef struct path_finding {
    uint32_t cause, hazard;
    uint32_t wait;      /* the last one on the path, which did not suffice; or NO_INDEX */
    uint32_t earlier;   /* a hazard whose wait would serve this one too; or NO_INDEX */
    bool was_committed; /* before that wait */
} path_finding;

typedef VECTOR(path_finding) path_findings;

/* A wait can be missing on the way out of a loop and on the way round it, so these are up to two:
 * the first hazard in the text after its cause, and then the first before it. */
path_findings lint_find_first_hazards(lint_paths *paths, const path_query *query);

/* Those and, if the rule `seeks_later_uses`, all the others, each after its `earlier`. */
path_findings lint_find_hazards(lint_paths *paths, const path_query *query);

/* Calls lint_join() for an instruction that is about to be reported. From now on it settles all
 * work, as the wait that it lacks would; or, if the rule `seeks_later_uses`, it is the `earlier` of
 * the paths that pass it. */
void lint_paths_join(lint_paths *paths, uint32_t instruction, uint32_t earlier);

/* Whether any path at all leads from a cause to a hazard unsettled. One such walk from all the
 * causes of a function can show that they need no search each. */
bool lint_may_find_hazards(lint_paths *paths, const path_query *query);

/* Notes why the path's wait does not do. `family` is "wgmma", "cp.async" or "cp.async.bulk". */
void lint_note_wait(lint_context *lint, const path_finding *path, const char *family);

#endif
