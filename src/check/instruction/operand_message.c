#include "check/instruction/operand_message.h"

#include <inttypes.h>

#include "check/instruction/operand_type.h"
#include "isa/wording.h"

static void report(const operand_check *check, ptx_node node, const char *rest)
{
    const char *opcode = check->instruction->spelling->text;

    if (check->is_part)
        check_error(check->checker, CODE_BAD_OPERAND, node, "'%s' in operand %zu of '%s' %s",
                    check->operand->name, check->index + 1, opcode, rest);
    else
        check_error(check->checker, CODE_BAD_OPERAND, node, "operand %zu of '%s' %s",
                    check->index + 1, opcode, rest);
}

bool operand_error(const operand_check *check, ptx_node node, const char *format, ...)
{
    if (check->is_quiet)
        return false;

    arena *scratch = arena_child(check->checker->memory);
    va_list arguments;

    va_start(arguments, format);
    report(check, node, arena_vformat(scratch, format, arguments));
    va_end(arguments);
    arena_free(scratch);
    return false;
}

/* The types of the registers that fit, at the operand's own size. */
static size_t list_register_types(const isa_operand *operand, isa_type *types)
{
    const isa_operand strict = {.attributes = ISA_ATTRIBUTE_exact |
                                              (operand->attributes & ISA_ATTRIBUTE_untyped)};
    size_t count = 0;

    for (int type = 1; type < ISA_TYPE_COUNT; type++) {
        bool fits = false;

        for (size_t i = 0; i < ISA_MAX_OPERAND_TYPES && operand->types[i]; i++)
            fits |= register_fits(&strict, operand->types[i], (isa_type)type);
        if (fits && isa_type_is_declarable((isa_type)type) &&
            isa_type_kind_of((isa_type)type) != ISA_KIND_OPAQUE)
            types[count++] = (isa_type)type;
    }
    return count;
}

static void say_register_types(buffer *text, const isa_operand *operand)
{
    isa_type types[ISA_TYPE_COUNT];
    const size_t count = list_register_types(operand, types);

    if (isa_type_kind_of(operand->types[0]) == ISA_KIND_BITS && !operand->types[1] &&
        !isa_operand_is(operand, ISA_ATTRIBUTE_untyped)) {
        buffer_format(text, "%u-bit", isa_type_bits(operand->types[0]));
    } else {
        for (size_t i = 0; i < count; i++)
            buffer_format(text, "%s%s", isa_separator(i, count, " or "), isa_type_name(types[i]));
    }
    if (isa_operand_is(operand, ISA_ATTRIBUTE_wider))
        buffer_string(text, " (or wider)");
}

/* NULL if no constant can stand for the type. */
static const char *constant_for(isa_type type)
{
    if (type == ISA_TYPE_f32 || type == ISA_TYPE_f64)
        return "a floating-point constant";
    return isa_type_is_integer(type) ? "an integer constant" : NULL;
}

static void say_wanted_value(buffer *text, const isa_operand *operand)
{
    const char *constant = constant_for(operand->types[0]);

    if (isa_operand_is(operand, ISA_ATTRIBUTE_onlysink)) {
        buffer_string(text, "'_'");
    } else if (operand->length > 0) {
        buffer_format(text, "a vector of %u ", operand->length);
        say_register_types(text, operand);
        buffer_string(text, operand->length == 1 ? " register" : " registers");
    } else if (isa_operand_is(operand, ISA_ATTRIBUTE_imm)) {
        buffer_string(text, constant ? constant : "a constant");
    } else if (isa_type_kind_of(operand->types[0]) == ISA_KIND_OPAQUE) {
        buffer_format(text, "a %s variable%s", isa_type_name(operand->types[0]),
                      operand->types[1] ? " or a 64-bit integer register" : "");
    } else {
        buffer_string(text, isa_type_bits(operand->types[0]) == 8 &&
                                    isa_type_kind_of(operand->types[0]) == ISA_KIND_BITS
                                ? "an "
                                : "a ");
        say_register_types(text, operand);
        buffer_string(text, " register");
        if (constant && !isa_role_writes(operand->role) &&
            !isa_operand_is(operand, ISA_ATTRIBUTE_reg))
            buffer_format(text, " or %s", constant);
    }
}

