/* ptx_lint(): the checker, and then each rule on what the checker found sound. */
#include "analysis/calls/whole.h"
#include "check/check.h"
#include "lint/catalog.h"
#include "lint/report.h"
#include "lint/suppression_reader.h"

typedef struct lint_job {
    const ptx_module *module;
    ptx_rule_set levels;
    check_context checker;
    lint_run run;
    lint_context lint;
    arena *callee_memory; /* freed before the rules about the whole module run */
    lint_mask for_functions, following_calls, about_results, concerned_by_all;
    VECTOR(lint_mask) concerned; /* by form, the rules that it concerns; 0 until asked */
} lint_job;

static lint_mask concerned_by_spelling(const isa_spelling *spelling)
{
    lint_mask rules = lint_bit(LINT_RULE_COUNT); /* never 0, which stands for "not asked" */

    for (size_t index = 0; index < LINT_RULE_COUNT; index++) {
        if (lint_rules[index]->concerns && lint_rules[index]->concerns(spelling))
            rules |= lint_bit(index);
    }
    return rules;
}

/* Those of the rules that have something to look at in the function. */
static lint_mask concerned_among(lint_job *job, lint_mask rules, const ir_function *code)
{
    lint_mask found = job->concerned_by_all;

    if (!(rules & ~found))
        return rules;
    while (job->concerned.count < code->program->form_count)
        VECTOR_PUSH(job->run.memory, &job->concerned, 0);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const ir_form *form = code->instructions[i].form;
        lint_mask *known = &job->concerned.items[form->index];

        if (!*known)
            *known = concerned_by_spelling(form->spelling);
        found |= *known;
    }
    return rules & found;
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

static void check_function(lint_context *lint, const lint_rule *rule)
{
    const size_t series = lint->run->series.count, findings = lint->run->list->entries.count;

    rule->check_function(lint);
    if (lint->run->series.count == series)
        return;

    const char *shortfall = lint->flow->shortfall;
    const bool has_finding = lint->run->list->entries.count > findings;

    lint->seeks_later_uses = true;
    rule->check_function(lint);
    lint->seeks_later_uses = false;
    /* Then only some further places of that finding are lost. */
    if (has_finding)
        lint->flow->shortfall = shortfall;
}

static void run_rules(lint_context *lint, lint_mask rules)
{
    lint_run *run = lint->run;
    lint_mask affected = 0;

    for (run->rule = 0; run->rule < LINT_RULE_COUNT; run->rule++) {
        const lint_rule *rule = lint_rules[run->rule];

        if (rules & lint_bit(run->rule)) {
            if (lint->function)
                check_function(lint, rule);
            else
                rule->check_module(lint);
            lint_end_report(lint);
            affected |= lint->flow && lint->flow->shortfall ? lint_bit(run->rule) : 0;
        }
    }
    if (affected)
        report_shortfall(lint, affected);
}

static void run_rules_on(const lint_job *job, flow_function *flow, lint_mask rules)
{
    lint_context lint = job->lint;

    lint.memory = flow->memory;
    lint.function = flow->code->symbol;
    lint.code = flow->code;
    lint.flow = flow;
    run_rules(&lint, rules);
}

static void lint_function(void *context, ir_function *code)
{
    lint_job *job = context;
    const bool has_results =
        node_first_child(job->module, node_child(job->module, code->node, PTX_FIELD_RESULTS)).id;
    lint_mask rules = job->for_functions & ~(has_results ? 0 : job->about_results);
    flow_function *whole =
        job->following_calls ? flow_whole_of(code, job->lint.callees) : flow_function_new(code);

    if (whole->code != code) {
        const lint_mask as_written = concerned_among(job, rules & ~job->following_calls, code);

        if (as_written)
            run_rules_on(job, flow_function_new(code), as_written);
        rules &= job->following_calls;
    }
    run_rules_on(job, whole, concerned_among(job, rules, whole->code));
}

static void start_rules(lint_job *job)
{
    check_context *checker = &job->checker;
    lint_run *run = &job->run;

    *run = (lint_run){
        .memory = checker->memory,
        .list = checker->diagnostics,
        .rules = lint_rules,
        .denied = job->levels.denied,
        .suppressions = lint_read_suppressions(checker->memory, job->module, checker->diagnostics)};
    run->enabled = job->levels.enabled & ~run->suppressions.in_file;
    job->callee_memory = arena_child(run->memory);
    job->lint = (lint_context){.module = job->module,
                               .symbols = checker->program->symbols,
                               .program = checker->program,
                               .callees = flow_callees_new(job->callee_memory, checker->program),
                               .memory = run->memory,
                               .run = run};
    for (size_t index = 0; index < LINT_RULE_COUNT; index++) {
        job->for_functions |= lint_rules[index]->check_function ? lint_bit(index) : 0;
        job->concerned_by_all |= lint_rules[index]->concerns ? 0 : lint_bit(index);
        job->about_results |= lint_rules[index]->is_about_results ? lint_bit(index) : 0;
        job->following_calls |= lint_rules[index]->follows_calls ? lint_bit(index) : 0;
    }
    job->following_calls &= run->enabled;
    job->for_functions &= run->enabled;
    checker->observe_function = job->for_functions ? lint_function : NULL;
    checker->observer = job;
}

static void lint_module(arena *memory, void *context)
{
    lint_job *job = context;
    check_context *checker = &job->checker;

    checker->diagnostics = diagnostics_new(memory);
    checker->memory = arena_child(memory);
    checker->program =
        ir_program_new(checker->memory, resolve_module(checker->memory, job->module));
    if (job->levels.enabled && job->module->syntax_errors->entries.count == 0)
        start_rules(job);
    check_run(checker);
    arena_free(job->callee_memory);
    job->lint.callees = NULL;
    if (job->run.enabled) {
        run_rules(&job->lint, job->run.enabled & ~job->for_functions);
        lint_count_places(&job->run);
        diagnostics_sort(checker->diagnostics);
        check_note_sources_of_text(job->lint.symbols, checker->diagnostics);
    }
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
