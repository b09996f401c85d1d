/* Lists the forms of the description that the executor does not run, for docs/instructions.md.
 * `make instruction-table` writes the list there. */
#include <stdio.h>
#include <stdlib.h>

#include "exec/instructions/families.h"
#include "support/buffer.h"
#include "support/harness.h"
#include "support/spellings.h"

const char test_suite_name[] = "instructions";

static const char page[] = "docs/instructions.md";
static const char marker[] = "<!-- `make instruction-table` writes the rest of this page. -->\n";

enum {
    TRIES_OF_A_FORM = 2500,
    MOST_EXAMPLES = 3
};

static const char *const class_names[] = {
#define CLASS(name) #name,
#define EFFECT(name)
#include "isa/traits.def"
};

typedef struct {
    spelled_forms missing;
    size_t running_count;
    bool runs_with[ISA_MOD_COUNT]; /* some spelling that runs has the modifier */
} coverage;

static coverage cover(arena *memory, const isa_name_row *name)
{
    spelled_forms forms = spellings_of(memory, name, TRIES_OF_A_FORM);
    coverage found = {0};

    ck_assert_msg(forms.count > 0, "no spelling of %s was found", name->text);
    for (size_t i = 0; i < forms.count; i++) {
        const isa_spelling *spelling = forms.items[i].spelling;
        const ir_form form = {.spelling = spelling,
                              .signature = forms.items[i].signature,
                              .operation = ir_operation_of(spelling, forms.items[i].signature),
                              .is_arithmetic = ir_is_arithmetic(spelling)};

        if (!exec_bind(&form).routine) {
            VECTOR_PUSH(memory, &found.missing, forms.items[i]);
            continue;
        }
        found.running_count++;
        for (size_t k = 0; k < spelling->modifier_count; k++)
            found.runs_with[spelling->modifiers[k]] = true;
    }
    return found;
}

static void add_word(buffer *list, const char *word)
{
    buffer_format(list, "%s`%s`", list->length ? " " : "", word);
}

/* Marks the spelling's modifiers that never run, and tells whether it has any. */
static bool blame(const coverage *found, const isa_spelling *spelling, bool blamed[ISA_MOD_COUNT])
{
    bool has_any = false;

    for (size_t i = 0; i < spelling->modifier_count; i++)
        if (!found->runs_with[spelling->modifiers[i]])
            has_any = blamed[spelling->modifiers[i]] = true;
    return has_any;
}

static void write_gaps(buffer *table, const isa_name_row *name, const coverage *found)
{
    buffer modifiers = {.memory = table->memory}, examples = {.memory = table->memory};
    bool blamed[ISA_MOD_COUNT] = {0};
    const isa_form_row *shown = NULL;
    size_t example_count = 0;

    for (size_t i = 0; i < found->missing.count; i++) {
        spelled_form form = found->missing.items[i];

        if (blame(found, form.spelling, blamed) || form.signature->form == shown)
            continue;
        shown = form.signature->form;
        if (example_count++ < MOST_EXAMPLES)
            add_word(&examples, form.spelling->text);
    }
    for (size_t i = 0; i < ISA_MOD_COUNT; i++)
        if (blamed[i])
            add_word(&modifiers, isa_modifiers[i].text);
    buffer_format(table, "| `%s` | %s | %s |\n", name->text, buffer_text(&modifiers),
                  buffer_text(&examples));
}

static const char *tables(arena *memory)
{
    buffer running[ISA_CLASS_COUNT], missing[ISA_CLASS_COUNT];
    buffer text = {.memory = memory}, gaps = {.memory = memory};

    for (size_t i = 0; i < ISA_CLASS_COUNT; i++)
        running[i] = missing[i] = (buffer){.memory = memory};
    for (const isa_name_row *name = isa_names; name < isa_names + ISA_NAME_COUNT; name++) {
        arena *scratch = arena_child(memory);
        const coverage found = cover(scratch, name);
        size_t kind = isa_forms[name->forms.first].work_class;

        add_word(found.running_count ? &running[kind] : &missing[kind], name->text);
        if (found.running_count > 0 && found.missing.count > 0)
            write_gaps(&gaps, name, &found);
        arena_free(scratch);
    }
    buffer_string(&text, "\n| Kind | Runs | Does not run |\n|---|---|---|\n");
    for (size_t i = 0; i < ISA_CLASS_COUNT; i++)
        if (running[i].length > 0 || missing[i].length > 0)
            buffer_format(&text, "| %s | %s | %s |\n", class_names[i], buffer_text(&running[i]),
                          buffer_text(&missing[i]));
    buffer_format(&text,
                  "\nThese run only in part:\n\n"
                  "| Instruction | Not with | Nor in forms such as |\n|---|---|---|\n%s",
                  buffer_text(&gaps));
    return buffer_text(&text);
}

static void compare_page(arena *memory, void *context)
{
    const char *text = context, *found = strstr(text, marker), *expected = tables(memory);

    ck_assert_ptr_nonnull(found);
    found += strlen(marker);
    if (!getenv("UPDATE_GOLDEN")) {
        ck_assert_msg(strcmp(found, expected) == 0,
                      "%s is out of date: run `make instruction-table`", page);
        return;
    }

    FILE *file = fopen(page, "w");

    ck_assert_ptr_nonnull(file);
    fprintf(file, "%.*s%s", (int)(found - text), text, expected);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(the_manual_lists_what_runs_and_what_does_not)
{
    char *text = read_file(page, NULL);

    assert_ok(arena_scratch(NULL, compare_page, text));
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_manual_lists_what_runs_and_what_does_not);
}
