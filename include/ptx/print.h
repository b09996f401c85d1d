/* From a tree back to text or tokens. */
#ifndef PTX_PRINT_H
#define PTX_PRINT_H

#include <ptx/module.h>

PTX_BEGIN_DECLARATIONS

typedef enum ptx_print_style {
    /* The style of ptxfmt. Of parsed text, only white space changes. Comments that keep a layout,
     * such as `// ptxfmt: off`, count when the root of a module without syntax errors is printed.
     */
    PTX_PRINT_CANONICAL = 0,
    /* Every byte that was not edited stays as it was; new statements are canonical. */
    PTX_PRINT_EXACT = 1
} ptx_print_style;

typedef struct ptx_print_options {
    size_t size;
    ptx_print_style style;
    /* Only with PTX_PRINT_CANONICAL. */
    bool strip_comments;
} ptx_print_options;

/* Prints any node. The module's root ends in a newline; another node is printed without the
 * comments around it and without one. Error nodes are copied from the text. Fails with
 * PTX_ERROR_WRITE, PTX_ERROR_MEMORY or PTX_ERROR_ARGUMENT, perhaps after some output. */
PTX_API ptx_status ptx_print(const ptx_module *module, ptx_node node,
                             const ptx_print_options *options, ptx_write_fn *write, void *context);

/* The same into a NUL-terminated string. `length` may be NULL. The string is one block from the
 * module's allocator, and yours to release: with free(), unless you chose another allocator. */
PTX_API ptx_status ptx_print_string(const ptx_module *module, ptx_node node,
                                    const ptx_print_options *options, char **text, size_t *length);

typedef enum ptx_token_kind {
    PTX_TOKEN_NAME = 1,     /* `%r1`, and with all their dots `ld.global.f32` and `%tid.x` */
    PTX_TOKEN_DOT_WORD = 2, /* `.entry`, `.b32` */
    PTX_TOKEN_INTEGER = 3,
    PTX_TOKEN_FLOAT = 4,
    PTX_TOKEN_STRING = 5,      /* with its quotes */
    PTX_TOKEN_PUNCTUATION = 6, /* operators, brackets, `_` and `@@DWARF` */
    PTX_TOKEN_COMMENT = 7,     /* also a line marker, `#line 1 "a.cu"`, which can stand anywhere */
    PTX_TOKEN_INVALID = 8
} ptx_token_kind;

/* Receives one token. `text` is not NUL-terminated, and lasts only for the call. `offset` is the
 * token's place in the printed text. Returning false stops the caller with PTX_ERROR_WRITE. */
typedef bool ptx_token_fn(void *context, ptx_token_kind kind, const char *text, size_t length,
                          size_t offset);

/* Gives the tokens of what ptx_print() would write, and fails like it. With PTX_PRINT_EXACT and
 * the root of an unedited module, they are the tokens and offsets of the parsed text. */
PTX_API ptx_status ptx_print_tokens(const ptx_module *module, ptx_node node,
                                    const ptx_print_options *options, ptx_token_fn *receive,
                                    void *context);

/* A static name such as "integer"; NULL for a value that is not in the list. */
PTX_API const char *ptx_token_kind_name(ptx_token_kind kind);

/* Writes bytes so that a terminal shows them as text: control characters other than tab, and
 * invalid UTF-8, become `\xNN`. So does the first byte of a leading `::` and of any `##[`, which
 * GitHub Actions would obey. Never allocates. Fails with PTX_ERROR_WRITE. */
PTX_API ptx_status ptx_print_escaped(const char *text, size_t length, ptx_write_fn *write,
                                     void *context);

PTX_END_DECLARATIONS

#endif
