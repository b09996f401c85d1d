/* What a module's instructions do, for the checker and the analyses. Any instruction will do: one
 * that is not valid has a spelling but perhaps no signature. */
#ifndef PTX_IR_DECODER_H
#define PTX_IR_DECODER_H

#include "ast/node.h"
#include "isa/spelling.h"

/* Decodes each spelling when it is first asked for. Make a new one after an edit. */
typedef struct sema_decoder {
    arena *memory;
    const ptx_module *module;
    uint32_t *numbers; /* by atom: 1 + an index in `spellings`, or 0 */
    VECTOR(const isa_spelling *) spellings;
} sema_decoder;

sema_decoder sema_decoder_new(arena *memory, const ptx_module *module);

/* Decodes a spelling that the decoder has not met, and returns its new entry in `numbers`. */
uint32_t sema_decode(sema_decoder *decoder, ptx_node instruction);

/* Dense from 0, in the order in which the spellings were first asked for. */
static inline size_t sema_spelling_index(sema_decoder *decoder, ptx_node instruction)
{
    const uint32_t number = decoder->numbers[node_atom(decoder->module, instruction)];

    return (number ? number : sema_decode(decoder, instruction)) - 1;
}

static inline const isa_spelling *sema_spelling_of(sema_decoder *decoder, ptx_node instruction)
{
    const size_t index = sema_spelling_index(decoder, instruction);

    return decoder->spellings.items[index];
}

/* An instruction's operands beside their descriptions. */
typedef struct sema_operands {
    const isa_spelling *spelling;
    const isa_signature *signature; /* NULL if none has this many operands */
    size_t count;
    ptx_node nodes[ISA_MAX_OPERANDS]; /* nodes[i] is described by signature->operands[i] */
} sema_operands;

/* Chooses the signature by the number and the shapes of the operands. It looks at no types. */
void sema_operands_of(sema_decoder *decoder, ptx_node instruction, sema_operands *out);

/* The operand, or the part of one, that has this name in the description; else NO_NODE. */
ptx_node sema_operand_named(const ptx_module *module, const sema_operands *operands,
                            const char *name);

/* Sets nodes[i] to the part of `node` that operand->parts[i] describes, or to NO_NODE if that is
 * optional and absent. False if `node` does not have the shape. */
bool sema_split_operand(const ptx_module *module, const isa_operand *operand, ptx_node node,
                        ptx_node nodes[ISA_MAX_OPERANDS]);

/* `access` is ISA_ROLE_IN, ISA_ROLE_OUT or ISA_ROLE_INOUT. */
typedef void sema_name_fn(void *context, ptx_node name, const isa_operand *operand,
                          isa_role access);

/* Visits each PTX_NODE_NAME in the operands, in order, but not the guard. The names in an address
 * or an index are read, and the results of a call are written. Without a signature it visits none.
 */
void sema_visit_names(const ptx_module *module, const sema_operands *operands, sema_name_fn *visit,
                      void *context);

#endif
