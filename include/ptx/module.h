/* A module: one PTX file as a tree, with the text that it came from. */
#ifndef PTX_MODULE_H
#define PTX_MODULE_H

#include <ptx/core.h>

/* The longest text of a module, later fragments included: 1 GiB. */
#define PTX_MAX_TEXT_LENGTH 1073741824u
/* How deep blocks nest, counting a function's body. More is a syntax error. */
#define PTX_MAX_BLOCK_DEPTH 4096
/* How many syntax errors a module keeps, unless its options say otherwise. */
#define PTX_KEPT_SYNTAX_ERRORS 20000

PTX_BEGIN_DECLARATIONS

typedef struct ptx_module ptx_module;
typedef struct ptx_diagnostics ptx_diagnostics;

typedef struct ptx_module_options {
    size_t size;
    /* Serves the module and all that is computed from it. NULL means realloc() and free(). */
    const ptx_allocator *allocator;
    /* Saves the copy of the text. It must then stay unchanged until the module is freed, and
     * `text[length]` must be a NUL. */
    bool borrow_text;
    /* The number of the text's first line, if it is part of a longer file. 0 means 1, and more than
     * PTX_MAX_TEXT_LENGTH is PTX_ERROR_LIMIT. */
    size_t first_line;
    /* Syntax errors after this many are only counted, in ptx_diagnostics_dropped_count(). 0 means
     * PTX_KEPT_SYNTAX_ERRORS. */
    size_t kept_syntax_errors;
} ptx_module_options;

/* Parses `text`, which may start with a byte-order mark and end in a NUL. Syntax errors still give
 * PTX_OK, and a module with error nodes and ptx_module_syntax_errors(). Fails with
 * PTX_ERROR_MEMORY, PTX_ERROR_LIMIT or PTX_ERROR_ARGUMENT. Release with ptx_module_free(). */
PTX_API ptx_status ptx_parse(const char *text, size_t length, const ptx_module_options *options,
                             ptx_module **out);

/* Makes a module with no statements. Fails and is released like ptx_parse(). */
PTX_API ptx_status ptx_module_new(const ptx_module_options *options, ptx_module **out);

/* Frees the module, its nodes and every string that it handed out. */
PTX_API void ptx_module_free(ptx_module *module);

/* The node of kind PTX_NODE_MODULE. */
PTX_API ptx_node ptx_module_root(const ptx_module *module);

/* The errors that ptx_parse() found, perhaps none. The module owns the list. */
PTX_API const ptx_diagnostics *ptx_module_syntax_errors(const ptx_module *module);

/* The text as parsed, whatever was edited since. The module owns it; `length` may be NULL. */
PTX_API const char *ptx_module_text(const ptx_module *module, size_t *length);

/* Where a byte offset lies in the parsed text, in constant time; line 0 if it is past the end. */
PTX_API ptx_position ptx_module_position(const ptx_module *module, uint32_t offset);

/* 0 until the first edit, and greater after each one. */
PTX_API uint64_t ptx_module_revision(const ptx_module *module);

/* One more than the greatest node id so far: the length of an array indexed by id. */
PTX_API uint32_t ptx_module_node_limit(const ptx_module *module);

/* The module's copy of its allocator. Never NULL. */
PTX_API const ptx_allocator *ptx_module_allocator(const ptx_module *module);

PTX_END_DECLARATIONS

#endif
