/* What the word under the cursor is. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "tools/common/demangle.h"
#include "tools/ptx-lsp/features/features.h"
#include "tools/ptx-lsp/features/markup.h"
#include "tools/ptx-lsp/features/source_lines.h"

enum {
    MAX_FORMS = 4
};

/* Instructions */

static void describe_form(markup *page, const ptx_isa_form *form)
{
    const char *version = ptx_isa_form_lowest(form, PTX_REQUIRED_VERSION), *item;
    text_stream text;
    FILE *out = text_stream_open(&text);

    fputs(ptx_isa_form_syntax(form), out);
    for (size_t i = 0; (item = ptx_isa_form_item_at(form, PTX_ISA_CHOICES, i)); i++)
        fprintf(out, "\n    %s", item);
    for (size_t i = 0; (item = ptx_isa_form_item_at(form, PTX_ISA_OPERAND_NAMES, i)); i++)
        fprintf(out, "\n    %s: %s", item, ptx_isa_form_item_at(form, PTX_ISA_OPERAND_MEANINGS, i));
    for (size_t i = 0; (item = ptx_isa_form_item_at(form, PTX_ISA_GATES, i)); i++)
        fprintf(out, "\n    %s", item);
    markup_code_from(page, "text", &text);
    if (version)
        markup_sentence(page, "Lowest: .version %s, .target %s", version,
                        ptx_isa_form_lowest(form, PTX_REQUIRED_TARGET));
}

static void describe_instruction(markup *page, const char *spelling, size_t length)
{
    const char *summary = ptx_isa_summary(spelling, length);
    const ptx_isa_form *form;
    ptx_isa_entry *entry;
    size_t count = 0;

    if (summary)
        markup_sentence(page, "%s", summary);
    if (ptx_isa_look_up(spelling, length, NULL, &entry) != PTX_OK)
        cli_out_of_memory();
    for (; (form = ptx_isa_entry_form_at(entry, count)); count++) {
        if (count < MAX_FORMS)
            describe_form(page, form);
    }
    if (count > MAX_FORMS)
        markup_sentence(page, "ptx-lint --explain=%.*s shows all %zu forms.", (int)length, spelling,
                        count);
    ptx_isa_entry_free(entry);
}

/* Numbers */

/* With the fewest digits that give the value back. */
static void describe_float(markup *page, double value, bool is_single)
{
    char digits[32];

    for (int precision = 1; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (is_single ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value)
            break;
    }
    /* 100 reads better than 1e+02. */
    if (value > -1e7 && value < 1e7 && value == (double)(int32_t)value)
        snprintf(digits, sizeof digits, "%.1f", value);
    markup_sentence(page, "%s value %s", is_single ? ".f32" : ".f64",
                    isnan(value) ? "NaN" : digits);
}

static void describe_number(markup *page, const ptx_module *module, ptx_node number)
{
    ptx_constant_kind kind;
    uint64_t bits;

    if (!cli_succeeded(ptx_evaluate(module, number, &kind, &bits)))
        return;

    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};

    if (kind == PTX_CONSTANT_F32 || kind == PTX_CONSTANT_F64)
        describe_float(page, kind == PTX_CONSTANT_F32 ? single.value : wide.value,
                       kind == PTX_CONSTANT_F32);
    else
        markup_sentence(page, "%" PRIu64 " in decimal", bits);
}

/* Mending drops numbers, so a literal is parsed by itself. */
static void describe_literal(markup *page, const char *spelling, size_t length)
{
    input alone = {.text = cli_format(".const .b64 a = %.*s;", (int)length, spelling)};

    alone.length = strlen(alone.text);
    parse_or_exit(&alone);
    describe_number(page, alone.module, ptx_node_at(alone.module, (uint32_t)alone.length - 2));
    input_close(&alone);
}

/* Names */

static void write_node(FILE *out, const ptx_module *module, ptx_node node)
{
    const ptx_print_options style = {.size = sizeof style, .strip_comments = true};

    (void)cli_succeeded(ptx_print(module, node, &style, cli_write, out));
}

static void write_qualifiers(FILE *out, const ptx_module *module, ptx_node node)
{
    PTX_FOR_EACH(qualifier, module, node, PTX_FIELD_QUALIFIER) {
        write_node(out, module, qualifier);
        fputc(' ', out);
    }
}

/* Without its initialiser, which may be of any size. */
static void describe_variable(markup *page, const name_index *names, ptx_symbol symbol,
                              ptx_node node)
{
    const ptx_module *module = names->module;
    const ptx_node count = ptx_node_child(module, node, PTX_FIELD_COUNT);
    const bool is_element = ptx_symbol_range(names->symbols, symbol, NULL).id != 0;
    const uint64_t size = ptx_symbol_size(names->symbols, symbol);
    text_stream text;
    FILE *out = text_stream_open(&text);

    write_qualifiers(out, module, ptx_node_parent(module, node));
    fputs(ptx_symbol_name(names->symbols, symbol), out);
    if (count.id && !is_element)
        fprintf(out, "<%s>", ptx_node_text(module, count));
    PTX_FOR_EACH(dimension, module, node, PTX_FIELD_DIMENSION)
        write_node(out, module, dimension);
    markup_code_from(page, "ptx", &text);
    if (is_element)
        markup_sentence(page, "One of %s<%s>.", ptx_node_text(module, node),
                        ptx_node_text(module, count));
    if (ptx_symbol_space(names->symbols, symbol) != PTX_SPACE_REG && size > 0)
        markup_sentence(page, "%" PRIu64 " byte%s, aligned to %" PRIu64 ".", size,
                        size == 1 ? "" : "s", ptx_symbol_alignment(names->symbols, symbol));
}

