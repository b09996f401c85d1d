/* What a function or a call prototype takes and returns. */
#ifndef PTX_CHECK_MODULE_SIGNATURE_H
#define PTX_CHECK_MODULE_SIGNATURE_H

#include "check/module/checks.h"

typedef struct formals {
    ptx_node first; /* a PARAMETER */
    size_t count;
    bool ends_in_open_array;
    uint64_t hash; /* of all that a call must match */
} formals;

typedef struct signature {
    formals results, parameters;
    ptx_node noreturn, preserve, preserve_control; /* the DIRECTIVEs, or none */
    ptx_node unified;                              /* the attribute, or none */
} signature;

/* `owner` is a FUNCTION or a CALL_PROTOTYPE. */
signature signature_read(const ptx_symbols *table, ptx_node owner);

/* That of a symbol's first declaration, which is read once. */
const signature *signature_of(check_context *checker, const symbol_entry *symbol);

static inline const symbol_facts *formal_facts(const ptx_symbols *table, ptx_node parameter)
{
    return symbol_of(table, parameter)->declared;
}

static inline bool is_open_array(const symbol_facts *facts)
{
    return facts->is_array && facts->size == 0;
}

typedef struct signature_difference {
    const char *words;    /* NULL if there is no difference */
    ptx_node here, there; /* the parts that differ, if they can be pointed at */
} signature_difference;

/* Takes time linear in `here` alone. The words speak of "here" and "there". */
signature_difference signature_compare(check_context *checker, const signature *here,
                                       const signature *there);

#endif
