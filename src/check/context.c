/* How checks report: the cap on errors, notes, and gates. */
#include "ast/report.h"

#include "check/context.h"
#include "support/buffer.h"

void check_end_report(check_context *checker)
{
    if (checker->latest && node_kind(checker->module, checker->latest->node) != PTX_NODE_LOC)
        check_note_source(checker->symbols, checker->diagnostics, checker->latest,
                          checker->latest->node);
    checker->latest = NULL;
}

/* Whether the fault may only be that another directive is missing. */
static bool depends_on_other_directives(diagnostic_code code)
{
    return code == CODE_MISPLACED_HEADER || code == CODE_UNDEFINED_FUNCTION ||
           code == CODE_BAD_DEBUG_DATA;
}

PRINTF_LIKE(5, 0)
static void add(check_context *checker, ptx_severity severity, diagnostic_code code, ptx_node node,
                const char *format, va_list arguments)
{
    const bool is_capped = check_is_capped(checker);

    check_end_report(checker);
    if (checker->lacks_directives && depends_on_other_directives(code))
        return;
    if (severity == PTX_ERROR) {
        checker->error_count++;
        checker->dropped += is_capped;
    }
    if (is_capped)
        return;
    checker->latest =
        vreport(checker->diagnostics, severity, checker->module, node, format, arguments);
    checker->latest->code = code;
}

void check_error(check_context *checker, diagnostic_code code, ptx_node node, const char *format,
                 ...)
{
    va_list arguments;

    va_start(arguments, format);
    add(checker, PTX_ERROR, code, node, format, arguments);
    va_end(arguments);
}

void check_warning(check_context *checker, diagnostic_code code, ptx_node node, const char *format,
                   ...)
{
    va_list arguments;

    va_start(arguments, format);
    add(checker, PTX_WARNING, code, node, format, arguments);
    va_end(arguments);
}

void check_note(check_context *checker, ptx_node node, const char *format, ...)
{
    buffer message = {.memory = checker->memory};
    va_list arguments;

    if (!checker->latest)
        return;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    (void)report_note(checker->diagnostics, checker->latest, checker->module, node, "%s",
                      buffer_text(&message));
    arena_release(message.bytes);
}

void check_fix(check_context *checker, ptx_span within, const char *old, const char *replacement,
               fix_safety safety)
{
    const source *input = &checker->module->input;
    const uint32_t length = (uint32_t)strlen(old);

    if (!checker->latest || checker->module->revision > 0)
        return;
    for (uint32_t at = within.start; at + length <= within.end; at++) {
        if (memcmp(source_text_at(input, at), old, length) == 0) {
            checker->latest->fix = (text_fix){
                {at, at + length},
                arena_string(checker->diagnostics->memory, replacement, strlen(replacement)),
                safety};
            return;
        }
        if (*source_text_at(input, at) == '/')
            return;
    }
}

void check_suggest(check_context *checker, const char *typo, const char *word)
{
    ptx_diagnostic *latest = checker->latest;

    if (!latest || !word)
        return;
    latest->message =
        arena_format(checker->diagnostics->memory, "%s; did you mean '%s'?", latest->message, word);
    check_fix(checker, latest->span, typo, word, FIX_IS_A_GUESS);
}

void check_move_report(check_context *checker, ptx_span span)
{
    if (checker->latest)
        diagnostics_place(checker->diagnostics, checker->latest, &checker->module->input, span);
}

ptx_node name_node_of(const ptx_module *module, ptx_node declaration)
{
    const ptx_node_kind kind = node_kind(module, declaration);

    return kind == PTX_NODE_FUNCTION || kind == PTX_NODE_SECTION
               ? node_child(module, declaration, PTX_FIELD_NAME)
               : declaration;
}

void check_note_declaration(check_context *checker, const symbol_entry *symbol)
{
    const ptx_node node = name_node_of(checker->module, symbol->declared->node);
    const char *name = symbol_name(checker->symbols, symbol);

    if (symbol_is_range(checker->symbols, symbol))
        check_note(checker, node, "'%s<%u>' is declared here", name, symbol->index);
    else if (node.id)
        check_note(checker, node, "'%s' is declared here", name);
}

static bool is_open(const check_context *checker, const isa_gate *gate)
{
    return isa_gate_allows(gate, checker->header) || !checker->header_is_sure;
}

bool check_allows(check_context *checker, ptx_node node, const isa_gate *gate, const char *feature)
{
    if (checker->observe_gate)
        checker->observe_gate(checker->observer, node, gate, feature);
    return is_open(checker, gate);
}

bool check_require(check_context *checker, ptx_node node, const isa_gate *gate, const char *feature,
                   ...)
{
    buffer text = {.memory = checker->memory};
    va_list arguments;

    if (!checker->observe_gate && is_open(checker, gate))
        return true;
    va_start(arguments, feature);
    buffer_vformat(&text, feature, arguments);
    va_end(arguments);

    const bool is_allowed = check_allows(checker, node, gate, buffer_text(&text));

    if (!is_allowed)
        check_error(checker, CODE_UNAVAILABLE, node, "%s %s", buffer_text(&text),
                    isa_gate_explain(gate, checker->header).text);
    arena_release(text.bytes);
    return is_allowed;
}
