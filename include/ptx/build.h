/* Generating PTX, with one call for each line.
 *
 * A builder adds statements to a module at its place, which starts as the module's end. It keeps
 * its first failure, and from then on does nothing and returns no node, 0 or "". So a code
 * generator tests ptx_builder_status() once, at its end. What was built until then stays.
 *
 * Formats are those of printf(): write `%%tid.x` for `%tid.x`. `%f` depends on the locale and
 * loses digits, so use ptx_build_f32() and ptx_build_f64(). The module owns every string that is
 * returned. */
#ifndef PTX_BUILD_H
#define PTX_BUILD_H

#include <ptx/edit.h>

#define PTX_PRINTF_FORMAT __attribute__((format(printf, 2, 3)))

PTX_BEGIN_DECLARATIONS

typedef struct ptx_builder ptx_builder;

/* The module may be new or parsed, and may be edited in other ways meanwhile. Fails with
 * PTX_ERROR_MEMORY. Release the builder with ptx_builder_free(), before its module. */
PTX_API ptx_status ptx_builder_new(ptx_module *module, ptx_builder **out);

PTX_API void ptx_builder_free(ptx_builder *builder);

/* PTX_OK, or the first failure: one of those of <ptx/edit.h>, which ptx_edit_errors() explains. */
PTX_API ptx_status ptx_builder_status(const ptx_builder *builder);

/* Where the next statement goes. */
PTX_API ptx_place ptx_builder_place(const ptx_builder *builder);
PTX_API void ptx_builder_set_place(ptx_builder *builder, ptx_place place);

/* Adds any statements that can stand at the place, such as ".version 8.5", "done:" or
 * "add.s32 %s, %s, 1;", and returns the first. A text of only comments and blank lines goes before
 * the next statement that is built. */
PTX_API ptx_node ptx_build(ptx_builder *builder, const char *format, ...) PTX_PRINTF_FORMAT;

/* Adds a statement whose text ends in an open brace, and moves the place inside it:
 * ".visible .entry %s() {", ".section .debug_str {", or "{" for a nested block. */
PTX_API ptx_node ptx_build_open(ptx_builder *builder, const char *format, ...) PTX_PRINTF_FORMAT;

/* Moves the place past the closing brace. PTX_ERROR_ARGUMENT if there is none. */
PTX_API void ptx_build_close(ptx_builder *builder);

/* Adds a parameter, such as ".param .u64 %s", to the function around the place, and returns its
 * name. PTX_ERROR_ARGUMENT outside a function. */
PTX_API const char *ptx_build_parameter(ptx_builder *builder, const char *format,
                                        ...) PTX_PRINTF_FORMAT;

/* Declares a new register of a type such as ".f32" or ".v2 .b32" at the top of the function around
 * the place, and returns its name, which is short enough for cuda-gdb. PTX_ERROR_ARGUMENT outside a
 * function. The first request for each type takes time linear in the size of the module, so keep
 * one builder for all functions. */
PTX_API const char *ptx_build_register(ptx_builder *builder, const char *type);

/* Returns a name for a label or a variable that the module has never held: `stem` and a number. */
PTX_API const char *ptx_build_name(ptx_builder *builder, const char *stem);

/* Return the exact literal of a value, such as "0f3F800000". */
PTX_API const char *ptx_build_f32(ptx_builder *builder, float value);
PTX_API const char *ptx_build_f64(ptx_builder *builder, double value);

/* Returns the index of the `.file` with this path, which is added if the module had none. PTX
 * strings have no escapes, so quotes, control characters and bytes past ASCII are written in octal,
 * as `\303\251`, as other compilers write them; backslashes are then doubled. */
PTX_API uint32_t ptx_build_file(ptx_builder *builder, const char *path);

/* Adds a `.loc`, and its `.file` as ptx_build_file() does. */
PTX_API ptx_node ptx_build_loc(ptx_builder *builder, const char *path, uint32_t line,
                               uint32_t column);

/* Adds bytes to the section around the place, as lines of `.b8`, and returns the first. */
PTX_API ptx_node ptx_build_bytes(ptx_builder *builder, const void *bytes, size_t count);

PTX_END_DECLARATIONS

#endif
