#include <inttypes.h>

#include "analysis/threads/races.h"
#include "lint/evidence.h"
#include "lint/protocol/peer_races.h"

static const char *verb_of(const flow_access *access)
{
    return access->role == ISA_ROLE_LOAD    ? "reads"
           : access->role == ISA_ROLE_STORE ? "writes"
                                            : "updates";
}

static void report(lint_context *lint, const flow_races *races, const flow_race *race)
{
    const flow_access *earlier = race->earlier.access, *later = race->later.access;
    const symbol_entry *variable = flow_variable_of(lint->flow, &later->address);
    const char *other = lint_name_thread(lint, &races->shape, race->earlier.thread);

    lint_report_once(lint, lint_mistake_with(lint, variable), later->instruction,
                     later->operand->node,
                     "%s %s offset %" PRId64 " of '%s', which %s %s with no barrier between",
                     lint_name_thread(lint, &races->shape, race->later.thread), verb_of(later),
                     race->offset, symbol_name(lint->symbols, variable), other, verb_of(earlier));
    lint_note(lint, earlier->operand->node, "%s %s it here%s", other, verb_of(earlier),
              race->is_next_turn ? ", one turn of the loop before" : "");
    lint_note_calls(lint, earlier->instruction);
    if (!races->is_declared && races->shape.size[0] == races->shape.threads)
        lint_note(lint, NO_NODE, "that is in a block of %" PRIu32 " threads", races->shape.threads);
}

static void check(lint_context *lint)
{
    if (!flow_is_kernel(lint->flow))
        return;

    const flow_races races = flow_find_races(lint->flow);
    map latest = {0}; /* from a phase to 1 + an instruction */

    for (size_t i = 0; i < races.found.count; i++) {
        const flow_race *race = &races.found.items[i];
        uint32_t *earlier = map_slot(lint->memory, &latest, race->phase);

        lint_join(lint, race->later.access->instruction, *earlier ? *earlier - 1 : NO_INDEX);
        *earlier = race->later.access->instruction + 1;
        report(lint, &races, race);
    }
    lint_check_peer_races(lint);
}

#define EXAMPLE(barrier)                                                                           \
    ".shared .align 4 .b32 total;\n"                                                               \
    ".entry share()\n"                                                                             \
    "{\n"                                                                                          \
    "    .reg .b32 %r;\n"                                                                          \
    "    .reg .pred %first;\n"                                                                     \
    "    mov.u32 %r, %tid.x;\n"                                                                    \
    "    setp.eq.u32 %first, %r, 0;\n"                                                             \
    "    @%first st.shared.u32 [total], 0;\n" barrier "    ld.shared.u32 %r, [total];\n"           \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_missing_barrier = {
    .name = "missing-barrier",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "One thread writes shared memory and another reads it, with no barrier between",
    .explanation =
        "The reader then gets the old value or the new one, by luck of the schedule. Two accesses "
        "of a kernel are reported, in either order, when their addresses and the tests on the way "
        "show two threads that touch one byte, and no path between them has a barrier. The first "
        "two turns of each loop are tried. Lanes of one warp count from sm_70, when a plain read "
        "follows a plain write with no warp instruction between. The block is that of `.reqntid` "
        "or `.maxntid`, or else one that fits the kernel's arrays. A block's own access and a "
        "peer's through `mapa` "
        "need a cluster barrier; they are reported when every block makes both.\n\n"
        "Nothing is said when an address or a test depends on loaded data, when both accesses are "
        "atomic or volatile, when the reader has itself stored there, or when a fence, an "
        "mbarrier, an atomic, a volatile load or an unknown callee lies between.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    bar.sync 0;\n"),
    .concerns = lint_takes_address,
    .follows_calls = true,
    .check_function = check,
};
