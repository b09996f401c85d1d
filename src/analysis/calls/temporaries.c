#include "analysis/calls/temporaries.h"

#include <string.h>

#include "resolve/initializer.h"
#include "support/prefix.h"

enum {
    LARGEST_TEMPORARY = 64 /* bytes */
};

/* nvcc names it `function$12`, and clang `__const_$_function_$_name`. */
static bool has_made_up_name(const char *name)
{
    const char *sign = strrchr(name, '$');

    return starts_with(name, "__const_$") ||
           (sign && sign[1] && !sign[1 + strspn(sign + 1, "0123456789")]);
}

static bool is_temporary(const ptx_symbols *symbols, const symbol_entry *variable)
{
    const symbol_facts *declared = variable->declared;

    return declared->type == ISA_TYPE_b8 && declared->linkage == PTX_LINKAGE_NONE &&
           declared->size <= LARGEST_TEMPORARY &&
           has_made_up_name(symbol_name(symbols, variable)) &&
           node_child(symbols->module, declared->definition, PTX_FIELD_INITIALIZER).id;
}

bool flow_read_temporary(arena *memory, const ptx_symbols *symbols, const symbol_entry *variable,
                         uint32_t offset, uint32_t bytes, uint64_t *bits)
{
    if (!is_temporary(symbols, variable))
        return false;

    initial_cursor cursor = initializer_start(memory, symbols, *variable->declared);
    bool is_known = true;
    initial_item item;

    *bits = 0;
    for (size_t count = 0; is_known && initializer_next(&cursor, &item); count++) {
        is_known = item.fault == INITIAL_VALID && !item.target && count < LARGEST_TEMPORARY;
        if (item.offset - offset < bytes)
            *bits |= (item.value.bits & UINT8_MAX) << 8 * (item.offset - offset);
    }
    return is_known;
}
