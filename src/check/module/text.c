/* What the lexer forgives, so that such files can be formatted, and ptxas does not. */
#include "check/module/checks.h"

/* Whether the node still stands in the source as it was parsed. */
static bool is_as_parsed(const ptx_module *module, ptx_node node)
{
    return !node_has_flag(module, node, NODE_UNSOURCED | NODE_SPAN_SET | NODE_EDITED);
}

/* ptxas looks for such bytes before it knows of strings, so a `//` in one hides the rest. */
static const char *find_non_ascii(const char *text, const char *end)
{
    for (; text < end; text++) {
        if (text[0] == '/' && (text[1] == '/' || text[1] == '*'))
            return NULL;
        if ((unsigned char)*text > 0x7f)
            return text;
    }
    return NULL;
}

static void check_line_markers(check_context *checker)
{
    const source *input = &checker->module->input;

    for (size_t i = 0; i < input->comments.count; i++) {
        const ptx_span span = input->comments.items[i];
        const char *text = source_text_at(input, span.start);

        if (*text == '#' && find_non_ascii(text, text + (span.end - span.start))) {
            check_error(checker, CODE_ENCODING, NO_NODE,
                        "a line marker may hold only ASCII characters");
            check_move_report(checker, span);
        }
    }
}

void check_encoding(check_context *checker)
{
    const source *input = &checker->module->input;
    const source_piece *parsed = input->pieces.items;

    if (source_has_byte_order_mark(input)) {
        check_error(checker, CODE_ENCODING, NO_NODE,
                    "the file starts with a byte-order mark, which ptxas rejects");
        check_move_report(checker, (ptx_span){parsed->start, parsed->start});
        check_fix(checker, (ptx_span){parsed->base, parsed->start}, "\xEF\xBB\xBF", "",
                  FIX_IS_SAFE);
        check_note(checker, NO_NODE, "save it as plain UTF-8 or ASCII");
    }
    if (source_ends_in_nul(input)) {
        check_error(checker, CODE_ENCODING, NO_NODE,
                    "the file ends in a NUL byte, which ptxas rejects");
        check_move_report(checker, (ptx_span){parsed->end, parsed->end});
        if (checker->latest)
            checker->latest->fix =
                (text_fix){{parsed->end, (uint32_t)input->length}, "", FIX_IS_SAFE};
        check_note(checker, NO_NODE, "NVRTC counts that byte in the size of its output");
    }
    check_line_markers(checker);
}

bool check_string(check_context *checker, ptx_node string)
{
    const char *text = text_of(checker, string);

    if (!find_non_ascii(text, text + node_text_length(checker->module, string)))
        return true;
    check_error(checker, CODE_ENCODING, string, "a string may hold only ASCII characters");
    return false;
}

/* To ptxas, `.version` and its number are one token. */
void check_version_spacing(check_context *checker, ptx_node version)
{
    const ptx_module *module = checker->module;
    const ptx_node number = node_first_child(module, version);

    if (!is_as_parsed(module, version))
        return;

    const uint32_t gap = node_span(module, version).start + (uint32_t)strlen(".version");
    const size_t blanks = strspn(source_text_at(&module->input, gap), " \t\r\f\x1a");

    if (blanks == 0 || gap + blanks != node_span(module, number).start)
        check_error(checker, CODE_SYNTAX, number,
                    "the number must follow '.version' on its line, with only spaces between");
}

/* Modifiers are tokens of their own, but the dots in a name such as `mul.wide` are not. */
bool check_opcode_spacing(check_context *checker, const ir_function *code, uint32_t index)
{
    const ptx_module *module = checker->module;
    const ptx_node instruction = code->instructions[index].node;
    const ir_operand *guard = ir_guard(code, index);
    const char *opcode = text_of(checker, instruction);

    if (!is_as_parsed(module, instruction))
        return true;

    const char *written =
        source_text_at(&module->input, guard ? node_span(module, guard->node).end
                                             : node_span(module, instruction).start);

    while (is_space(*written))
        written++;
    if (*written != *opcode || memcmp(written, opcode, node_text_length(module, instruction)) == 0)
        return true;

    const isa_spelling *spelling = ir_spelling(code, index);

    if (spelling->signature_count == 0 ||
        strncmp(written, opcode, strlen(spelling->name->text)) == 0)
        return true;
    check_error(checker, CODE_SYNTAX, instruction,
                "'%s' is one name, and must be written without spaces", spelling->name->text);
    return false;
}
