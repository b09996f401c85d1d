/* Debug information for a compiler: say what the source has, and cuda-gdb shows it.
 *
 * An emitter works beside a builder. It puts its labels and `.loc`s at the builder's place, and
 * shares the builder's status: after the first failure every call does nothing and returns id 0, so
 * test ptx_builder_status() once, after ptx_debug_finish(). Misuse is PTX_ERROR_ARGUMENT, and
 * ptx_edit_errors() says what it was.
 *
 * What is declared gets the position of the latest ptx_debug_at(), and lies in the innermost open
 * scope. Strings are copied. docs/debug-info.md has a tour. */
#ifndef PTX_DEBUG_H
#define PTX_DEBUG_H

#include <ptx/build.h>
#include <ptx/symbols.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_debug ptx_debug;

/* These belong to one emitter. The type with id 0 is `void`. */
typedef struct ptx_debug_type {
    uint32_t id;
} ptx_debug_type;

typedef struct ptx_debug_function {
    uint32_t id;
} ptx_debug_function;

typedef struct ptx_debug_variable {
    uint32_t id;
} ptx_debug_variable;

/* The builder owns the emitter. NULL, which every function here accepts, if the builder has failed.
 */
PTX_API ptx_debug *ptx_debug_new(ptx_builder *builder);

/* Writes the DWARF into the module, after any that it has, and adds `debug` to its `.target`. All
 * scopes must be closed. No call may follow.
 *
 * Debug sections know names but no scopes, and cuda-gdb holds only a `%` and seven characters of a
 * register's name. So a variable or register that a place names is renamed if it needs to be. */
PTX_API void ptx_debug_finish(ptx_debug *debug);

/* Units and positions. */

/* Decides the syntax of the debugger's expressions. Any other DW_LANG number will do too. */
typedef enum ptx_debug_language {
    PTX_DEBUG_C_PLUS_PLUS = 0x04, /* the best for a new language: it has namespaces */
    PTX_DEBUG_C = 0x0c,
    PTX_DEBUG_FORTRAN = 0x0e,
    PTX_DEBUG_OPENCL = 0x15,
    PTX_DEBUG_RUST = 0x1c
} ptx_debug_language;

/* Starts a compile unit for the source file `path`. It comes after the module's header, and before
 * the calls below. Relative paths count from `directory`, which may be NULL. `producer` names the
 * compiler. A type may be used in later units too. */
PTX_API void ptx_debug_unit(ptx_debug *debug, const char *path, const char *directory,
                            const char *producer, ptx_debug_language language);

/* Sets the position in the source. A NULL `path` keeps the file, and a `column` of 0 is unknown. In
 * an open function it also adds a `.loc`, with `inlined_at` where that applies. */
PTX_API void ptx_debug_at(ptx_debug *debug, const char *path, uint32_t line, uint32_t column);

/* Types. Sizes and offsets are in bytes. */

/* The numbers are those of DW_ATE. */
typedef enum ptx_debug_encoding {
    PTX_DEBUG_BOOLEAN = 2,
    PTX_DEBUG_COMPLEX = 3,
    PTX_DEBUG_FLOAT = 4,
    PTX_DEBUG_SIGNED = 5,
    PTX_DEBUG_SIGNED_CHAR = 6,
    PTX_DEBUG_UNSIGNED = 7,
    PTX_DEBUG_UNSIGNED_CHAR = 8
} ptx_debug_encoding;

PTX_API ptx_debug_type ptx_debug_base_type(ptx_debug *debug, const char *name,
                                           ptx_debug_encoding encoding, uint64_t size);

/* `space` is where the target lies; PTX_SPACE_NONE means a generic address. `size` is 4 or 8, or 0
 * for the module's `.address_size`. */
PTX_API ptx_debug_type ptx_debug_pointer_type(ptx_debug *debug, ptx_debug_type target,
                                              ptx_space space, uint64_t size);
PTX_API ptx_debug_type ptx_debug_reference_type(ptx_debug *debug, ptx_debug_type target,
                                                ptx_space space, uint64_t size);

/* An array with a `count` of 0 has no known length. For more dimensions, nest them. */
PTX_API ptx_debug_type ptx_debug_array_type(ptx_debug *debug, ptx_debug_type element,
                                            uint64_t count);
PTX_API ptx_debug_type ptx_debug_vector_type(ptx_debug *debug, ptx_debug_type element,
                                             uint64_t count);

