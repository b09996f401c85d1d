#include "check/instruction/operand_value.h"

#include <string.h>

#include "check/instruction/operand_address.h"
#include "check/instruction/operand_message.h"
#include "check/instruction/operand_type.h"
#include "isa/explain.h"

static bool is_written(const operand_check *check)
{
    return isa_role_writes(check->operand->role);
}

/* A pattern has plain characters and classes such as [0-3] or [01]. */
static bool matches_pattern(const char *pattern, const char *text)
{
    for (; *pattern && *pattern != '|'; pattern++, text++) {
        bool matches = *pattern == *text;

        if (*pattern == '[') {
            for (matches = false; *++pattern != ']';)
                matches |= *pattern == '-' ? *text >= pattern[-1] && *text <= pattern[1]
                                           : *text == *pattern;
        }
        if (!matches)
            return false;
    }
    return *text == '\0';
}

static bool check_suffix(const operand_check *check, const ir_operand *term)
{
    const ptx_module *module = check->checker->module;
    const char *suffix = node_text(module, ir_member_node(module, term));
    const char *selectors = check->operand->selectors;

    if (term->is_vector)
        return operand_error(check, term->node, "selects '%s', but '%s' has only %s", suffix,
                             name_text(check->checker, term),
                             facts_of(check->instruction, term)->vector_length == 2
                                 ? "'.x' and '.y'"
                                 : "'.x' to '.w'");
    if (!selectors[0])
        return operand_error(check, term->node, "cannot have the selector '%s'", suffix);
    for (const char *pattern = selectors; *pattern; pattern += strspn(pattern, "|")) {
        if (matches_pattern(pattern, suffix + 1))
            return true;
        pattern += strcspn(pattern, "|");
    }
    return operand_error(check, term->node, "cannot have the selector '%s'; it must match '%s'",
                         suffix, selectors);
}

static bool check_affixes(const operand_check *check, const ir_operand *term)
{
    if (term->is_inverted && (term->type != ISA_TYPE_pred || is_written(check)))
        return operand_error(check, term->node,
                             "cannot have '!', which is for predicates that are read");
    if (term->is_negated && !operand_has(check, ISA_ATTRIBUTE_negate))
        return operand_error(check, term->node, "cannot be negated");
    if (term->is_negated && term->type == ISA_TYPE_f16x2)
        return operand_error(check, term->node, "cannot be negated, as it is a .f16x2 register");
    if (term->has_index && term->kind != IR_VARIABLE)
        return operand_error(check, term->node, "indexes '%s', which is not an array",
                             name_text(check->checker, term));
    if (term->has_index && !check_index(check, term))
        return false;
    if (term->kind == IR_FUNCTION && term->has_offset)
        return operand_error(check, term->node,
                             "cannot add an offset to the address of a function");
    return !term->has_suffix || check_suffix(check, term);
}

static bool check_range(const operand_check *check, const ir_operand *term)
{
    const isa_operand *operand = check->operand;
    const int64_t value =
        operand_has(check, ISA_ATTRIBUTE_truncated) ? (int32_t)term->bits : (int64_t)term->bits;
    bool is_listed = operand->value_count == 0;

    for (size_t i = 0; i < operand->value_count; i++)
        is_listed |= value >= operand->values[i].low && value <= operand->values[i].high;
    if (is_listed && (operand->multiple == 0 || value % operand->multiple == 0))
        return true;
    return operand_out_of_range(check, term);
}

static bool check_special_gate(const operand_check *check, const ir_operand *term)
{
    const isa_special *special = facts_of(check->instruction, term)->special;

    return check->is_quiet ||
           check_require(check->checker, term->node, &special->gate, "'%s'", special->name);
}

/* Whether the term is the kind of thing that the operand must be, whatever its type. */
static bool has_fitting_kind(const operand_check *check, const ir_operand *term)
{
    if (operand_has(check, ISA_ATTRIBUTE_imm))
        return ir_is_constant(term);
    if (is_written(check))
        return term->kind == IR_REGISTER && !term->has_offset;
    return !operand_has(check, ISA_ATTRIBUTE_reg) || !ir_is_constant(term);
}

static bool check_scalar(const operand_check *check, const ir_operand *term)
{
    const bool is_whole_vector = term->is_vector && term->kind != IR_VARIABLE;

    if (is_whole_vector || !has_fitting_kind(check, term) || !operand_type_fits(check, term))
        return operand_mismatch(check, term, NULL);
    if (term->kind == IR_SPECIAL)
        return check_special_gate(check, term);
    return term->kind != IR_INTEGER || check_range(check, term);
}

