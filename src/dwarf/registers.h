/* PTX registers in DWARF: the operand of DW_OP_regx is the register's name, read as a big-endian
 * number. */
#ifndef PTX_DWARF_REGISTERS_H
#define PTX_DWARF_REGISTERS_H

#include "dwarf/bytes.h"

enum {
    /* cuda-gdb keeps the operand in 64 bits. */
    DEBUGGER_NAME_LENGTH = 8,
    /* A longer operand is not taken for a name. */
    LONGEST_REGISTER_NAME = 255
};

typedef struct register_spelling {
    char text[LONGEST_REGISTER_NAME + 1];
} register_spelling;

/* Reads the ULEB128 operand. NULL if it is the number of a machine's register instead. */
const char *read_register_name(cursor operand, register_spelling *storage);

void put_register_name(buffer *out, const char *name);

/* Whether cuda-gdb can show a variable that is in this register. */
static inline bool suits_debugger(const char *register_name)
{
    return register_name[0] == '%' && strlen(register_name) <= DEBUGGER_NAME_LENGTH;
}

#endif
