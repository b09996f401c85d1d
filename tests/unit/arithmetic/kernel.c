#include "kernel.h"

#include <stddef.h>

#include "../support/harness.h"

typedef struct {
    arena *memory;
    uint64_t *state;
    written_trial made;
    buffer text;
} writer;

static bool coin(writer *self)
{
    return random_below(self->state, 2);
}

/* Registers are named by their width and their number, as in %b32_1. */
static const char *register_name(arena *memory, unsigned bits, size_t number)
{
    return arena_format(memory, "%%b%u_%zu", bits, number);
}

enum {
    RESULT = MAX_INPUTS,
    SECOND,
    GUARD,
    REGISTER_COUNT
};

static bool is_scalar_video(const trial *it)
{
    return it->signature->operands[1].selectors[0] &&
           !strstr(it->signature->operands[1].selectors, "][");
}

static const char *draw_selector(writer *self, const isa_operand *operand)
{
    const char *at = operand->selectors;
    buffer text = {.memory = self->memory};
    uint32_t seen = 1;

    for (const char *bar = strchr(at, '|'); bar; bar = strchr(bar + 1, '|'))
        if (random_below(self->state, ++seen) == 0)
            at = bar + 1;
    for (; *at && *at != '|'; at++) {
        const char *last = *at == '[' ? strchr(at, ']') - 1 : NULL;

        /* The digits in brackets follow each other, as in [01] and [0-3]. */
        buffer_char(&text, last ? at[1] + (int)random_below(self->state, *last - at[1] + 1) : *at);
        at = last ? last + 1 : at;
    }
    return coin(self) ? buffer_text(&text) : "";
}

static unsigned draw_width(writer *self, const isa_operand *operand)
{
    const isa_spelling *spelling = self->made.trial.spelling;
    unsigned bits = isa_type_bits(operand->types[0]);

    for (size_t i = 0; i < spelling->type_count; i++)
        if (isa_type_kind_of(spelling->types[i]) == ISA_KIND_FORMAT)
            return bits;
    while (isa_operand_is(operand, ISA_ATTRIBUTE_wider) && bits < 64 && coin(self))
        bits *= 2;
    return bits;
}

static bool draw_negation(writer *self, const isa_operand *operand, size_t position)
{
    const trial *it = &self->made.trial;

    if (HAS(po) || (position == 2 && it->is_negated[0] != it->is_negated[1]))
        return false;
    return isa_operand_is(operand, ISA_ATTRIBUTE_negate) && coin(self);
}

static void write_input(writer *self, const isa_operand *operand)
{
    trial *it = &self->made.trial;
    size_t position = it->input_count++;

    it->input_types[position] = operand->types[0];
    it->selectors[position] = draw_selector(self, operand);
    it->is_negated[position] = draw_negation(self, operand, position);
    if (isa_operand_is(operand, ISA_ATTRIBUTE_imm)) {
        self->made.constant = random_below(self->state, 256);
        buffer_format(&self->text, "%u", (unsigned)self->made.constant);
        return;
    }
    self->made.is_inverted[position] = operand->types[0] == ISA_TYPE_pred && coin(self);
    self->made.input_bits[position] = draw_width(self, operand);
    buffer_format(&self->text, "%s%s%s%s",
                  it->is_negated[position]           ? "-"
                  : self->made.is_inverted[position] ? "!"
                                                     : "",
                  register_name(self->memory, self->made.input_bits[position], position),
                  it->selectors[position][0] ? "." : "", it->selectors[position]);
}

static void write_inputs(writer *self)
{
    const isa_signature *signature = self->made.trial.signature;

    for (size_t i = 1; i < signature->operand_count; i++) {
        const isa_operand *operand = &signature->operands[i];

        buffer_string(&self->text, operand->length ? ", {" : ", ");
        write_input(self, operand);
        for (unsigned k = 1; k < operand->length; k++) {
            buffer_string(&self->text, ", ");
            write_input(self, operand);
        }
        buffer_string(&self->text, operand->length ? "}" : "");
    }
}

