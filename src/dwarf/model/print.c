#include "dwarf/model/print.h"

#include <inttypes.h>

#include "dwarf/cuda.h"
#include "support/escape.h"

enum {
    DEEPEST_INDENT = 32,
    FLUSH_SIZE = 1 << 16,
    /* Longer names are not repeated at each reference. */
    LONGEST_HINT = 80
};

typedef struct printer {
    const dwarf_model *model;
    buffer out;
    uint32_t *numbers, *depths; /* by the id of a DIE */
} printer;

static void print_name(printer *state, const char *name, uint64_t number)
{
    if (name)
        buffer_string(&state->out, strchr(name + strlen("DW_"), '_') + 1);
    else
        buffer_format(&state->out, "0x%" PRIx64, number);
}

static void print_string(printer *state, atom string)
{
    const char *text = dwarf_text(state->model, string);

    buffer_char(&state->out, '"');
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        length = printable_length(text, left);
        if (*text == '"' || *text == '\\')
            buffer_char(&state->out, '\\');
        if (length > 0 && (uint8_t)*text >= ' ') {
            buffer_append(&state->out, text, length);
        } else {
            buffer_format(&state->out, "\\x%02x", (uint8_t)*text);
            length = 1;
        }
    }
    buffer_char(&state->out, '"');
}

static void print_block(printer *state, atom block)
{
    const char *bytes = dwarf_text(state->model, block);

    buffer_char(&state->out, '{');
    for (size_t index = 0; index < atom_length(&state->model->atoms, block); index++)
        buffer_format(&state->out, "%s%02x", index > 0 ? " " : "", (uint8_t)bytes[index]);
    buffer_char(&state->out, '}');
}

static void print_term(printer *state, const dwarf_term *term, bool is_signed)
{
    buffer_string(&state->out, dwarf_text(state->model, term->name));
    if (term->minus)
        buffer_format(&state->out, "-%s", dwarf_text(state->model, term->minus));
    if (term->name && term->number != 0)
        buffer_format(&state->out, "%+" PRId64, (int64_t)term->number);
    else if (!term->name && is_signed)
        buffer_format(&state->out, "%" PRId64, (int64_t)term->number);
    else if (!term->name)
        buffer_format(&state->out, "%" PRIu64, term->number);
}

static void print_reference(printer *state, const dwarf_die *die)
{
    const dwarf_attribute *name = die ? dwarf_find_attribute(die, DW_AT_name) : NULL;

    buffer_format(&state->out, "<%" PRIu32 ">", die ? state->numbers[die->id] : 0);
    if (name && name->class == VALUE_STRING &&
        atom_length(&state->model->atoms, name->bytes) <= LONGEST_HINT) {
        buffer_char(&state->out, ' ');
        print_string(state, name->bytes);
    }
}

static void print_operation(printer *state, const dwarf_operation *operation)
{
    const operation_shape *shape = operation_shape_of(operation->opcode);

    print_name(state, shape ? shape->name : NULL, operation->opcode);
    if (operation->opcode >= DW_OP_lit0 && operation->opcode < DW_OP_regx) {
        state->out.length--; /* the 0 of the first in its run */
        buffer_format(&state->out, "%u", (operation->opcode - DW_OP_lit0) % 32);
    }
    for (size_t index = 0; index < COUNT_OF(operation->operands); index++) {
        const dwarf_operand *operand = &operation->operands[index];
        const operand_kind kind = dwarf_operand_kind(operation, index);
        if (kind == OPERAND_NONE)
            break;
        buffer_string(&state->out, kind == OPERAND_JUMP || kind == OPERAND_NESTED ? " #" : " ");
        if (kind == OPERAND_BLOCK || kind == OPERAND_BLOCK1)
            print_block(state, operand->term.name);
        else if (kind >= OPERAND_DIE)
            print_reference(state, operand->die);
        else
            print_term(state, &operand->term,
                       kind == OPERAND_SLEB || (kind >= OPERAND_S1 && kind <= OPERAND_S8));
    }
}