/* Members are added afterwards, so they can point back to the type. `name` may be NULL. */
PTX_API ptx_debug_type ptx_debug_struct_type(ptx_debug *debug, const char *name, uint64_t size);
PTX_API ptx_debug_type ptx_debug_union_type(ptx_debug *debug, const char *name, uint64_t size);

/* `name` may be NULL, for an anonymous struct or union. */
PTX_API void ptx_debug_add_member(ptx_debug *debug, ptx_debug_type record, const char *name,
                                  ptx_debug_type type, uint64_t offset);

/* `first_bit` counts from the lowest bit of the record's first byte. */
PTX_API void ptx_debug_add_bit_field(ptx_debug *debug, ptx_debug_type record, const char *name,
                                     ptx_debug_type type, uint64_t first_bit, uint64_t bit_count);

/* `base` is an integer type. `name` may be NULL. */
PTX_API ptx_debug_type ptx_debug_enum_type(ptx_debug *debug, const char *name, ptx_debug_type base);
PTX_API void ptx_debug_add_enumerator(ptx_debug *debug, ptx_debug_type enumeration,
                                      const char *name, int64_t value);

PTX_API ptx_debug_type ptx_debug_typedef(ptx_debug *debug, const char *name, ptx_debug_type type);

typedef enum ptx_debug_qualifier {
    PTX_DEBUG_CONST = 1,
    PTX_DEBUG_VOLATILE = 2,
    PTX_DEBUG_RESTRICT = 3
} ptx_debug_qualifier;

PTX_API ptx_debug_type ptx_debug_qualified_type(ptx_debug *debug, ptx_debug_type type,
                                                ptx_debug_qualifier qualifier);

/* For a pointer to point to. `parameters` may be NULL if `count` is 0. */
PTX_API ptx_debug_type ptx_debug_function_type(ptx_debug *debug, ptx_debug_type result,
                                               const ptx_debug_type *parameters, size_t count);

/* Scopes. ptx_debug_close() ends the innermost one. */

/* A NULL `name` is for an anonymous namespace. It cannot be opened in a function. */
PTX_API void ptx_debug_open_namespace(ptx_debug *debug, const char *name);

/* A function of the source, which may get code of its own once, and be inlined any number of times.
 */
PTX_API ptx_debug_function ptx_debug_declare_function(ptx_debug *debug, const char *name,
                                                      ptx_debug_type result);

/* Says that all of the PTX function around the builder's place is this function's code. */
PTX_API void ptx_debug_open_function(ptx_debug *debug, ptx_debug_function function);

/* These two cover the code that is built until they are closed. For an inlined call, the current
 * position is that of the call, and closing it returns there; it needs PTX ISA 7.0. */
PTX_API void ptx_debug_open_block(ptx_debug *debug);
PTX_API void ptx_debug_open_inlined(ptx_debug *debug, ptx_debug_function function);

PTX_API void ptx_debug_close(ptx_debug *debug);

/* Variables. A place is a format, as for ptx_build(), that gives a PTX operand:
 *
 *   %r1                a register
 *   {%r1, %r2}         several: one for each member or element, or else for successive bytes;
 *                      `_` stands for a member or element that is nowhere
 *   [name+8]           in a variable of any state space, or in a kernel's parameter
 *   [%rd1+8]           at a generic address
 *   .shared [%r1+8]    at an address in that state space
 *   42, -1.5           a constant
 *   _                  nowhere: the debugger says "optimized out"
 *
 * Its names mean what they would in an instruction at the end of the builder's block. */

#define PTX_DEBUG_PLACE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Outside a function, the variable is a global one. */
PTX_API ptx_debug_variable ptx_debug_add_variable(ptx_debug *debug, const char *name,
                                                  ptx_debug_type type, const char *place, ...)
    PTX_DEBUG_PLACE(4);

/* The next parameter of the open function or inlined call. */
PTX_API ptx_debug_variable ptx_debug_add_parameter(ptx_debug *debug, const char *name,
                                                   ptx_debug_type type, const char *place, ...)
    PTX_DEBUG_PLACE(4);

/* From the builder's place on, in the order of the text, the variable is somewhere else. Its scope
 * must be open. All its places in memory must be in one state space. */
PTX_API void ptx_debug_move(ptx_debug *debug, ptx_debug_variable variable, const char *place, ...)
    PTX_DEBUG_PLACE(3);

PTX_END_DECLARATIONS

#endif
