#include "spellings.h"

#include "harness.h"
#include "isa/decode.h"
#include "support/buffer.h"

static size_t choices_in(const isa_slot_row *slot)
{
    return slot->members.count + slot->optional;
}

static double combinations_of(const isa_form_row *form)
{
    double count = 1;

    for (size_t i = 0; i < form->slots.count; i++)
        count *= (double)choices_in(&isa_slots[form->slots.first + i]);
    return count;
}

/* The combination with that number, or with `random` one that is drawn. Most optional modifiers
 * exclude others, so a drawn one has few. */
static const char *spell(arena *memory, const isa_name_row *name, const isa_form_row *form,
                         size_t number, uint64_t *random)
{
    buffer text = {.memory = memory};
    uint32_t sparseness = 2 + number % 4;

    buffer_string(&text, name->text);
    for (size_t i = 0; i < form->slots.count; i++) {
        const isa_slot_row *slot = &isa_slots[form->slots.first + i];
        size_t choice =
            random ? random_below(random, slot->members.count) : number % choices_in(slot);
        bool is_left_out = random && slot->optional && random_below(random, sparseness) > 0;

        if (choice < slot->members.count && !is_left_out)
            buffer_string(&text, isa_modifiers[isa_members[slot->members.first + choice]].text);
        number /= choices_in(slot);
    }
    return buffer_text(&text);
}

spelled_forms spellings_of(arena *memory, const isa_name_row *name, size_t limit)
{
    spelled_forms found = {0};

    for (size_t i = 0; i < name->forms.count; i++) {
        const isa_form_row *form = &isa_forms[name->forms.first + i];
        double count = combinations_of(form);
        uint64_t random = 1;

        for (size_t number = 0; number < limit && number < count; number++) {
            const char *text = spell(memory, name, form, number, count > limit ? &random : NULL);
            const isa_spelling *spelling = isa_decode(memory, text, strlen(text));

            for (size_t k = 0; k < spelling->signature_count; k++)
                if (spelling->signatures[k].form == form)
                    VECTOR_PUSH(memory, &found,
                                ((spelled_form){spelling, &spelling->signatures[k]}));
        }
    }
    return found;
}
