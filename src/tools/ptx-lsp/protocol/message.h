/* JSON-RPC messages. The functions that send take the values that they are given. */
#ifndef PTX_LSP_MESSAGE_H
#define PTX_LSP_MESSAGE_H

#include "tools/common/json.h"
#include "tools/ptx-lsp/protocol/framing.h"

typedef enum error_code {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    SERVER_NOT_INITIALIZED = -32002,
    REQUEST_FAILED = -32803,
    REQUEST_CANCELLED = -32800
} error_code;

/* json_pack() that exits when memory runs out. Users' text goes in by json_from_text(). */
#define PACK(...) ((json_t *)cli_allocated(json_pack(__VA_ARGS__)))

/* A request or a notification. Anything else gives NULL, and gets the error that it is due on
 * `out`. It may change the frame's body. */
json_t *message_read(const frame *from, FILE *out);

/* The value at a path such as "textDocument.uri", or NULL. */
json_t *member(const json_t *object, const char *path);

/* NULL unless that is a string without a NUL. */
const char *string_member(const json_t *object, const char *path);

/* `id` is only borrowed. NULL stands for null, there and in `result`. */
void send_result(FILE *out, json_t *id, json_t *result);
void send_error(FILE *out, json_t *id, error_code code, const char *text);

void send_notification(FILE *out, const char *method, json_t *params);

/* For a request whose answer does not matter. Its method serves as its id. */
void send_request(FILE *out, const char *method, json_t *params);

#endif
