#include "tools/common/counts/output.h"

#include "tools/common/demangle.h"

void report_open(FILE *out, const char *format)
{
    fprintf(out, "{\"format\":\"%s\",\"version\":%d", format, REPORT_VERSION);
}

void report_field(FILE *out, const char *key, json_t *value)
{
    fprintf(out, ",\"%s\":", key);
    json_write(out, value, JSON_COMPACT);
}

void report_open_array(FILE *out, const char *key)
{
    fprintf(out, ",\"%s\":[", key);
}

void report_element(FILE *out, size_t index, json_t *value)
{
    fputs(index > 0 ? ",\n" : "\n", out);
    json_write(out, value, JSON_COMPACT);
}

void report_close_array(FILE *out)
{
    fputs("\n]", out);
}

void report_close(FILE *out)
{
    fputs("}\n", out);
}

int decimal_width(uint64_t number)
{
    int width = 1;

    while ((number /= 10) > 0)
        width++;
    return width;
}

json_t *line_to_json(uint32_t line)
{
    return line ? json_integer(line) : json_null();
}

json_t *text_to_json(const char *text)
{
    return text ? json_from_text(text) : json_null();
}

const char *kind_name(bool is_kernel)
{
    return is_kernel ? "kernel" : "function";
}

void write_readable_name(FILE *out, const char *name)
{
    char *readable = demangled(name);

    cli_write_escaped(out, readable);
    free(readable);
}

void write_function_title(FILE *out, const char *name, bool is_kernel)
{
    fprintf(out, "%s ", kind_name(is_kernel));
    write_readable_name(out, name);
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
