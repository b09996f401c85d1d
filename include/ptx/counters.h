/* Counters: how many instructions, accesses, registers and bytes some code has.
 *
 * They are static counts of the program's text. Nothing runs: an instruction in a loop counts once,
 * and ptxas may yet remove or add any. docs/ptx-inspect.md defines each counter. */
#ifndef PTX_COUNTERS_H
#define PTX_COUNTERS_H

#include <ptx/module.h>

PTX_BEGIN_DECLARATIONS

/* Counters. They and their strings are static. */

typedef struct ptx_counter ptx_counter;

typedef enum ptx_counter_unit {
    PTX_UNIT_INSTRUCTIONS = 1,
    PTX_UNIT_BLOCKS = 2,
    PTX_UNIT_LOOPS = 3,
    PTX_UNIT_REGISTERS = 4, /* of 32 bits: a wider one counts as several */
    PTX_UNIT_PREDICATES = 5,
    PTX_UNIT_BYTES = 6
} ptx_counter_unit;

/* Indices may change between releases; names don't. */
PTX_API size_t ptx_counter_count(void);

/* NULL when `index` is past the end, or when no counter has the name. */
PTX_API const ptx_counter *ptx_counter_at(size_t index);
PTX_API const ptx_counter *ptx_counter_find(const char *name);

/* The counter whose name `word` is, or is a slip for; NULL if none is near. */
PTX_API const ptx_counter *ptx_counter_nearest(const char *word);

PTX_API size_t ptx_counter_index(const ptx_counter *counter);

/* Such as "loads.global.128". If the part before the last dot names a counter too, this one is a
 * share of that, and comes after it. */
PTX_API const char *ptx_counter_name(const ptx_counter *counter);

/* One line. */
PTX_API const char *ptx_counter_description(const ptx_counter *counter);

PTX_API ptx_counter_unit ptx_counter_unit_of(const ptx_counter *counter);

/* A static plural such as "bytes"; NULL for a value that is not in the list. */
PTX_API const char *ptx_counter_unit_name(ptx_counter_unit unit);

/* Whether samples combine to their greatest value, and not to their sum. */
PTX_API bool ptx_counter_is_peak(const ptx_counter *counter);

/* Sessions. One belongs to one thread at a time; several may share a module. */

typedef struct ptx_counter_session ptx_counter_session;

/* Opens a session with all results at 0. The module need not be valid. Fails with
 * PTX_ERROR_SYNTAX, or like ptx_symbols_new(). Release the session with ptx_counter_session_free()
 * before its module. */
PTX_API ptx_status ptx_counter_session_new(const ptx_module *module, ptx_counter_session **out);

PTX_API void ptx_counter_session_free(ptx_counter_session *session);

/* Adds a PTX_NODE_FUNCTION that has a body to the results, without the functions that it calls.
 * The bytes of a variable are added only once between resets. Fails with PTX_ERROR_MEMORY, or with
 * PTX_ERROR_ARGUMENT for any other node and once the module has been edited. */
PTX_API ptx_status ptx_counter_session_sample(ptx_counter_session *session, ptx_node function);

/* The same for the statements from `first` to `last`, both included, which lie in that order in one
 * function. A block or a loop counts where its first instruction is. The first sample in a function
 * analyses all of it; after that, the time depends on the range alone. */
PTX_API ptx_status ptx_counter_session_sample_range(ptx_counter_session *session, ptx_node first,
                                                    ptx_node last);

/* One result. It stops at UINT64_MAX. */
PTX_API uint64_t ptx_counter_session_read(const ptx_counter_session *session,
                                          const ptx_counter *counter);

/* None if the result is complete. Else it is only the least that the code has, and this is a node
 * that may add more: an instruction or a directive that this release does not know, an `alloca` for
 * "memory.local", or the variable of dynamic shared memory for "memory.shared". */
PTX_API ptx_node ptx_counter_session_uncounted(const ptx_counter_session *session,
                                               const ptx_counter *counter);

/* Copies the first `capacity` results, by index. Returns how many it copied. */
PTX_API size_t ptx_counter_session_copy(const ptx_counter_session *session, uint64_t *values,
                                        size_t capacity);

/* Sets all results to 0. */
PTX_API void ptx_counter_session_reset(ptx_counter_session *session);

PTX_END_DECLARATIONS

#endif
