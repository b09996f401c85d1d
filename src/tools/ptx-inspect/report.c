#include "tools/ptx-inspect/report.h"

#include "tools/common/demangle.h"

void report_open(const char *format)
{
    printf("{\"format\":\"%s\",\"version\":%d", format, REPORT_VERSION);
}

void report_field(const char *key, json_t *value)
{
    printf(",\"%s\":", key);
    json_write(stdout, value, JSON_COMPACT);
}

void report_open_array(const char *key)
{
    printf(",\"%s\":[", key);
}

void report_element(size_t index, json_t *value)
{
    fputs(index > 0 ? ",\n" : "\n", stdout);
    json_write(stdout, value, JSON_COMPACT);
}

void report_close_array(void)
{
    fputs("\n]", stdout);
}

void report_close(void)
{
    fputs("}\n", stdout);
}

uint32_t line_of(const ptx_module *module, ptx_node node)
{
    return node.id ? ptx_module_position(module, ptx_node_span(module, node).start).line : 0;
}

json_t *line_to_json(uint32_t line)
{
    return line ? json_integer(line) : json_null();
}

const char *function_kind(const ptx_module *module, ptx_node function)
{
    PTX_FOR_EACH(qualifier, module, function, PTX_FIELD_QUALIFIER) {
        if (strcmp(ptx_node_text(module, qualifier), ".entry") == 0)
            return "kernel";
    }
    return "function";
}

void write_demangled(FILE *stream, const char *name)
{
    char *readable = demangled(name);

    cli_write_escaped(stream, readable);
    free(readable);
}

void write_function_title(FILE *stream, const ptx_module *module, ptx_node function)
{
    fprintf(stream, "%s ", function_kind(module, function));
    write_demangled(stream, ptx_node_name(module, function));
}

json_t *function_to_json(const ptx_module *module, ptx_node function)
{
    json_t *object = cli_allocated(json_object());
    char *readable = demangled(ptx_node_name(module, function));

    json_put(object, "kind", json_string(function_kind(module, function)));
    json_put(object, "name", json_from_text(ptx_node_name(module, function)));
    json_put(object, "demangled", json_from_text(readable));
    json_put(object, "line", line_to_json(line_of(module, function)));
    free(readable);
    return object;
}
