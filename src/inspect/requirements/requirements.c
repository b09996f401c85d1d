/* The entry points of <ptx/requirements.h>. */
#include <ptx/requirements.h>

#include "ast/report.h"
#include "inspect/requirements/demands.h"
#include "support/buffer.h"
#include "support/options.h"

enum {
    REQUIREMENT_COUNT = 2,
    FIRST_LINKABLE_VERSION = ISA_VERSION(3, 1)
};

typedef struct requirement {
    const char *value, *reason;
    ptx_node node;
} requirement;

typedef struct header_text {
    const char *parts[REQUIREMENT_COUNT];
} header_text;

struct ptx_requirements {
    arena *memory;
    ptx_diagnostics *errors;
    requirement lowest[REQUIREMENT_COUNT];
    VECTOR(header_text) headers;
    bool allows_later_targets;
};

typedef struct search {
    const ptx_module *module;
    ptx_requirements_options options;
    demands all;
    ptx_requirements *result;
} search;

static const char *target_text(arena *memory, isa_target target)
{
    return arena_format(memory, "%s", isa_target_spell(target).text);
}

static const char *describe(arena *memory, const demand *found)
{
    return arena_format(memory, "%s requires %s", found->feature,
                        isa_gate_describe(&found->gate).text);
}

/* Names the first demand that leaves no header, and an earlier one that it cannot live with. */
static void report_conflict(const search *job)
{
    ptx_diagnostics *errors = job->result->errors;
    demands some = job->all;

    for (some.list.count = 1; lowest_header(&some).version; some.list.count++)
        continue;

    demand pair[2] = {VECTOR_LAST(&some.list)};
    ptx_diagnostic *error = report(errors, PTX_ERROR, job->module, pair[0].node,
                                   "no version and target have all that the module uses: %s",
                                   describe(job->all.memory, &pair[0]));
    const demands two = {.list = {pair, 2, 2}};

    for (size_t i = 0; i + 1 < some.list.count; i++) {
        pair[1] = some.list.items[i];
        if (!lowest_header(&two).version) {
            report_note(errors, error, job->module, pair[1].node, "%s",
                        describe(job->all.memory, &pair[1]));
            return;
        }
    }
}

/* The module's own header as far as it is known, as that is the likeliest to be valid. */
static isa_header first_guess(const ptx_symbols *symbols)
{
    const isa_header own = symbols->header;

    return (isa_header){isa_version_is_known(own.version) ? own.version : isa_version_newest(),
                        isa_target_since(own.target) ? own.target
                                                     : isa_target_at(isa_target_count() - 1)};
}

/* `ptxas -c` refuses the oldest versions, so they are offered only to a module of their time. */
static isa_header lowest_usable_header(demands *all)
{
    const bool is_old = first_guess(all->symbols).version < FIRST_LINKABLE_VERSION;

    all->oldest = is_old ? 0 : FIRST_LINKABLE_VERSION;
    if (!lowest_header(all).version)
        all->oldest = 0;
    return lowest_header(all);
}

/* What is an error under every version that we know may be none under the module's own. */
static void warn_if_newer(const search *job)
{
    const isa_version own = job->all.symbols->header.version;
    arena *memory = job->all.memory;

    if (own > isa_version_newest())
        report(job->result->errors, PTX_WARNING, job->module,
               node_first_child(job->module, job->module->root),
               "the module may need its PTX ISA %s, which is newer than the known %s",
               version_text(memory, own), version_text(memory, isa_version_newest()));
}

/* The checker may stop short of a gate when an earlier one is closed, so it runs again under each
 * answer until that stands. Returns zeroes after errors. */
static isa_header settle_header(search *job)
{
    isa_header tried = first_guess(job->all.symbols);

    for (;;) {
        ptx_diagnostics *errors = diagnostics_new(arena_child(job->result->memory));

        demands_observe(&job->all, tried, job->options.optix, errors);

        const isa_header lowest = lowest_usable_header(&job->all);
        const bool stands =
            lowest.version == tried.version && isa_target_equal(lowest.target, tried.target);

        if (stands && ptx_diagnostics_error_count(errors) > 0) {
            job->result->errors = errors;
            return (isa_header){0};
        }
        arena_free(errors->memory);
        if (!lowest.version)
            report_conflict(job);
        if (stands || !lowest.version)
            return lowest;
        tried = lowest;
    }
}

