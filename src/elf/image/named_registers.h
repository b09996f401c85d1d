/* Finding the registers that a debugger will ask for, so that they get their places first. */
#ifndef PTX_ELF_IMAGE_NAMED_REGISTERS_H
#define PTX_ELF_IMAGE_NAMED_REGISTERS_H

#include "elf/image/builder.h"

/* Bytes of DIEs or location lists that are about one function. */
typedef struct described_part {
    const uint8_t *start, *end;
    const struct described_part *next; /* of the same function */
} described_part;

/* The list of each function, by its index. */
const described_part *const *find_described_parts(const builder *build, arena *memory);

/* What is known of the names of one function's registers. Zeroed, it knows nothing. */
typedef struct name_marks {
    map groups;
} name_marks;

/* Forgets all, then marks the names that follow DW_OP_regx or DW_OP_bregx in a list of parts. */
void mark_named_registers(name_marks *marks, arena *memory, const described_part *parts);

typedef enum name_standing {
    NAME_ASKED_FOR,
    NAME_ORDINARY,
    NAME_TAKEN /* by an earlier call */
} name_standing;

/* `name` is a string of the module. */
name_standing take_register_name(name_marks *marks, arena *memory, const char *name, size_t length);

#endif
