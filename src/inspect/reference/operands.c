#include "inspect/reference/operands.h"

#include <inttypes.h>

#include "check/instruction/operand_type.h"
#include "isa/wording.h"

const char *operand_label(arena *memory, const isa_operand *operand)
{
    if (operand->shape != ISA_SHAPE_PAIR)
        return operand->name;
    return arena_format(memory, "%s|%s", operand->parts[0].name, operand->parts[1].name);
}

const char *operand_type_name(const isa_operand *operand)
{
    const isa_operand *first = operand->shape == ISA_SHAPE_PAIR ? operand->parts : operand;

    return first->shape == ISA_SHAPE_VALUE && first->types[0] ? isa_type_name(first->types[0]) : "";
}

static void say_values(buffer *text, const isa_operand *operand)
{
    for (size_t i = 0; i < operand->value_count; i++) {
        const isa_interval values = operand->values[i];

        buffer_format(text, "%s%" PRId64,
                      i ? isa_separator(i, operand->value_count, " or ") : " of ", values.low);
        if (values.high != values.low)
            buffer_format(text, " to %" PRId64, values.high);
    }
    if (operand->multiple)
        buffer_format(text, ", a multiple of %" PRId64, operand->multiple);
}

static void say_value(buffer *text, const isa_operand *operand)
{
    const bool is_written = isa_role_writes(operand->role);

    if (isa_operand_is(operand, ISA_ATTRIBUTE_onlysink)) {
        buffer_string(text, "'_'");
        return;
    }
    if (operand->length > 0)
        buffer_format(text, "a vector of %u ", operand->length);
    else
        buffer_string(text, "a ");
    for (size_t i = 0; i < ISA_MAX_OPERAND_TYPES && operand->types[i]; i++)
        buffer_format(text, "%s%s", i ? " or " : "", isa_type_name(operand->types[i]));
    if (operand->length == 0)
        buffer_string(text, is_written || isa_operand_is(operand, ISA_ATTRIBUTE_reg) ? " register"
                            : isa_operand_is(operand, ISA_ATTRIBUTE_imm)             ? " constant"
                                                                                     : " value");
    say_values(text, operand);
    if (isa_operand_is(operand, ISA_ATTRIBUTE_sink))
        buffer_string(text, " or '_'");
    if (is_written)
        buffer_string(text, isa_role_reads(operand->role) ? ", read and written" : ", written");
}

static void say_address(buffer *text, isa_space space)
{
    if (space == ISA_SPACE_GENERIC)
        buffer_string(text, "a generic address");
    else if (space == ISA_SPACE_TMEM)
        buffer_string(text, "an address in tensor memory");
    else
        buffer_format(text, "a %s address", isa_space_name(space));
}

static void say_access(buffer *text, const isa_operand *operand)
{
    const isa_access *access = &operand->access;

    buffer_string(text, operand->role == ISA_ROLE_LOAD    ? "; reads "
                        : operand->role == ISA_ROLE_STORE ? "; writes "
                                                          : "; reads and writes ");
    if (access->bytes)
        buffer_format(text, "%" PRIu32 " byte%s", access->bytes, access->bytes == 1 ? "" : "s");
    else if (access->size_operand)
        buffer_format(text, "%s'%s' bytes", access->is_partial ? "up to " : "",
                      access->size_operand);
    else if (access->rows && access->proxy == ISA_PROXY_GENERIC)
        buffer_format(text, "%u rows of %u bytes", access->rows, access->row_bytes);
    else
        buffer_string(text, "memory");
    if (access->alignment > 1)
        buffer_format(text, ", aligned to %" PRIu32, access->alignment);
    if (access->completion)
        buffer_string(text, ", asynchronously");
}