static void say_wanted_parts(buffer *text, const isa_operand *operand)
{
    const bool is_pair = operand->shape == ISA_SHAPE_PAIR;
    const bool is_list = operand->shape == ISA_SHAPE_LIST;

    buffer_string(text, is_pair ? "a pair '" : is_list ? "of the form '[" : "of the form '{");
    for (size_t i = 0; i < operand->part_count; i++) {
        const bool is_optional = isa_operand_is(&operand->parts[i], ISA_ATTRIBUTE_optional);
        const char *between = is_pair ? "|" : ", ";

        buffer_format(text, "%s%s%s%s", is_optional ? "{" : "", i ? between : "",
                      operand->parts[i].name, is_optional ? "}" : "");
    }
    buffer_string(text, is_pair ? "'" : is_list ? "]'" : "}'");
}

static void say_wanted(buffer *text, const isa_operand *operand)
{
    if (operand->shape == ISA_SHAPE_VALUE)
        say_wanted_value(text, operand);
    else if (operand->shape == ISA_SHAPE_ADDRESS)
        buffer_format(text, "an address in %s", isa_space_name(operand->space));
    else
        say_wanted_parts(text, operand);
}

static void say_symbol(buffer *text, const operand_check *check, const ir_operand *term)
{
    const ptx_module *module = check->checker->module;
    const symbol_facts *declared = facts_of(check->instruction, term);

    buffer_format(text, "'%.64s%s' is ", name_text(check->checker, term),
                  term->component ? node_text(module, ir_member_node(module, term)) : "");
    if (term->kind == IR_REGISTER || term->kind == IR_SPECIAL) {
        buffer_string(text, "a ");
        if (term->is_vector)
            buffer_format(text, ".v%u ", declared->vector_length);
        buffer_format(text, "%s %sregister%s", isa_type_name(term->type),
                      term->kind == IR_SPECIAL ? "special " : "",
                      term->has_offset ? " with an offset" : "");
    } else if (term->kind == IR_VARIABLE) {
        buffer_format(text, "a %s variable",
                      isa_type_kind_of(term->type) == ISA_KIND_OPAQUE
                          ? isa_type_name(term->type)
                          : isa_space_name(declared->space));
    } else if (term->kind == IR_FUNCTION) {
        buffer_string(text, declared->kind == PTX_SYMBOL_KERNEL ? "a kernel" : "a function");
    } else if (declared->kind == PTX_SYMBOL_CALL_PROTOTYPE) {
        buffer_string(text, "a call prototype");
    } else if (declared->kind == PTX_SYMBOL_CALL_TARGETS) {
        buffer_string(text, "a list of call targets");
    } else {
        buffer_string(text, declared->kind == PTX_SYMBOL_BRANCH_TARGETS ? "a list of branch targets"
                                                                        : "a label");
    }
}

static void say_found(buffer *text, const operand_check *check, const ir_operand *term)
{
    if (ir_is_name(term))
        say_symbol(text, check, term);
    else if (term->kind == IR_INTEGER)
        buffer_string(text, "it is an integer constant");
    else if (term->kind == IR_FLOAT)
        buffer_format(text, "it is a %s-precision constant",
                      term->type == ISA_TYPE_f32 ? "single" : "double");
    else if (term->kind == IR_SINK)
        buffer_string(text, "it is '_'");
    else if (term->kind == IR_VECTOR)
        buffer_format(text, "it is a vector of %" PRIu32, term->count);
    else if (term->kind == IR_ADDRESS && term->count > 1)
        buffer_format(text, "it has %" PRIu32 " parts", term->count);
    else if (term->kind == IR_ADDRESS)
        buffer_string(text, "it is a plain address");
    else
        buffer_string(text, term->kind == IR_LIST ? "it is a list" : "it is a pair");
}

