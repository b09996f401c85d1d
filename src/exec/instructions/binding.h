/* How a family of instructions says what runs a form. See docs/executor.md. */
#ifndef PTX_EXEC_INSTRUCTIONS_BINDING_H
#define PTX_EXEC_INSTRUCTIONS_BINDING_H

#include "exec/machine/state.h"

/* One piece of code, perhaps compiled twice. Both give the same bits. */
typedef struct exec_routine {
    exec_fn *portable;
    exec_fn *avx2; /* or NULL */
} exec_routine;

/* What `prepare` may use. All functions of the program have their ops and operands. */
typedef struct exec_preparation {
    arena *memory; /* lasts as long as the op */
    const exec_program *program;
    const map *constants; /* for exec_constant_in() */
    bool has_avx2;
} exec_preparation;

typedef struct exec_binding {
    const exec_routine *routine; /* NULL if the family does not run the form */
    uint32_t mode;               /* these two become the op's */
    const void *data;
    /* May be NULL. Sees each op of the form once, and may change its `mode`, `data` and `run`. */
    void (*prepare)(const exec_preparation *with, exec_op *op);
} exec_binding;

/* A family's one entry. The form has a signature. */
typedef exec_binding exec_family(const ir_form *form);

static inline exec_fn *exec_choose(const exec_routine *routine, bool has_avx2)
{
    return has_avx2 && routine->avx2 ? routine->avx2 : routine->portable;
}

/* NULL unless the slot always holds one constant. A debugger may still change it, if it is a
 * register's. */
static inline const exec_constant *exec_constant_in(const exec_preparation *with, const exec_op *op,
                                                    exec_slot slot)
{
    const uint32_t number = map_get(with->constants, slot);

    return number ? &op->function->constants.items[number - 1] : NULL;
}

static inline bool exec_has_any(const isa_spelling *spelling, const isa_modifier *modifiers,
                                size_t count)
{
    while (count > 0 && !isa_has(spelling, modifiers[count - 1]))
        count--;
    return count > 0;
}

/* With a sanitizer's tests in every copy, some files would take ten times as long to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define EXEC_INLINE static __attribute__((noinline, unused))
#else
#define EXEC_INLINE static inline __attribute__((always_inline))
#endif
#define EXEC_UNUSED __attribute__((unused))
#define EXEC_PARAMETERS                                                                            \
    exec_warp *warp EXEC_UNUSED, const exec_op *op EXEC_UNUSED, exec_lanes lanes EXEC_UNUSED

/* Defines the exec_routine `name`. The body that follows has `warp`, `op` and `lanes`. */
#define ROUTINE(name)                                                                              \
    static void name##_portable(EXEC_PARAMETERS);                                                  \
    static const exec_routine name = {name##_portable, NULL};                                      \
    static void name##_portable(EXEC_PARAMETERS)

/* The same, but the body is also compiled for AVX2 and FMA, with the EXEC_INLINE functions that it
 * calls. */
#ifdef __x86_64__
#define VECTOR_ROUTINE(name)                                                                       \
    EXEC_INLINE void name##_body(EXEC_PARAMETERS);                                                 \
    static void name##_portable(EXEC_PARAMETERS)                                                   \
    {                                                                                              \
        name##_body(warp, op, lanes);                                                              \
    }                                                                                              \
    __attribute__((target("avx2,fma"))) static void name##_avx2(EXEC_PARAMETERS)                   \
    {                                                                                              \
        name##_body(warp, op, lanes);                                                              \
    }                                                                                              \
    static const exec_routine name = {name##_portable, name##_avx2};                               \
    EXEC_INLINE void name##_body(EXEC_PARAMETERS)
#else
#define VECTOR_ROUTINE ROUTINE
#endif

#endif
