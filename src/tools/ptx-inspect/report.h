/* What the commands' reports have in common. docs/ptx-inspect.md describes the JSON. */
#ifndef PTX_INSPECT_REPORT_H
#define PTX_INSPECT_REPORT_H

#include "tools/common/json.h"

/* Rises only when a field goes away or changes its meaning. */
enum {
    REPORT_VERSION = 1
};

/* A JSON report is written piece by piece, so that it is never in memory as a whole. These take
 * over their values. */
void report_open(const char *format);
void report_field(const char *key, json_t *value);
void report_open_array(const char *key);
void report_element(size_t index, json_t *value);
void report_close_array(void);
void report_close(void);

uint32_t line_of(const ptx_module *module, ptx_node node);

/* A line number, or null for 0. */
json_t *line_to_json(uint32_t line);

/* A string, or null for NULL. */
json_t *text_to_json(const char *text);

/* Declares `function`, and runs the next statement for each that has a body. */
#define FOR_EACH_DEFINED_FUNCTION(function, module)                                                \
    PTX_FOR_EACH(function, module, ptx_module_root(module), PTX_FIELD_STATEMENT)                   \
        if (ptx_node_child(module, function, PTX_FIELD_BODY).id)

/* The architecture that the module is for, such as "sm_80"; NULL if it does not say. */
const char *target_of(const ptx_module *module);

bool is_kernel(const ptx_module *module, ptx_node function);

/* "kernel" or "function". */
const char *kind_name(bool is_kernel);

void write_readable_name(const char *name);

/* Such as `kernel scale(float*, int)`. */
void write_function_title(const char *name, bool is_kernel);

/* An object with the function's kind, names and line. */
json_t *function_to_json(const char *name, bool is_kernel, uint32_t line);

#endif
