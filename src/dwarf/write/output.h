/* A section that DWARF is written to. Its owner decides how an address is represented. */
#ifndef PTX_DWARF_WRITE_OUTPUT_H
#define PTX_DWARF_WRITE_OUTPUT_H

#include "dwarf/bytes.h"

/* Makes the `width` bytes at `offset` stand for the address of `symbol` plus `addend`. A symbol is
 * any number that the owner chose for a function. */
typedef void store_address_fn(void *owner, size_t offset, size_t width, uint32_t symbol,
                              int64_t addend);

typedef struct dwarf_output {
    buffer *bytes;
    store_address_fn *store_address;
    void *owner;
} dwarf_output;

/* Appends an address of 4 or 8 bytes. */
static inline void put_address(const dwarf_output *out, size_t width, uint32_t symbol,
                               int64_t addend)
{
    put_integer(out->bytes, 0, width);
    out->store_address(out->owner, out->bytes->length - width, width, symbol, addend);
}

#endif
