#include "lint/footprints.h"

/* The instruction that computes an access's address, before constants are added. */
static ptx_node address_source(lint_context *lint, const flow_access *access)
{
    const flow_definitions *all = flow_definitions_of(lint->flow);
    const uint32_t definition = flow_definition_read(lint->flow, ir_base(access->operand));

    /* Where several paths compute it, they start from one base. */
    if (!flow_is_write(all, definition))
        return access->address.origin.id ? access->address.origin : access->operand->node;
    return lint->code->instructions[all->items[definition].instruction].node;
}

static void report_access(lint_context *lint, const flow_access *access,
                          const flow_footprint *footprint, const char *message)
{
    const ptx_node computed_at = address_source(lint, access);
    const unsigned first = flow_trailing_zeros(footprint->lanes);
    const unsigned second = flow_trailing_zeros(footprint->lanes & (footprint->lanes - 1));

    lint_report_once(lint, (lint_mistake){computed_at, 0}, access->instruction,
                     access->operand->node, "%s", message);
    lint_note(lint, computed_at,
              "the address comes from here, and that of lane %u is %d bytes after that of lane %u",
              second, (int32_t)(footprint->offsets[second] - footprint->offsets[first]), first);
}

void lint_check_footprints(lint_context *lint, lint_access_filter *is_wanted,
                           lint_footprint_judge *judge)
{
    const flow_accesses *accesses = flow_accesses_of(lint->flow);
    flow_evaluator *run = flow_evaluator_new(lint->flow);

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        const isa_spelling *spelling = ir_spelling(lint->code, access->instruction);
        flow_footprint footprint;

        if (!is_wanted(spelling, access) || !flow_footprint_of(lint->flow, run, access, &footprint))
            continue;

        const char *message = judge(lint->memory, spelling, &footprint);

        if (message)
            report_access(lint, access, &footprint, message);
    }
}
