#include "tools/ptx-inspect/stats/modules.h"

#include <inttypes.h>

#include "tools/common/text_stream.h"
#include "tools/ptx-inspect/inputs.h"
#include "tools/ptx-inspect/report.h"
#include "tools/ptx-inspect/sampling.h"
#include "tools/ptx-inspect/stats/by_line.h"
#include "tools/ptx-inspect/stats/callees.h"

typedef struct build_survey {
    const request *asked;
    survey *build;
    size_t module_count;
} build_survey;

typedef struct module_survey {
    const request *asked;
    survey *build;
    const ptx_module *module;
    ptx_counter_session *session;
    ptx_symbols *symbols; /* NULL, like the next two, if only plain counts are wanted */
    call_walk calls;
    line_counter *lines;
    uint64_t *counts;

    size_t count;        /* of the functions with a body */
    ptx_node *functions; /* those, and in the same order: */
    function_record **records;
    uint8_t *coverages; /* a row of `count` for each limit */
} module_survey;

static bool counts_callees(const module_survey *job, size_t function)
{
    return job->build->asked->with_callees && job->records[function]->is_kernel;
}

/* Fills a row of coverages, and tells whether the pattern matches. A limit for a kernel would say
 * little if moving code into a function got round it, so it holds for the callees too, unless their
 * counts are in the kernel's. */
static bool cover(module_survey *job, const char *pattern, bool always_with_callees, uint8_t *row)
{
    bool is_matched = false;

    memset(row, pattern ? NOT_COVERED : INCLUDED, job->count);
    if (!pattern)
        return true;
    callees_restart(&job->calls);
    for (size_t index = 0; index < job->count; index++) {
        if (!is_named_by(job->build, job->records[index], pattern))
            continue;
        row[index] = NAMED;
        is_matched = true;
        if (always_with_callees || !counts_callees(job, index))
            callees_follow(&job->calls, job->functions[index]);
    }
    for (size_t index = 0; index < job->count; index++) {
        if (row[index] == NOT_COVERED && !job->records[index]->is_kernel &&
            (job->calls.indirect_call.id || callees_have(&job->calls, job->functions[index])))
            row[index] = INCLUDED;
    }
    return is_matched;
}

static const char *describe_gap(module_survey *job, const char *text, ptx_node node,
                                const char *what)
{
    return list_add(&job->build->memory,
                    cli_format("'%.*s' on line %" PRIu32 " %s", (int)strcspn(text, " \t\r\n"), text,
                               line_of(job->module, node), what));
}

static const char *gap_at(module_survey *job, ptx_node node, const char *what)
{
    return describe_gap(job, ptx_node_text(job->module, node), node, what);
}

static const char *gap_in_callee(module_survey *job, call_site site, const char *what)
{
    return describe_gap(job, ptx_symbol_name(job->symbols, site.callee), site.call, what);
}

static bool is_counter(size_t counter, const char *name)
{
    return strcmp(counter_name(counter), name) == 0;
}

/* Why the sample in the session may be short of what the limit is about; NULL if it is not. */
static const char *find_gap(void *context, const limit *rule)
{
    module_survey *job = context;
    const ptx_node node =
        ptx_counter_session_uncounted(job->session, ptx_counter_at(rule->counter));
    const call_walk *calls = &job->calls;

    if (ptx_node_kind_of(job->module, node) == PTX_NODE_VARIABLE) {
        /* Its size is for the launch to choose, so only a ban on shared memory concerns it. */
        if (rule->kind == LIMIT_VALUE && rule->amount == 0)
            return gap_at(job, node, "is dynamic shared memory");
    } else if (node.id) {
        const bool allocates =
            strncmp(ptx_node_text(job->module, node), "alloca.", strlen("alloca.")) == 0;

        return gap_at(job, node, allocates ? "takes local memory at run time" : "is not known");
    }
    if (is_counter(rule->counter, "memory.param"))
        return NULL;
    if (calls->indirect_call.id)
        return gap_at(job, calls->indirect_call, "is indirect");
    if (calls->external.call.id)
        return gap_in_callee(job, calls->external, "has no body in this module");
    if (calls->recursive.call.id && is_counter(rule->counter, "memory.local"))
        return gap_in_callee(job, calls->recursive, "is called recursively");
    return NULL;
}

/* Adds to the kernel's sample. The parameters of callees are not the kernel's. */
static ptx_status count_callees(module_survey *job, ptx_node kernel)
{
    const size_t parameters = ptx_counter_index(ptx_counter_find("memory.param"));
    const uint64_t own_parameters = job->counts[parameters];
    ptx_status status = PTX_OK;

    callees_follow(&job->calls, kernel);
    for (size_t index = 1; index < job->calls.count && status == PTX_OK; index++)
        status = ptx_counter_session_sample(job->session, job->calls.functions[index]);
    counts_read(job->session, job->counts);
    job->counts[parameters] = own_parameters;
    return status;
}

static const char *render_lines(module_survey *job, ptx_node function)
{
    text_stream text;
    FILE *out = text_stream_open(&text);

    if (job->asked->format == FORMAT_JSON)
        write_lines_json(out, job->lines, function);
    else
        write_lines(out, job->lines, function, job->counts);
    return list_add(&job->build->memory, text_stream_close(&text));
}