static const demand *demand_for_target(const demands *all, isa_header lowest)
{
    const demand *found = NULL;

    for (size_t i = 0; !isa_target_equal(isa_target_at(i), lowest.target); i++) {
        const isa_target lower = isa_target_at(i);

        if (isa_target_is_documented(lower) && isa_target_since(lower) <= lowest.version)
            found = demand_against(all, (isa_header){lowest.version, lower});
    }
    return found;
}

static void explain(const search *job, isa_header lowest)
{
    arena *memory = job->result->memory;
    requirement *version = &job->result->lowest[PTX_REQUIRED_VERSION];
    requirement *target = &job->result->lowest[PTX_REQUIRED_TARGET];
    const isa_header earlier = {version_before(lowest.version), lowest.target};
    const demand *for_version = earlier.version ? demand_against(&job->all, earlier) : NULL;
    const demand *for_target = demand_for_target(&job->all, lowest);

    version->value = version_text(memory, lowest.version);
    target->value = target_text(memory, lowest.target);
    if (for_target)
        *target = (requirement){target->value, describe(memory, for_target), for_target->node};
    if (for_version) {
        *version = (requirement){version->value, describe(memory, for_version), for_version->node};
    } else if (earlier.version && earlier.version < isa_target_since(lowest.target)) {
        version->node = target->node;
        version->reason =
            arena_format(memory, "%s requires PTX ISA %s or later", target->value, version->value);
    } else if (earlier.version) {
        version->reason =
            arena_format(memory, "'ptxas -c' requires PTX ISA %s or later", version->value);
    }
}

static void list_headers(const search *job, isa_target lowest)
{
    ptx_requirements *result = job->result;

    result->allows_later_targets = lowest.kind == ISA_BASELINE;
    for (size_t i = 0; i < isa_target_count(); i++) {
        const isa_target target = isa_target_at(i);
        const isa_version version = lowest_version_for(&job->all, target);

        if (version)
            VECTOR_PUSH(result->memory, &result->headers,
                        (header_text){{version_text(result->memory, version),
                                       target_text(result->memory, target)}});
        else if (isa_target_is_documented(target) && target.number >= lowest.number)
            result->allows_later_targets = false;
    }
}

static void find_requirements(arena *memory, void *context)
{
    search *job = context;
    arena *scratch = arena_child(memory);

    job->result = ARENA_NEW(memory, ptx_requirements);
    *job->result = (ptx_requirements){.memory = memory, .errors = diagnostics_new(memory)};
    job->all = (demands){.memory = scratch, .symbols = resolve_module(scratch, job->module)};
    job->all.program = ir_program_new(scratch, job->all.symbols);

    const isa_header lowest = settle_header(job);

    if (lowest.version) {
        explain(job, lowest);
        list_headers(job, lowest.target);
    } else {
        warn_if_newer(job);
    }
    arena_free(scratch);
}

ptx_status ptx_requirements_new(const ptx_module *module, const ptx_requirements_options *options,
                                ptx_requirements **out)
{
    search job = {.module = module};
    ptx_status status = PTX_ERROR_ARGUMENT;

    if (options_read(&job.options, sizeof job.options, options))
        status = arena_build(ptx_module_allocator(module), find_requirements, &job);
    *out = status == PTX_OK ? job.result : NULL;
    return status;
}

void ptx_requirements_free(ptx_requirements *requirements)
{
    if (requirements)
        arena_free(requirements->memory);
}

const ptx_diagnostics *ptx_requirements_errors(const ptx_requirements *requirements)
{
    return requirements->errors;
}

static requirement lowest_of(const ptx_requirements *requirements, ptx_requirement which)
{
    return (unsigned)which < REQUIREMENT_COUNT ? requirements->lowest[which] : (requirement){0};
}

const char *ptx_requirement_value(const ptx_requirements *requirements, ptx_requirement which)
{
    return lowest_of(requirements, which).value;
}

ptx_node ptx_requirement_node(const ptx_requirements *requirements, ptx_requirement which)
{
    return lowest_of(requirements, which).node;
}

const char *ptx_requirement_reason(const ptx_requirements *requirements, ptx_requirement which)
{
    return lowest_of(requirements, which).reason;
}

bool ptx_requirements_allow_later_targets(const ptx_requirements *requirements)
{
    return requirements->allows_later_targets;
}

size_t ptx_requirements_header_count(const ptx_requirements *requirements)
{
    return requirements->headers.count;
}

const char *ptx_requirements_header_at(const ptx_requirements *requirements, size_t index,
                                       ptx_requirement which)
{
    return index < requirements->headers.count && (unsigned)which < REQUIREMENT_COUNT
               ? requirements->headers.items[index].parts[which]
               : NULL;
}
