/* Which area of memory each variable takes, and where in it the variable lies. */
#ifndef PTX_AREAS_H
#define PTX_AREAS_H

#include <ptx/symbols.h>

PTX_BEGIN_DECLARATIONS

typedef enum ptx_area {
    /* No memory of this module: a register, a texture, an `.extern` variable, or no variable. */
    PTX_AREA_NONE = 0,
    PTX_AREA_ZEROED_GLOBAL = 1,
    PTX_AREA_INITIALIZED_GLOBAL = 2,
    PTX_AREA_CONST = 3,
    PTX_AREA_SHARED = 4,         /* of the module or of a function: any kernel may reach it */
    PTX_AREA_KERNEL_SHARED = 5,  /* declared in a kernel */
    PTX_AREA_DYNAMIC_SHARED = 6, /* `.extern .shared`: the launch gives the size */
    PTX_AREA_LOCAL = 7,
    PTX_AREA_KERNEL_PARAMETER = 8,
    PTX_AREA_CALL_PARAMETER = 9 /* any other `.param`: the calling convention places it */
} ptx_area;

/* For `%v<N>` as a whole, that of its elements. */
PTX_API ptx_area ptx_symbol_area(const ptx_symbols *symbols, ptx_symbol symbol);

/* Receives a variable's offset, which is UINT64_MAX if it does not fit in 64 bits. Returning false
 * stops the caller with PTX_ERROR_WRITE. */
typedef bool ptx_place_fn(void *context, ptx_symbol variable, uint64_t offset);

/* Returns true, and sets `*offset`, for a variable whose place is already decided. */
typedef bool ptx_fixed_place_fn(void *context, ptx_symbol variable, uint64_t *offset);

typedef struct ptx_area_options {
    size_t size;
    uint64_t shared_start;     /* the offset at which shared variables begin */
    uint64_t parameter_start;  /* and each kernel's parameters */
    ptx_fixed_place_fn *fixed; /* may be NULL; it can be asked more than once */
} ptx_area_options;

/* Gives an offset to each variable that is in an area, but for the parameters of calls. Each area
 * counts from its own start, and those of locals and kernel parameters start again in each
 * function. A kernel's shared variables follow PTX_AREA_SHARED, and dynamic ones follow those of
 * every kernel. Fixed variables come first, and the others after them, aligned, in the order of the
 * text. Both functions get `context`. Fails with PTX_ERROR_MEMORY, PTX_ERROR_WRITE or
 * PTX_ERROR_ARGUMENT.
 */
PTX_API ptx_status ptx_symbols_lay_out(const ptx_symbols *symbols, const ptx_area_options *options,
                                       ptx_place_fn *place, void *context);

PTX_END_DECLARATIONS

#endif