/* Compilers start a function with a `.loc` for the line of its definition. */
static void find_source(module_survey *job, ptx_node function, function_record *record)
{
    const char *path = NULL;

    for (ptx_node node = function; node.id && !record->source_line;
         node = ptx_walk_next(job->module, function, node)) {
        if (ptx_node_kind_of(job->module, node) == PTX_NODE_LOC &&
            !ptx_symbols_inlined_at(job->symbols, node).id)
            record->source_line = ptx_symbols_source(job->symbols, node, &path).line;
    }
    record->source_path = record->source_line ? remember(&job->build->memory, path) : NULL;
}

static ptx_status measure(module_survey *job, size_t index)
{
    const ptx_node function = job->functions[index];
    function_record *record = job->records[index];
    ptx_status status = counts_of_function(job->session, function, job->counts);

    callees_restart(&job->calls);
    if (status == PTX_OK && counts_callees(job, index))
        status = count_callees(job, function);
    if (status != PTX_OK)
        return status;
    record->counts = list_add(&job->build->memory, counts_pack(job->counts));
    if (!record->is_selected)
        return PTX_OK;
    add_checks(job->build, record, job->coverages + index, job->count, find_gap, job);
    if (record->checks)
        find_source(job, function, record);
    if (job->lines)
        record->lines = render_lines(job, function);
    return PTX_OK;
}

static void add_records(module_survey *job, const input_module *source)
{
    list *memory = &job->build->memory;
    const ptx_module *module = job->module;
    module_record *home = list_add(memory, malloc(sizeof *home));
    const char *target = remember(memory, target_of(module));
    const char *file = list_add(memory, holder_of(source));
    size_t index = 0;

    *home = (module_record){remember(memory, source->file.name), remember(memory, source->label),
                            remember(memory, source->path), source->is_embedded};
    FOR_EACH_DEFINED_FUNCTION(function, module) {
        function_record *record =
            record_add(&job->build->functions, memory, ptx_node_name(module, function),
                       is_kernel(module, function));

        record->target = target;
        record->file = file;
        record->module = home;
        record->position = ptx_module_position(module, ptx_node_span(module, function).start);
        job->functions[index] = function;
        job->records[index++] = record;
    }
}

static ptx_status measure_all(module_survey *job)
{
    survey *build = job->build;
    ptx_status status = PTX_OK;

    cover(job, build->asked->only, true, job->coverages);
    for (size_t index = 0; index < job->count; index++)
        job->records[index]->is_selected = job->coverages[index] != NOT_COVERED;
    for (size_t index = 0; index < build->limits.count; index++) {
        const limit *rule = build->limits.items[index];

        build->is_matched[index] |=
            cover(job, rule->pattern, false, job->coverages + index * job->count);
    }
    for (size_t index = 0; index < job->count && status == PTX_OK; index++)
        status = measure(job, index);
    return status;
}

static ptx_status open_analyses(module_survey *job)
{
    const request *asked = job->asked;
    ptx_status status = ptx_counter_session_new(job->module, &job->session);

    if (status != PTX_OK || (asked->by_line == NO_LINES && !asked->gate.with_callees &&
                             !asked->gate.only && job->build->limits.count == 0))
        return status;
    status = ptx_symbols_new(job->module, &job->symbols);
    if (status != PTX_OK)
        return status;
    if (asked->by_line != NO_LINES)
        job->lines = line_counter_new(job->module, job->symbols, job->session, asked->by_line);
    return callees_new(job->module, job->symbols, &job->calls);
}

static exit_status survey_module(void *context, const input_module *source)
{
    build_survey *whole = context;
    survey *build = whole->build;
    const size_t earlier_count = build->functions.count;
    module_survey job = {.asked = whole->asked,
                         .build = build,
                         .module = source->file.module,
                         .counts = counts_new()};
    ptx_status status = open_analyses(&job);

    FOR_EACH_DEFINED_FUNCTION(function, job.module)
        job.count++;
    job.functions = cli_allocated(calloc(job.count + 1, sizeof(ptx_node)));
    job.records = cli_allocated(calloc(job.count + 1, sizeof(function_record *)));
    job.coverages = cli_allocated(calloc(job.count + 1, build->limits.count + 1));
    if (status == PTX_OK) {
        add_records(&job, source);
        status = measure_all(&job);
    }
    if (status == PTX_OK)
        build->names_modules = ++whole->module_count > 1;
    else
        build->functions.count = earlier_count;

    free(job.coverages);
    free(job.records);
    free(job.functions);
    free(job.counts);
    line_counter_free(job.lines);
    callees_free(&job.calls);
    ptx_symbols_free(job.symbols);
    ptx_counter_session_free(job.session);
    return cli_status(stderr, source->file.name, status);
}

exit_status survey_build(const request *asked, survey *build)
{
    build_survey whole = {.asked = asked, .build = build};
    const module_visitor visitor = {.visit = survey_module, .context = &whole};

    return visit_modules(asked, asked->paths, asked->path_count, &visitor);
}
