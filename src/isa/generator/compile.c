#include "isa/generator/compile.h"

#include "isa/generator/clause.h"
#include "isa/generator/modifier.h"
#include "isa/generator/operand.h"
#include "isa/generator/output.h"
#include "isa/schema.h"

#include <string.h>

static const char *read_slot(cursor *in, form *owner)
{
    slot *it = allocate(sizeof *it);

    it->optional = take(in, "{");
    it->name = peek_word(in);

    char after_name = in->at[strlen(it->name)];

    if (after_name == '=')
        in->at += strlen(it->name) + 1;
    else if (after_name == '|')
        it->name = intern("", 0);
    if (find_slot(owner, it->name) >= 0)
        fail(in, "two slots are named '%s'", it->name);
    if (owner->slots.count == ISA_MAX_SLOTS)
        fail(in, "too many slots");
    it->members = read_alternatives(in);
    if (it->optional)
        expect(in, "}");
    append(&owner->slots, it);
    for (size_t i = 0; i < it->members.count; i++) {
        modifier *member = editable(it->members.items[i]);

        member->flags |= ISA_MODIFIER_IN_SLOT;
        append(&owner->possible, member);
    }

    size_t first = add_members(it->members);

    return formatted("{{%zu, %zu}, %zu, %d}", first, it->members.count, add_string(it->name),
                     it->optional);
}

static void add_name_parts(form *owner)
{
    for (const char *part = strchr(owner->name, '.'); part; part = strchr(part + 1, '.'))
        append(&owner->possible, modifier_named(intern(part, strcspn(part + 1, ".") + 1)));
}

static void read_clauses(form *owner, list shared, list own, void (*read)(line *, form *))
{
    owner->lenient = true;
    for (size_t i = 0; i < shared.count; i++)
        read(editable(shared.items[i]), owner);
    owner->lenient = false;
    for (size_t i = 0; i < own.count; i++)
        read(editable(own.items[i]), owner);
}

static void compile_under_name(cursor in, const char *name, const char *work_class, list shared,
                               list own)
{
    form it = {.name = name, .hook = "NONE"};
    list slot_rows = {0};

    if (strlen(name) >= ISA_MAX_WORD)
        fail(&in, "name '%s' is too long", name);
    add_name_parts(&it);
    while (peek(&in) && !at_operand(in))
        append(&slot_rows, read_slot(&in, &it));

    /* Operands may use a `let`, and other clauses may ask about operands. */
    read_clauses(&it, shared, own, read_let);

    const char *operands = read_operands(&in, &it);

    read_clauses(&it, shared, own, read_clause);
    for (size_t i = 0; i < it.accessed.count; i++)
        if (!contains(it.sized, it.accessed.items[i]))
            fail(&in, "no clause gives the size of the access at '%s'",
                 (const char *)it.accessed.items[i]);
    add_form(name,
             formatted("{%s, %s, %s, 0x%x, ISA_CLASS_%s, ISA_HOOK_%s}", add_run(SLOTS, slot_rows),
                       operands, add_run(RULES, it.rules), it.effects, work_class, it.hook));
}

void compile_form(cursor in, const char *work_class, list shared_clauses, list own_clauses)
{
    if (!work_class)
        fail(&in, "a form must follow a 'group'");

    const list names = read_names(&in);

    for (size_t i = 0; i < names.count; i++)
        compile_under_name(in, names.items[i], work_class, shared_clauses, own_clauses);
}
