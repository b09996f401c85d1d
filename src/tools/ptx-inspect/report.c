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

json_t *text_to_json(const char *text)
{
    return text ? json_from_text(text) : json_null();
}

const char *target_of(const ptx_module *module)
{
    PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        if (ptx_node_kind_of(module, statement) == PTX_NODE_TARGET)
            return ptx_node_text(module, ptx_node_first_child(module, statement));
    }
    return NULL;
}

bool is_kernel(const ptx_module *module, ptx_node function)
{
    PTX_FOR_EACH(qualifier, module, function, PTX_FIELD_QUALIFIER) {
        if (strcmp(ptx_node_text(module, qualifier), ".entry") == 0)
            return true;
    }
    return false;
}

const char *kind_name(bool is_kernel)
{
    return is_kernel ? "kernel" : "function";
}

void write_readable_name(const char *name)
{
    char *readable = demangled(name);

    cli_write_escaped(stdout, readable);
    free(readable);
}

void write_function_title(const char *name, bool is_kernel)
{
    printf("%s ", kind_name(is_kernel));
    write_readable_name(name);
}

json_t *function_to_json(const char *name, bool is_kernel, uint32_t line)
{
    char *readable = demangled(name);
    json_t *object =
        json_pack("{ss so so so}", "kind", kind_name(is_kernel), "name", json_from_text(name),
                  "demangled", json_from_text(readable), "line", line_to_json(line));

    free(readable);
    return cli_allocated(object);
}
