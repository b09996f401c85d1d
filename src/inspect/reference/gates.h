/* The versions and targets that a draft needs. */
#ifndef PTX_INSPECT_REFERENCE_GATES_H
#define PTX_INSPECT_REFERENCE_GATES_H

#include "inspect/reference/draft.h"

typedef VECTOR(const char *) line_list;

/* A line for each gate that is in force, then for each that more modifiers or the operands may
 * bring. Those that say nothing new are left out. */
line_list draft_gate_lines(arena *memory, const draft *it);

/* The first header that passes the gates of the spelling as it stands; version 0 if none does. */
isa_header draft_lowest_header(arena *memory, const draft *it);

#endif
