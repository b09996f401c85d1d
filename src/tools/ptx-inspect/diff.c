/* What changed in each function, and how its counters moved. */
#include "tools/common/counts/identity.h"
#include "tools/common/demangle.h"
#include "tools/ptx-inspect/hunks.h"
#include "tools/ptx-inspect/inputs.h"
#include "tools/ptx-inspect/report.h"
#include "tools/ptx-inspect/sampling.h"

typedef struct known_module {
    identity id;
    const input_module *source;
} known_module;

typedef struct comparison {
    const request *asked;
    input_module absent; /* stands for a module that one build lacks */
    size_t part_count;
} comparison;

typedef struct side {
    const char *label;
    const ptx_module *module;
    ptx_counter_session *session;
    /* Of the current part: */
    ptx_node function; /* none if the side lacks it, or if the part is not one */
    uint64_t *counts;
} side;

static ptx_status measure(side *own, ptx_node node)
{
    const bool is_function = ptx_node_kind_of(own->module, node) == PTX_NODE_FUNCTION;

    own->function = is_function ? node : (ptx_node){0};
    return counts_of_function(own->session, own->function, own->counts);
}

static void write_file_line(const char *marks, const side *own)
{
    fputs(marks, stdout);
    cli_write_escaped(stdout, own->label);
    putchar('\n');
}

static void write_part(const request *asked, const ptx_diff_part *part, const side *old,
                       const side *new)
{
    const side *named = new->function.id ? new : old;

    if (named->function.id)
        write_function_title(stdout, ptx_node_name(named->module, named->function),
                             is_kernel(named->module, named->function));
    else
        fputs("outside functions", stdout);
    if (old->function.id && new->function.id) {
        putchar('\n');
        counts_write_changes(stdout, "# ", old->counts, new->counts);
    } else {
        puts(old->function.id ? ": removed" : new->function.id ? ": added" : "");
    }
    write_file_line("--- ", old);
    write_file_line("+++ ", new);
    write_hunks(part, asked->context_lines);
}

static json_t *side_to_json(const side *own)
{
    if (!own->function.id)
        return json_null();
    json_t *object = function_to_json(ptx_node_name(own->module, own->function),
                                      is_kernel(own->module, own->function),
                                      line_of(own->module, own->function));
    json_put(object, "counters", counts_to_json(own->counts, true));
    return object;
}

static json_t *part_to_json(const ptx_diff_part *part, const side *old, const side *new)
{
    json_t *changes = json_array();
    const ptx_diff_line *line;

    for (size_t index = 0; (line = ptx_diff_line_at(part, index)); index++) {
        const bool is_added = ptx_diff_line_change(line) == PTX_DIFF_ADDED;
        const char *text = ptx_diff_line_text(line);

        if (ptx_diff_line_change(line) != PTX_DIFF_KEPT)
            json_push(changes,
                      json_pack("{ss so so}", "change", is_added ? "added" : "removed", "line",
                                line_to_json(ptx_diff_line_number(line, is_added ? PTX_DIFF_NEW
                                                                                 : PTX_DIFF_OLD)),
                                "text", json_from_text(text + strspn(text, " "))));
    }
    return json_pack("{so so so so so}", "old_module", json_from_text(old->label), "new_module",
                     json_from_text(new->label), "old", side_to_json(old), "new", side_to_json(new),
                     "changes", changes);
}

static ptx_status write_parts(comparison *job, const ptx_diff *diff, side *old, side *new)
{
    const ptx_diff_part *part;

    for (size_t index = 0; (part = ptx_diff_part_at(diff, index)); index++) {
        ptx_status status = measure(old, ptx_diff_part_node(part, PTX_DIFF_OLD));

        if (status == PTX_OK)
            status = measure(new, ptx_diff_part_node(part, PTX_DIFF_NEW));
        if (status != PTX_OK)
            return status;
        if (job->asked->format == FORMAT_JSON) {
            report_element(stdout, job->part_count++, part_to_json(part, old, new));
        } else {
            fputs(job->part_count++ > 0 ? "\n" : "", stdout);
            write_part(job->asked, part, old, new);
        }
    }
    return PTX_OK;
}

static side side_for(const comparison *job, const identity *known)
{
    const input_module *source = known ? ((const known_module *)known)->source : &job->absent;

    return (side){source->label, source->file.module, .counts = counts_new()};
}

