#include "isa/generator/output.h"

#include "isa/generator/modifier.h"
#include "isa/schema.h"
#include "isa/type.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static list tables[TABLE_COUNT];
static list names; /* definitions whose items are the rows of forms */
static list hooks;

/* Equal runs of rows are stored once. */
size_t add_rows(table to, list rows)
{
    list *existing = &tables[to];

    for (size_t first = 0; first + rows.count <= existing->count; first++) {
        size_t same = 0;

        while (same < rows.count && existing->items[first + same] == rows.items[same])
            same++;
        if (same == rows.count)
            return first;
    }
    for (size_t i = 0; i < rows.count; i++)
        append(existing, rows.items[i]);
    if (existing->count > UINT16_MAX)
        die("a table has outgrown its 16-bit indices");
    return existing->count - rows.count;
}

size_t add_row(table to, const char *row)
{
    const void *item = row;

    return add_rows(to, (list){&item, 1});
}

const char *add_run(table to, list rows)
{
    return formatted("{%zu, %zu}", add_rows(to, rows), rows.count);
}

/* ".shared::cta" becomes ISA_MOD_shared_cta. */
static const char *constant_for(const modifier *it)
{
    char name[ISA_MAX_WORD];
    size_t length = 0;

    for (const char *at = it->text + 1; *at; at++) {
        if (*at != ':')
            name[length++] = *at;
        else if (at[1] != ':')
            name[length++] = '_';
    }
    return formatted("ISA_MOD_%.*s", (int)length, name);
}

size_t add_members(list modifiers)
{
    list rows = {0};

    for (size_t i = 0; i < modifiers.count; i++)
        append(&rows, constant_for(modifiers.items[i]));
    return add_rows(MEMBERS, rows);
}

size_t add_string(const char *text)
{
    return add_row(STRINGS, formatted("\"%s\"", text));
}

void add_hook(const char *name)
{
    if (!contains(hooks, name))
        append(&hooks, name);
}

void add_form(const char *name, const char *row)
{
    definition *owner = editable(find_definition(names, name));

    if (!owner) {
        owner = allocate(sizeof *owner);
        owner->name = name;
        append(&names, owner);
    }
    append(&owner->items, row);
}

/* Both modifiers and definitions start with their text. */
static int compare_texts(const void *left, const void *right)
{
    return strcmp(**(const char *const *const *)left, **(const char *const *const *)right);
}

static void sort_by_text(list *items)
{
    if (items->count > 0)
        qsort((void *)items->items, items->count, sizeof *items->items, compare_texts);
}

static const char *opcode_of(const definition *name)
{
    return formatted("ISA_OP_%.*s", (int)strcspn(name->name, "."), name->name);
}

static void write_rows(FILE *out, const char *opening, list rows, const char *closing)
{
    (void)fprintf(out, "\n%s\n", opening);
    for (size_t i = 0; i < rows.count; i++)
        (void)fprintf(out, "    %s,\n", (const char *)rows.items[i]);
    (void)fprintf(out, "%s\n", closing);
}

static const char notice[] = "/* Generated from src/isa/description. Do not edit. */\n";

void write_words(FILE *out)
{
    list opcodes = {0};
    list modifiers = {0};
    list hook_constants = {0};

    sort_by_text(&names);
    sort_by_text(&all_modifiers);
    (void)fprintf(out, "%s#ifndef PTX_ISA_WORDS_H\n#define PTX_ISA_WORDS_H\n", notice);
    for (size_t i = 0; i < names.count; i++)
        if (!contains(opcodes, opcode_of(names.items[i])))
            append(&opcodes, opcode_of(names.items[i]));
    for (size_t i = 0; i < all_modifiers.count; i++)
        append(&modifiers, constant_for(all_modifiers.items[i]));
    (void)fputs("\n#define ISA_HOOKS(X)", out);
    for (size_t i = 0; i < hooks.count; i++) {
        (void)fprintf(out, " X(%s)", (const char *)hooks.items[i]);
        append(&hook_constants, formatted("ISA_HOOK_%s", (const char *)hooks.items[i]));
    }
    (void)fputc('\n', out);
    write_rows(out, "typedef enum {\n    ISA_HOOK_NONE,", hook_constants, "} isa_hook;");
    write_rows(out, "typedef enum {\n    ISA_OP_NONE,", opcodes, "    ISA_OP_COUNT\n} isa_opcode;");
    write_rows(out, "typedef enum {\n    ISA_MOD_NONE,", modifiers,
               "    ISA_MOD_COUNT\n} isa_modifier;");
    (void)fprintf(out, "\nenum { ISA_NAME_COUNT = %zu };\n\n#endif\n", names.count);
}

static const char *modifier_row(const modifier *it)
{
    unsigned long numbers[ISA_MODIFIER_NUMBERS] = {0};
    size_t count = 0;
    size_t length = strlen(it->text);

    for (const char *at = it->text; *at && count < ISA_MODIFIER_NUMBERS;) {
        if (isdigit((unsigned char)*at)) {
            numbers[count++] = strtoul(at, NULL, 10);
            at += strspn(at, "0123456789");
        } else {
            at++;
        }
    }
    return formatted("{\"%s\", %d, %d, %u, %u, {%lu, %lu, %lu}}", it->text,
                     (int)isa_type_find(it->text, length), (int)isa_space_find(it->text, length),
                     it->order, it->flags, numbers[0], numbers[1], numbers[2]);
}

void write_tables(FILE *out)
{
    static const char *const declarations[TABLE_COUNT] = {
        [SLOTS] = "isa_slot_row isa_slots",
        [MEMBERS] = "uint16_t isa_members",
        [OPERANDS] = "isa_operand_row isa_operands",
        [BOUNDS] = "isa_bounds_row isa_bounds",
        [RULES] = "isa_rule_row isa_rules",
        [EXPRS] = "isa_expr_row isa_exprs",
        [GATES] = "isa_gate isa_gates",
        [STRINGS] = "char *const isa_strings",
    };
    list name_rows = {0};
    list form_rows = {0};
    list modifier_rows = {0};

    sort_by_text(&names);
    sort_by_text(&all_modifiers);
    for (size_t i = 0; i < names.count; i++) {
        const definition *name = names.items[i];

        append(&name_rows, formatted("{\"%s\", %s, {%zu, %zu}}", name->name, opcode_of(name),
                                     form_rows.count, name->items.count));
        for (size_t j = 0; j < name->items.count; j++)
            append(&form_rows, name->items.items[j]);
    }
    append(&modifier_rows, modifier_row(&(modifier){.text = ""}));
    for (size_t i = 0; i < all_modifiers.count; i++)
        append(&modifier_rows, modifier_row(all_modifiers.items[i]));
    (void)fprintf(out, "%s#include \"isa/table.h\"\n", notice);
    write_rows(out, "const isa_name_row isa_names[] = {", name_rows, "};");
    write_rows(out, "const isa_modifier_row isa_modifiers[] = {", modifier_rows, "};");
    write_rows(out, "const isa_form_row isa_forms[] = {", form_rows, "};");
    for (size_t i = 0; i < TABLE_COUNT; i++)
        write_rows(out, formatted("const %s[] = {", declarations[i]), tables[i], "};");
}
