/* The hooks of the texture, video, barrier, copy and matrix instructions. */
#include "check/instruction/hooks.h"
#include "check/instruction/operand_message.h"

static const ir_operand *first_within(const operand_check *check)
{
    return ir_base(&check->instruction->operands[check->index]);
}

/* For forms with exactly one operand of this shape. */
static operand_check operand_shaped(const instruction_check *instruction, isa_shape shape)
{
    size_t index = 0;

    while (instruction->signature->operands[index].shape != shape)
        index++;
    return operand_check_of(instruction, index);
}

static void require_variable_in(const operand_check *check, isa_space space, const char *wanted)
{
    const ir_operand *base = first_within(check);

    if (base->kind == IR_VARIABLE && facts_of(check->instruction, base)->space != space)
        operand_mismatch(check, base, wanted);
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
    const ir_operand *handle = first_within(&check);

    if (handle->type == ISA_TYPE_texref &&
        ((check.checker->symbols->target_options & TARGET_TEXMODE_INDEPENDENT) ||
         isa_has(instruction->spelling, ISA_MOD_force_unnormalized_coords)))
        operand_mismatch(&check, handle, "a .samplerref variable or a 64-bit integer register");
}

static const char *video_complaint(const ir_operand *term)
{
    if (term->has_offset)
        return "cannot have an offset";
    if (term->component || term->is_vector)
        return "cannot be a component of a vector";
    return NULL;
}

void check_hook_video(const instruction_check *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const operand_check check = operand_check_of(instruction, i);
        const ir_operand *term = &instruction->operands[i];
        const char *complaint = video_complaint(term);

        if (complaint) {
            operand_error(&check, term->node, "%s", complaint);
            return;
        }
    }
}

/* The first element of a vector that has only constants; NULL for any other operand. */
static const ir_operand *first_of_constants(const ir_operand *vector)
{
    if (vector->kind != IR_VECTOR)
        return NULL;
    FOR_EACH_PART(element, vector) {
        if (ir_is_bare(element))
            return NULL;
    }
    return ir_parts(vector);
}

/* With no register to give it a size, a fragment has that of its constants, and ptxas does not
 * narrow those that are written in 64 bits. */
static bool check_fragments(const instruction_check *instruction)
{
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const operand_check check = operand_check_of(instruction, i);
        const ir_operand *first = first_of_constants(&instruction->operands[i]);
        const isa_type type = check.operand->types[0];

        if (!first)
            continue;
        if (first->kind == IR_INTEGER && type == ISA_TYPE_b32)
            return operand_error(&check, instruction->operands[i].node,
                                 "must have a register among its elements");
        if (first->kind == IR_FLOAT && type == ISA_TYPE_f32 && first->type != ISA_TYPE_f32)
            return operand_error(&check, first->node,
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
    const bool is_pair = isa_has(instruction->spelling, ISA_MOD_cta_group_2);

    if (!is_pair && !isa_has(instruction->spelling, ISA_MOD_cta_group_1))
        return;
    if (!group->first.id || group->function != checker->function) {
        *group = (cta_group_choice){
            .function = checker->function, .first = instruction->node, .is_pair = is_pair};
    } else if (group->is_pair != is_pair && !group->is_reported) {
        group->is_reported = true;
        check_error(checker, CODE_BAD_COMBINATION, instruction->node,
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
