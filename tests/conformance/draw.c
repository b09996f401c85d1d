/* Drawing instructions that the description allows. */
#include "check/instruction/operand_type.h"
#include "conformance.h"
#include "isa/decode.h"
#include "isa/signature.h"

#include <inttypes.h>

enum {
    MAX_ATTEMPTS = 200,
    SMALL = 8
};

/* splitmix64 */
size_t random_below(uint64_t *state, size_t limit)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (size_t)((bits ^ bits >> 31) % limit);
}

static bool one_in(drawing *it, size_t odds)
{
    return random_below(it->random, odds) == 0;
}

const char *draw_register(drawing *it, isa_type type)
{
    return arena_format(it->memory, "%%%s_%zu", isa_type_name(type) + 1,
                        random_below(it->random, SMALL));
}

isa_type draw_declarable_type(drawing *it)
{
    for (;;) {
        const isa_type type = (isa_type)random_below(it->random, ISA_TYPE_COUNT);

        if (has_registers(it->where.header, type))
            return type;
    }
}

static isa_type draw_fitting_type(drawing *it, const isa_operand *operand, isa_type wanted)
{
    for (int i = 0; i < MAX_ATTEMPTS; i++) {
        const isa_type type = draw_declarable_type(it);

        if (register_fits(operand, wanted, type))
            return type;
    }
    return ISA_TYPE_b32;
}

static const char *draw_integer(drawing *it, const isa_operand *operand)
{
    const isa_interval range = operand->value_count
                                   ? operand->values[random_below(it->random, operand->value_count)]
                                   : (isa_interval){0, operand->multiple ? 256 : SMALL};
    int64_t value = one_in(it, 2) ? range.low : range.high;

    if (one_in(it, 2))
        value = range.low + (int64_t)random_below(it->random, (size_t)(range.high - range.low) + 1);
    if (operand->multiple)
        value -= value % operand->multiple;
    return arena_format(it->memory, "%" PRId64, value);
}

static const char *draw_selector(drawing *it, const char *patterns)
{
    buffer text = {.memory = it->memory};
    const char *at = patterns;
    size_t seen = 1;

    for (const char *bar = strchr(patterns, '|'); bar; bar = strchr(bar + 1, '|'))
        if (one_in(it, ++seen))
            at = bar + 1;
    buffer_char(&text, '.');
    for (; *at && *at != '|'; at++) {
        const size_t size = *at == '[' ? strcspn(at + 1, "]") : 0;

        if (size == 0)
            buffer_char(&text, *at);
        else if (at[2] == '-')
            buffer_char(&text,
                        (char)(at[1] + (int)random_below(it->random, (size_t)(at[3] - at[1]) + 1)));
        else
            buffer_char(&text, at[1 + random_below(it->random, size)]);
        at += size ? size + 1 : 0;
    }
    return buffer_text(&text);
}

static const char *draw_variable(drawing *it, isa_space space)
{
    static const isa_space generic[] = {ISA_SPACE_GLOBAL, ISA_SPACE_SHARED, ISA_SPACE_LOCAL};

    if (space == ISA_SPACE_GENERIC)
        space = RANDOM_ITEM(it->random, generic);
    return arena_format(it->memory, "%s_data", isa_space_name(space) + 1);
}

static const char *draw_scalar(drawing *it, const isa_operand *operand, isa_type type)
{
    const bool may_be_constant =
        !isa_role_writes(operand->role) && !isa_operand_is(operand, ISA_ATTRIBUTE_reg);

    if (isa_type_kind_of(type) == ISA_KIND_OPAQUE)
        return arena_format(it->memory, "%s_name", isa_type_name(type) + 1);
    if (isa_operand_is(operand, ISA_ATTRIBUTE_special) && one_in(it, 3)) {
        const isa_special *special = isa_special_at(random_below(it->random, isa_special_count()));

        return arena_format(it->memory, "%s%s", special->name, special->vector_length ? ".y" : "");
    }
    if (isa_operand_is(operand, ISA_ATTRIBUTE_symbol) && one_in(it, 4))
        return draw_variable(it, ISA_SPACE_GENERIC);
    if (isa_operand_is(operand, ISA_ATTRIBUTE_imm) || (may_be_constant && one_in(it, 4))) {
        if (type == ISA_TYPE_f32 || type == ISA_TYPE_f64)
            return one_in(it, 2) ? "0f3F000000" : "0.25";
        if (isa_type_is_integer(type) || type == ISA_TYPE_pred)
            return draw_integer(it, operand);
    }

    const char *name = draw_register(it, draw_fitting_type(it, operand, type));
    const char *selector =
        operand->selectors[0] && one_in(it, 2) ? draw_selector(it, operand->selectors) : "";
    const char *prefix = type == ISA_TYPE_pred && may_be_constant ? "!" : "";

    if (isa_operand_is(operand, ISA_ATTRIBUTE_negate))
        prefix = "-";
    return arena_format(it->memory, "%s%s%s", one_in(it, 3) ? prefix : "", name, selector);
}

