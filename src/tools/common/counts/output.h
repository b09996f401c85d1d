/* What reports on functions have in common. docs/ptx-inspect.md describes the JSON. */
#ifndef TOOLS_COUNTS_OUTPUT_H
#define TOOLS_COUNTS_OUTPUT_H

#include "tools/common/json.h"

/* Rises only when a field goes away or changes its meaning. */
enum {
    REPORT_VERSION = 1
};

/* A JSON report is written piece by piece, so that it is never in memory as a whole. These take
 * over their values. */
void report_open(FILE *out, const char *format);
void report_field(FILE *out, const char *key, json_t *value);
void report_open_array(FILE *out, const char *key);
void report_element(FILE *out, size_t index, json_t *value);
void report_close_array(FILE *out);
void report_close(FILE *out);

int decimal_width(uint64_t number);

/* A line number, or null for 0. */
json_t *line_to_json(uint32_t line);

/* A string, or null for NULL. */
json_t *text_to_json(const char *text);

/* "kernel" or "function". */
const char *kind_name(bool is_kernel);

void write_readable_name(FILE *out, const char *name);

/* Such as `kernel scale(float*, int)`. */
void write_function_title(FILE *out, const char *name, bool is_kernel);

/* An object with the function's kind, names and line. */
json_t *function_to_json(const char *name, bool is_kernel, uint32_t line);

#endif
