/* The hooks of the texture, video, barrier, copy and matrix instructions. */
#include "check/instruction/operand.h"

static sema_term first_within(const operand_check *check)
{
    const ptx_node operand = check->instruction->operands.nodes[check->index];

    return sema_term_of(check->checker, node_first_child(check->checker->module, operand));
}

/* For forms with exactly one operand of this shape. */
static operand_check operand_shaped(const instruction_check *instruction, isa_shape shape)
{
    size_t index = 0;

    while (instruction->operands.signature->operands[index].shape != shape)
        index++;
    return operand_check_of(instruction, index);
}

static void require_variable_in(const operand_check *check, isa_space space, const char *wanted)
{
    const sema_term base = first_within(check);

    if (base.kind == TERM_VARIABLE && base.symbol->declared->space != space)
        operand_mismatch(check, &base, wanted);
}

/* A barrier object is in shared memory even when its address is generic. */
void check_hook_mbarrier(const instruction_check *instruction)
{
    const operand_check address = operand_shaped(instruction, ISA_SHAPE_ADDRESS);

    require_variable_in(&address, ISA_SPACE_SHARED, "the address of a barrier in .shared");
}

void check_hook_tensor_map(const instruction_check *instruction)
{
    const operand_check tensor = operand_shaped(instruction, ISA_SHAPE_LIST);

    require_variable_in(&tensor, ISA_SPACE_GLOBAL,
                        "based on a register or on a tensor map in .global");
}

/* A texture has the attributes of a sampler only in unified mode, and even then not all. */
void check_hook_sampler_query(const instruction_check *instruction)
{
    const operand_check check = operand_shaped(instruction, ISA_SHAPE_LIST);
    const sema_term handle = first_within(&check);

    if (handle.type == ISA_TYPE_texref &&
        ((check.checker->symbols->target_options & TARGET_TEXMODE_INDEPENDENT) ||
         isa_has(instruction->operands.spelling, ISA_MOD_force_unnormalized_coords)))
        operand_mismatch(&check, &handle, "a .samplerref variable or a 64-bit integer register");
}

static const char *video_complaint(const sema_term *term)
{
    if (term->has_offset)
        return "cannot have an offset";
    if (term->symbol && term->symbol->declared->vector_length)
        return "cannot be a component of a vector";
    return NULL;
}

void check_hook_video(const instruction_check *instruction)
{
    for (size_t i = 0; i < instruction->operands.count; i++) {
        const operand_check check = operand_check_of(instruction, i);
        const sema_term term = sema_term_of(check.checker, instruction->operands.nodes[i]);
        const char *complaint = video_complaint(&term);

        if (complaint) {
            operand_error(&check, term.node, "%s", complaint);
            return;
        }
    }
}

/* Returns the first of the elements if all are constants. */
static sema_term constant_elements(const operand_check *check)
{
    const ptx_node vector = check->instruction->operands.nodes[check->index];

    if (node_kind(check->checker->module, vector) != PTX_NODE_VECTOR)
        return (sema_term){.kind = TERM_OTHER};
    FOR_EACH_CHILD(element, check->checker->module, vector) {
        if (node_kind(check->checker->module, element) == PTX_NODE_NAME)
            return (sema_term){.kind = TERM_OTHER};
    }
    return first_within(check);
}

/* With no register to give it a size, a fragment has that of its constants, and ptxas does not
 * narrow those that are written in 64 bits. */
static bool check_fragments(const instruction_check *instruction)
{
    for (size_t i = 0; i < instruction->operands.count; i++) {
        const operand_check check = operand_check_of(instruction, i);
        const sema_term first = constant_elements(&check);
        const isa_type type = check.operand->types[0];

        if (first.kind == TERM_INTEGER && type == ISA_TYPE_b32)
            return operand_error(&check, instruction->operands.nodes[i],
                                 "must have a register among its elements");
        if (first.kind == TERM_FLOAT && type == ISA_TYPE_f32 &&
            first.value.kind != PTX_CONSTANT_F32)
            return operand_error(&check, first.node,
                                 "has only constants, so they must be single-precision ones, as in "
                                 "0f3F800000");
    }
    return true;
}

void check_hook_fragments(const instruction_check *instruction)
{
    check_fragments(instruction);
}

static const char *cta_group_name(bool is_pair)
{
    return is_pair ? ".cta_group::2" : ".cta_group::1";
}

/* ptxas finds a mix of groups only while it generates code. */
static void check_cta_group(const instruction_check *instruction)
{
    check_context *checker = instruction->checker;
    cta_group_choice *group = instruction->cta_group;
    const bool is_pair = isa_has(instruction->operands.spelling, ISA_MOD_cta_group_2);

    if (!is_pair && !isa_has(instruction->operands.spelling, ISA_MOD_cta_group_1))
        return;
    if (!group->first.id || group->function != checker->function) {
        *group = (cta_group_choice){
            .function = checker->function, .first = instruction->node, .is_pair = is_pair};
    } else if (group->is_pair != is_pair && !group->is_reported) {
        group->is_reported = true;
        check_error(checker, instruction->node,
                    "'%s' cannot be used in a function whose other 'tcgen05' instructions use '%s'",
                    cta_group_name(is_pair), cta_group_name(!is_pair));
        check_note(checker, group->first, "'%s' is first used here", cta_group_name(!is_pair));
    }
}

void check_hook_tcgen05(const instruction_check *instruction)
{
    if (check_fragments(instruction))
        check_cta_group(instruction);
}
