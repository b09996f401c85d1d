/* The build-time compiler from the instruction description to C tables. It is a short-lived
 * program, not part of the library: it keeps global tables and exits at the first error.
 *
 * Usage: isa-generator WORDS.h TABLES.c COMMON.isa FAMILY.isa... */
#include "isa/generator/clause.h"
#include "isa/generator/compile.h"
#include "isa/generator/expression.h"
#include "isa/generator/modifier.h"
#include "isa/generator/operand.h"
#include "isa/generator/output.h"

#include <stdlib.h>
#include <string.h>

static list everywhere;

typedef struct {
    const char *work_class;
    list clauses; /* with those of `everywhere` */
} group;

static const char *read_class(cursor *in)
{
#define EFFECT(name)
#define CLASS(name)                                                                                \
    if (take(in, #name))                                                                           \
        return #name;
#include "isa/traits.def"
#undef CLASS
#undef EFFECT
    fail(in, "expected a class of traits.def");
}

static void append_all(list *to, list items)
{
    for (size_t i = 0; i < items.count; i++)
        append(to, items.items[i]);
}

static definition *define(cursor *in, list definitions)
{
    definition *it = allocate(sizeof *it);

    it->name = read_word(in);
    if (find_definition(definitions, it->name))
        fail(in, "'%s' is already defined", it->name);
    return it;
}

static void mark_members(cursor *in, unsigned order, unsigned flags)
{
    list members = read_members(in);

    for (size_t i = 0; i < members.count; i++) {
        modifier *member = editable(members.items[i]);

        if (order && member->order)
            fail(in, "'%s' is already ordered", member->text);
        member->order |= order;
        member->flags |= flags;
    }
}

static void read_declaration(cursor *in)
{
    static unsigned next_order = FIRST_DECLARED_ORDER;

    if (take(in, "set")) {
        definition *set = define(in, sets);

        expect(in, "=");
        set->items = read_members(in);
        append(&sets, set);
    } else if (take(in, "list")) {
        definition *named = define(in, named_lists);

        expect(in, "=");
        append(&named->items, memcpy(allocate(sizeof *in), in, sizeof *in));
        append(&named_lists, named);
        in->at += strlen(in->at); /* each form that names it reads it */
    } else if (take(in, "ordered")) {
        mark_members(in, next_order++, 0);
    } else if (take(in, "repeatable")) {
        mark_members(in, 0, ISA_MODIFIER_REPEATABLE);
    } else if (take(in, "rounding")) {
        mark_members(in, 0, ISA_MODIFIER_ROUNDING);
    } else if (take(in, "vector")) {
        mark_members(in, 0, ISA_MODIFIER_VECTOR);
    } else {
        fail(in, "expected a statement");
    }
}

static void read_statement(cursor in, list clauses, group *current)
{
    if (take(&in, "form")) {
        compile_form(in, current->work_class, current->clauses, clauses);
        return;
    }
    if (take(&in, "group")) {
        *current = (group){.work_class = read_class(&in)};
        append_all(&current->clauses, everywhere);
        append_all(&current->clauses, clauses);
    } else if (take(&in, "everywhere")) {
        append_all(&everywhere, clauses);
    } else if (take(&in, "rules")) {
        definition *rules = define(&in, rule_sets);

        rules->items = clauses;
        append(&rule_sets, rules);
    } else if (clauses.count > 0) {
        fail(&in, "this statement takes no clauses");
    } else {
        read_declaration(&in);
    }
    expect_end(&in);
}

static void read_statements(list lines)
{
    group current = {0};

    for (size_t next = 0; next < lines.count;) {
        line *head = editable(lines.items[next++]);
        list clauses = {0};

        while (next < lines.count && ((const line *)lines.items[next])->text[0] == ' ')
            append(&clauses, lines.items[next++]);
        read_statement((cursor){head, head->text}, clauses, &current);
    }
}

/* A shared clause may name what one form lacks, but a name that all lack is a slip. */
static void check_names(list lines)
{
    for (size_t i = 0; i < lines.count; i++) {
        const line *it = lines.items[i];

        if (it->unknown_name && !it->understood)
            die("%s:%u: error: no form has all that this clause names, such as '%s'", it->path,
                it->number, it->unknown_name);
    }
}

static void write_file(const char *path, void (*write)(FILE *))
{
    FILE *out = fopen(path, "w");

    if (!out)
        die("%s: cannot create", path);
    write(out);
    if (ferror(out) || fclose(out) != 0)
        die("%s: cannot write", path);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        die("usage: isa-generator WORDS.h TABLES.c COMMON.isa FAMILY.isa...");

    /* Index 0 of these two tables stands for nothing. */
    add_string("");
    add_expression(number(0));

    list all_lines = read_lines(argv[3]);

    read_statements(all_lines);

    size_t common_sets = sets.count;
    size_t common_rule_sets = rule_sets.count;
    size_t common_lists = named_lists.count;

    for (int i = 4; i < argc; i++) {
        list lines = read_lines(argv[i]);

        read_statements(lines);
        append_all(&all_lines, lines);
        sets.count = common_sets;
        rule_sets.count = common_rule_sets;
        named_lists.count = common_lists;
    }
    check_names(all_lines);
    write_file(argv[1], write_words);
    write_file(argv[2], write_tables);
    return EXIT_SUCCESS;
}
