#include "isa/wording.h"

enum {
    MAX_LISTED = 20,
    MAX_SHOWN_IN_SLOT = 4
};

void isa_list_add(isa_modifier_list *list, isa_modifier modifier)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == modifier)
            return;
    if (modifier != ISA_MOD_NONE)
        list->items[list->count++] = (uint16_t)modifier;
}

void isa_list_add_members(isa_modifier_list *list, isa_run members)
{
    for (size_t i = 0; i < members.count; i++)
        isa_list_add(list, isa_members[members.first + i]);
}

const char *isa_separator(size_t index, size_t count, const char *last)
{
    if (index == 0)
        return "";
    return index + 1 == count ? last : ", ";
}

void isa_say_list(buffer *text, const isa_modifier_list *list, const char *last)
{
    size_t shown = list->count > MAX_LISTED ? MAX_SHOWN_IN_SLOT : list->count;

    for (size_t i = 0; i < shown; i++)
        buffer_format(text, "%s'%s'", isa_separator(i, list->count, last),
                      isa_modifiers[list->items[i]].text);
    if (shown < list->count)
        buffer_format(text, "%sone of %zu others", last, list->count - shown);
}

bool isa_slot_is_spelled_out(const isa_slot_row *slot)
{
    return slot->members.count <= (slot->name ? 1 : MAX_SHOWN_IN_SLOT);
}