static void print_expression(printer *state, const dwarf_expression *expression)
{
    if (expression->count == 0)
        buffer_string(&state->out, "nowhere");
    for (size_t index = 0; index < expression->count; index++) {
        buffer_string(&state->out, index > 0 ? ", " : "");
        print_operation(state, &expression->operations[index]);
    }
}

static void start_line(printer *state, uint32_t depth, size_t extra)
{
    buffer_char(&state->out, '\n');
    buffer_repeat(&state->out, ' ',
                  2 * (size_t)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT) + extra);
}

static void print_list(printer *state, const dwarf_attribute *list, uint32_t depth)
{
    for (const dwarf_range *range = list->ranges; range; range = range->next) {
        start_line(state, depth, 6);
        if (range->is_default) {
            buffer_string(&state->out, "elsewhere");
        } else {
            print_term(state, &range->start, false);
            buffer_string(&state->out, " to ");
            print_term(state, &range->end, false);
        }
        if (list->class == VALUE_LOCATION_LIST) {
            buffer_string(&state->out, ": ");
            print_expression(state, &range->location);
        }
    }
}

static void print_attribute(printer *state, const dwarf_attribute *value, uint32_t depth)
{
    start_line(state, depth, 4);
    print_name(state, known_attribute_name(value->name), value->name);
    if (value->class == VALUE_LOCATION_LIST || value->class == VALUE_RANGE_LIST) {
        print_list(state, value, depth);
        return;
    }
    buffer_char(&state->out, ' ');
    if (value->class == VALUE_STRING)
        print_string(state, value->bytes);
    else if (value->class == VALUE_BLOCK)
        print_block(state, value->bytes);
    else if (value->class == VALUE_REFERENCE)
        print_reference(state, value->die);
    else if (value->class == VALUE_EXPRESSION)
        print_expression(state, &value->expression);
    else
        print_term(state, &value->term,
                   value->form == DW_FORM_sdata || value->form == DW_FORM_implicit_const);
    if (value->name == DW_AT_address_class && value->class == VALUE_NUMBER &&
        value->term.number <= ADDRESS_GENERIC)
        buffer_format(&state->out, " (%s)", address_class_name(value->term.number));
}

static void print_die(printer *state, const dwarf_die *die)
{
    const uint32_t depth = die->parent ? state->depths[die->parent->id] + 1 : 0;

    state->depths[die->id] = depth;
    if (die->parent)
        start_line(state, depth, 0);
    buffer_format(&state->out, "<%" PRIu32 "> ", state->numbers[die->id]);
    print_name(state, known_tag_name(die->tag), die->tag);
    if (!die->parent)
        buffer_format(&state->out, " (DWARF %u, addresses of %zu bytes)", die->unit->format.version,
                      die->unit->format.address_size);
    FOR_EACH_ATTRIBUTE(value, die) {
        if (value->name != DW_AT_sibling)
            print_attribute(state, value, depth);
    }
}

static void flush(printer *state, ptx_write_fn *write, void *context)
{
    if (!write(context, state->out.bytes, state->out.length))
        arena_fail(state->out.memory, PTX_ERROR_WRITE);
    state->out.length = 0;
}

void dwarf_print(const dwarf_model *model, ptx_write_fn *write, void *context)
{
    arena *scratch = arena_child(model->memory);
    printer state = {model,
                     {.memory = scratch},
                     ARENA_ARRAY(scratch, uint32_t, model->die_limit),
                     ARENA_ARRAY(scratch, uint32_t, model->die_limit)};
    uint32_t count = 0;

    FOR_EACH_UNIT(unit, model) {
        FOR_EACH_DIE(die, unit)
            state.numbers[die->id] = ++count;
    }
    FOR_EACH_UNIT(unit, model) {
        FOR_EACH_DIE(die, unit) {
            print_die(&state, die);
            if (state.out.length >= FLUSH_SIZE)
                flush(&state, write, context);
        }
        buffer_char(&state.out, '\n');
        flush(&state, write, context);
    }
    arena_free(scratch);
}