/* What the elements of a vector have in common. Where they differ in kind, the vector is untyped.
 */
typedef struct vector_type {
    const ir_operand *first;    /* the first register, or failing that the first constant */
    const ir_operand *previous; /* the latest that is not `_` */
    bool is_mixed;
    size_t length;
} vector_type;

static bool has_register(const vector_type *vector)
{
    return vector->first && ir_is_name(vector->first);
}

static isa_type_kind element_kind(const ir_operand *term)
{
    if (ir_is_constant(term))
        return term->kind == IR_FLOAT ? ISA_KIND_FLOAT : ISA_KIND_UNSIGNED;
    return isa_type_kind_of(term->type) == ISA_KIND_SIGNED ? ISA_KIND_UNSIGNED
                                                           : isa_type_kind_of(term->type);
}

static bool can_be_neighbours(const ir_operand *a, const ir_operand *b)
{
    if (element_kind(a) == ISA_KIND_BITS || element_kind(b) == ISA_KIND_BITS)
        return true;
    return ir_is_constant(a) || ir_is_constant(b)
               ? element_kind(a) == element_kind(b)
               : a->type == b->type ||
                     (isa_type_is_integer(a->type) && isa_type_is_integer(b->type));
}

static bool check_element(const operand_check *check, const ir_operand *element)
{
    const bool is_plain = !element->is_vector;

    if (element->kind == IR_SINK)
        return operand_has(check, ISA_ATTRIBUTE_sinks) ||
               operand_error(check, element->node, "cannot have '_' as an element");
    if (!check_affixes(check, element))
        return false;
    if (is_plain && element->kind == IR_SPECIAL && !is_written(check))
        return check_special_gate(check, element);
    if (!is_plain || !has_fitting_kind(check, element) ||
        (element->kind != IR_REGISTER && !ir_is_constant(element)))
        return operand_mismatch(check, element, NULL);
    return element->kind != IR_INTEGER || check_range(check, element);
}

static bool report_odd_element(const operand_check *check, const ir_operand *element,
                               const ir_operand *other)
{
    const bool is_reported = !check->is_quiet;

    operand_error(check, element->node, "mixes %s and %s elements",
                  ir_is_constant(other) ? (other->kind == IR_FLOAT ? "floating-point" : "integer")
                                        : isa_type_name(other->type),
                  ir_is_constant(element)
                      ? (element->kind == IR_FLOAT ? "floating-point" : "integer")
                      : isa_type_name(element->type));
    if (is_reported && ir_is_name(element))
        check_note_declaration(check->checker, ir_symbol(check->instruction->code, element));
    return false;
}

/* Among untyped registers, ptxas takes a predicate for one of 32 bits. */
static unsigned element_bits(const ir_operand *element)
{
    return element->type == ISA_TYPE_pred ? 32 : isa_type_bits(element->type);
}

static bool add_element(const operand_check *check, vector_type *vector, const ir_operand *element)
{
    const bool is_layer = operand_has(check, ISA_ATTRIBUTE_layered) && vector->length == 0;
    const bool follows_layer = operand_has(check, ISA_ATTRIBUTE_layered) && vector->length == 1;

    vector->length++;
    if (element->kind == IR_SINK)
        return true;
    if (is_layer && element_kind(element) == ISA_KIND_FLOAT)
        return operand_mismatch(check, element, "a vector that starts with an integer array index");
    if (vector->previous) {
        if (!follows_layer && !can_be_neighbours(vector->previous, element))
            return report_odd_element(check, element, vector->previous);
        vector->is_mixed |= element_kind(vector->previous) != element_kind(element);
    }
    if (has_register(vector) && ir_is_name(element) &&
        element_bits(vector->first) != element_bits(element))
        return report_odd_element(check, element, vector->first);
    if (!has_register(vector) && (ir_is_name(element) || !vector->first))
        vector->first = element;
    vector->previous = element;
    return true;
}

static bool read_vector(const operand_check *check, const ir_operand *term, vector_type *vector)
{
    if (term->kind != IR_VECTOR) {
        *vector = (vector_type){.first = term,
                                .length = facts_of(check->instruction, term)->vector_length};
        if (operand_has(check, ISA_ATTRIBUTE_braced))
            return operand_mismatch(check, term, "a list of registers in braces");
        if (term->has_offset || !has_fitting_kind(check, term) ||
            (term->kind == IR_SPECIAL && !operand_has(check, ISA_ATTRIBUTE_special)))
            return operand_mismatch(check, term, NULL);
        return term->kind != IR_SPECIAL || check_special_gate(check, term);
    }
    FOR_EACH_PART(element, term) {
        if (!check_element(check, element) || !add_element(check, vector, element))
            return false;
    }
    if (!vector->first)
        operand_error(check, term->node, "must have a register in it");
    return vector->first != NULL;
}

