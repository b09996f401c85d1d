/* Writes CLASS.txt in the working directory for each class of instructions: the meaning of every
 * form, as the compiled tables have it. docs/isa.md explains the notation. */
#include "facts.h"
#include "isa/decode.h"
#include "isa/signature.h"
#include "support/buffer.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_COMPANIONS = 4, /* other slots that may change, to let a modifier in */
    LONG_SERIES = 32 /* of a slot with more members, as the shapes of wgmma, only some are tried */
};

typedef struct subject {
    arena *memory;
    const isa_spelling *name; /* the decoded name, without other modifiers */
    const isa_form_row *form;
} subject;

static const isa_slot_row *slot_at(const subject *it, size_t index)
{
    return &isa_slots[it->form->slots.first + index];
}

static isa_spelling spelling_with(const subject *it, const isa_filling *filling)
{
    isa_spelling spelling = {.modifier_count = it->name->modifier_count,
                             .name_modifier_count = it->name->modifier_count};

    memcpy(spelling.modifiers, it->name->modifiers, sizeof spelling.modifiers);
    for (size_t i = 0; i < it->form->slots.count; i++)
        if (filling->in[i])
            spelling.modifiers[spelling.modifier_count++] = filling->in[i];
    return spelling;
}

/* Makes the filling valid by changing `changes` slots from `first` on, other than `fixed`. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_COMPANIONS bounds the depth. */
static bool change_slots(const subject *it, isa_filling *filling, size_t fixed, size_t first,
                         unsigned changes)
{
    if (changes == 0) {
        const isa_spelling spelling = spelling_with(it, filling);
        const isa_match match = isa_match_form(&spelling, it->form);

        return isa_match_is_perfect(&match);
    }
    for (size_t slot = first; slot < it->form->slots.count; slot++) {
        const isa_run members = slot_at(it, slot)->members;
        const uint16_t before = filling->in[slot];

        for (size_t i = 0; slot != fixed && i < members.count; i++) {
            filling->in[slot] = isa_members[members.first + i];
            if (filling->in[slot] != before &&
                change_slots(it, filling, fixed, slot + 1, changes - 1))
                return true;
        }
        filling->in[slot] = before;
    }
    return false;
}

static bool make_valid(const subject *it, isa_filling *filling, size_t fixed)
{
    for (unsigned changes = 0; changes <= MAX_COMPANIONS; changes++)
        if (change_slots(it, filling, fixed, 0, changes))
            return true;
    return false;
}

static fact_list facts_with(const subject *it, const isa_filling *filling)
{
    isa_spelling spelling = spelling_with(it, filling);
    const isa_match match = isa_match_form(&spelling, it->form);

    isa_add_signatures(it->memory, &spelling, &match);
    return facts_of(it->memory, &spelling);
}

static const char *modifiers_beyond(const subject *it, const isa_filling *filling,
                                    const isa_filling *base)
{
    buffer text = {.memory = it->memory};

    for (size_t i = 0; i < it->form->slots.count; i++)
        if (filling->in[i] != base->in[i])
            buffer_string(&text, isa_modifiers[filling->in[i]].text);
    return buffer_text(&text);
}

static bool has_subject(const fact_list *facts, const char *name)
{
    for (size_t i = 0; i < facts->count; i++)
        if (strcmp(facts->items[i].subject, name) == 0)
            return true;
    return false;
}

/* "" if the facts are the same. */
static const char *difference(arena *memory, const fact_list *facts, const fact_list *base)
{
    buffer text = {.memory = memory};
    const char *separator = " ";

    for (const fact *it = facts->items; it < facts->items + facts->count; it++) {
        if (has_fact(base, it->text))
            continue;
        buffer_format(&text, "%s%s", it->is_operand || *separator == ' ' ? separator : "; ",
                      it->text);
        separator = it->is_operand ? ", " : " ";
    }
    for (size_t i = 0; i < base->count; i++)
        if (!has_subject(facts, base->items[i].subject))
            buffer_format(&text, " -%s", base->items[i].subject);
    return buffer_text(&text);
}

/* The modifiers that make one same difference. */
typedef struct variation {
    const char *difference;
    buffer modifiers;
} variation;

typedef VECTOR(variation) variation_list;

static void add_variation(arena *memory, variation_list *all, const char *modifiers,
                          const char *change)
{
    size_t index = 0;

    while (index < all->count && strcmp(all->items[index].difference, change) != 0)
        index++;
    if (index == all->count)
        VECTOR_PUSH(memory, all, ((variation){change, {.memory = memory}}));

    buffer *listed = &all->items[index].modifiers;
    const char *entry = arena_format(memory, " %s ", modifiers);

    if (!strstr(arena_format(memory, "%s ", buffer_text(listed)), entry))
        buffer_format(listed, " %s", modifiers);
}

static void write_variations(FILE *out, const subject *it, const isa_filling *base,
                             const fact_list *base_facts)
{
    variation_list all = {0};

    for (size_t slot = 0; slot < it->form->slots.count; slot++) {
        const isa_run members = slot_at(it, slot)->members;
        const size_t step = members.count > LONG_SERIES ? LONG_SERIES : 1;

        for (size_t i = 0; i < members.count; i += step) {
            isa_filling filling = *base;

            filling.in[slot] = isa_members[members.first + i];
            if (!make_valid(it, &filling, slot))
                continue;

            const fact_list facts = facts_with(it, &filling);
            const char *change = difference(it->memory, &facts, base_facts);

            if (change[0])
                add_variation(it->memory, &all, modifiers_beyond(it, &filling, base), change);
        }
    }
    for (size_t i = 0; i < all.count; i++)
        (void)fprintf(out, "   %s:%s\n", buffer_text(&all.items[i].modifiers),
                      all.items[i].difference);
}

static void write_form(FILE *out, const subject *it)
{
    isa_filling base = {{0}};

    for (size_t i = 0; i < it->form->slots.count; i++)
        if (!slot_at(it, i)->optional)
            base.in[i] = isa_members[slot_at(it, i)->members.first];
    if (!make_valid(it, &base, ISA_MAX_SLOTS)) {
        (void)fprintf(stderr, "isa-table: a form of '%s' has no spelling\n", it->name->text);
        arena_fail(it->memory, PTX_ERROR_INPUT);
    }

    const fact_list facts = facts_with(it, &base);

    (void)fprintf(out, "%s%s:%s\n", it->name->text,
                  modifiers_beyond(it, &base, &(isa_filling){{0}}),
                  difference(it->memory, &facts, &(fact_list){0}));
    write_variations(out, it, &base, &facts);
}

static void write_class(arena *memory, isa_class work_class, const char *path)
{
    FILE *out = fopen(path, "w");

    for (const isa_name_row *name = isa_names; out && name < isa_names + ISA_NAME_COUNT; name++) {
        subject it = {memory, isa_decode(memory, name->text, strlen(name->text)), NULL};

        for (size_t i = 0; i < name->forms.count; i++) {
            it.form = &isa_forms[name->forms.first + i];
            if (it.form->work_class == work_class)
                write_form(out, &it);
        }
    }
    if (!out || fclose(out) != 0) {
        perror(path);
        arena_fail(memory, PTX_ERROR_INPUT);
    }
}

static void write_classes(arena *memory, void *context)
{
    (void)context;
#define CLASS(name) write_class(memory, ISA_CLASS_##name, #name ".txt");
#define EFFECT(name)
#include "isa/traits.def"
#undef CLASS
#undef EFFECT
}

int main(void)
{
    return arena_scratch(NULL, write_classes, NULL) != PTX_OK;
}