static const char *draw_vector(drawing *it, const isa_operand *operand, isa_type type,
                               unsigned length)
{
    const char *name = isa_type_name(draw_fitting_type(it, operand, type)) + 1;
    buffer text = {.memory = it->memory};

    /* Modifiers that break the form's rules can make its length anything, even negative. */
    if (length > REGISTERS_OF_EACH_TYPE)
        length = 1;
    for (unsigned i = 0; i < length; i++) {
        buffer_string(&text, i ? ", " : "{");
        if (i > 0 && isa_operand_is(operand, ISA_ATTRIBUTE_sinks) && one_in(it, SMALL))
            buffer_char(&text, '_');
        else
            buffer_format(&text, "%%%s_%u", name, i);
    }
    buffer_char(&text, '}');
    return buffer_text(&text);
}

static const char *draw_value(drawing *it, const isa_operand *operand)
{
    isa_type type = operand->types[random_below(it->random, ISA_MAX_OPERAND_TYPES)];

    if (!type)
        type = operand->types[0];
    if (isa_operand_is(operand, ISA_ATTRIBUTE_onlysink) ||
        (isa_operand_is(operand, ISA_ATTRIBUTE_sink) && one_in(it, 4)))
        return "_";
    if (isa_operand_is(operand, ISA_ATTRIBUTE_packed) && one_in(it, 3))
        return draw_vector(it, operand, isa_type_with(ISA_KIND_BITS, isa_type_bits(type) / 2), 2);
    return operand->length ? draw_vector(it, operand, type, operand->length)
                           : draw_scalar(it, operand, type);
}

static const char *draw_address(drawing *it, const isa_operand *operand)
{
    const bool is_short =
        operand->space == ISA_SPACE_TMEM || (operand->space == ISA_SPACE_SHARED && one_in(it, 2));
    const char *base = operand->space != ISA_SPACE_TMEM && one_in(it, 3)
                           ? draw_variable(it, operand->space)
                           : draw_register(it, is_short ? ISA_TYPE_b32 : ISA_TYPE_b64);

    return arena_format(it->memory, "[%s%s]", base, one_in(it, 3) ? "+128" : "");
}

static const char *draw_operand(drawing *it, const isa_operand *operand);

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static const char *draw_parts(drawing *it, const isa_operand *operand, const char *between)
{
    buffer text = {.memory = it->memory};

    for (size_t i = 0; i < operand->part_count; i++)
        if (!isa_operand_is(&operand->parts[i], ISA_ATTRIBUTE_optional) || one_in(it, 2))
            buffer_format(&text, "%s%s", i ? between : "", draw_operand(it, &operand->parts[i]));
    return buffer_text(&text);
}

static const char *draw_operand(drawing *it, const isa_operand *operand)
{
    switch (operand->shape) {
    case ISA_SHAPE_VALUE:
        return draw_value(it, operand);
    case ISA_SHAPE_ADDRESS:
        return draw_address(it, operand);
    case ISA_SHAPE_PAIR:
        return draw_parts(it, operand, "|");
    case ISA_SHAPE_LIST:
        return arena_format(it->memory, "[%s]", draw_parts(it, operand, ", "));
    case ISA_SHAPE_TUPLE:
        return arena_format(it->memory, "{%s}", draw_parts(it, operand, ", "));
    case ISA_SHAPE_LABEL:
        return "done";
    default:
        return "table";
    }
}
/* NOLINTEND(misc-no-recursion) */

