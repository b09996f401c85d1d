#include "inspect/reference/gates.h"

typedef VECTOR(const isa_gate *) gate_list;

/* Whether every header that passes `gate` passes `other`. */
static bool implies(const isa_gate *gate, const isa_gate *other)
{
    if (gate == other)
        return true;
    for (size_t i = 0; i == 0 || (i < ISA_GATE_RANGES && gate->ranges[i].since); i++) {
        const isa_range *range = &gate->ranges[i];

        for (size_t j = 0; j == 0 || (j < ISA_RANGE_TARGETS && range->targets[j].number); j++) {
            const isa_target target =
                range->targets[j].number ? range->targets[j] : isa_target_at(0);

            if (!isa_gate_allows(other, (isa_header){range->since, target}))
                return false;
        }
    }
    return !other->removed.since;
}

static bool any_implies(const gate_list *gates, const isa_gate *other)
{
    for (size_t i = 0; i < gates->count; i++)
        if (implies(gates->items[i], other))
            return true;
    return false;
}

static void add_gate(arena *memory, gate_list *gates, const isa_gate *gate)
{
    size_t kept = 0;

    if (any_implies(gates, gate))
        return;
    for (size_t i = 0; i < gates->count; i++)
        if (!implies(gate, gates->items[i]))
            gates->items[kept++] = gates->items[i];
    gates->count = kept;
    VECTOR_PUSH(memory, gates, gate);
}

static gate_list gates_in_force(arena *memory, const draft *it)
{
    const isa_run rules = it->match.form->rules;
    gate_list gates = {0};

    for (size_t i = 0; i < rules.count; i++) {
        const isa_rule_row *rule = &isa_rules[rules.first + i];

        if (rule->kind == ISA_RULE_NEEDS && draft_settles(it, rule->when) &&
            draft_value(it, rule->when))
            add_gate(memory, &gates, &isa_gates[rule->what]);
    }
    return gates;
}

static void say_members(buffer *text, const draft *it, isa_run members)
{
    const char *separator = "";

    for (size_t i = 0; i < members.count; i++) {
        const isa_modifier member = isa_members[members.first + i];

        if (draft_has_room_for(it, member)) {
            buffer_format(text, "%s%s", separator, isa_modifiers[member].text);
            separator = "|";
        }
    }
}

static void say_slot(buffer *text, const draft *it, size_t index)
{
    const isa_slot_row *slot = draft_slot(it, index);

    if (it->match.filling.in[index])
        buffer_string(text, isa_modifiers[it->match.filling.in[index]].text);
    else if (slot->name && slot->members.count > 1)
        buffer_format(text, ".%s", isa_strings[slot->name]);
    else
        say_members(text, it, slot->members);
}

/* What stands before an expression's first argument, and between the two. */
static const struct {
    char before[16], between[8];
} phrases[] = {
    [ISA_EXPR_GIVEN] = {"operand ", ""},
    [ISA_EXPR_CONSTANT] = {"a constant ", ""},
    [ISA_EXPR_NEGATED] = {"a negated ", ""},
    [ISA_EXPR_SELECTED] = {"a suffix on ", ""},
    [ISA_EXPR_DISCARDS] = {"'_' in ", ""},
    [ISA_EXPR_WIDTH] = {"bits of ", ""},
    [ISA_EXPR_BITS] = {"bits of ", ""},
    [ISA_EXPR_WIDE] = {"twice ", ""},
    [ISA_EXPR_NOT] = {"no ", ""},
    [ISA_EXPR_AND] = {"", " and "},
    [ISA_EXPR_OR] = {"", " or "},
    [ISA_EXPR_CHOOSE] = {"", " ? "},
    [ISA_EXPR_ADD] = {"", " + "},
    [ISA_EXPR_SUBTRACT] = {"", " - "},
    [ISA_EXPR_MULTIPLY] = {"", " * "},
    [ISA_EXPR_DIVIDE] = {"", " / "},
    [ISA_EXPR_REMAINDER] = {"", " % "},
    [ISA_EXPR_EQUAL] = {"", " = "},
    [ISA_EXPR_UNEQUAL] = {"", " != "},
    [ISA_EXPR_LESS] = {"", " < "},
    [ISA_EXPR_AT_MOST] = {"", " <= "},
    [ISA_EXPR_GREATER] = {"", " > "},
    [ISA_EXPR_AT_LEAST] = {"", " >= "},
};

/* `m(shape)` and its like; other modifiers have one number, for which the slot stands. */
static void say_slot_number(buffer *text, const draft *it, const isa_expr_row *row)
{
    const isa_run members = draft_slot(it, (size_t)row->a)->members;

    if (isa_modifiers[isa_members[members.first]].numbers[1])
        buffer_format(text, "%c of ", "mnk"[row->b]);
    say_slot(text, it, (size_t)row->a);
}

