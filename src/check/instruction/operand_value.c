/* Operands that are values: registers, constants, symbols, and vectors of them. */
#include "check/instruction/operand.h"

#include <string.h>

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

static bool check_suffix(const operand_check *check, const sema_term *term)
{
    const ptx_module *module = check->checker->module;
    const char *suffix = node_text(module, term->suffix);
    const char *selectors = check->operand->selectors;

    if (term->vector_length)
        return operand_error(check, term->node, "selects '%s', but '%s' has only %s", suffix,
                             node_text(module, term->core),
                             term->vector_length == 2 ? "'.x' and '.y'" : "'.x' to '.w'");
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

static bool check_affixes(const operand_check *check, const sema_term *term)
{
    if (term->prefix == ATOM_NOT && (term->type != ISA_TYPE_pred || is_written(check)))
        return operand_error(check, term->node,
                             "cannot have '!', which is for predicates that are read");
    if (term->prefix == ATOM_MINUS && !operand_has(check, ISA_ATTRIBUTE_negate))
        return operand_error(check, term->node, "cannot be negated");
    if (term->prefix == ATOM_MINUS && term->type == ISA_TYPE_f16x2)
        return operand_error(check, term->node, "cannot be negated, as it is a .f16x2 register");
    if (term->index.id && term->kind != TERM_VARIABLE)
        return operand_error(check, term->node, "indexes '%s', which is not an array",
                             node_text(check->checker->module, term->core));
    if (term->index.id && !check_index(check, term))
        return false;
    if (term->kind == TERM_FUNCTION && term->has_offset)
        return operand_error(check, term->node,
                             "cannot add an offset to the address of a function");
    return !term->suffix.id || check_suffix(check, term);
}

static bool check_range(const operand_check *check, const sema_term *term)
{
    const isa_operand *operand = check->operand;
    const int64_t value = operand_has(check, ISA_ATTRIBUTE_truncated) ? (int32_t)term->value.bits
                                                                      : (int64_t)term->value.bits;
    bool is_listed = operand->value_count == 0;

    for (size_t i = 0; i < operand->value_count; i++)
        is_listed |= value >= operand->values[i].low && value <= operand->values[i].high;
    if (is_listed && (operand->multiple == 0 || value % operand->multiple == 0))
        return true;
    return operand_out_of_range(check, term);
}

static bool check_special_gate(const operand_check *check, const sema_term *term)
{
    const isa_special *special = term->symbol->declared->special;

    return check->is_quiet ||
           check_require(check->checker, term->node, &special->gate, "'%s'", special->name);
}

static bool is_constant(const sema_term *term)
{
    return term->kind == TERM_INTEGER || term->kind == TERM_FLOAT;
}

/* Whether the term is the kind of thing that the operand must be, whatever its type. */
static bool has_fitting_kind(const operand_check *check, const sema_term *term)
{
    if (operand_has(check, ISA_ATTRIBUTE_imm))
        return is_constant(term);
    if (is_written(check))
        return term->kind == TERM_REGISTER && !term->has_offset;
    return !operand_has(check, ISA_ATTRIBUTE_reg) || !is_constant(term);
}

static bool check_scalar(const operand_check *check, const sema_term *term)
{
    const bool is_whole_vector = term->vector_length && term->kind != TERM_VARIABLE;

    if (is_whole_vector || !has_fitting_kind(check, term) || !operand_type_fits(check, term))
        return operand_mismatch(check, term, NULL);
    if (term->kind == TERM_SPECIAL)
        return check_special_gate(check, term);
    return term->kind != TERM_INTEGER || check_range(check, term);
}

/* What the elements of a vector have in common. Where they differ in kind, the vector is untyped.
 */
typedef struct vector_type {
    sema_term first;    /* the first register, or failing that the first constant */
    sema_term previous; /* the latest that is not `_` */
    bool is_mixed;
    size_t length;
} vector_type;

static isa_type_kind element_kind(const sema_term *term)
{
    if (is_constant(term))
        return term->kind == TERM_FLOAT ? ISA_KIND_FLOAT : ISA_KIND_UNSIGNED;
    return isa_type_kind_of(term->type) == ISA_KIND_SIGNED ? ISA_KIND_UNSIGNED
                                                           : isa_type_kind_of(term->type);
}

static bool can_be_neighbours(const sema_term *a, const sema_term *b)
{
    if (element_kind(a) == ISA_KIND_BITS || element_kind(b) == ISA_KIND_BITS)
        return true;
    return is_constant(a) || is_constant(b) ? element_kind(a) == element_kind(b)
                                            : a->type == b->type || (isa_type_is_integer(a->type) &&
                                                                     isa_type_is_integer(b->type));
}

static bool check_element(const operand_check *check, const sema_term *element)
{
    const bool is_plain = !element->has_offset && !element->vector_length && !element->prefix;

    if (element->kind == TERM_SINK)
        return operand_has(check, ISA_ATTRIBUTE_sinks) ||
               operand_error(check, element->node, "cannot have '_' as an element");
    if (!check_affixes(check, element))
        return false;
    if (is_plain && element->kind == TERM_SPECIAL && !is_written(check))
        return check_special_gate(check, element);
    if (!is_plain || !has_fitting_kind(check, element) ||
        (element->kind != TERM_REGISTER && !is_constant(element)))
        return operand_mismatch(check, element, NULL);
    return element->kind != TERM_INTEGER || check_range(check, element);
}

static bool report_odd_element(const operand_check *check, const sema_term *element,
                               const sema_term *other)
{
    const bool is_reported = !check->is_quiet;

    operand_error(check, element->node, "mixes %s and %s elements",
                  is_constant(other) ? (other->kind == TERM_FLOAT ? "floating-point" : "integer")
                                     : isa_type_name(other->type),
                  is_constant(element)
                      ? (element->kind == TERM_FLOAT ? "floating-point" : "integer")
                      : isa_type_name(element->type));
    if (is_reported && element->symbol)
        check_note_declaration(check->checker, element->symbol);
    return false;
}

/* Among untyped registers, ptxas takes a predicate for one of 32 bits. */
static unsigned element_bits(const sema_term *element)
{
    return element->type == ISA_TYPE_pred ? 32 : isa_type_bits(element->type);
}

static bool add_element(const operand_check *check, vector_type *vector, const sema_term *element)
{
    const bool is_layer = operand_has(check, ISA_ATTRIBUTE_layered) && vector->length == 0;
    const bool follows_layer = operand_has(check, ISA_ATTRIBUTE_layered) && vector->length == 1;

    vector->length++;
    if (element->kind == TERM_SINK)
        return true;
    if (is_layer && element_kind(element) == ISA_KIND_FLOAT)
        return operand_mismatch(check, element, "a vector that starts with an integer array index");
    if (vector->previous.node.id) {
        if (!follows_layer && !can_be_neighbours(&vector->previous, element))
            return report_odd_element(check, element, &vector->previous);
        vector->is_mixed |= element_kind(&vector->previous) != element_kind(element);
    }
    if (vector->first.symbol && element->symbol &&
        element_bits(&vector->first) != element_bits(element))
        return report_odd_element(check, element, &vector->first);
    if (!vector->first.symbol && (element->symbol || !vector->first.node.id))
        vector->first = *element;
    vector->previous = *element;
    return true;
}

static bool read_vector(const operand_check *check, const sema_term *term, vector_type *vector)
{
    if (term->kind != TERM_VECTOR) {
        *vector = (vector_type){.first = *term, .length = term->vector_length};
        if (operand_has(check, ISA_ATTRIBUTE_braced))
            return operand_mismatch(check, term, "a list of registers in braces");
        if (term->has_offset || !has_fitting_kind(check, term) ||
            (term->kind == TERM_SPECIAL && !operand_has(check, ISA_ATTRIBUTE_special)))
            return operand_mismatch(check, term, NULL);
        return term->kind != TERM_SPECIAL || check_special_gate(check, term);
    }
    FOR_EACH_CHILD(node, check->checker->module, term->node) {
        const sema_term element = sema_term_of(check->checker, node);

        if (!check_element(check, &element) || !add_element(check, vector, &element))
            return false;
    }
    return vector->first.node.id || operand_error(check, term->node, "must have a register in it");
}

static bool elements_fit(const operand_check *check, const vector_type *vector)
{
    sema_term typical = vector->first;
    const unsigned bits = element_bits(&typical);
    const isa_type wanted = check->operand->types[0];
    /* ptxas takes integers in braces for floats of their size. */
    const bool is_retyped = isa_type_is_integer(typical.type) &&
                            isa_type_kind_of(wanted) == ISA_KIND_FLOAT &&
                            wanted != ISA_TYPE_f16x2 && isa_type_bits(wanted) == bits &&
                            !operand_has(check, ISA_ATTRIBUTE_exact);

    if (typical.symbol && vector->previous.node.id) {
        typical.kind = TERM_REGISTER;
        if (vector->is_mixed || is_retyped)
            typical.type = isa_type_with(ISA_KIND_BITS, bits);
    }
    return operand_type_fits(check, &typical);
}

static bool check_packed(const operand_check *check, const sema_term *term,
                         const vector_type *vector)
{
    const unsigned wanted = isa_type_bits(check->operand->types[0]);
    const size_t bits = vector->length * isa_type_bits(vector->first.type);

    if (vector->length != 1 && vector->length != 2 && vector->length != 4)
        return operand_error(check, term->node, "must have 2 or 4 elements, but it has %zu",
                             vector->length);
    if (vector->first.symbol && bits != wanted)
        return operand_error(check, term->node, "must have %u bits in all, but it has %zu", wanted,
                             bits);
    return true;
}

static bool check_length(const operand_check *check, const sema_term *term, size_t found)
{
    const unsigned length = check->operand->length ? check->operand->length : 1;
    const bool is_padded = operand_has(check, ISA_ATTRIBUTE_padded) && length < 4;

    if (found == length || (is_padded && (found == 2 || found == 4)))
        return true;
    if (is_padded)
        return operand_error(check, term->node, "must have %s2 or 4 elements, but it has %zu",
                             length == 1 ? "1, " : "", found);
    return operand_error(check, term->node, "must have %u element%s, but it has %zu", length,
                         length == 1 ? "" : "s", found);
}

static bool check_vector(const operand_check *check, const sema_term *term)
{
    vector_type vector = {.length = 0};

    if (!read_vector(check, term, &vector))
        return false;
    if (operand_has(check, ISA_ATTRIBUTE_packed))
        return check_packed(check, term, &vector);
    if (!check_length(check, term, vector.length))
        return false;
    return elements_fit(check, &vector) || operand_mismatch(check, &vector.first, NULL);
}

bool check_value(const operand_check *check, ptx_node node)
{
    const sema_term term = sema_term_of(check->checker, node);
    const unsigned length = check->operand->length;
    const bool is_vector =
        term.kind == TERM_VECTOR || (term.vector_length && term.kind != TERM_VARIABLE);

    if (term.kind == TERM_SINK && operand_has(check, ISA_ATTRIBUTE_sink | ISA_ATTRIBUTE_onlysink))
        return true;
    if (operand_has(check, ISA_ATTRIBUTE_onlysink) || term.kind == TERM_ADDRESS)
        return operand_mismatch(check, &term, NULL);
    if (!check_affixes(check, &term))
        return false;
    if (is_vector &&
        (length > 0 || operand_has(check, ISA_ATTRIBUTE_single | ISA_ATTRIBUTE_packed)))
        return check_vector(check, &term);
    if (length == 0 || operand_has(check, ISA_ATTRIBUTE_scalar) ||
        (length == 1 && operand_has(check, ISA_ATTRIBUTE_single)))
        return check_scalar(check, &term);
    return operand_mismatch(check, &term, NULL);
}