static void draw_call_operands(drawing *it)
{
    static const char *const calls[][5] = {
        {"plain"},
        {"plain", "()"},
        {"(result)", "callee", "(argument)"},
        {"(%b32_1)", "callee", "(%u32_1)"},
        {"(result)", "%b64_1", "(argument)", "prototype"},
    };

    for (const char *const *operand = RANDOM_ITEM(it->random, calls); *operand; operand++)
        VECTOR_PUSH(it->memory, &it->operands, *operand);
}

static void draw_operands(drawing *it, isa_spelling spelling, const isa_match *match)
{
    if (spelling.opcode == ISA_OP_call) {
        draw_call_operands(it);
        return;
    }
    spelling.signature_count = 0;
    isa_add_signatures(it->memory, &spelling, match);

    const isa_signature *signature =
        &spelling.signatures[random_below(it->random, spelling.signature_count)];

    for (size_t i = 0; i < signature->operand_count; i++) {
        const char *operand = draw_operand(it, &signature->operands[i]);

        VECTOR_PUSH(it->memory, &it->operands, operand);
    }
}

static isa_modifier draw_type_modifier(drawing *it)
{
    for (;;) {
        const isa_modifier modifier = (isa_modifier)random_below(it->random, ISA_MOD_COUNT);

        if (isa_modifiers[modifier].type)
            return modifier;
    }
}

/* With `retypes`, some slots get a type that is not theirs, and the operands follow it. */
static isa_filling draw_filling(drawing *it, const isa_form_row *form, bool retypes)
{
    const size_t sparseness = 2 + random_below(it->random, 3);
    isa_filling filling = {{0}};

    it->modifiers.count = 0;
    for (size_t i = 0; i < form->slots.count; i++) {
        const isa_slot_row *slot = &isa_slots[form->slots.first + i];
        isa_modifier modifier =
            isa_members[slot->members.first + random_below(it->random, slot->members.count)];

        if (slot->optional && !one_in(it, sparseness))
            continue;
        if (retypes && isa_modifiers[modifier].type && one_in(it, 2))
            modifier = draw_type_modifier(it);
        filling.in[i] = (uint16_t)modifier;
        VECTOR_PUSH(it->memory, &it->modifiers, isa_modifiers[modifier].text);
    }
    return filling;
}

static const char *opcode_text(const drawing *it)
{
    buffer text = {.memory = it->memory};

    buffer_string(&text, it->name->text);
    for (size_t i = 0; i < it->modifiers.count; i++)
        buffer_string(&text, it->modifiers.items[i]);
    return buffer_text(&text);
}

static void draw_form(drawing *it, bool keeps_rules, bool retypes)
{
    const isa_form_row *form =
        &isa_forms[it->name->forms.first + random_below(it->random, it->name->forms.count)];

    for (int attempt = 1;; attempt++) {
        const isa_match drawn = {.form = form, .filling = draw_filling(it, form, retypes)};
        const char *text = opcode_text(it);
        const isa_spelling *spelling = isa_decode(it->memory, text, strlen(text));

        if (!keeps_rules || attempt == MAX_ATTEMPTS || !isa_match_form(spelling, form).broken) {
            draw_operands(it, *spelling, &drawn);
            return;
        }
    }
}

sample draw_sample(drawing it, bool is_near_miss)
{
    const bool combines_freely = is_near_miss && one_in(&it, 4);
    const bool retypes = combines_freely && one_in(&it, 2);
    sample drawn = {.kind = "valid"};
    buffer text = {.memory = it.memory};

    draw_form(&it, !combines_freely, retypes);
    if (combines_freely)
        drawn.kind = retypes ? "other-type" : "any-combination";
    else if (is_near_miss)
        drawn.kind = make_mistake(&it);
    buffer_string(&text, opcode_text(&it));
    for (size_t i = 0; i < it.operands.count; i++)
        buffer_format(&text, "%s%s", i ? ", " : " ", it.operands.items[i]);
    buffer_char(&text, ';');
    drawn.instruction = buffer_text(&text);
    return drawn;
}
