#include "check/check.h"

#include "check/instruction/instruction.h"
#include "check/module/assembly.h"
#include "check/module/checks.h"
#include "check/module/shared_memory.h"
#include "ir/decode.h"
#include "support/options.h"

bool ptx_target_is_known(const char *target)
{
    return isa_target_since(target_named(target)) != 0;
}

bool ptx_version_is_known(const char *version)
{
    return isa_version_is_known(version_named(version));
}

ptx_status check_read_options(ptx_check_options *known, const ptx_check_options *given)
{
    const bool is_valid = options_read(known, sizeof *known, given) &&
                          (!known->target || ptx_target_is_known(known->target)) &&
                          (!known->arch || ptx_target_is_known(known->arch)) &&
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

static void copy_syntax_errors(check_context *checker)
{
    const ptx_diagnostics *errors = checker->module->syntax_errors;
    ptx_diagnostics *list = checker->diagnostics;

    for (size_t i = 0; i < errors->entries.count && !check_is_capped(checker); i++) {
        ptx_diagnostic *copy = copy_diagnostic(list->memory, errors->entries.items[i]);

        VECTOR_PUSH(list->memory, &list->entries, copy);
        for (; copy->next_note; copy = copy->next_note)
            copy->next_note = copy_diagnostic(list->memory, copy->next_note);
        checker->error_count++;
    }
    checker->dropped = errors->entries.count + errors->dropped - checker->error_count;
    checker->error_count += checker->dropped;
}

static bool has_syntax_errors(const check_context *checker)
{
    return checker->module->syntax_errors->entries.count > 0;
}

static void check_statement(check_context *checker, ptx_node statement)
{
    switch (node_kind(checker->module, statement)) {
    case PTX_NODE_LOC:
        check_loc(checker, statement);
        break;
    case PTX_NODE_LABEL:
        check_name_is_free(checker, statement);
        break;
    case PTX_NODE_DECLARATION:
        check_declaration(checker, statement);
        break;
    case PTX_NODE_FUNCTION:
        check_function(checker, statement);
        break;
    case PTX_NODE_CALL_PROTOTYPE:
        check_call_prototype(checker, statement);
        break;
    case PTX_NODE_CALL_TARGETS:
        check_call_targets(checker, statement);
        break;
    case PTX_NODE_BRANCH_TARGETS:
        check_branch_targets(checker, statement);
        break;
    case PTX_NODE_ALIAS:
        check_alias(checker, statement);
        break;
    case PTX_NODE_PRAGMA:
        check_pragma(checker, statement, checker->function ? PRAGMA_IN_BODY : PRAGMA_IN_MODULE);
        break;
    case PTX_NODE_FILE:
        check_file(checker, statement);
        break;
    case PTX_NODE_SECTION:
        check_section(checker, statement);
        break;
    case PTX_NODE_DWARF:
        check_dwarf_line(checker, statement);
        break;
    case PTX_NODE_VERSION:
        check_version(checker, statement);
        break;
    case PTX_NODE_TARGET:
        check_target(checker, statement);
        check_forget_precedents(checker);
        map_clear(&checker->state->wordings);
        break;
    case PTX_NODE_ADDRESS_SIZE:
        check_address_size(checker, statement);
        break;
    case PTX_NODE_ERROR:
        /* If it has no syntax error to speak for it, it was copied from another module. */
        if (!has_syntax_errors(checker))
            check_error(checker, CODE_SYNTAX, statement, "this statement did not parse");
        break;
    case PTX_NODE_UNKNOWN:
        check_unknown_directive(checker, statement);
        break;
    default:
        break;
    }
}

static void check_definition(check_context *checker, ptx_node function)
{
    ir_function *code = ir_decode(arena_child(checker->memory), checker->program, function);
    const size_t earlier_errors = checker->error_count;
    body_check body = check_begin_body(checker, code);

    check_function(checker, function);
    checker->function = code->symbol;
    for (uint32_t i = 0; i < code->statement_count; i++) {
        check_instructions_before(checker, &body, code->statements[i].place);
        check_statement(checker, code->statements[i].node);
    }
    check_instructions_before(checker, &body, code->instruction_count);

    const size_t errors_allowed = earlier_errors + body.excused_errors;

    if (checker->error_count == errors_allowed && !has_syntax_errors(checker))
        check_assembly(checker, code, &body.for_assembly);
    checker->function = NULL;
    if (checker->observe_function && checker->error_count == errors_allowed)
        checker->observe_function(checker->observer, code);
    arena_free(code->memory);
}

/* Notes what a check needs to know of the statements after its own. */
static void survey(const ptx_module *module, ptx_node statement, module_state *state)
{
    const ptx_node_kind kind = node_kind(module, statement);
    const ptx_node first = node_first_child(module, statement);

    if (kind == PTX_NODE_VERSION && !state->version.id)
        state->version = statement;
    if (kind == PTX_NODE_TARGET && !state->target.id)
        state->target = statement;
    if (kind == PTX_NODE_ADDRESS_SIZE && !state->address_size.id)
        state->address_size = statement;
    if (kind == PTX_NODE_SECTION || kind == PTX_NODE_DWARF)
        state->has_section = true;
    if (kind == PTX_NODE_SECTION && node_is(module, first, ".debug_str"))
        state->has_strings |= node_next_sibling(module, first).id != 0;
    if (kind == PTX_NODE_FUNCTION)
        state->uses_abi &= node_count_in(module, node_child(module, statement, PTX_FIELD_RESULTS),
                                         PTX_FIELD_ELEMENT) <= 1;
}

static void check_statements(check_context *checker)
{
    const ptx_module *module = checker->module;
    module_state state = {.uses_abi = true};

    checker->state = &state;
    FOR_EACH_CHILD(statement, module, module->root)
        survey(module, statement, &state);
    if (has_syntax_errors(checker))
        excuse_broken_statements(checker);
    check_encoding(checker);
    check_header(checker);
    FOR_EACH_CHILD(statement, module, module->root) {
        if (ir_has_body(module, statement))
            check_definition(checker, statement);
        else if (!map_get(&state.excused_statements, statement.id))
            check_statement(checker, statement);
    }
    check_functions_are_defined(checker);
    check_shared_memory(checker);
    check_end_report(checker);
    blame_dotted_names(checker);
    checker->state = NULL;
}

void check_run(check_context *checker)
{
    arena *const lasting = checker->memory;

    checker->symbols = checker->program->symbols;
    checker->module = checker->program->module;
    copy_syntax_errors(checker);
    checker->memory = arena_child(lasting);
    check_statements(checker);
    arena_free(checker->memory);
    checker->memory = lasting;
    checker->instructions = NULL;
    checker->diagnostics->dropped = checker->dropped;
    diagnostics_sort(checker->diagnostics);
    check_note_sources_of_text(checker->symbols, checker->diagnostics);
}

typedef struct check_job {
    const ptx_module *module;
    check_context checker;
} check_job;

static void check_module(arena *memory, void *context)
{
    check_job *job = context;
    check_context *checker = &job->checker;

    checker->diagnostics = diagnostics_new(memory);
    checker->memory = arena_child(memory);
    checker->program =
        ir_program_new(checker->memory, resolve_module(checker->memory, job->module));
    check_run(checker);
    arena_free(checker->memory);
}

ptx_status ptx_check(const ptx_module *module, const ptx_check_options *options,
                     ptx_diagnostics **out, size_t *dropped)
{
    check_job job = {.module = module};
    ptx_status status = check_read_options(&job.checker.options, options);

    if (status == PTX_OK)
        status = arena_build(ptx_module_allocator(module), check_module, &job);
    *out = status == PTX_OK ? job.checker.diagnostics : NULL;
    if (dropped && status == PTX_OK)
        *dropped = job.checker.dropped;
    return status;
}
