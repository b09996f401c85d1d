#include "isa/decode.h"

#include <stdlib.h>
#include <string.h>

#include "isa/signature.h"

typedef struct {
    const char *text;
    size_t length;
} word;

/* The rows of names and of modifiers both start with their text. */
static int compare_word(const void *key, const void *row)
{
    const word *wanted = key;
    const char *text = row;

    /* Most differ in a byte or two, before a call of memcmp() would have begun. */
    for (size_t i = 0; i < wanted->length; i++) {
        if (wanted->text[i] != text[i])
            return (unsigned char)wanted->text[i] - (unsigned char)text[i];
    }
    return -(text[wanted->length] != '\0');
}

static const void *find_row(const void *rows, size_t count, size_t size, word wanted)
{
    return wanted.length < ISA_MAX_WORD ? bsearch(&wanted, rows, count, size, compare_word) : NULL;
}

isa_modifier isa_modifier_find(const char *text, size_t length)
{
    const isa_modifier_row *row =
        find_row(isa_modifiers, ISA_MOD_COUNT, sizeof *row, (word){text, length});

    return row ? (isa_modifier)(row - isa_modifiers) : ISA_MOD_NONE;
}

/* For an opcode that is not a name by itself, such as "mul24". */
static isa_opcode find_opcode(word wanted)
{
    for (size_t i = 0; wanted.length < ISA_MAX_WORD && i < ISA_NAME_COUNT; i++) {
        const char *name = isa_names[i].text;

        if (name[wanted.length] == '.' && memcmp(name, wanted.text, wanted.length) == 0)
            return isa_names[i].opcode;
    }
    return ISA_OP_NONE;
}

static size_t end_of_word(const isa_spelling *spelling, size_t from)
{
    const char *dot = memchr(spelling->text + from, '.', spelling->length - from);

    return dot ? (size_t)(dot - spelling->text) : spelling->length;
}

static void split(isa_spelling *spelling)
{
    size_t end = end_of_word(spelling, 0);

    for (;;) {
        const isa_name_row *name =
            find_row(isa_names, ISA_NAME_COUNT, sizeof *name, (word){spelling->text, end});
        size_t start = end;

        if (name) {
            spelling->name = name;
            spelling->name_modifier_count = spelling->modifier_count;
        }
        if (end == spelling->length || spelling->modifier_count == ISA_MAX_MODIFIERS)
            break;
        end = end_of_word(spelling, start + 1);
        spelling->modifiers[spelling->modifier_count++] =
            (uint16_t)isa_modifier_find(spelling->text + start, end - start);
    }
    spelling->is_truncated = end < spelling->length;
    spelling->opcode = spelling->name
                           ? spelling->name->opcode
                           : find_opcode((word){spelling->text, end_of_word(spelling, 0)});
}

static void summarize(isa_spelling *spelling)
{
    spelling->vector_length = 1;
    for (size_t i = 0; i < spelling->modifier_count; i++) {
        const isa_modifier_row *row = &isa_modifiers[spelling->modifiers[i]];

        if (row->type && spelling->type_count < ISA_MAX_TYPES)
            spelling->types[spelling->type_count++] = row->type;
        if (row->space && spelling->space_count < ISA_MAX_SPACES)
            spelling->spaces[spelling->space_count++] = row->space;
        if (row->flags & ISA_MODIFIER_VECTOR)
            spelling->vector_length = row->numbers[0];
        if (row->flags & ISA_MODIFIER_ROUNDING)
            spelling->rounding = spelling->modifiers[i];
    }
}

const isa_spelling *isa_decode(arena *memory, const char *text, size_t length)
{
    isa_spelling *spelling = ARENA_NEW(memory, isa_spelling);

    *spelling = (isa_spelling){.text = text, .length = length, .work_class = ISA_CLASS_misc};
    split(spelling);
    summarize(spelling);
    if (!spelling->name || spelling->is_truncated)
        return spelling;

    const isa_form_row *forms = &isa_forms[spelling->name->forms.first];

    for (size_t i = 0; i < spelling->name->forms.count; i++) {
        isa_match match = isa_match_form(spelling, &forms[i]);

        if (isa_match_is_perfect(&match))
            isa_add_signatures(memory, spelling, &match);
    }
    spelling->work_class =
        spelling->signature_count ? spelling->signatures->form->work_class : forms->work_class;
    return spelling;
}