static void say_slot(buffer *text, const isa_slot_row *slot)
{
    size_t count = slot->members.count;

    buffer_string(text, slot->optional ? "{" : "");
    if (count > 1 && slot->name) {
        buffer_format(text, ".%s", isa_strings[slot->name]);
    } else {
        for (size_t i = 0; i < count && i < MAX_SHOWN_IN_SLOT; i++)
            buffer_format(text, "%s%s", i ? "|" : "",
                          isa_modifiers[isa_members[slot->members.first + i]].text);
        buffer_string(text, count > MAX_SHOWN_IN_SLOT ? "|..." : "");
    }
    buffer_string(text, slot->optional ? "}" : "");
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static void say_operand_rows(buffer *text, isa_run rows, const char *between)
{
    for (size_t i = 0; i < rows.count; i++) {
        const isa_operand_row *row = &isa_operands[rows.first + i];
        bool may_be_absent = (row->attributes & ISA_ATTRIBUTE_optional) ||
                             isa_exprs[row->condition].op != ISA_EXPR_NUMBER;
        bool has_brackets = row->shape == ISA_SHAPE_ADDRESS || row->shape == ISA_SHAPE_LIST;

        buffer_format(text, "%s%s%s", may_be_absent ? "{" : "", i ? between : "",
                      has_brackets ? "[" : "");
        if (row->parts.count && row->shape != ISA_SHAPE_TUPLE)
            say_operand_rows(text, row->parts, row->shape == ISA_SHAPE_PAIR ? "|" : ", ");
        else
            buffer_string(text, isa_strings[row->name]);
        buffer_format(text, "%s%s", has_brackets ? "]" : "", may_be_absent ? "}" : "");
    }
}

const char *isa_form_syntax(arena *memory, const isa_name_row *name, const isa_form_row *form)
{
    buffer text = {.memory = memory};

    buffer_string(&text, name->text);
    for (size_t i = 0; i < form->slots.count; i++)
        say_slot(&text, &isa_slots[form->slots.first + i]);
    buffer_string(&text, form->operands.count ? " " : "");
    say_operand_rows(&text, form->operands, ", ");
    return buffer_text(&text);
}

static void say_operands(buffer *text, const isa_operand *operands, size_t count,
                         const char *between)
{
    for (size_t i = 0; i < count; i++) {
        const isa_operand *operand = &operands[i];
        bool has_brackets = operand->shape == ISA_SHAPE_ADDRESS || operand->shape == ISA_SHAPE_LIST;
        bool may_be_absent = isa_operand_is(operand, ISA_ATTRIBUTE_optional);

        buffer_format(text, "%s%s%s", may_be_absent ? "{" : "", i ? between : "",
                      has_brackets ? "[" : "");
        if (operand->part_count && operand->shape != ISA_SHAPE_TUPLE)
            say_operands(text, operand->parts, operand->part_count,
                         operand->shape == ISA_SHAPE_PAIR ? "|" : ", ");
        else
            buffer_string(text, operand->name);
        buffer_format(text, "%s%s", has_brackets ? "]" : "", may_be_absent ? "}" : "");
    }
}

const char *isa_signature_syntax(arena *memory, const isa_spelling *spelling,
                                 const isa_signature *signature)
{
    buffer text = {.memory = memory};

    buffer_append(&text, spelling->text, spelling->length);
    buffer_string(&text, signature->operand_count ? " " : "");
    say_operands(&text, signature->operands, signature->operand_count, ", ");
    return buffer_text(&text);
}

/* Adds the spelling's modifiers that have a part in making `expression` what it is. */
static void add_present(isa_modifier_list *list, isa_scope scope, isa_expr expression)
{
    const isa_expr_row *row = &isa_exprs[expression];
    const uint16_t *slots = scope.filling->in;

    if (row->op == ISA_EXPR_HAS) {
        for (size_t i = 0; i < row->b; i++)
            if (isa_has(scope.spelling, isa_members[(size_t)row->a + i]))
                isa_list_add(list, isa_members[(size_t)row->a + i]);
    } else if (row->op == ISA_EXPR_SLOT_IN) {
        isa_list_add(list, slots[row->c]);
    } else if (row->op > ISA_EXPR_SLOT_IN && row->op <= ISA_EXPR_SLOTS_SAME) {
        isa_list_add(list, slots[row->a]);
    } else if (row->op == ISA_EXPR_OR) {
        add_present(list, scope,
                    isa_evaluate(&scope, (isa_expr)row->a) ? (isa_expr)row->a : row->b);
    } else if (row->op >= ISA_EXPR_BITS) {
        add_present(list, scope, (isa_expr)row->a);
        add_present(list, scope, row->b);
    }
}

/* Adds the modifiers of which one would make the false `expression` true, or come closer to it. */
static void add_wanted(isa_modifier_list *list, isa_scope scope, const isa_form_row *form,
                       isa_expr expression)
{
    const isa_expr_row *row = &isa_exprs[expression];

    if (row->op == ISA_EXPR_HAS || row->op == ISA_EXPR_SLOT_IN) {
        isa_list_add_members(list, (isa_run){(uint16_t)row->a, row->b});
    } else if (row->op == ISA_EXPR_SLOT_FILLED) {
        isa_list_add_members(list, isa_slots[form->slots.first + row->a].members);
    } else if (row->op == ISA_EXPR_OR) {
        add_wanted(list, scope, form, (isa_expr)row->a);
        add_wanted(list, scope, form, row->b);
    } else if (row->op == ISA_EXPR_AND) {
        add_wanted(list, scope, form,
                   isa_evaluate(&scope, (isa_expr)row->a) ? row->b : (isa_expr)row->a);
    }
}
/* NOLINTEND(misc-no-recursion) */

static void say_subject(buffer *text, isa_scope scope, const isa_modifier_list *causes)
{
    buffer_format(text, "'%s'", scope.spelling->name->text);
    if (causes->count > 0) {
        buffer_string(text, " with ");
        isa_say_list(text, causes, " and ");
    }
}

const char *isa_rule_feature(arena *memory, isa_scope scope, const isa_form_row *form,
                             const isa_rule_row *rule)
{
    buffer text = {.memory = memory};
    isa_modifier_list causes = {.count = 0};
    isa_modifier_list absent = {.count = 0};

    if (rule->text)
        return isa_strings[rule->text];
    add_present(&causes, scope, rule->when);
    if (causes.count > 0)
        say_subject(&text, scope, &causes);
    else
        buffer_format(&text, "'%.*s'", (int)scope.spelling->length, scope.spelling->text);
    if (isa_exprs[rule->when].op == ISA_EXPR_NOT)
        add_wanted(&absent, scope, form, (isa_expr)isa_exprs[rule->when].a);
    buffer_string(&text, absent.count > 0 ? " without " : "");
    isa_say_list(&text, &absent, " or ");
    buffer_string(&text, rule->per_use ? " with these operands" : "");
    return buffer_text(&text);
}

const char *isa_rule_complaint(arena *memory, isa_scope scope, const isa_form_row *form,
                               const isa_rule_row *rule)
{
    buffer text = {.memory = memory};
    isa_modifier_list causes = {.count = 0};
    isa_modifier_list others = {.count = 0};

    if (rule->text)
        return isa_strings[rule->text];
    add_present(&causes, scope, rule->when);
    say_subject(&text, scope, &causes);
    if (rule->kind == ISA_RULE_REQUIRES)
        add_wanted(&others, scope, form, (isa_expr)rule->what);
    if (others.count > 0) {
        buffer_string(&text, " requires ");
        isa_say_list(&text, &others, " or ");
        return buffer_text(&text);
    }
    add_present(&others, scope, (isa_expr)rule->what);
    buffer_string(&text, " cannot have ");
    if (others.count == 0)
        buffer_string(&text, rule->per_use ? "these operands" : "these modifiers");
    isa_say_list(&text, &others, " and ");
    return buffer_text(&text);
}