static bool elements_fit(const operand_check *check, const vector_type *vector)
{
    ir_operand typical = *vector->first;
    const unsigned bits = element_bits(&typical);
    const isa_type wanted = check->operand->types[0];
    /* ptxas takes integers in braces for floats of their size. */
    const bool is_retyped = isa_type_is_integer(typical.type) &&
                            isa_type_kind_of(wanted) == ISA_KIND_FLOAT &&
                            wanted != ISA_TYPE_f16x2 && isa_type_bits(wanted) == bits &&
                            !operand_has(check, ISA_ATTRIBUTE_exact);

    if (has_register(vector) && vector->previous) {
        typical.kind = IR_REGISTER;
        if (vector->is_mixed || is_retyped)
            typical.type = (uint8_t)isa_type_with(ISA_KIND_BITS, bits);
    }
    return operand_type_fits(check, &typical);
}

static bool check_packed(const operand_check *check, const ir_operand *term,
                         const vector_type *vector)
{
    const unsigned wanted = isa_type_bits(check->operand->types[0]);
    const size_t bits = vector->length * isa_type_bits(vector->first->type);

    if (vector->length != 1 && vector->length != 2 && vector->length != 4)
        return operand_error(check, term->node, "must have 2 or 4 elements, but it has %zu",
                             vector->length);
    if (has_register(vector) && bits != wanted)
        return operand_error(check, term->node, "must have %u bits in all, but it has %zu", wanted,
                             bits);
    return true;
}

/* Where all the vectors suit another shape of a matrix instruction, that may be the one meant. */
static void note_fitting_shape(const operand_check *check)
{
    const instruction_check *instruction = check->instruction;

    if (check->is_quiet || !check->checker->latest)
        return;

    arena *scratch = arena_child(check->checker->memory);
    uint32_t *lengths = ARENA_ARRAY(scratch, uint32_t, instruction->operand_count);

    for (size_t i = 0; i < instruction->operand_count; i++)
        lengths[i] =
            instruction->operands[i].kind == IR_VECTOR ? instruction->operands[i].count : 0;

    const char *shape =
        isa_shape_with_lengths(scratch, instruction->spelling, lengths, instruction->operand_count);

    if (shape)
        check_note(check->checker, NO_NODE, "these operands are those of the shape '%s'", shape);
    arena_free(scratch);
}

static bool check_length(const operand_check *check, const ir_operand *term, size_t found)
{
    const unsigned length = check->operand->length ? check->operand->length : 1;
    const bool is_padded = operand_has(check, ISA_ATTRIBUTE_padded) && length < 4;

    if (found == length || (is_padded && (found == 2 || found == 4)))
        return true;
    if (is_padded)
        return operand_error(check, term->node, "must have %s2 or 4 elements, but it has %zu",
                             length == 1 ? "1, " : "", found);
    operand_error(check, term->node, "must have %u element%s, but it has %zu", length,
                  length == 1 ? "" : "s", found);
    note_fitting_shape(check);
    return false;
}

static bool check_vector(const operand_check *check, const ir_operand *term)
{
    vector_type vector = {.length = 0};

    if (!read_vector(check, term, &vector))
        return false;
    if (operand_has(check, ISA_ATTRIBUTE_packed))
        return check_packed(check, term, &vector);
    if (!check_length(check, term, vector.length))
        return false;
    return elements_fit(check, &vector) || operand_mismatch(check, vector.first, NULL);
}

bool check_value(const operand_check *check, const ir_operand *term)
{
    const unsigned length = check->operand->length;
    const bool is_vector =
        term->kind == IR_VECTOR || (term->is_vector && term->kind != IR_VARIABLE);

    if (term->kind == IR_SINK && operand_has(check, ISA_ATTRIBUTE_sink | ISA_ATTRIBUTE_onlysink))
        return true;
    if (operand_has(check, ISA_ATTRIBUTE_onlysink) || term->kind == IR_ADDRESS)
        return operand_mismatch(check, term, NULL);
    if (!check_affixes(check, term))
        return false;
    if (is_vector &&
        (length > 0 || operand_has(check, ISA_ATTRIBUTE_single | ISA_ATTRIBUTE_packed)))
        return check_vector(check, term);
    if (length == 0 || operand_has(check, ISA_ATTRIBUTE_scalar) ||
        (length == 1 && operand_has(check, ISA_ATTRIBUTE_single)))
        return check_scalar(check, term);
    return operand_mismatch(check, term, NULL);
}
