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

/* "kernel" or "function". */
const char *function_kind(const ptx_module *module, ptx_node function);

void write_demangled(FILE *stream, const char *name);

/* Such as `kernel scale(float*, int)`. */
void write_function_title(FILE *stream, const ptx_module *module, ptx_node function);

/* An object with the function's kind, names and line. */
json_t *function_to_json(const ptx_module *module, ptx_node function);

#endif
