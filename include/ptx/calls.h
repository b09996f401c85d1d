/* The call graph of a module.
 *
 * An alias counts as the function that it stands for. Lists name no symbol twice, and the graph
 * owns them. Only ptx_calls_new() allocates; the other functions take constant time, and accept any
 * symbol. */
#ifndef PTX_CALLS_H
#define PTX_CALLS_H

#include <ptx/symbols.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_calls ptx_calls;

/* Any module will do. Fails with PTX_ERROR_MEMORY, or with PTX_ERROR_ARGUMENT if the module was
 * edited after `symbols` was made. The graph needs neither `symbols` nor the module afterwards.
 * Release it with ptx_calls_free(). */
PTX_API ptx_status ptx_calls_new(const ptx_symbols *symbols, ptx_calls **out);

PTX_API void ptx_calls_free(ptx_calls *calls);

/* The functions that it calls by name, or through a `.calltargets` or an array of functions; and
 * those that call it so. */
PTX_API const ptx_symbol *ptx_calls_callees(const ptx_calls *calls, ptx_symbol function,
                                            size_t *count);
PTX_API const ptx_symbol *ptx_calls_callers(const ptx_calls *calls, ptx_symbol function,
                                            size_t *count);

/* The first instruction of `caller` that may call `callee` in one of those ways, or none. */
PTX_API ptx_node ptx_calls_site(const ptx_calls *calls, ptx_symbol caller, ptx_symbol callee);

/* The function's first call through a `.callprototype`, or none. Such a call may reach any function
 * whose address is taken, in this module or another. */
PTX_API ptx_node ptx_calls_open_site(const ptx_calls *calls, ptx_symbol function);

PTX_API bool ptx_calls_is_address_taken(const ptx_calls *calls, ptx_symbol function);

/* What else a symbol needs. For a function: the variables in memory that it names and does not
 * declare, and the functions whose addresses it takes. For a variable: what its initialiser names.
 */
PTX_API const ptx_symbol *ptx_calls_references(const ptx_calls *calls, ptx_symbol symbol,
                                               size_t *count);

PTX_END_DECLARATIONS

#endif
