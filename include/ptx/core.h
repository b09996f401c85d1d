/* Types and conventions that the whole API shares.
 *
 * - A function that can fail returns a ptx_status. On failure it sets its handle results to NULL
 *   and changes nothing else, unless its comment says otherwise.
 * - Pointers must not be NULL unless the comment allows it. Every *_free function accepts NULL.
 * - An options struct starts with its own size, so that it can grow: zero it, set `size` to its
 *   sizeof, then set what you need. Zero is the default of every field, and NULL of all of them.
 * - The library has no global state, prints nothing and never ends the process. Objects that
 *   nobody changes may be read from several threads at once.
 * - Enumerations only gain values. Expect some that your program does not know. */
#ifndef PTX_CORE_H
#define PTX_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PTX_API __attribute__((visibility("default")))

/* clang-format off */
#ifdef __cplusplus
#define PTX_BEGIN_DECLARATIONS extern "C" {
#define PTX_END_DECLARATIONS }
#else
#define PTX_BEGIN_DECLARATIONS
#define PTX_END_DECLARATIONS
#endif
/* clang-format on */

/* The release of these headers. */
#define PTX_LIBRARY_VERSION "0.1.0"

PTX_BEGIN_DECLARATIONS

typedef enum ptx_status {
    PTX_OK = 0,
    PTX_ERROR_MEMORY = 1,    /* the allocator returned NULL */
    PTX_ERROR_ARGUMENT = 2,  /* the call breaks the function's contract */
    PTX_ERROR_LIMIT = 3,     /* the input or the result is past a documented limit */
    PTX_ERROR_SYNTAX = 4,    /* the text, or the module, has syntax errors */
    PTX_ERROR_INPUT = 5,     /* the input has another fault that stops the work */
    PTX_ERROR_MALFORMED = 6, /* the edit would give a tree that no PTX text has */
    PTX_ERROR_NOT_FOUND = 7, /* nothing has that name, address or index */
    PTX_ERROR_CONFLICT = 8,  /* the name is taken */
    PTX_ERROR_WRITE = 9,     /* the output could not be written */
    PTX_ERROR_FAULT = 10     /* a kernel or a copy was stopped; the device has the finding */
} ptx_status;

/* A node of a module's tree. Its id never changes and is never reused; id 0 means none. */
typedef struct ptx_node {
    uint32_t id;
} ptx_node;

/* The bytes from `start` up to, and not including, `end`. */
typedef struct ptx_span {
    uint32_t start;
    uint32_t end;
} ptx_span;

/* Both count from 1, and the column counts bytes. Line 0 means no place in the parsed text. */
typedef struct ptx_position {
    uint32_t line;
    uint32_t column;
} ptx_position;

/* Where memory comes from. The functions behave like realloc() and free(); `size` is never 0, and
 * `release` never gets NULL. The struct is copied; `context` must outlive what it allocated. */
typedef struct ptx_allocator {
    void *(*reallocate)(void *context, void *block, size_t size);
    void (*release)(void *context, void *block);
    void *context;
} ptx_allocator;

/* Receives output piece by piece. Returning false stops the caller with PTX_ERROR_WRITE. */
typedef bool ptx_write_fn(void *context, const char *bytes, size_t length);

/* The release of the linked library, as a static string. */
PTX_API const char *ptx_library_version(void);

/* A static phrase such as "out of memory". Never NULL. */
PTX_API const char *ptx_status_message(ptx_status status);

PTX_END_DECLARATIONS

#endif
