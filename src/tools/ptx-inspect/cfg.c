/* Control-flow graphs in Graphviz's language, one for each function. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/demangle.h"
#include "tools/ptx-inspect/inputs.h"
#include "tools/ptx-inspect/report.h"

typedef struct drawing {
    const request *asked;
    size_t graph_count;

    const ptx_module *module;
    ptx_symbols *symbols;
    ptx_program *program;
    ptx_code *code;
    ptx_flow *flow;
} drawing;

/* Inside a quoted label, Graphviz obeys backslashes and HTML's entities. */
static bool write_quoted(void *stream, const char *bytes, size_t length)
{
    for (size_t index = 0; index < length; index++) {
        if (bytes[index] == '"' || bytes[index] == '\\')
            fputc('\\', stream);
        fputc(bytes[index], stream);
        if (bytes[index] == '&')
            fputs("amp;", stream);
    }
    return true;
}

static void write_text(const char *text, size_t length)
{
    ptx_print_escaped(text, length, write_quoted, stdout);
}

/* Each row is a string of its own, since Graphviz limits the length of one. */
static void open_row(void)
{
    fputs("\n        + \"", stdout);
}

static void close_row(void)
{
    fputs("\\l\"", stdout);
}

/* On one row, with each run of white space as one blank. */
static ptx_status write_statement(const drawing *job, ptx_node statement, const char *indent)
{
    char *text;
    const ptx_status status = ptx_print_string(job->module, statement, NULL, &text, NULL);

    if (status != PTX_OK)
        return status;
    open_row();
    for (const char *word = text; *(word += strspn(word, " \n")) != '\0'; indent = " ") {
        const size_t length = strcspn(word, " \n");

        fputs(indent, stdout);
        write_text(word, length);
        word += length;
    }
    close_row();
    free(text);
    return PTX_OK;
}

/* The labels in front of an instruction that something branches to. */
static void write_labels(const drawing *job, ptx_node instruction)
{
    const ptx_module *module = job->module;

    for (ptx_node node = ptx_node_previous_sibling(module, instruction);
         node.id && ptx_node_kind_of(module, node) != PTX_NODE_INSTRUCTION &&
         ptx_node_kind_of(module, node) != PTX_NODE_BLOCK;
         node = ptx_node_previous_sibling(module, node)) {
        const ptx_symbol label = ptx_symbol_of(job->symbols, node);
        size_t count;
        const ptx_node *uses = ptx_symbol_uses(job->symbols, label, &count);

        if (ptx_node_kind_of(module, node) != PTX_NODE_LABEL || count == 0 ||
            ptx_node_field(module, uses[0]) != PTX_FIELD_OPERAND)
            continue;
        open_row();
        write_text(ptx_node_text(module, node), strlen(ptx_node_text(module, node)));
        putchar(':');
        close_row();
    }
}

static ptx_status write_instructions(const drawing *job, uint32_t block)
{
    const uint32_t first = ptx_block_first(job->code, block);
    const char *shown_path = NULL;
    uint32_t shown_line = 0;
    ptx_status status = PTX_OK;

    write_labels(job, ptx_code_node(job->code, first));
    for (uint32_t at = first; at < ptx_block_end(job->code, block) && status == PTX_OK; at++) {
        const ptx_node node = ptx_code_node(job->code, at);
        const char *path;
        const uint32_t line = ptx_symbols_source(job->symbols, node, &path).line;

        if (line && path && (line != shown_line || path != shown_path)) {
            const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;

            open_row();
            fputs("// ", stdout);
            write_text(name, strlen(name));
            printf(":%" PRIu32, shown_line = line);
            close_row();
            shown_path = path;
        }
        status = write_statement(job, node, "    ");
    }
    return status;
}

