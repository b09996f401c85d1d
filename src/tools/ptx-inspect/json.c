/* The syntax tree for programs. Jansson would hold the whole tree and recurse over it, so it writes
 * only the strings. docs/ptx-inspect.md describes the fields. */
#include <inttypes.h>

#include "tools/ptx-inspect/command.h"
#include "tools/ptx-inspect/report.h"
#include "tools/ptx-inspect/walk.h"

static void write_bytes(const ptx_module *module, ptx_node node)
{
    size_t count;
    const uint8_t *bytes = ptx_node_bytes(module, node, &count);

    fputs(",\"bytes\":[", stdout);
    for (size_t index = 0; index < count; index++)
        printf(index > 0 ? ",%d" : "%d", bytes[index]);
    putchar(']');
}

/* Writes the node up to its first child. */
static void open_node(const ptx_module *module, ptx_node node)
{
    const ptx_node_kind kind = ptx_node_kind_of(module, node);
    const ptx_field field = ptx_node_field(module, node);
    const ptx_span span = ptx_node_span(module, node);
    const ptx_position start = ptx_module_position(module, span.start);
    const char *const text = ptx_node_text(module, node);

    printf("\n{\"kind\":\"%s\",\"span\":[%" PRIu32 ",%" PRIu32 "],\"line\":%" PRIu32
           ",\"column\":%" PRIu32,
           ptx_node_kind_name(kind), span.start, span.end, start.line, start.column);
    if (field != PTX_FIELD_NONE)
        printf(",\"field\":\"%s\"", ptx_field_name(field));
    if (*text || kind == PTX_NODE_STRING) {
        fputs(",\"text\":", stdout);
        json_write(stdout, json_from_text(text), 0);
    }
    /* As a string, because many readers round numbers to 53 bits. */
    if (kind == PTX_NODE_INTEGER)
        printf(",\"value\":\"%" PRIu64 "\"", ptx_node_integer(module, node));
    if (kind == PTX_NODE_BYTES)
        write_bytes(module, node);
    fputs(",\"children\":[", stdout);
}

static void write_tree(const ptx_module *module)
{
    for (walk at = {ptx_module_root(module), 0}; at.node.id && !ferror(stdout);) {
        const walk next = walk_step(module, at);

        open_node(module, at.node);
        for (size_t depth = next.depth; depth <= at.depth; depth++)
            fputs("]}", stdout);
        if (next.node.id && next.depth <= at.depth)
            putchar(',');
        at = next;
    }
}

exit_status run_json(const request *asked, const input *file)
{
    const ptx_diagnostics *errors = ptx_module_syntax_errors(file->module);

    (void)asked;
    report_open(stdout, "ptx-tree");
    report_field(stdout, "path", json_from_text(file->name));
    printf(",\"syntax_errors\":%zu,\"root\":",
           ptx_diagnostics_count(errors) + ptx_diagnostics_dropped_count(errors));
    write_tree(file->module);
    report_close(stdout);
    return EXIT_CLEAN;
}
