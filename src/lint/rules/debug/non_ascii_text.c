#include <string.h>

#include "lint/lint.h"

enum {
    ESCAPE_LENGTH = 4, /* of \303 */
    FIRST_NON_ASCII = 0x80
};

static bool is_ascii(char byte)
{
    return (unsigned char)byte < FIRST_NON_ASCII;
}

static void check_comment(lint_context *lint, ptx_span comment, uint32_t *reported_line)
{
    const source *input = &lint->module->input;
    const char *text = input->pieces.items[0].text;

    for (uint32_t at = comment.start; at < comment.end; at++) {
        if (is_ascii(text[at]))
            continue;

        const uint32_t start = at, line = source_position(input, at).line;

        while (at < comment.end && !is_ascii(text[at]))
            at++;
        if (line != *reported_line)
            lint_report_span(lint, (ptx_span){start, at},
                             "ptxas 12.8 and 12.9 reject a comment that is not ASCII");
        *reported_line = line;
        while (at < comment.end && text[at] != '\n')
            at++;
    }
}

/* The byte that an escape such as \303 stands for, or -1 if the text starts with none. */
static int escaped_byte(const char *text)
{
    int value = 0;

    if (text[0] != '\\')
        return -1;
    for (size_t i = 1; i < ESCAPE_LENGTH; i++) {
        if (text[i] < '0' || text[i] > '7')
            return -1;
        value = value * 8 + (text[i] - '0');
    }
    return value <= UINT8_MAX ? value : -1;
}

static bool starts_utf8(int first, int second)
{
    return first >= 0xc2 && first <= 0xf4 && (second & 0xc0) == 0x80;
}

/* The first two escapes in a row that stand for non-ASCII bytes, or NULL. A path whose separators
 * are single backslashes may have folders such as \200\300, so there they must also be UTF-8. */
static const char *find_escapes(const char *path)
{
    const char *found = NULL;
    bool has_bare_separator = false;

    for (const char *at = strchr(path, '\\'); at; at = strchr(at + 1, '\\')) {
        const int first = escaped_byte(at);
        const int second = first >= FIRST_NON_ASCII ? escaped_byte(at + ESCAPE_LENGTH) : -1;

        if (at[1] == '\\')
            at++;
        else if (first < 0)
            has_bare_separator = true;
        else if (starts_utf8(first, second))
            return at;
        else if (second >= FIRST_NON_ASCII && !found)
            found = at;
    }
    return has_bare_separator ? NULL : found;
}

static void check_file(lint_context *lint, ptx_node file)
{
    FOR_EACH_CHILD(path, lint->module, file) {
        const char *escapes = find_escapes(node_text(lint->module, path));

        if (escapes) {
            lint_report(lint, path,
                        "ptxas does not decode '%.*s', so debuggers will not find this file",
                        2 * ESCAPE_LENGTH, escapes);
            return;
        }
    }
}

static void check(lint_context *lint)
{
    const ptx_module *module = lint->module;
    const source *input = &module->input;
    const size_t count = source_comment_from(input, input->length); /* not those of fragments */
    uint32_t reported_line = 0;

    for (size_t index = 0; index < count; index++)
        check_comment(lint, input->comments.items[index], &reported_line);
    FOR_EACH_CHILD(statement, module, module->root) {
        if (node_kind(module, statement) == PTX_NODE_FILE)
            check_file(lint, statement);
    }
}

const lint_rule lint_non_ascii_text = {
    .name = "non-ascii-text",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "A comment is not ASCII, or a .file path has escaped non-ASCII bytes",
    .explanation =
        "ptxas 12.8 and 12.9 reject a module that has a non-ASCII byte in a comment, although 13.2 "
        "accepts it. Each such line is reported once.\n\n"
        "Compilers write a non-ASCII path as octal escapes, but PTX strings have no escapes: ptxas "
        "copies the backslashes and digits into the line table, and debuggers look for a file of "
        "that name. Two escapes in a row of `\\200` or above are reported. Single or doubled "
        "backslashes that separate the parts of a Windows path are not.",
    .bad_example = ".file 1 \"r\\303\\251seau/solve.cu\"\n",
    .good_example = ".file 1 \"reseau/solve.cu\"\n",
    .check_module = check,
};