static void advise_on_value(const operand_check *check, const ir_operand *term)
{
    const isa_operand *operand = check->operand;
    check_context *checker = check->checker;
    const bool is_float = operand->types[0] == ISA_TYPE_f32 || operand->types[0] == ISA_TYPE_f64;

    if (isa_role_writes(operand->role) && term->kind == IR_SPECIAL)
        check_note(checker, NO_NODE, "special registers are read-only");
    if (isa_role_writes(operand->role) || isa_operand_is(operand, ISA_ATTRIBUTE_imm) ||
        operand->length > 0)
        return;
    if (term->kind == IR_SPECIAL && !isa_operand_is(operand, ISA_ATTRIBUTE_special))
        check_note(checker, NO_NODE, "copy a special register with 'mov' to use it here");
    else if (term->kind != IR_VARIABLE && term->is_vector)
        check_note(checker, NO_NODE, "select a component, as in '%.64s.x'",
                   name_text(checker, term));
    else if (term->kind == IR_VARIABLE && isa_type_kind_of(term->type) != ISA_KIND_OPAQUE &&
             isa_type_kind_of(operand->types[0]) != ISA_KIND_OPAQUE)
        check_note(checker, NO_NODE, "'ld' gives a variable's value, and 'mov' its address");
    else if (term->kind == IR_INTEGER && is_float && !isa_operand_is(operand, ISA_ATTRIBUTE_reg))
        check_note(checker, NO_NODE, "write it as %" PRId64 ".0", (int64_t)term->bits);
}

/* Brackets in the wrong place often mean that the operands are in the wrong order. */
static void add_advice(arena *scratch, const operand_check *check, const ir_operand *term,
                       bool is_plain_mismatch)
{
    const instruction_check *instruction = check->instruction;
    const isa_shape shape = check->operand->shape;
    const bool wants_brackets = shape == ISA_SHAPE_ADDRESS || shape == ISA_SHAPE_LIST;

    if (term == &instruction->operands[check->index] &&
        wants_brackets != (term->kind == IR_ADDRESS))
        check_note(check->checker, NO_NODE, "the closest form is '%s'",
                   isa_signature_syntax(scratch, instruction->spelling, instruction->signature));
    else if (shape == ISA_SHAPE_VALUE && is_plain_mismatch)
        advise_on_value(check, term);
}

bool operand_mismatch(const operand_check *check, const ir_operand *term, const char *wanted)
{
    if (check->is_quiet)
        return false;

    buffer text = {.memory = arena_child(check->checker->memory)};

    buffer_string(&text, "must be ");
    if (wanted)
        buffer_string(&text, wanted);
    else
        say_wanted(&text, check->operand);
    buffer_string(&text, ", but ");
    say_found(&text, check, term);
    report(check, term->node, buffer_text(&text));
    if (ir_is_name(term))
        check_note_declaration(check->checker, ir_symbol(check->instruction->code, term));
    add_advice(text.memory, check, term, wanted == NULL);
    arena_free(text.memory);
    return false;
}

bool operand_out_of_range(const operand_check *check, const ir_operand *term)
{
    if (check->is_quiet)
        return false;

    const isa_operand *operand = check->operand;
    buffer text = {.memory = arena_child(check->checker->memory)};

    buffer_string(&text, "must be");
    if (operand->multiple > 1 &&
        (operand->value_count != 1 || operand->values[0].low != operand->values[0].high))
        buffer_format(&text, " a multiple of %" PRId64, operand->multiple);
    for (size_t i = 0; i < operand->value_count; i++) {
        const isa_interval values = operand->values[i];

        buffer_string(&text, i ? isa_separator(i, operand->value_count, " or ") : " ");
        if (values.low == values.high)
            buffer_format(&text, "%" PRId64, values.low);
        else
            buffer_format(&text, "from %" PRId64 " to %" PRId64, values.low, values.high);
    }
    buffer_format(&text, ", but it is %" PRId64, (int64_t)term->bits);
    report(check, term->node, buffer_text(&text));
    arena_free(text.memory);
    return false;
}