static void describe_special_register(markup *page, const ptx_symbols *symbols, ptx_symbol symbol)
{
    const char *name = ptx_symbol_name(symbols, symbol);
    const char *summary = ptx_isa_summary(name, strlen(name));
    text_stream text;

    fprintf(text_stream_open(&text), ".sreg %s%s %s",
            ptx_symbol_vector_length(symbols, symbol) > 1 ? ".v4 " : "",
            ptx_symbol_type(symbols, symbol), name);
    markup_code_from(page, "ptx", &text);
    if (summary)
        markup_sentence(page, "%s", summary);
}

static void write_parameters(FILE *out, const ptx_module *module, ptx_node list)
{
    const char *separator = "";

    fputc('(', out);
    PTX_FOR_EACH(parameter, module, list, PTX_FIELD_ELEMENT) {
        fputs(separator, out);
        write_node(out, module, parameter);
        separator = ",\n    ";
    }
    fputc(')', out);
}

static void describe_function(markup *page, const ptx_module *module, ptx_node function)
{
    const ptx_node results = ptx_node_child(module, function, PTX_FIELD_RESULTS);
    text_stream text;
    FILE *out = text_stream_open(&text);

    write_qualifiers(out, module, function);
    if (results.id) {
        write_parameters(out, module, results);
        fputc(' ', out);
    }
    fputs(ptx_node_name(module, function), out);
    write_parameters(out, module, ptx_node_child(module, function, PTX_FIELD_PARAMETERS));
    markup_code_from(page, "ptx", &text);
}

static bool has_syntax_error_in(document *doc, ptx_span span)
{
    const ptx_diagnostics *errors = ptx_module_syntax_errors(document_module(doc));
    bool has_one = ptx_diagnostics_dropped_count(errors) > 0;

    for (size_t index = 0; index < ptx_diagnostics_count(errors); index++) {
        const uint32_t start = ptx_diagnostic_span(ptx_diagnostics_at(errors, index)).start;

        has_one |= span.start <= start && start <= span.end;
    }
    return has_one;
}

/* Those of a mended function would be wrong. */
static void describe_counters(markup *page, const request *asked, ptx_node function)
{
    const ptx_module *module = asked->names->module;
    const ptx_counter *counter;
    const char *separator = "";
    ptx_counter_session *session;
    text_stream text;

    if (has_syntax_error_in(asked->doc, ptx_node_span(module, function)) ||
        !cli_succeeded(ptx_counter_session_new(module, &session)))
        return;

    FILE *out = text_stream_open(&text);
    const bool has_body = cli_succeeded(ptx_counter_session_sample(session, function));

    for (size_t index = 0; has_body && (counter = ptx_counter_at(index)); index++) {
        const uint64_t value = ptx_counter_session_read(session, counter);

        if (value == 0)
            continue;
        fprintf(out, "%s%-24s %" PRIu64 "%s", separator, ptx_counter_name(counter), value,
                ptx_counter_session_uncounted(session, counter).id ? " or more" : "");
        separator = "\n";
    }
    markup_code_from(page, "text", &text);
    ptx_counter_session_free(session);
}

static void describe_name(markup *page, const request *asked, const occurrence *name)
{
    const name_index *names = asked->names;
    const char *spelling = ptx_node_text(names->module, name->node);
    const ptx_node definition = ptx_symbol_definition(names->symbols, name->symbol);
    const bool is_alias = ptx_node_kind_of(names->module, definition) == PTX_NODE_ALIAS;
    const ptx_node node = definition.id && !is_alias
                              ? definition
                              : ptx_symbol_declaration(names->symbols, name->symbol);
    const ptx_node_kind kind = ptx_node_kind_of(names->module, node);
    char *readable = demangled(spelling);

    /* That of a parameter, such as `_Z1kPf_param_0`, would read as the name of its function. */
    if (strcmp(readable, spelling) != 0 &&
        ptx_symbol_kind_of(names->symbols, name->symbol) != PTX_SYMBOL_PARAMETER)
        markup_code(page, "cpp", readable);
    free(readable);
    if (kind == PTX_NODE_VARIABLE) {
        describe_variable(page, names, name->symbol, node);
    } else if (kind == PTX_NODE_FUNCTION) {
        describe_function(page, names->module, node);
        describe_counters(page, asked, node);
    } else if (node.id) {
        markup_sentence(
            page, "A %s, on line %u.", kind == PTX_NODE_SECTION ? "section" : "label",
            1 + text_line_at(&asked->doc->text, ptx_node_span(names->module, node).start));
    } else if (name->symbol.id) {
        describe_special_register(page, names->symbols, name->symbol);
    }
}

static void describe_word(markup *page, const request *asked, const token *word)
{
    const char *text = asked->doc->text.bytes + word->span.start;
    const size_t length = word->span.end - word->span.start;
    const occurrence *name = name_starting_at(asked->names, word->span.start);
    ptx_position position;
    const char *source = source_named_at(asked->names, word->span.start, &position);

    if (name)
        describe_name(page, asked, name);
    else if (source && position.line > 0)
        markup_sentence(page, "Line %u of %s", position.line, source);
    else if (word->kind == PTX_TOKEN_NAME)
        describe_instruction(page, text, length);
    else if (length > 2 && text[0] == '0' && text[1] != '.')
        describe_literal(page, text, length);
}

json_t *answer_hover(request *asked)
{
    const token *word = document_word_at(asked->doc, asked->offset);
    markup page;

    if (!word)
        return NULL;
    markup_open(&page, asked->editor->shows_markdown);
    describe_word(&page, asked, word);

    json_t *contents = markup_close(&page);

    return contents ? PACK("{so so}", "contents", contents, "range",
                           text_range(&asked->doc->text, word->span))
                    : NULL;
}
