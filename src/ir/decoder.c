#include "ir/decoder.h"

#include <string.h>

#include "isa/decode.h"

sema_decoder sema_decoder_new(arena *memory, const ptx_module *module)
{
    return (sema_decoder){.memory = memory,
                          .module = module,
                          .numbers = ARENA_ARRAY(memory, uint32_t, atom_limit(&module->atoms))};
}

uint32_t sema_decode(sema_decoder *decoder, ptx_node instruction)
{
    const ptx_module *module = decoder->module;
    const isa_spelling *spelling = isa_decode(decoder->memory, node_text(module, instruction),
                                              node_text_length(module, instruction));

    VECTOR_PUSH(decoder->memory, &decoder->spellings, spelling);
    decoder->numbers[node_atom(module, instruction)] = (uint32_t)decoder->spellings.count;
    return (uint32_t)decoder->spellings.count;
}

static size_t count_alike(const ptx_module *module, const isa_signature *signature,
                          const ptx_node *nodes)
{
    size_t alike = 0;

    for (size_t i = 0; i < signature->operand_count; i++) {
        const isa_operand *operand = &signature->operands[i];
        const ptx_node_kind kind = node_kind(module, nodes[i]);

        if (operand->shape == ISA_SHAPE_ADDRESS || operand->shape == ISA_SHAPE_LIST)
            alike += kind == PTX_NODE_ADDRESS;
        else if (operand->length > 0 || operand->shape == ISA_SHAPE_TUPLE)
            alike += kind == PTX_NODE_VECTOR;
        else
            alike += kind != PTX_NODE_ADDRESS && kind != PTX_NODE_VECTOR;
    }
    return alike;
}

void sema_operands_of(sema_decoder *decoder, ptx_node instruction, sema_operands *out)
{
    const ptx_module *module = decoder->module;

    out->spelling = sema_spelling_of(decoder, instruction);
    out->signature = NULL;
    out->count = 0;
    FOR_EACH_FIELD(operand, module, instruction, PTX_FIELD_OPERAND) {
        if (out->count < ISA_MAX_OPERANDS)
            out->nodes[out->count] = operand;
        out->count++;
    }
    for (size_t i = 0; i < out->spelling->signature_count; i++) {
        const isa_signature *candidate = &out->spelling->signatures[i];

        if (candidate->operand_count != out->count)
            continue;
        if (!out->signature || count_alike(module, candidate, out->nodes) >
                                   count_alike(module, out->signature, out->nodes))
            out->signature = candidate;
    }
}

static bool split_pair(const ptx_module *module, const isa_operand *operand, ptx_node node,
                       ptx_node *nodes)
{
    const bool is_pair =
        node_kind(module, node) == PTX_NODE_BINARY && node_atom(module, node) == ATOM_BIT_OR;

    nodes[0] = is_pair ? node_first_child(module, node) : node;
    nodes[1] = is_pair ? node_last_child(module, node) : NO_NODE;
    return is_pair || isa_operand_is(&operand->parts[1], ISA_ATTRIBUTE_optional);
}

bool sema_split_operand(const ptx_module *module, const isa_operand *operand, ptx_node node,
                        ptx_node nodes[ISA_MAX_OPERANDS])
{
    if (operand->shape == ISA_SHAPE_PAIR)
        return split_pair(module, operand, node, nodes);
    if (node_kind(module, node) !=
        (operand->shape == ISA_SHAPE_LIST ? PTX_NODE_ADDRESS : PTX_NODE_VECTOR))
        return false;

    const bool is_full = node_count_in(module, node, PTX_FIELD_ELEMENT) >= operand->part_count;
    ptx_node next = node_first_child(module, node);

    for (size_t i = 0; i < operand->part_count; i++) {
        nodes[i] = NO_NODE;
        if (!is_full && isa_operand_is(&operand->parts[i], ISA_ATTRIBUTE_optional))
            continue;
        if (!next.id)
            return false;
        nodes[i] = next;
        next = node_next_sibling(module, next);
    }
    return !next.id;
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static ptx_node find_named(const ptx_module *module, const isa_operand *operands, size_t count,
                           const ptx_node *nodes, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        const isa_operand *operand = &operands[i];
        ptx_node parts[ISA_MAX_OPERANDS];
        ptx_node found = NO_NODE;

        if (operand->part_count && sema_split_operand(module, operand, nodes[i], parts))
            found = find_named(module, operand->parts, operand->part_count, parts, name);
        if (!found.id && strcmp(operand->name, name) == 0)
            found = nodes[i];
        if (found.id)
            return found;
    }
    return NO_NODE;
}
/* NOLINTEND(misc-no-recursion) */

ptx_node sema_operand_named(const ptx_module *module, const sema_operands *operands,
                            const char *name)
{
    if (!operands->signature)
        return NO_NODE;
    return find_named(module, operands->signature->operands, operands->count, operands->nodes,
                      name);
}

static isa_role access_of(const ptx_module *module, const sema_operands *operands, size_t index)
{
    const isa_role role = operands->signature->operands[index].role;

    /* A list before the function holds the results. */
    if (operands->spelling->opcode == ISA_OP_call)
        return index == 0 && node_kind(module, operands->nodes[0]) == PTX_NODE_LIST ? ISA_ROLE_OUT
                                                                                    : ISA_ROLE_IN;
    return isa_role_writes(role) ? role : ISA_ROLE_IN;
}

void sema_visit_names(const ptx_module *module, const sema_operands *operands, sema_name_fn *visit,
                      void *context)
{
    for (size_t i = 0; operands->signature && i < operands->count; i++) {
        const isa_role access = access_of(module, operands, i);

        FOR_EACH_DESCENDANT(node, module, operands->nodes[i]) {
            if (node_kind(module, node) == PTX_NODE_NAME)
                visit(context, node, &operands->signature->operands[i],
                      node_field(module, node) == PTX_FIELD_INDEX ? ISA_ROLE_IN : access);
        }
    }
}
