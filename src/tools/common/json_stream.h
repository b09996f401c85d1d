/* Reading a JSON object that is too large to hold. Jansson reads each piece of it. */
#ifndef TOOLS_JSON_STREAM_H
#define TOOLS_JSON_STREAM_H

#include "tools/common/json.h"

/* The value lasts for the call. To stop the reading, report why and return false. */
typedef bool json_piece_fn(void *context, const char *key, const json_t *value);

/* A field that is an array is given as an empty one, and then element by element. */
typedef struct json_visitor {
    json_piece_fn *field, *element;
    void *context;
} json_visitor;

/* Messages call the file `name`. False after reporting trouble. */
bool json_stream_read(const char *path, const char *name, const json_visitor *visitor);

#endif
