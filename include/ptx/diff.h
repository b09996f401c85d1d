/* Comparing two modules as programs.
 *
 * White space, comments, debug data, the order of functions, unused labels and registers, any
 * one-to-one renaming of what is private to a function, and what ptx_stable_name() takes out of a
 * name make no difference. All else does. */
#ifndef PTX_DIFF_H
#define PTX_DIFF_H

#include <ptx/module.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_diff ptx_diff;
typedef struct ptx_diff_part ptx_diff_part; /* a function, or all that lies outside functions */
typedef struct ptx_diff_line ptx_diff_line; /* a statement, or a piece of a long one */

typedef enum ptx_diff_side {
    PTX_DIFF_OLD = 0,
    PTX_DIFF_NEW = 1
} ptx_diff_side;

typedef enum ptx_diff_change {
    PTX_DIFF_KEPT = 0,
    PTX_DIFF_REMOVED = 1,
    PTX_DIFF_ADDED = 2
} ptx_diff_change;

/* Neither module need be valid. Uses the allocator of `new_module`. Fails with PTX_ERROR_SYNTAX,
 * PTX_ERROR_MEMORY, or like ptx_symbols_new(). Release the result with ptx_diff_free(); it owns its
 * parts, lines and strings, and may outlive the modules. */
PTX_API ptx_status ptx_diff_new(const ptx_module *old_module, const ptx_module *new_module,
                                ptx_diff **out);

PTX_API void ptx_diff_free(ptx_diff *diff);

/* How many parts differ: 0 if the modules are the same program. */
PTX_API size_t ptx_diff_part_count(const ptx_diff *diff);

/* What lies outside functions comes first, then the functions in their new order, then those that
 * were removed. NULL when `index` is past the end. */
PTX_API const ptx_diff_part *ptx_diff_part_at(const ptx_diff *diff, size_t index);

/* The PTX_NODE_FUNCTION or the root of that side's module; none if the side lacks the function. */
PTX_API ptx_node ptx_diff_part_node(const ptx_diff_part *part, ptx_diff_side side);

/* All of the part's lines, the kept ones too. NULL when `index` is past the end. */
PTX_API size_t ptx_diff_line_count(const ptx_diff_part *part);
PTX_API const ptx_diff_line *ptx_diff_line_at(const ptx_diff_part *part, size_t index);

PTX_API ptx_diff_change ptx_diff_line_change(const ptx_diff_line *line);

/* The line in the canonical style, for people. Its strings can hold any byte. Every line uses the
 * new module's names; an old name that now means something else is followed by `'`. */
PTX_API const char *ptx_diff_line_text(const ptx_diff_line *line);

/* The node that the line shows, or shows a piece of; none if the side lacks the line. */
PTX_API ptx_node ptx_diff_line_node(const ptx_diff_line *line, ptx_diff_side side);

/* Its line in that side's parsed text; 0 if it has none. */
PTX_API uint32_t ptx_diff_line_number(const ptx_diff_line *line, ptx_diff_side side);

/* nvcc and clang put a hash of the source's path in the names of what is static or in an unnamed
 * namespace. This writes the name without it, and so the same wherever the source is compiled, to
 * `out`, which needs no more room than `name` takes. A mangled name stays one. */
PTX_API void ptx_stable_name(const char *name, char *out);

PTX_END_DECLARATIONS

#endif
