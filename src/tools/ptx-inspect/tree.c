/* The syntax tree for people. A line's length is bounded by its node's own text. */
#include <string.h>

#include "tools/ptx-inspect/command.h"
#include "tools/ptx-inspect/place.h"
#include "tools/ptx-inspect/walk.h"

enum {
    MAX_INDENTED_DEPTH = 24,
    EXCERPT_BYTES = 60,
    MAX_SCANNED_BYTES = 4 * EXCERPT_BYTES
};

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The start of the text, with each run of white space as one blank. */
static void write_excerpt(const char *text, size_t length)
{
    char excerpt[EXCERPT_BYTES + 3];
    size_t used = 0, at = 0;

    for (; at < length && at < MAX_SCANNED_BYTES && used < sizeof excerpt; at++) {
        if (used >= EXCERPT_BYTES && !continues_character(text[at]))
            break;
        if (!is_blank(text[at]))
            excerpt[used++] = text[at];
        else if (used > 0 && excerpt[used - 1] != ' ')
            excerpt[used++] = ' ';
    }
    ptx_print_escaped(excerpt, used, cli_write, stdout);
    if (at < length)
        fputs("...", stdout);
}

static void write_indent(size_t depth)
{
    if (depth <= MAX_INDENTED_DEPTH)
        printf("%*s", 2 * (int)depth, "");
    else
        printf("%*s(%zu) ", 2 * MAX_INDENTED_DEPTH, "", depth);
}

static void write_node(const input *file, const place_columns *columns, walk at)
{
    const ptx_span span = ptx_node_span(file->module, at.node);
    const ptx_field field = ptx_node_field(file->module, at.node);
    const char *const kind = ptx_node_kind_name(ptx_node_kind_of(file->module, at.node));
    const char *const text = ptx_node_text(file->module, at.node);
    const size_t length = span.end - span.start;

    write_place(columns, file->module, span);
    write_indent(at.depth);
    if (at.depth > 0 && field != PTX_FIELD_STATEMENT && strcmp(ptx_field_name(field), kind) != 0)
        printf("%s: ", ptx_field_name(field));
    fputs(kind, stdout);
    if (*text) {
        fputs(" '", stdout);
        cli_write_escaped(stdout, text);
        putchar('\'');
    }
    if (at.depth > 0 && length > strlen(text)) {
        fputs("  | ", stdout);
        write_excerpt(file->text + span.start, length);
    }
    putchar('\n');
}

exit_status run_tree(const request *asked, const input *file)
{
    const place_columns columns = place_columns_for(file);

    (void)asked;
    for (walk at = {ptx_module_root(file->module), 0}; at.node.id && !ferror(stdout);
         at = walk_step(file->module, at))
        write_node(file, &columns, at);
    return EXIT_CLEAN;
}
