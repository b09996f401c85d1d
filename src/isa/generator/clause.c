#include "isa/gate.h"
#include "isa/generator/generator.h"

#include <string.h>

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

static void add_rule(cursor *in, form *owner, isa_rule_kind kind, const expr *when, size_t what,
                     bool per_use)
{
    const char *text = read_optional_string(in);

    if (is_false(when))
        return;

    size_t condition = add_expression(when);

    append(&owner->rules,
           formatted("{%d, %d, %zu, %zu, %zu}", (int)kind, per_use || is_per_use(when), condition,
                     what, add_string(text)));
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
