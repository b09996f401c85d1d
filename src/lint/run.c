/* ptx_lint(): the checker, and then each rule on what the checker found sound. */
#include "lint/run.h"

#include "check/context.h"

void *lint_module_state(lint_context *lint, size_t size)
{
    void **state = &lint->run->states[lint->run->rule];

    if (!*state)
        *state = arena_array(lint->run->memory, 1, size);
    return *state;
}

arena *lint_module_memory(const lint_context *lint)
{
    return lint->run->memory;
}

static lint_mask concerned_by_spelling(const isa_spelling *spelling)
{
    lint_mask rules = lint_bit(LINT_RULE_COUNT); /* never 0, which stands for "not asked" */

    for (size_t index = 0; index < LINT_RULE_COUNT; index++) {
        if (lint_rules[index]->concerns && lint_rules[index]->concerns(spelling))
            rules |= lint_bit(index);
    }
    return rules;
}

static lint_mask concerned_by_function(const lint_context *lint)
{
    lint_mask rules = 0;

    for (uint32_t i = 0; i < lint->flow->instruction_count; i++) {
        const flow_instruction *instruction = &lint->flow->instructions[i];
        lint_mask *known = &lint->run->concerned[node_atom(lint->module, instruction->node)];

        if (!*known)
            *known = concerned_by_spelling(instruction->spelling);
        rules |= *known;
    }
    return rules;
}

/* Says so if an analysis gave up, in the name of the gravest of the rules that may have needed it.
 */
static void report_shortfall(lint_context *lint, lint_mask affected)
{
    lint_run *run = lint->run;
    const lint_mask denied = affected & run->denied;

    run->rule = (size_t)__builtin_ctzll(denied ? denied : affected);
    lint_report(lint, name_node_of(lint->module, lint->function->declared->definition),
                "'%s' was not fully checked: %s", symbol_name(lint->symbols, lint->function),
                lint->flow->shortfall);
    lint_end_report(lint);
}

static void run_rules(lint_context *lint, lint_mask rules)
{
    lint_run *run = lint->run;
    lint_mask affected = 0;

    for (run->rule = 0; run->rule < LINT_RULE_COUNT; run->rule++) {
        const lint_rule *rule = lint_rules[run->rule];

        if (rules & lint_bit(run->rule)) {
            (lint->function ? rule->check_function : rule->check_module)(lint);
            lint_end_report(lint);
            affected |= lint->flow && lint->flow->shortfall ? lint_bit(run->rule) : 0;
        }
    }
    if (affected)
        report_shortfall(lint, affected);
}

static void check_function(lint_context *lint, ptx_node function, lint_mask enabled,
                           lint_mask unconditional)
{
    lint->memory = arena_child(lint->run->memory);
    lint->function = symbol_of(lint->symbols, function);
    lint->flow = flow_function_new(lint->memory, &lint->run->flow, lint->function);
    run_rules(lint, enabled & (unconditional | concerned_by_function(lint)));
    arena_free(lint->memory);
}

/* An instruction that a later ISA may have added is an error, but no reason to stop the rules. */
static bool may_be_new(const lint_context *lint, ptx_node node)
{
    sema_operands operands;

    if (lint->symbols->header.version <= isa_version_newest() ||
        node_kind(lint->module, node) != PTX_NODE_INSTRUCTION)
        return false;
    sema_operands_of(lint->decoder, node, &operands);
    return !operands.signature;
}

/* The ids of the module's statements that hold an error. */
static map find_faulty(const lint_context *lint)
{
    arena *memory = lint->run->memory;
    const ptx_module *module = lint->module;
    const ptx_diagnostics *list = lint->run->list;
    map faulty = {0};

    for (size_t index = 0; index < list->entries.count; index++) {
        ptx_node node = list->entries.items[index]->node;

        if (list->entries.items[index]->severity != PTX_ERROR || may_be_new(lint, node))
            continue;
        for (; node.id && !map_get(&faulty, node.id); node = node_parent(module, node))
            *map_slot(memory, &faulty, node.id) = true;
    }
    return faulty;
}

static void check_functions(lint_context *lint)
{
    const ptx_module *module = lint->module;
    lint_run *run = lint->run;
    lint_mask enabled = 0, unconditional = 0;

    for (size_t index = 0; index < LINT_RULE_COUNT; index++) {
        enabled |= lint_rules[index]->check_function ? run->enabled & lint_bit(index) : 0;
        unconditional |= lint_rules[index]->concerns ? 0 : lint_bit(index);
    }
    if (!enabled)
        return;

    const map faulty = find_faulty(lint);

    run->flow = flow_module_new(run->memory, lint->symbols, lint->decoder);
    run->concerned = ARENA_ARRAY(run->memory, lint_mask, atom_limit(&module->atoms));
    FOR_EACH_CHILD(statement, module, module->root) {
        const ptx_node body = node_last_child(module, statement);

        if (node_kind(module, statement) == PTX_NODE_FUNCTION &&
            node_kind(module, body) == PTX_NODE_BLOCK && !map_get(&faulty, statement.id))
            check_function(lint, statement, enabled, unconditional);
    }
}

static void check_module(lint_context *lint)
{
    lint_mask rules = 0;

    for (size_t index = 0; index < LINT_RULE_COUNT; index++)
        rules |= lint_rules[index]->check_module ? lint_bit(index) : 0;
    lint->memory = lint->run->memory;
    lint->function = NULL;
    lint->flow = NULL;
    run_rules(lint, rules & lint->run->enabled);
}

static void apply_rules(const check_context *checker, ptx_rule_set levels)
{
    const ptx_module *module = checker->symbols->module;
    sema_decoder decoder = sema_decoder_new(checker->memory, module);
    lint_run run = {.memory = checker->memory,
                    .list = checker->diagnostics,
                    .denied = levels.denied,
                    .suppressions =
                        lint_read_suppressions(checker->memory, module, checker->diagnostics)};
    lint_context lint = {
        .module = module, .symbols = checker->symbols, .decoder = &decoder, .run = &run};

    run.enabled = levels.enabled & ~run.suppressions.in_file;
    /* A dropped error does not say which function it is in. */
    if (checker->dropped == 0)
        check_functions(&lint);
    check_module(&lint);
    diagnostics_sort(run.list);
}

typedef struct lint_job {
    const ptx_module *module;
    ptx_rule_set levels;
    check_context checker;
} lint_job;

static void lint_module(arena *memory, void *context)
{
    lint_job *job = context;
    check_context *checker = &job->checker;

    checker->diagnostics = diagnostics_new(memory);
    checker->memory = arena_child(memory);
    checker->symbols = resolve_module(checker->memory, job->module);
    check_run(checker);
    if (job->levels.enabled && job->module->syntax_errors->entries.count == 0)
        apply_rules(checker, job->levels);
    arena_free(checker->memory);
}

ptx_status ptx_lint(const ptx_module *module, const ptx_check_options *options,
                    const ptx_rule_set *rules, ptx_diagnostics **out, size_t *dropped)
{
    lint_job job = {.module = module,
                    .levels = rules ? *rules : (ptx_rule_set){.enabled = lint_default_rules()}};
    ptx_status status = check_read_options(&job.checker.options, options);

    *out = NULL;
    if (status == PTX_OK)
        status = arena_build(ptx_module_allocator(module), lint_module, &job);
    if (status != PTX_OK)
        return status;
    *out = job.checker.diagnostics;
    if (dropped)
        *dropped = job.checker.dropped;
    return PTX_OK;
}
