/* Jansson for users' text. In a tool that calls any of these, all of Jansson exits when memory runs
 * out, so a value that it makes is never NULL. */
#ifndef TOOLS_JSON_H
#define TOOLS_JSON_H

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/text_stream.h"

/* Text that is not UTF-8 is written as ptx_print_escaped() has it. */
json_t *json_from_bytes(const char *text, size_t length);
json_t *json_from_text(const char *text);

/* These take the value. */
void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);

/* Writes any value and releases it. The output is ASCII, so that no terminal acts on it. A failed
 * write is left to cli_finish(). */
void json_write(FILE *out, json_t *value, size_t flags);

#endif