static const char *write_result(writer *self)
{
    trial *it = &self->made.trial;
    const isa_operand *whole = &it->signature->operands[0];
    const isa_operand *result = whole->part_count ? whole->parts : whole;
    bool can_merge = it->input_count == 3 && !HAS(add) && !HAS(min) && !HAS(max);
    bool has_pair = whole->part_count && !HAS(f16) && !HAS(bf16);

    it->result_bits = draw_width(self, result);
    it->result_selector = can_merge || !is_scalar_video(it) ? draw_selector(self, result) : "";
    self->made.is_in_place = it->result_bits == self->made.input_bits[0] && coin(self);
    self->made.has_second = has_pair || HAS(cc);
    return arena_format(
        self->memory, "%s%s%s%s%s",
        register_name(self->memory, it->result_bits, self->made.is_in_place ? 0 : RESULT),
        it->result_selector[0] ? "." : "", it->result_selector, has_pair ? "|" : "",
        has_pair ? register_name(self->memory, 1, SECOND) : "");
}

written_trial write_trial(arena *memory, spelled_form form, uint64_t *state)
{
    writer self = {memory, .made.trial = {form.spelling, form.signature}, .text.memory = memory};

    self.state = state;
    write_inputs(&self);

    const char *result = write_result(&self);

    self.made.instruction =
        arena_format(memory, "%s %s%s;", form.spelling->text, result, buffer_text(&self.text));
    return self.made;
}

static void write_load(buffer *text, unsigned bits, size_t number, size_t offset)
{
    if (bits == 1)
        buffer_format(text, "ld.global.b32 %%t, [%%at+%zu]; setp.ne.b32 %%b1_%zu, %%t, 0;\n",
                      offset, number);
    else if (bits)
        buffer_format(text, "ld.global.b%u %%b%u_%zu, [%%at+%zu];\n", bits, bits, number, offset);
}

static void write_store(buffer *text, unsigned bits, size_t number, size_t offset)
{
    if (bits == 1)
        buffer_format(text, "selp.b32 %%t, 1, 0, %%b1_%zu; st.global.b32 [%%at+%zu], %%t;\n",
                      number, offset);
    else
        buffer_format(text, "st.global.b%u [%%at+%zu], %%b%u_%zu;\n", bits, offset, bits, number);
}

static void write_steps(buffer *text, const written_trial *made, size_t start)
{
    const trial *it = &made->trial;
    size_t result = made->is_in_place ? 0 : RESULT, second = start + offsetof(record, second);

    for (size_t i = 0; i < it->input_count; i++)
        write_load(text, made->input_bits[i], i, start + i * sizeof(uint64_t));
    write_load(text, it->result_bits, result, start + offsetof(record, d));
    if (isa_has_effect(it->spelling, ISA_EFFECT_reads_carry | ISA_EFFECT_writes_carry))
        buffer_format(text, "ld.global.b32 %%t, [%%at+%zu]; add.cc.s32 %%t, %%t, -1;\n", second);
    else if (made->has_second)
        write_load(text, 1, SECOND, second);
    buffer_format(text, "@%%b1_%d %s\n", GUARD, made->instruction);
    write_store(text, it->result_bits, result, start + offsetof(record, d));
    if (HAS(cc))
        buffer_format(text, "addc.u32 %%t, 0, 0; st.global.b32 [%%at+%zu], %%t;\n", second);
    else if (made->has_second)
        write_store(text, 1, SECOND, second);
}

const char *write_module(arena *memory, const char *target, const written_trial *trials,
                         size_t count)
{
    buffer text = {.memory = memory};

    buffer_format(&text,
                  ".version 9.4\n.target %s\n.address_size 64\n"
                  ".entry k(.param .u64 records)\n{\n"
                  ".reg .b32 %%t; .reg .b64 %%at; .reg .pred %%b1_<%d>;\n",
                  target, REGISTER_COUNT);
    for (unsigned bits = 8; bits <= 64; bits *= 2)
        buffer_format(&text, ".reg .b%u %%b%u_<%d>;\n", bits, bits, REGISTER_COUNT);
    buffer_format(&text,
                  "ld.param.u64 %%at, [records]; mov.u32 %%t, %%tid.x;\n"
                  "mad.wide.u32 %%at, %%t, %zu, %%at;\n",
                  count * sizeof(record));
    write_load(&text, 1, GUARD, offsetof(record, is_active));
    for (size_t i = 0; i < count; i++)
        write_steps(&text, &trials[i], i * sizeof(record));
    buffer_string(&text, "}\n");
    return buffer_text(&text);
}
