#include "analysis/values/accesses.h"
#include "lint/evidence.h"

static bool concerns(const isa_spelling *spelling)
{
    return isa_converts_address(spelling) || lint_takes_address(spelling);
}

static const char *space_word(isa_space space)
{
    return space == ISA_SPACE_GENERIC ? "generic" : isa_space_name(space);
}

static void report(lint_context *lint, uint32_t instruction, ptx_node operand,
                   const flow_value *address, isa_space expected)
{
    const ir_instruction *at = &lint->code->instructions[instruction];
    const isa_space found = address->form == FLOW_GENERIC ? ISA_SPACE_GENERIC : address->space;
    /* One address that lacks a conversion is one mistake, however often it is used. */
    const lint_mistake mistake = {isa_converts_address(at->form->spelling) || !address->origin.id
                                      ? at->node
                                      : address->origin,
                                  expected};

    lint_report_once(lint, mistake, instruction, operand,
                     "'%s' expects a %s address, but this is a %s one", at->form->spelling->text,
                     space_word(expected), space_word(found));
    lint_note_origin(lint, address, at->node);
    if (isa_converts_address(at->form->spelling))
        return;
    if (expected == ISA_SPACE_GENERIC)
        lint_note(lint, NO_NODE, "convert it with 'cvta%s', or name the state space in the access",
                  isa_space_name(found));
    else if (found == ISA_SPACE_GENERIC && address->space == expected)
        lint_note(lint, NO_NODE, "convert it with 'cvta.to%s'", isa_space_name(expected));
}

typedef enum answer {
    NOT_ASKED,
    NO,
    YES
} answer;

/* Code that asks `isspacep` has a way for each space, and most never run. */
static bool tests_spaces(const lint_context *lint, answer *known)
{
    for (uint32_t i = 0; *known == NOT_ASKED && i < lint->code->instruction_count; i++) {
        if (ir_spelling(lint->code, i)->operation == ISA_OPERATION_test_space)
            *known = YES;
    }
    if (*known == NOT_ASKED)
        *known = NO;
    return *known == YES;
}

static bool writes_constant(const flow_access *access)
{
    return access->address.form == FLOW_GENERIC && access->address.space == ISA_SPACE_CONST &&
           (access->role == ISA_ROLE_STORE || access->role == ISA_ROLE_UPDATE);
}

static void report_constant(lint_context *lint, const flow_access *access)
{
    const ir_instruction *at = &lint->code->instructions[access->instruction];

    lint_report_once(lint, (lint_mistake){access->address.origin, ISA_SPACE_CONST},
                     access->instruction, access->operand->node,
                     "'%s' writes to constant memory, which a kernel can only read",
                     at->form->spelling->text);
    lint_note_origin(lint, &access->address, at->node);
}

static void check_conversion(lint_context *lint, uint32_t instruction, answer *tests)
{
    const ir_instruction *at = &lint->flow->code->instructions[instruction];
    const ir_operand *from = &ir_operands(lint->code, instruction)[1];
    const ptx_node operand = from->node;
    const flow_value address = flow_operand_value(lint->flow, instruction, from);
    const symbol_entry *variable = flow_variable_of(lint->flow, &address);
    const isa_space space = at->form->spelling->spaces[0];
    const bool is_to_raw = at->form->spelling->operation == ISA_OPERATION_from_generic;
    const isa_space expected = is_to_raw ? ISA_SPACE_GENERIC : space;

    if (flow_is_wrong_space(lint->flow, &address, expected)) {
        report(lint, instruction, operand, &address, expected);
    } else if (is_to_raw && flow_is_address(&address) && address.space != ISA_SPACE_GENERIC &&
               address.space != space &&
               !(address.space == ISA_SPACE_PARAM && space == ISA_SPACE_GLOBAL) &&
               !tests_spaces(lint, tests)) {
        lint_report_once(lint, (lint_mistake){at->node, 0}, instruction, operand,
                         "'%s' is given the address of something in %s memory",
                         at->form->spelling->text, isa_space_name(address.space));
        lint_note_origin(lint, &address, at->node);
    } else if (expected == ISA_SPACE_PARAM && variable &&
               !symbol_is_kernel_parameter(lint->symbols, variable)) {
        lint_report_once(lint, (lint_mistake){at->node, 0}, instruction, operand,
                         "'%s' is for the parameters of kernels, and '%s' is not one",
                         at->form->spelling->text, symbol_name(lint->symbols, variable));
        lint_note_origin(lint, &address, at->node);
        lint_note(lint, NO_NODE, "the address of a function's parameter needs 'cvta.local'");
    }
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    answer tests = NOT_ASKED;

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];

        if (flow_is_wrong_space(flow, &access->address, access->space))
            report(lint, access->instruction, access->operand->node, &access->address,
                   access->space);
        else if (writes_constant(access) && !tests_spaces(lint, &tests))
            report_constant(lint, access);
    }
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (isa_converts_address(ir_spelling(flow->code, i)) && ir_signature(flow->code, i) &&
            flow_can_run(flow, i))
            check_conversion(lint, i, &tests);
    }
}

const lint_rule lint_address_space_mismatch = {
    .name = "address-space-mismatch",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An address of one state space is used in another",
    .explanation =
        "The address of a shared, local, constant or parameter variable is an offset in its own "
        "state space, and `cvta` turns it into a generic one. ptxas sees only integers, so it "
        "accepts either in any instruction, which then touches other memory or faults. An access "
        "or `cvta` is reported when its address comes, through `mov`, `cvt`, `add` and `mad`, from "
        "a variable, a `.ptr` parameter or a `cvta` of another space than it expects. So is "
        "`cvta.param` on a parameter of a `.func`, and a write through the generic address of "
        "constant memory.\n\n"
        "Nothing is said when the origin is unknown or differs between paths. Global and generic "
        "addresses pass for each other, the generic address of a kernel's parameter is a global "
        "one too, a variable may be named directly in a generic access, and "
        "the address of a `.func` parameter may be used with `ld.param` or `ld.local`. "
        "`tcgen05.commit` takes a shared address for a generic one.",
    .bad_example = ".shared .align 4 .b32 flag;\n"
                   ".entry raise()\n"
                   "{\n"
                   "    .reg .b64 %rd;\n"
                   "    mov.u64 %rd, flag;\n"
                   "    st.u32 [%rd], 1;\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".shared .align 4 .b32 flag;\n"
                    ".entry raise()\n"
                    "{\n"
                    "    .reg .b64 %rd;\n"
                    "    cvta.shared.u64 %rd, flag;\n"
                    "    st.u32 [%rd], 1;\n"
                    "    ret;\n"
                    "}\n",
    .concerns = concerns,
    .follows_calls = true,
    .check_function = check,
};
