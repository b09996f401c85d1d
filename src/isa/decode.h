/* From a dotted opcode such as "ld.global.v2.f32" to what it means. */
#ifndef PTX_ISA_DECODE_H
#define PTX_ISA_DECODE_H

#include "isa/spelling.h"

/* Never NULL. The result refers to `text`. This tries every form of the name, so decode each
 * spelling once. */
const isa_spelling *isa_decode(arena *memory, const char *text, size_t length);

/* ISA_MOD_NONE if no instruction has the modifier, which is spelled with its dot. */
isa_modifier isa_modifier_find(const char *text, size_t length);

#endif
