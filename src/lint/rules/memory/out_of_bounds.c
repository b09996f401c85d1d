#include <inttypes.h>

#include "analysis/threads/ranges.h"
#include "lint/evidence.h"
#include "support/buffer.h"

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Words that say in which threads it happens. */
static const char *describe_threads(lint_context *lint, const flow_access *access,
                                    const flow_overrun *overrun)
{
    if (overrun->kind == FLOW_OVERRUN_BY_WARP_SLOT)
        return arena_format(lint->memory, ", when %%warpid is %" PRIu32,
                            flow_last_warp_slot(lint->flow));
    if (overrun->kind == FLOW_OVERRUN_AT_CONSTANT ||
        (overrun->kind == FLOW_OVERRUN_IN_EVERY_THREAD && !flow_is_from_thread(&access->address)))
        return "";
    return arena_format(
        lint->memory, ", in %s",
        lint_name_thread(lint, flow_trial_shape(flow_witness_trial(lint->flow)), overrun->thread));
}

static void report(lint_context *lint, const flow_access *access, const flow_overrun *overrun)
{
    const ir_instruction *at = &lint->code->instructions[access->instruction];
    const symbol_entry *variable = flow_variable_of(lint->flow, &access->address);
    const char *name = symbol_name(lint->symbols, variable);
    const uint64_t extent = flow_extent_of(lint->flow, access);
    flow_shape shape;

    lint_report_once(lint, lint_mistake_with(lint, variable), access->instruction,
                     access->operand->node,
                     "'%s' %s %s%" PRIu64 " byte%s at offset %" PRId64
                     " of '%s', which has %" PRIu64 " byte%s%s",
                     at->form->spelling->text, access->role == ISA_ROLE_LOAD ? "reads" : "writes",
                     access->size ? "" : "across at least ", extent, plural(extent),
                     overrun->offset, name, variable->declared->size,
                     plural(variable->declared->size), describe_threads(lint, access, overrun));
    lint_note_origin(lint, &access->address, at->node);
    lint_note(lint, variable->declared->node, "'%s' is declared here", name);
    if (overrun->turn > 0)
        lint_note(lint, NO_NODE, "that is in turn %" PRIu32 " of the loop", overrun->turn + 1);
    if (overrun->kind == FLOW_OVERRUN_BY_WARP_SLOT)
        lint_note(lint, NO_NODE,
                  "%%warpid numbers the warps of the multiprocessor; for those of the block, "
                  "divide the thread's index by 32");
    else if (overrun->kind == FLOW_OVERRUN_IN_SOME_THREAD && overrun->thread > 0 &&
             flow_declared_shape(lint->flow, &shape))
        lint_note(lint, lint->flow->launch.directive, "the block %s %" PRIu32 " threads",
                  lint->flow->launch.is_exact ? "has" : "may have", shape.threads);
}

static void check(lint_context *lint)
{
    const flow_accesses *accesses = flow_accesses_of(lint->flow);

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_overrun overrun = flow_find_overrun(lint->flow, &accesses->items[i]);

        if (overrun.kind != FLOW_NO_OVERRUN)
            report(lint, &accesses->items[i], &overrun);
    }
}

const lint_rule lint_out_of_bounds = {
    .name = "out-of-bounds",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An access lies outside its variable",
    .explanation =
        "Such an access reads or overwrites whatever ptxas placed next to the variable, and seldom "
        "faults. It is reported when it can be reached, and its address is a variable or parameter "
        "of known size plus a constant or a known function of the thread's index. The index goes "
        "as far as `.reqntid` or `.maxntid` and the tests on the way let it. Without either "
        "directive, the first thread to get there must be outside. `%warpid` goes up to the last "
        "warp of the multiprocessor. A matrix of `wmma` spans all its rows, if its stride is a "
        "constant, and a tensor copy has at least 16 bytes.\n\n"
        "Nothing is said of unsized arrays, of `.extern .shared` variables, of an offset that "
        "depends on parameters or loaded data, or of an address that is only computed. A load "
        "may take in the padding after an aligned variable, if it does not use it.",
    .bad_example = ".entry widen(.param .u32 count)\n"
                   "{\n"
                   "    .reg .b64 %rd;\n"
                   "    ld.param.u64 %rd, [count];\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".entry widen(.param .u32 count)\n"
                    "{\n"
                    "    .reg .b64 %rd;\n"
                    "    ld.param.u32 %rd, [count];\n"
                    "    ret;\n"
                    "}\n",
    .concerns = lint_takes_address,
    .follows_calls = true,
    .check_function = check,
};
