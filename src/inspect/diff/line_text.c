#include "inspect/diff/line_text.h"

#include "emit/phrase.h"
#include "emit/plain.h"
#include "inspect/diff/name_scan.h"

line_writer line_writer_new(arena *memory, const listing *list)
{
    const buffer empty = {.memory = memory};

    return (line_writer){.list = list,
                         .to = {.module = list->symbols->module, .out = empty, .draft = empty},
                         .text = empty};
}

static void print_function_opening(printer *to, ptx_node function)
{
    const ptx_node parameters = node_child(to->module, function, PTX_FIELD_PARAMETERS);

    FOR_EACH_CHILD(part, to->module, function) {
        print_phrase(to, part);
        if (node_field(to->module, part) == PTX_FIELD_NAME)
            break;
        put_char(to, ' ');
    }
    if (parameters.id)
        put(to, node_first_child(to->module, parameters).id ? "(" : "()");
}

static void print_opening(printer *to, ptx_node node)
{
    switch (node_kind(to->module, node)) {
    case PTX_NODE_FUNCTION:
        print_function_opening(to, node);
        break;
    case PTX_NODE_DECLARATION:
        print_phrase(to, node);
        to->out.length = strcspn(buffer_text(&to->out), "{") + 1;
        break;
    case PTX_NODE_SECTION:
        print_statement(to, node, (trivia){0}, 0);
        put(to, " {");
        break;
    default:
        put_char(to, '{');
    }
}

static void print_elements(printer *to, ptx_node element, ptx_node end)
{
    while (element.id != end.id) {
        print_phrase(to, element);
        element = node_next_sibling(to->module, element);
        put(to, element.id != end.id ? ", " : element.id ? "," : "");
    }
}

static void print_line(printer *to, const listed_line *line)
{
    const ptx_node_kind kind = node_kind(to->module, line->node);

    if (line->extent == SHOWS_OPENING)
        print_opening(to, line->node);
    else if (line->extent == SHOWS_CLOSING)
        put(to, kind == PTX_NODE_PARAMETERS ? ")" : kind == PTX_NODE_VECTOR ? "};" : "}");
    else if (line->extent == SHOWS_ROW)
        print_elements(to, line->node, row_end(to->module, line->node));
    else if (kind == PTX_NODE_PARAMETER)
        print_elements(to, line->node, node_next_sibling(to->module, line->node));
    else
        print_statement(to, line->node, (trivia){0}, 0);
}

static void note_mentions(line_writer *writer, const listed_line *line)
{
    map_clear(&writer->mentioned);
    for (uint32_t i = 0; writer->spellings && i < line->name_count; i++) {
        const uint32_t name = line_names(writer->list, line)[i];

        *map_slot(writer->text.memory, &writer->mentioned, writer->list->names.items[name]->name) =
            name + 1;
    }
}

static void copy_token(line_writer *writer, const lexer *input, token next)
{
    const char *text = lexer_text_at(input, next.span.start);
    const size_t length = writer->mentioned.count ? leading_name_length(input, next) : 0;
    const atom spelled = length ? atom_find(&writer->to.module->atoms, text, length) : 0;
    const uint32_t name = spelled ? map_get(&writer->mentioned, spelled) : 0;
    const char *replacement = name ? writer->spellings[name - 1] : NULL;
    const size_t replaced = replacement ? length : 0;

    if (replacement)
        buffer_string(&writer->text, replacement);
    buffer_append(&writer->text, text + replaced, next.span.end - next.span.start - replaced);
}

/* Copies what was printed, with the names replaced and the printer's line breaks undone. */
static void copy_printed(line_writer *writer)
{
    const char *printed = buffer_text(&writer->to.out);
    lexer input = lexer_over(printed);
    uint32_t end = 0;

    for (token next; (next = lexer_next(&input)).kind != TOKEN_END; end = next.span.end) {
        if (!memchr(printed + end, '\n', next.span.start - end))
            buffer_append(&writer->text, printed + end, next.span.start - end);
        else if (end > 0 && !strchr("({", printed[end - 1]) &&
                 !strchr(")}", printed[next.span.start]))
            buffer_char(&writer->text, ' ');
        copy_token(writer, &input, next);
    }
}

const char *line_text(line_writer *writer, const listed_line *line)
{
    const bool is_outdented = node_kind(writer->to.module, line->node) == PTX_NODE_LABEL;
    const size_t depth = line->depth < MAX_INDENT_DEPTH ? line->depth : MAX_INDENT_DEPTH;

    writer->to.out.length = writer->text.length = 0;
    print_line(&writer->to, line);
    note_mentions(writer, line);
    buffer_repeat(&writer->text, ' ', INDENT_WIDTH * (depth - is_outdented));
    if (writer->mentioned.count > 0 || strchr(buffer_text(&writer->to.out), '\n'))
        copy_printed(writer);
    else
        buffer_string(&writer->text, buffer_text(&writer->to.out));
    return buffer_text(&writer->text);
}

uint32_t line_number(const listing *list, const listed_line *line)
{
    const ptx_module *module = list->symbols->module;
    const ptx_span span = ptx_node_span(module, line->node);

    if (span.end == 0)
        return 0;
    return ptx_module_position(module, line->extent == SHOWS_CLOSING ? span.end - 1 : span.start)
        .line;
}
