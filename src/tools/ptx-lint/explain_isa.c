#include "tools/ptx-lint/explain_isa.h"

#include <stdlib.h>
#include <string.h>

enum {
    TEXT_WIDTH = 100,
    INDENT = 4
};

/* Breaks at spaces, and indents the rest of the item further. */
static void write_item(FILE *out, const char *label, const char *text)
{
    size_t column = (size_t)fprintf(out, "%*s%s", INDENT, "", label);

    for (const char *separator = ""; *text; separator = " ") {
        const size_t length = strcspn(text, " ");

        if (*separator && column + 1 + length > TEXT_WIDTH)
            column = (size_t)fprintf(out, "\n%*s", 2 * INDENT - 1, "") - 1;
        column += (size_t)fprintf(out, "%s%.*s", separator, (int)length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}

static void write_form(FILE *out, const ptx_isa_form *form)
{
    const char *item;

    fprintf(out, "%s\n", ptx_isa_form_syntax(form));
    for (size_t i = 0; (item = ptx_isa_form_item_at(form, PTX_ISA_CHOICES, i)); i++)
        write_item(out, "", item);
    for (size_t i = 0; (item = ptx_isa_form_item_at(form, PTX_ISA_OPERAND_NAMES, i)); i++) {
        char *label = cli_format("%s: ", item);

        write_item(out, label, ptx_isa_form_item_at(form, PTX_ISA_OPERAND_MEANINGS, i));
        free(label);
    }
    for (size_t i = 0; (item = ptx_isa_form_item_at(form, PTX_ISA_GATES, i)); i++)
        write_item(out, "", item);
}

/* Names of rules have dashes and no dots, and a slip in a group's name is near that name. */
static bool is_meant_as_rule(const char *topic)
{
    return strchr(topic, '-') || (!strchr(topic, '.') && ptx_rule_nearest_selector(topic));
}

exit_status explain_instruction(FILE *out, const char *spelling, const char *why_no_rule)
{
    ptx_isa_entry *entry;
    const ptx_isa_form *form;
    size_t count = 0;
    const ptx_status status = ptx_isa_look_up(spelling, strlen(spelling), NULL, &entry);

    if (status != PTX_OK)
        return cli_status(stderr, spelling, status);
    for (; (form = ptx_isa_entry_form_at(entry, count)); count++) {
        fputs(count > 0 ? "\n" : "", out);
        write_form(out, form);
    }
    if (count == 0)
        cli_error(stderr, "%s",
                  is_meant_as_rule(spelling) ? why_no_rule : ptx_isa_entry_problem(entry));
    ptx_isa_entry_free(entry);
    return count > 0 ? EXIT_CLEAN : EXIT_TROUBLE;
}