/* Either can be NULL. */
static exit_status compare(comparison *job, const identity *old_module, const identity *new_module)
{
    side old = side_for(job, old_module), new = side_for(job, new_module);
    ptx_diff *diff;
    ptx_status status = ptx_diff_new(old.module, new.module, &diff);

    if (status == PTX_OK && ptx_diff_part_count(diff) > 0) {
        status = ptx_counter_session_new(old.module, &old.session);
        if (status == PTX_OK)
            status = ptx_counter_session_new(new.module, &new.session);
        if (status == PTX_OK)
            status = write_parts(job, diff, &old, &new);
    }
    ptx_diff_free(diff);
    ptx_counter_session_free(old.session);
    ptx_counter_session_free(new.session);
    free(old.counts);
    free(new.counts);
    return cli_status(stderr, new.label, status);
}

/* A module has no name, so it goes by those of its functions: all of them, or the first. */
static exit_status add_module(void *modules, const input_module *source)
{
    const ptx_module *module = source->file.module;
    known_module *known = list_add(modules, calloc(1, sizeof *known));
    hash *traits = known->id.traits;
    char *file = holder_of(source);

    known->source = source;
    identify_file(&known->id, file);
    free(file);
    traits[TRAIT_TARGET] = hash_text(0, target_of(module));
    traits[TRAIT_CONTENT] = hash_bytes(0, source->file.text, source->file.length);
    FOR_EACH_DEFINED_FUNCTION(function, module) {
        char *name = stable_name(ptx_node_name(module, function));

        traits[TRAIT_NAME] += hash_text(0, name);
        traits[TRAIT_FAMILY] = traits[TRAIT_FAMILY] ? traits[TRAIT_FAMILY] : hash_text(0, name);
        free(name);
    }
    return EXIT_CLEAN;
}

/* A wrong guess makes the diff longer, but cannot hide a difference. */
static void pair_modules(const list *old, const list *new)
{
    static const unsigned likenesses[] = {BY(CONTENT),
                                          BY(TARGET) | BY(NAME) | BY(FILE_NAME),
                                          BY(TARGET) | BY(NAME),
                                          BY(TARGET) | BY(FAMILY),
                                          BY(TARGET) | BY(FILE_NAME),
                                          BY(NAME),
                                          BY(FILE_NAME)};
    size_t paired = 0;

    for (size_t index = 0; index < sizeof likenesses / sizeof *likenesses; index++)
        paired += pair_in_order(old, new, likenesses[index]);
    if (old->count == new->count)
        paired += pair_in_order(old, new, BY(TARGET));
    if (old->count == paired + 1 && new->count == paired + 1)
        pair_in_order(old, new, 0);
}

static exit_status compare_builds(const request *asked, const list *old, const list *new)
{
    comparison job = {asked, .absent.label = "/dev/null"};
    exit_status status = EXIT_CLEAN;

    ptx_module_new(NULL, &job.absent.file.module);
    cli_allocated(job.absent.file.module);
    pair_modules(old, new);
    if (asked->format == FORMAT_JSON) {
        report_open(stdout, "ptx-diff");
        report_field(stdout, "old", json_from_text(shown_name(asked, asked->paths[0])));
        report_field(stdout, "new", json_from_text(shown_name(asked, asked->paths[1])));
        report_open_array(stdout, "parts");
    }
    for (size_t index = 0; index < new->count; index++) {
        const identity *module = new->items[index];

        status = worse(status, compare(&job, module->partner, module));
    }
    for (size_t index = 0; index < old->count; index++) {
        const identity *module = old->items[index];

        if (!module->partner)
            status = worse(status, compare(&job, module, NULL));
    }
    if (asked->format == FORMAT_JSON && status == EXIT_CLEAN) {
        report_close_array(stdout);
        report_close(stdout);
    }
    ptx_module_free(job.absent.file.module);
    return worse(status, job.part_count > 0 ? EXIT_FAULT : EXIT_CLEAN);
}

exit_status run_diff(const request *asked)
{
    list old = {0}, new = {0};
    kept_modules kept = {0};
    module_visitor visitor = {add_module, &old, .kept = &kept};
    exit_status status = visit_modules(asked, &asked->paths[0], 1, &visitor);

    visitor.context = &new;
    status = worse(status, visit_modules(asked, &asked->paths[1], 1, &visitor));
    if (status == EXIT_CLEAN && old.count > 0 && new.count > 0)
        status = compare_builds(asked, &old, &new);
    list_free_all(&old);
    list_free_all(&new);
    return worse(status, release_modules(&kept));
}
