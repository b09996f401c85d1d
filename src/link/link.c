/* ptx_link(): the steps in order. The output is built as a tree, printed and parsed again, so that
 * its nodes have places in its text like those of any other module. */
#include <ptx/link.h>

#include <ptx/print.h>
#include <string.h>

#include "ast/link.h"
#include "dwarf/write/sections.h"
#include "edit/extract.h"
#include "link/code.h"
#include "link/debug.h"
#include "link/globals.h"
#include "link/header.h"
#include "link/names.h"
#include "parser/fragment.h"
#include "support/options.h"

typedef struct link_job {
    const ptx_link_input *inputs;
    ptx_link_options options;
    linker link;
    ptx_module *linked;
} link_job;

static void read_inputs(link_job *job)
{
    linker *link = &job->link;

    link->units = ARENA_ARRAY(link->memory, link_unit, link->unit_count);
    FOR_EACH_INPUT(unit, link) {
        const ptx_link_input *input = &job->inputs[unit - link->units];

        *unit = (link_unit){input->module, input->name,
                            .table = resolve_module(link->memory, input->module)};
        if (input->module->syntax_errors->entries.count > 0)
            link_error(link, unit, NO_NODE, "the module has syntax errors");
    }
    link_stop_on_error(link, PTX_ERROR_SYNTAX);
}

static void add_text(linker *link, const char *text)
{
    ptx_module *output = link->output;
    const ptx_node holder =
        parse_fragment(output, FRAGMENT_MODULE, text, strlen(text), output->edit_errors);

    if (!holder.id)
        arena_fail(link->memory, PTX_ERROR_MALFORMED);
    for (ptx_node statement; (statement = node_first_child(output, holder)).id;) {
        node_unlink(output, statement);
        node_append(output, output->root, PTX_FIELD_STATEMENT, statement);
    }
}

static void build_output(linker *link)
{
    link_number_files(link);

    const dwarf_model *dies = link_merge_dies(link);

    FOR_EACH_INPUT(unit, link)
        link->target_options |= dies->first_unit ? unit->table->target_options & TARGET_DEBUG : 0;
    link->output = module_create(arena_child(link->memory), "", 0);
    add_text(link, link_header_text(link));
    link_add_code(link);
    link_add_files_and_sections(link);
    link_stop_on_error(link, PTX_ERROR_CONFLICT);
    if (dies->first_unit)
        add_text(link, dwarf_write(link->memory, dies, link->header.version));
}

/* Parses the canonical text of `module`, and frees that. */
static ptx_status print_and_parse(ptx_module *module, ptx_module **out)
{
    const ptx_allocator allocator = *ptx_module_allocator(module);
    const ptx_module_options options = {.size = sizeof options, .allocator = &allocator};
    char *text;
    size_t length;
    ptx_status status = ptx_print_string(module, module->root, NULL, &text, &length);

    ptx_module_free(module);
    *out = NULL;
    if (status != PTX_OK)
        return status;
    status = ptx_parse(text, length, &options, out);
    allocator.release(allocator.context, text);
    return status;
}

static const char *message_of(const ptx_diagnostics *list, const ptx_diagnostic *said)
{
    return arena_string(list->memory, said->message, strlen(said->message));
}

static void cut_down(link_job *job, ptx_diagnostics *errors)
{
    const ptx_status status =
        keep_only_these(job->linked, job->options.only, job->options.only_count);
    const ptx_diagnostic *said = ptx_diagnostics_at(job->linked->edit_errors, 0);

    if (said) {
        ptx_diagnostic *error = diagnostics_add(errors, PTX_ERROR, message_of(errors, said));

        while ((said = said->next_note))
            diagnostics_add_note(errors, error, message_of(errors, said));
    }
    arena_require(errors->memory, status);
    arena_require(errors->memory, print_and_parse(job->linked, &job->linked));
}

static void run_link(arena *memory, void *context)
{
    link_job *job = context;
    linker *link = &job->link;

    link->memory = arena_child(memory);
    read_inputs(job);
    link_reconcile_headers(link);
    link_resolve_globals(link);
    link_stop_on_error(link, PTX_ERROR_CONFLICT);
    link_choose_names(link);
    build_output(link);
    arena_require(memory, print_and_parse(link->output, &job->linked));
    arena_free(link->memory);
    if (job->linked && job->options.only_count > 0)
        cut_down(job, link->errors);
}

ptx_status ptx_link(const ptx_link_input *inputs, size_t count, const ptx_link_options *options,
                    ptx_module **out, ptx_diagnostics **errors)
{
    link_job job = {inputs, .link.unit_count = count};
    ptx_status status =
        count > 0 && options_read(&job.options, sizeof job.options, options)
            ? ptx_diagnostics_new(ptx_module_allocator(inputs->module), &job.link.errors)
            : PTX_ERROR_ARGUMENT;

    if (status == PTX_OK)
        status = arena_try(job.link.errors->memory, run_link, &job);
    if (status != PTX_OK)
        ptx_module_free(job.linked);
    *out = status == PTX_OK ? job.linked : NULL;
    if (!errors || status == PTX_ERROR_MEMORY) {
        ptx_diagnostics_free(job.link.errors);
        job.link.errors = NULL;
    }
    if (errors)
        *errors = job.link.errors;
    return status;
}
