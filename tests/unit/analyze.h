/* What the tests of src/analysis share. */
#ifndef TESTS_ANALYZE_H
#define TESTS_ANALYZE_H

#include "analysis/function.h"
#include "ir/decode.h"
#include "support/harness.h"

/* Check writes down each assertion that passes, which is too slow for these inner loops. It also
 * shows the function, whose text is random. */
#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("%s in\n%s", #condition,                                                  \
                         print_node(flow->module, flow->module->root, PTX_PRINT_EXACT));           \
    } while (0)

typedef void flow_check(flow_function *flow, void *context);

typedef struct analysis_job {
    const ptx_module *module;
    flow_check *check;
    void *context;
} analysis_job;

static inline void run_analysis_job(arena *memory, void *context)
{
    const analysis_job *job = context;
    const ptx_symbols *symbols = resolve_module(memory, job->module);
    const ptx_node function = find_node(job->module, PTX_NODE_FUNCTION, 0);

    job->check(flow_function_new(ir_decode(memory, ir_program_new(memory, symbols), function)),
               job->context);
}

/* Checks the module's first function, and frees the module. */
static inline void analyze(ptx_module *module, flow_check *check, void *context)
{
    analysis_job job = {module, check, context};

    assert_ok(arena_scratch(NULL, run_analysis_job, &job));
    ptx_module_free(module);
}

#endif