static void write_edges(const drawing *job, uint32_t block, bool is_empty)
{
    size_t count;
    const uint32_t *successors = ptx_block_successors(job->code, block, &count);
    const bool is_guarded =
        !is_empty && ptx_code_guard(job->code, ptx_block_end(job->code, block) - 1).id;

    for (size_t index = 0; index < count; index++) {
        const bool is_taken = is_guarded && index > 0;
        const bool closes_loop = ptx_flow_dominates(job->flow, successors[index], block);

        printf("    b%" PRIu32 " -> b%" PRIu32 "%s%s;\n", block, successors[index],
               is_taken ? " [label=taken]" : "", closes_loop ? " [style=bold, color=blue]" : "");
    }
}

static const char *name_of_empty(const drawing *job, uint32_t block)
{
    const uint32_t exit = ptx_code_exit_block(job->code);

    if (block == PTX_ENTRY_BLOCK)
        return "entry";
    if (block == exit)
        return "exit";
    return block < exit ? "}" : ".branchtargets";
}

static ptx_status write_block(const drawing *job, uint32_t block)
{
    const bool is_empty = ptx_block_first(job->code, block) == ptx_block_end(job->code, block);
    size_t ways_in;
    ptx_status status = PTX_OK;

    ptx_block_predecessors(job->code, block, &ways_in);
    if (is_empty && ways_in == 0 && block != PTX_ENTRY_BLOCK &&
        block != ptx_code_exit_block(job->code))
        return PTX_OK;
    printf("    b%" PRIu32 " [%s", block,
           ptx_flow_is_reachable(job->flow, block) ? "" : "style=dashed, ");
    if (is_empty) {
        printf("shape=oval, label=\"%s\"", name_of_empty(job, block));
    } else {
        fputs("label=\"\"", stdout);
        status = write_instructions(job, block);
    }
    puts("];");
    write_edges(job, block, is_empty);
    return status;
}

static ptx_status write_graph(const drawing *job, const char *name)
{
    char *title = demangled(name);
    ptx_status status = PTX_OK;

    fputs("digraph \"", stdout);
    write_text(name, strlen(name));
    fputs("\" {\n    labelloc=t;\n    label=\"", stdout);
    write_text(title, strlen(title));
    puts("\";\n    node [shape=box, fontname=monospace];");
    free(title);
    for (uint32_t block = 0; block < ptx_code_block_count(job->code) && status == PTX_OK; block++)
        status = write_block(job, block);
    puts("}");
    return status;
}

static ptx_status draw_function(drawing *job, ptx_node function)
{
    const char *name =
        ptx_node_text(job->module, ptx_node_child(job->module, function, PTX_FIELD_NAME));

    if (job->asked->gate.only && !function_name_matches(job->asked->gate.only, name))
        return PTX_OK;
    job->graph_count++;
    job->flow = NULL;

    ptx_status status = ptx_code_new(job->program, function, &job->code);

    if (status == PTX_OK)
        status = ptx_flow_new(job->code, &job->flow);
    if (status == PTX_OK)
        status = write_graph(job, name);
    ptx_flow_free(job->flow);
    ptx_code_free(job->code);
    return status;
}

static exit_status draw_module(void *context, const input_module *source)
{
    drawing *job = context;

    job->module = source->file.module;
    job->program = NULL;

    ptx_status status = ptx_symbols_new(job->module, &job->symbols);

    if (status == PTX_OK)
        status = ptx_program_new(job->symbols, &job->program);
    FOR_EACH_DEFINED_FUNCTION(function, job->module) {
        if (status == PTX_OK)
            status = draw_function(job, function);
    }
    ptx_program_free(job->program);
    ptx_symbols_free(job->symbols);
    return cli_status(stderr, source->file.name, status);
}

exit_status run_cfg(const request *asked)
{
    drawing job = {.asked = asked};
    const module_visitor visitor = {.visit = draw_module, .context = &job};
    const exit_status status = visit_modules(asked, asked->paths, asked->path_count, &visitor);

    if (status != EXIT_CLEAN || job.graph_count > 0)
        return status;
    if (asked->gate.only)
        cli_error(stderr, "no function with a body matches '%s'", asked->gate.only);
    else
        cli_error(stderr, "%s has no function with a body", shown_name(asked, asked->paths[0]));
    return EXIT_TROUBLE;
}