static void say_purpose(buffer *text, const isa_operand *operand)
{
    static const char purposes[][40] = {
        [ISA_PURPOSE_member_mask] = "the lanes that take part",
        [ISA_PURPOSE_barrier_id] = "the number of a barrier",
        [ISA_PURPOSE_thread_count] = "how many threads take part",
        [ISA_PURPOSE_lane_clamp] = "the segment mask and the last lane",
        [ISA_PURPOSE_pending_groups] = "how many groups may stay in flight",
        [ISA_PURPOSE_mbarrier] = "an mbarrier",
        [ISA_PURPOSE_arrival_count] = "a count of arrivals",
        [ISA_PURPOSE_transaction_bytes] = "a count of bytes in transit",
        [ISA_PURPOSE_row_stride] = "elements from one row to the next",
        [ISA_PURPOSE_column_count] = "how many columns",
        [ISA_PURPOSE_tensor_map] = "a tensor map",
        [ISA_PURPOSE_matrix_descriptor] = "describes a matrix in shared memory",
        [ISA_PURPOSE_cta_mask] = "the CTAs that it reaches",
    };

    if (operand->purpose < COUNT_OF(purposes) && purposes[operand->purpose][0])
        buffer_format(text, " (%s)", purposes[operand->purpose]);
    if (operand->spread == ISA_SPREAD_uniform)
        buffer_string(text, " (the same for all threads)");
    else if (operand->spread == ISA_SPREAD_one_lane)
        buffer_string(text, " (true in one lane)");
}

/* NOLINTNEXTLINE(misc-no-recursion): the description bounds the depth. */
static void say_operand(buffer *text, const isa_operand *operand)
{
    if (isa_operand_is(operand, ISA_ATTRIBUTE_optional))
        buffer_string(text, "optionally ");
    if (operand->shape == ISA_SHAPE_VALUE)
        say_value(text, operand);
    else if (operand->shape == ISA_SHAPE_ADDRESS)
        say_address(text, operand->space);
    else if (operand->shape == ISA_SHAPE_LABEL)
        buffer_string(text, "a label");
    else if (operand->shape == ISA_SHAPE_ANY)
        buffer_string(text, "a name, or a list of them");
    if (operand->part_count == 0)
        say_purpose(text, operand);
    for (size_t i = 0; i < operand->part_count; i++) {
        buffer_format(text, "%s%s is ", i ? "; " : "", operand->parts[i].name);
        say_operand(text, &operand->parts[i]);
    }
    if (isa_role_touches_memory(operand->role))
        say_access(text, operand);
}

const char *operand_meaning(arena *memory, const isa_operand *operand)
{
    buffer text = {.memory = memory};

    say_operand(&text, operand);
    return buffer_text(&text);
}

static void say_fitting_values(buffer *text, const isa_operand *operand)
{
    if (isa_operand_is(operand, ISA_ATTRIBUTE_imm) ||
        isa_operand_is(operand, ISA_ATTRIBUTE_onlysink))
        return;
    for (isa_type have = ISA_TYPE_pred; have < ISA_TYPE_COUNT; have++) {
        bool fits = false;

        for (size_t i = 0; i < ISA_MAX_OPERAND_TYPES && operand->types[i]; i++)
            fits |= register_fits(operand, operand->types[i], have);
        if (fits && isa_type_is_declarable(have))
            buffer_format(text, "%s ", isa_type_name(have));
    }
    if (isa_operand_is(operand, ISA_ATTRIBUTE_special))
        buffer_string(text, "special ");
    if (isa_operand_is(operand, ISA_ATTRIBUTE_symbol) && isa_type_is_integer(operand->types[0]))
        buffer_string(text, ".const .global .local .param .shared function ");
}

static void say_fitting_addresses(buffer *text, isa_space space)
{
    if (space != ISA_SPACE_GENERIC && space != ISA_SPACE_GLOBAL)
        buffer_string(text, ".b32 .u32 .s32 ");
    if (space == ISA_SPACE_TMEM)
        return;
    buffer_format(text, ".b64 .u64 .s64 %s ",
                  space == ISA_SPACE_GENERIC ? ".global .local .shared" : isa_space_name(space));
}

/* NOLINTNEXTLINE(misc-no-recursion): the description bounds the depth. */
static void say_fits(buffer *text, const isa_operand *operand)
{
    if (operand->shape == ISA_SHAPE_ADDRESS || operand->shape == ISA_SHAPE_LIST)
        buffer_string(text, "address ");
    if (operand->shape == ISA_SHAPE_VALUE)
        say_fitting_values(text, operand);
    else if (operand->shape == ISA_SHAPE_ADDRESS)
        say_fitting_addresses(text, operand->space);
    else if (operand->shape == ISA_SHAPE_LABEL)
        buffer_string(text, "label ");
    else if (operand->shape == ISA_SHAPE_ANY)
        buffer_string(text, "any ");
    for (size_t i = 0; i < operand->part_count; i++)
        say_fits(text, &operand->parts[i]);
}

const char *operand_fitting_names(arena *memory, const isa_operand *operand)
{
    buffer text = {.memory = memory};

    say_fits(&text, operand);
    return buffer_text(&text);
}