static void say_question(buffer *text, const draft *it, const isa_expr_row *row)
{
    if (row->op == ISA_EXPR_SLOT_IN) {
        say_slot(text, it, row->c);
        buffer_string(text, " = ");
    }
    if (row->op <= ISA_EXPR_SLOT_IN)
        say_members(text, it, (isa_run){(uint16_t)row->a, row->b});
    else if (row->op == ISA_EXPR_SLOT_NUMBER)
        say_slot_number(text, it, row);
    else if (row->op <= ISA_EXPR_SLOTS_SAME)
        say_slot(text, it, (size_t)row->a);
    else if (row->op == ISA_EXPR_INDEPENDENT)
        buffer_string(text, "texmode_independent");
    else
        buffer_format(text, "%s%s", phrases[row->op].before, isa_strings[row->a]);
    if (row->op == ISA_EXPR_SLOTS_SAME) {
        buffer_string(text, " = ");
        say_slot(text, it, row->b);
    }
}

/* Says the part of the expression that is still open. `outer` is the operator around it. */
/* NOLINTNEXTLINE(misc-no-recursion): the description bounds the depth. */
static void say_condition(buffer *text, const draft *it, isa_expr expression, isa_operator outer)
{
    const isa_expr_row *row = &isa_exprs[expression];
    const isa_expr first = (isa_expr)row->a;
    const bool is_logical = row->op == ISA_EXPR_AND || row->op == ISA_EXPR_OR;

    if (draft_settles(it, expression)) {
        buffer_format(text, "%lld", (long long)draft_value(it, expression));
    } else if (row->op <= ISA_EXPR_INDEPENDENT) {
        say_question(text, it, row);
    } else if (is_logical && (draft_settles(it, first) || draft_settles(it, row->b))) {
        say_condition(text, it, draft_settles(it, first) ? row->b : first, outer);
    } else {
        const bool has_parentheses = row->op >= ISA_EXPR_AND && row->op < ISA_EXPR_EQUAL &&
                                     outer != row->op && outer != ISA_EXPR_NUMBER;

        buffer_format(text, "%s%s", has_parentheses ? "(" : "", phrases[row->op].before);
        say_condition(text, it, first, row->op);
        buffer_string(text, phrases[row->op].between);
        if (row->op >= ISA_EXPR_AND)
            say_condition(text, it, row->b, row->op);
        if (row->op == ISA_EXPR_CHOOSE) {
            buffer_string(text, " : ");
            say_condition(text, it, row->c, row->op);
        }
        buffer_string(text, has_parentheses ? ")" : "");
    }
}

static const char *gate_phrase(arena *memory, const isa_gate *gate)
{
    const isa_gate_words words = isa_gate_describe(gate);

    if (!gate->ranges[0].since && !gate->ranges[0].targets[0].number && gate->removed.since)
        return arena_format(memory, "%s", strstr(words.text, "removed"));
    return arena_format(memory, "needs %s", words.text);
}

line_list draft_gate_lines(arena *memory, const draft *it)
{
    const gate_list in_force = gates_in_force(memory, it);
    const isa_run rules = it->match.form->rules;
    line_list lines = {0};

    for (size_t i = 0; i < in_force.count; i++)
        VECTOR_PUSH(memory, &lines, gate_phrase(memory, in_force.items[i]));
    for (size_t i = 0; i < rules.count; i++) {
        const isa_rule_row *rule = &isa_rules[rules.first + i];
        buffer text = {.memory = memory};

        if (rule->kind != ISA_RULE_NEEDS || draft_settles(it, rule->when) ||
            any_implies(&in_force, &isa_gates[rule->what]))
            continue;
        buffer_string(&text, "with ");
        say_condition(&text, it, rule->when, ISA_EXPR_NUMBER);
        buffer_format(&text, ": %s", gate_phrase(memory, &isa_gates[rule->what]));
        VECTOR_PUSH(memory, &lines, buffer_text(&text));
    }
    return lines;
}

static bool passes(const gate_list *gates, isa_header header)
{
    for (size_t i = 0; i < gates->count; i++)
        if (!isa_gate_allows(gates->items[i], header))
            return false;
    return header.version >= isa_target_since(header.target) &&
           isa_target_is_documented(header.target);
}

isa_header draft_lowest_header(arena *memory, const draft *it)
{
    draft as_written = *it;

    as_written.is_final = !it->assumed && isa_match_is_perfect(&it->match);

    const gate_list gates = gates_in_force(memory, &as_written);

    for (size_t version = 0; version < isa_version_count(); version++) {
        for (size_t target = 0; target < isa_target_count(); target++) {
            const isa_header header = {isa_version_at(version), isa_target_at(target)};

            /* No manual describes 5.1, which ptxas takes for 6.0. */
            if (header.version != ISA_VERSION(5, 1) && passes(&gates, header))
                return header;
        }
    }
    return (isa_header){0};
}
