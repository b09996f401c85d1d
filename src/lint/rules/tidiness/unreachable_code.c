#include "analysis/function.h"
#include "lint/lint.h"

static void check(lint_context *lint)
{
    const flow_function *flow = lint->flow;
    uint32_t last_reached = 0;
    bool is_reported = false;

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const ir_instruction *instruction = &flow->code->instructions[i];

        if (flow_is_reachable(flow, i)) {
            last_reached = i;
            is_reported = false;
        } else if (!is_reported && !isa_has_effect(instruction->form->spelling,
                                                   ISA_EFFECT_returns | ISA_EFFECT_exits)) {
            lint_report(lint, instruction->node, "no path reaches this instruction");
            lint_note(lint, flow->code->instructions[last_reached].node,
                      "control does not go on after this");
            is_reported = true;
        }
    }
}

#define EXAMPLE(guard)                                                                             \
    ".visible .func halt_unless(.reg .b32 %ok)\n"                                                  \
    "{\n"                                                                                          \
    "    .reg .pred %p;\n"                                                                         \
    "    setp.ne.u32 %p, %ok, 0;\n"                                                                \
    "    " guard "bra done;\n"                                                                     \
    "    brkpt;\n"                                                                                 \
    "done:\n"                                                                                      \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_unreachable_code = {
    .name = "unreachable-code",
    .group = LINT_TIDINESS,
    .summary = "No path from the function's entry reaches an instruction",
    .explanation = "This often means that a branch lacks its guard, or names the wrong label. The "
                   "first instruction of each such stretch is reported.\n\n"
                   "The rule is silent for a `ret`, `exit` or `trap` that only closes a body, as "
                   "after an endless loop. It takes any guard to be sometimes true and sometimes "
                   "false.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("@%p "),
    .check_function = check,
};
