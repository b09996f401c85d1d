/* One pass over a resolved module, in the order of the text, that hands each statement to its
 * check. */
#include "ast/report.h"
#include "sema/checks.h"
#include "sema/declaration.h"
#include "sema/instruction.h"
#include "support/options.h"

bool ptx_target_is_known(const char *target)
{
    return isa_target_since(sema_target_named(target)) != 0;
}

bool ptx_version_is_known(const char *version)
{
    return isa_version_is_known(sema_version_named(version));
}

ptx_status sema_read_options(ptx_check_options *known, const ptx_check_options *given)
{
    const bool is_valid = options_read(known, sizeof *known, given) &&
                          (!known->target || ptx_target_is_known(known->target)) &&
                          (!known->ptx_version || ptx_version_is_known(known->ptx_version));

    return is_valid ? PTX_OK : PTX_ERROR_ARGUMENT;
}

static ptx_diagnostic *copy_diagnostic(arena *memory, const ptx_diagnostic *original)
{
    ptx_diagnostic *copy = ARENA_NEW(memory, ptx_diagnostic);

    *copy = *original;
    copy->message = arena_string(memory, original->message, strlen(original->message));
    if (original->line.text)
        copy->line.text = arena_string(memory, original->line.text, original->line.length);
    return copy;
}

static void copy_syntax_errors(sema_checker *checker)
{
    const ptx_diagnostics *errors = checker->module->syntax_errors;
    ptx_diagnostics *list = checker->diagnostics;

    for (size_t i = 0; i < errors->entries.count && !sema_is_capped(checker); i++) {
        ptx_diagnostic *copy = copy_diagnostic(list->memory, errors->entries.items[i]);

        VECTOR_PUSH(list->memory, &list->entries, copy);
        for (; copy->next_note; copy = copy->next_note)
            copy->next_note = copy_diagnostic(list->memory, copy->next_note);
        checker->error_count++;
    }
    checker->dropped = errors->entries.count - checker->error_count;
    checker->error_count = errors->entries.count;
}

static void check_statement(sema_checker *checker, ptx_node statement)
{
    if (node_kind(checker->module, statement) == PTX_NODE_INSTRUCTION)
        sema_check_instruction(checker, statement, sema_check_operand_syntax(checker, statement));
}

static void check_body(sema_checker *checker, ptx_node function, ptx_node body)
{
    checker->function = sema_symbol_of(checker->symbols, function);
    for (ptx_node node = body; node.id;) {
        if (node_kind(checker->module, node) == PTX_NODE_BLOCK) {
            node = walk_next(checker->module, body, node);
        } else {
            check_statement(checker, node);
            node = walk_skip(checker->module, body, node);
        }
    }
    checker->function = NULL;
}

void sema_check(sema_checker *checker)
{
    const ptx_module *module = checker->symbols->module;
    const ptx_check_options *options = &checker->options;

    checker->module = module;
    if (module->syntax_errors->entries.count > 0) {
        copy_syntax_errors(checker);
        return;
    }
    checker->header = checker->symbols->header;
    if (options->ptx_version)
        checker->header.version = sema_version_named(options->ptx_version);
    if (options->target)
        checker->header.target = sema_target_named(options->target);
    checker->header_is_sure = checker->header.version && checker->header.target.number;
    checker->is_newer = checker->header.version > isa_version_newest();
    checker->address_size = checker->symbols->address_size == 64 ? 64 : 32;
    FOR_EACH_CHILD(statement, module, module->root) {
        const ptx_node last = node_last_child(module, statement);

        check_statement(checker, statement);
        if (node_kind(module, last) == PTX_NODE_BLOCK)
            check_body(checker, statement, last);
    }
    sema_end_report(checker);
    diagnostics_sort(checker->diagnostics);
}

typedef struct check_job {
    const ptx_module *module;
    sema_checker checker;
} check_job;

static void check_module(arena *memory, void *context)
{
    check_job *job = context;
    sema_checker *checker = &job->checker;

    checker->diagnostics = diagnostics_new(memory);
    checker->memory = arena_child(memory);
    checker->symbols = sema_resolve(checker->memory, job->module);
    sema_check(checker);
    arena_free(checker->memory);
}

ptx_status ptx_check(const ptx_module *module, const ptx_check_options *options,
                     ptx_diagnostics **out, size_t *dropped)
{
    check_job job = {.module = module};
    ptx_status status = sema_read_options(&job.checker.options, options);

    if (status == PTX_OK)
        status = arena_build(ptx_module_allocator(module), check_module, &job);
    *out = status == PTX_OK ? job.checker.diagnostics : NULL;
    if (dropped && status == PTX_OK)
        *dropped = job.checker.dropped;
    return status;
}
