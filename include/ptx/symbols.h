/* What the names of a module mean: a side table, computed without checking any instruction.
 *
 * Any module will do. A name that is not declared has no symbol, and what a faulty declaration
 * leaves open is 0; ptx_check() says what is wrong.
 *
 * The table describes the module as it was when the table was made, and may be read while the
 * module is edited: it knows nothing of later nodes, and the functions that return a ptx_status
 * then fail with PTX_ERROR_ARGUMENT. Only those allocate. The others accept the none node and the
 * none symbol, and take constant time, but for the first call of ptx_symbols_find() and that of
 * ptx_symbol_uses(): each fills an index, in linear time. Threads may share a table all the same.
 * The module owns every string, but for the paths of source files. */
#ifndef PTX_SYMBOLS_H
#define PTX_SYMBOLS_H

#include <ptx/tree.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_symbols ptx_symbols;

/* Ids run from 1 to ptx_symbols_count(); id 0 means none. */
typedef struct ptx_symbol {
    uint32_t id;
} ptx_symbol;

typedef enum ptx_symbol_kind {
    PTX_SYMBOL_NONE = 0,
    PTX_SYMBOL_VARIABLE = 1,  /* in any state space, so also a register */
    PTX_SYMBOL_PARAMETER = 2, /* an input of a kernel or function */
    PTX_SYMBOL_RESULT = 3,    /* a function's return parameter */
    PTX_SYMBOL_RANGE = 4,     /* `%r<N>` as a whole; each element that is used is a variable */
    PTX_SYMBOL_SPECIAL_REGISTER = 5,
    PTX_SYMBOL_KERNEL = 6,
    PTX_SYMBOL_FUNCTION = 7,
    PTX_SYMBOL_LABEL = 8,      /* in code */
    PTX_SYMBOL_DATA_LABEL = 9, /* in a section */
    PTX_SYMBOL_SECTION = 10,
    PTX_SYMBOL_CALL_PROTOTYPE = 11,
    PTX_SYMBOL_CALL_TARGETS = 12,
    PTX_SYMBOL_BRANCH_TARGETS = 13
} ptx_symbol_kind;

typedef enum ptx_space {
    PTX_SPACE_NONE = 0,
    PTX_SPACE_REG = 1,
    PTX_SPACE_SREG = 2,
    PTX_SPACE_CONST = 3,
    PTX_SPACE_GLOBAL = 4,
    PTX_SPACE_LOCAL = 5,
    PTX_SPACE_PARAM = 6,
    PTX_SPACE_SHARED = 7,
    PTX_SPACE_TEX = 8,
    PTX_SPACE_TMEM = 9 /* the tensor memory of tcgen05, which has addresses but no variables */
} ptx_space;

typedef enum ptx_linkage {
    PTX_LINKAGE_NONE = 0,
    PTX_LINKAGE_EXTERN = 1,
    PTX_LINKAGE_VISIBLE = 2,
    PTX_LINKAGE_WEAK = 3,
    PTX_LINKAGE_COMMON = 4
} ptx_linkage;

/* Resolves every name, in time and memory linear in the size of the tree. Fails with
 * PTX_ERROR_MEMORY, or with PTX_ERROR_LIMIT if lists such as `.branchtargets L<4>` stand for over a
 * million more names than the tree has nodes. Release the table with ptx_symbols_free() before its
 * module. */
PTX_API ptx_status ptx_symbols_new(const ptx_module *module, ptx_symbols **out);

PTX_API void ptx_symbols_free(ptx_symbols *symbols);

/* False once the module has been edited. */
PTX_API bool ptx_symbols_are_current(const ptx_symbols *symbols);

/* The header */

/* Ten times the major number of `.version`, plus the minor: 78 for 7.8. 0 if there is none. */
PTX_API unsigned ptx_symbols_version(const ptx_symbols *symbols);

/* The architecture of the last `.target` that names one, such as "sm_90a"; else NULL. */
PTX_API const char *ptx_symbols_target(const ptx_symbols *symbols);

/* Whether a `.target` has the option, such as "debug". */
PTX_API bool ptx_symbols_has_target_option(const ptx_symbols *symbols, const char *option);

/* 32 or 64, from `.address_size`; 0 if the module does not say. */
PTX_API unsigned ptx_symbols_address_size(const ptx_symbols *symbols);

/* Finding symbols */

PTX_API uint32_t ptx_symbols_count(const ptx_symbols *symbols);

/* The symbol that a name means, wherever it stands, or that a node declares: a variable,
 * parameter, function, label, section, call prototype or list of targets. A name in a section may
 * mean a symbol inside a function. A name that wrongly precedes its declaration has it too. */
PTX_API ptx_symbol ptx_symbol_of(const ptx_symbols *symbols, ptx_node node);

/* The symbol of that name in the module's scope or, given a function, the first one that is
 * declared anywhere inside it. An element of a range is found only if it is used. */
PTX_API ptx_symbol ptx_symbols_find(const ptx_symbols *symbols, ptx_symbol function,
                                    const char *name);

/* Every symbol */

PTX_API ptx_symbol_kind ptx_symbol_kind_of(const ptx_symbols *symbols, ptx_symbol symbol);

/* "" for none, and the prefix for a range. */
PTX_API const char *ptx_symbol_name(const ptx_symbols *symbols, ptx_symbol symbol);

/* The kernel or function in which it is declared; none in the module's scope. */
PTX_API ptx_symbol ptx_symbol_function(const ptx_symbols *symbols, ptx_symbol symbol);

