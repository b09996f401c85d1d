#include "isa/generator/clause.h"

#include "isa/gate.h"
#include "isa/generator/modifier.h"
#include "isa/generator/output.h"
#include "isa/generator/property.h"

#include <string.h>

list rule_sets;

static const char *read_targets(cursor *in)
{
    const char *row = "";

    for (size_t count = 0; strncmp(peek_word(in), "sm_", 3) == 0; count++) {
        const char *name = read_word(in);
        isa_target target;

        if (!isa_target_parse(name, strlen(name), &target) || !isa_target_since(target))
            fail(in, "'%s' is not among the targets of target.c", name);
        if (count == ISA_RANGE_TARGETS)
            fail(in, "too many targets");
        row = formatted("%s{%u, %u}, ", row, (unsigned)target.number, (unsigned)target.kind);
    }
    return row;
}

static const char *read_range(cursor *in, bool needs_version)
{
    isa_version since = 0;

    if (take(in, "ptx")) {
        long major = read_number(in);

        expect(in, ".");
        since = ISA_VERSION(major, read_number(in));
        if (!isa_version_is_known(since))
            fail(in, "this is not among the versions of target.c");
        take(in, ",");
    }

    const char *targets = read_targets(in);

    if (!since && (needs_version || !targets[0]))
        fail(in, needs_version ? "expected a version" : "expected a version or a target");
    return formatted("{%u, {%s}}", (unsigned)since, targets[0] ? targets : "{0, 0}");
}

static size_t read_gate(cursor *in)
{
    const char *ranges = read_range(in, false);

    if (take(in, "or"))
        ranges = formatted("%s, %s", ranges, read_range(in, true));
    return add_row(GATES, formatted("{.ranges = {%s}}", ranges));
}

static unsigned read_effect(cursor *in)
{
#define CLASS(name)
#define EFFECT(name)                                                                               \
    if (take(in, #name))                                                                           \
        return ISA_EFFECT_##name;
#include "isa/traits.def"
#undef CLASS
#undef EFFECT
    fail(in, "expected an effect of traits.def");
}

/* The fields of an isa_rule_row. */
typedef struct {
    isa_rule_kind kind;
    isa_property property;
    bool per_use;
    const expr *when;
    size_t what;
    const char *text;
} rule;

static void append_rule(form *owner, rule it)
{
    if (is_false(it.when))
        return;

    size_t condition = add_expression(it.when);

    append(&owner->rules,
           formatted("{%d, %d, %d, %zu, %zu, %zu}", (int)it.kind, (int)it.property,
                     it.per_use || is_per_use(it.when), condition, it.what, add_string(it.text)));
}

static void add_rule(cursor *in, form *owner, isa_rule_kind kind, const expr *when, size_t what,
                     bool per_use)
{
    append_rule(owner, (rule){.kind = kind,
                              .per_use = per_use,
                              .when = when,
                              .what = what,
                              .text = read_optional_string(in)});
}

static void read_constraint(cursor *in, form *owner, isa_rule_kind kind, const expr *when)
{
    const expr *what = read_condition(in, owner);

    if (what->op == ISA_EXPR_NUMBER && is_false(what) == (kind == ISA_RULE_FORBIDS))
        when = number(0);
    add_rule(in, owner, kind, when, is_false(when) ? 0 : add_expression(what), is_per_use(what));
}

static void read_effects(cursor *in, form *owner, const expr *when)
{
    unsigned effects = read_effect(in);

    while (peek(in))
        effects |= read_effect(in);
    if (is_per_use(when))
        fail(in, "effects can depend on modifiers only");
    add_rule(in, owner, ISA_RULE_EFFECTS, when, effects, false);
}

static void add_setting(form *owner, const expr *when, const char *operand, setting it)
{
    const bool is_size =
        it.property == ISA_PROPERTY_bytes || it.property == ISA_PROPERTY_size_operand;

    if (is_size && is_true(when))
        append(&owner->sized, operand);
    append_rule(owner, (rule){.kind = operand[0] ? ISA_RULE_OPERAND_HAS : ISA_RULE_HAS,
                              .property = it.property,
                              .when = when,
                              .what = is_false(when) ? 0 : add_expression(it.value),
                              .text = operand});
}

static void read_properties(cursor *in, form *owner, const expr *when)
{
    if (is_per_use(when))
        fail(in, "these properties can depend on modifiers only");
    do
        add_setting(owner, when, "", read_setting(in, owner, false));
    while (take(in, ","));
}

static void read_operand_properties(cursor *in, form *owner, const expr *when)
{
    const list names = read_names(in);
    list operands = {0};

    for (size_t i = 0; i < names.count; i++) {
        if (contains(owner->operand_names, names.items[i]))
            append(&operands, names.items[i]);
        else
            absent(in, owner, names.items[i]);
    }
    expect(in, "has");
    do {
        const setting it = read_setting(in, owner, true);

        for (size_t i = 0; i < operands.count; i++)
            add_setting(owner, when, operands.items[i], it);
    } while (take(in, ","));
}

static void read_rule(cursor *in, form *owner)
{
    const expr *when = take(in, "when") ? read_condition(in, owner) : number(1);

    if (take(in, "needs"))
        add_rule(in, owner, ISA_RULE_NEEDS, when, read_gate(in), false);
    else if (take(in, "removed"))
        add_rule(in, owner, ISA_RULE_NEEDS, when,
                 add_row(GATES, formatted("{.removed = %s}", read_range(in, true))), false);
    else if (take(in, "requires"))
        read_constraint(in, owner, ISA_RULE_REQUIRES, when);
    else if (take(in, "forbids"))
        read_constraint(in, owner, ISA_RULE_FORBIDS, when);
    else if (take(in, "effects"))
        read_effects(in, owner, when);
    else if (take(in, "has"))
        read_properties(in, owner, when);
    else if (take(in, "operand"))
        read_operand_properties(in, owner, when);
    else
        fail(in, "expected a clause");
}

/* Reads the clauses that a `use` names; false for any other clause. */
static bool read_use(cursor *in, form *owner, void (*read)(line *, form *))
{
    if (!take(in, "use"))
        return false;

    const definition *rules = find_definition(rule_sets, read_word(in));
    bool was_lenient = owner->lenient;

    if (!rules)
        fail(in, "no rules have this name");
    expect_end(in);
    owner->lenient = true;
    for (size_t i = 0; i < rules->items.count; i++)
        read(editable(rules->items.items[i]), owner);
    owner->lenient = was_lenient;
    return true;
}

static void finish_clause(cursor *in)
{
    expect_end(in);
    in->line->understood |= !in->line->unknown_name;
}

void read_let(line *clause, form *owner)
{
    cursor in = {clause, clause->text};

    if (read_use(&in, owner, read_let) || !take(&in, "let"))
        return;

    definition *let = allocate(sizeof *let);

    clause->unknown_name = NULL;
    let->name = read_word(&in);
    expect(&in, "=");
    append(&let->items, read_expression(&in, owner));
    append(&owner->lets, let);
    finish_clause(&in);
}

void read_clause(line *clause, form *owner)
{
    cursor in = {clause, clause->text};

    if (read_use(&in, owner, read_clause) || take(&in, "let"))
        return;
    clause->unknown_name = NULL;
    if (take(&in, "hook")) {
        owner->hook = read_word(&in);
        add_hook(owner->hook);
    } else {
        read_rule(&in, owner);
    }
    finish_clause(&in);
}