PTX_API ptx_linkage ptx_symbol_linkage(const ptx_symbols *symbols, ptx_symbol symbol);

/* The first node that declares it: a PTX_NODE_VARIABLE, PTX_NODE_FUNCTION, PTX_NODE_LABEL and so
 * on. An element has that of its range, and a special register has none. */
PTX_API ptx_node ptx_symbol_declaration(const ptx_symbols *symbols, ptx_symbol symbol);

/* The declaration that has the body or reserves the storage, or the PTX_NODE_ALIAS that defines a
 * function. None if it lies in another module, and for the parameters of a prototype. */
PTX_API ptx_node ptx_symbol_definition(const ptx_symbols *symbols, ptx_symbol symbol);

/* The PTX_NODE_NAMEs that refer to it, in the order of the module; the names in its declarations
 * are not among them. A PTX_NODE_NAME_RANGE is a use of each label that it covers. The table owns
 * the array. */
PTX_API const ptx_node *ptx_symbol_uses(const ptx_symbols *symbols, ptx_symbol symbol,
                                        size_t *count);

/* Variables, parameters, results, ranges and special registers */

PTX_API ptx_space ptx_symbol_space(const ptx_symbols *symbols, ptx_symbol symbol);

/* The type of one scalar in it, such as ".b32", as a static string; NULL if it has none. */
PTX_API const char *ptx_symbol_type(const ptx_symbols *symbols, ptx_symbol symbol);

/* 4 for `.v4`, and 1 for a scalar. */
PTX_API unsigned ptx_symbol_vector_length(const ptx_symbols *symbols, ptx_symbol symbol);

/* In bytes. A predicate takes 1, and an array of unknown length 0. */
PTX_API uint64_t ptx_symbol_size(const ptx_symbols *symbols, ptx_symbol symbol);
PTX_API uint64_t ptx_symbol_alignment(const ptx_symbols *symbols, ptx_symbol symbol);

/* The range of which it is an element, or none. `index` may be NULL. */
PTX_API ptx_symbol ptx_symbol_range(const ptx_symbols *symbols, ptx_symbol symbol, uint32_t *index);

/* Constants and initialisers */

typedef enum ptx_constant_kind {
    PTX_CONSTANT_S64 = 1,
    PTX_CONSTANT_U64 = 2,
    PTX_CONSTANT_F32 = 3, /* only a literal such as 0f3F800000 */
    PTX_CONSTANT_F64 = 4
} ptx_constant_kind;

/* Evaluates a constant expression to its two's complement or IEEE 754 bits. Fails with
 * PTX_ERROR_INPUT if it is not a valid one, PTX_ERROR_MEMORY or PTX_ERROR_ARGUMENT. */
PTX_API ptx_status ptx_evaluate(const ptx_module *module, ptx_node expression,
                                ptx_constant_kind *kind, uint64_t *bits);

/* Receives `length` little-endian bytes that lie at `offset` in a variable. They last only for the
 * call. Returning false stops the caller with PTX_ERROR_WRITE. */
typedef bool ptx_initial_bytes_fn(void *context, uint64_t offset, const uint8_t *bytes,
                                  size_t length);

/* The same for `size` bytes that hold the address of `target` plus `addend`: a generic address if
 * `generic`, else one in the target's space. Unless `mask` is 0 they hold only the byte of the
 * address that it selects, as in `0xFF00(table)`. */
typedef bool ptx_initial_address_fn(void *context, uint64_t offset, unsigned size,
                                    ptx_symbol target, int64_t addend, bool generic, uint64_t mask);

/* Lays out a variable's initialiser by rising offset. Bytes that neither function receives are
 * zero, so the work depends on the initialiser and not on the variable's size. A variable with no
 * initialiser, or of an opaque type, gives no calls. Fails, perhaps after some calls, with
 * PTX_ERROR_INPUT if the initialiser is invalid, PTX_ERROR_WRITE, PTX_ERROR_MEMORY or
 * PTX_ERROR_ARGUMENT. */
PTX_API ptx_status ptx_symbol_initializer(const ptx_symbols *symbols, ptx_symbol variable,
                                          ptx_initial_bytes_fn *bytes,
                                          ptx_initial_address_fn *address, void *context);

/* Source positions */

/* The first PTX_NODE_FILE with that index, or none. */
PTX_API ptx_node ptx_symbols_file(const ptx_symbols *symbols, uint64_t index);

/* The path of that file, or NULL: its name, after its directory if it has one, with escapes such as
 * `\303\251` decoded. Single backslashes of a Windows path stay. It lasts as long as `symbols`. */
PTX_API const char *ptx_symbols_file_path(const ptx_symbols *symbols, uint64_t index);

/* The last PTX_NODE_LOC at or before a statement in its function, or none. */
PTX_API ptx_node ptx_symbols_loc(const ptx_symbols *symbols, ptx_node statement);

/* The earlier `.loc` that the `inlined_at` of this one refers to: the call. None if it has none. */
PTX_API ptx_node ptx_symbols_inlined_at(const ptx_symbols *symbols, ptx_node loc);

/* Where ptx_symbols_loc() says that a statement comes from; line 0 if nowhere. Unless `path` is
 * NULL, it is set to what ptx_symbols_file_path() gives for its file. */
PTX_API ptx_position ptx_symbols_source(const ptx_symbols *symbols, ptx_node statement,
                                        const char **path);

PTX_END_DECLARATIONS

#endif
