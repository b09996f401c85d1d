#include <ptx/isa.h>

#include "inspect/reference/gates.h"
#include "inspect/reference/operands.h"
#include "isa/decode.h"
#include "isa/explain.h"
#include "isa/signature.h"

enum {
    LIST_COUNT = PTX_ISA_OPERAND_FITS + 1
};

struct ptx_isa_form {
    const char *syntax;
    line_list lists[LIST_COUNT];
    const char *version, *target;
};

struct ptx_isa_entry {
    arena *memory;
    const char *problem;
    isa_modifier_list followers;
    VECTOR(ptx_isa_form) forms;
};

typedef struct {
    const char *text;
    size_t length;
    ptx_isa_entry *entry;
} query;

/* A line for each slot that the syntax shows by its name, or cuts short. */
static line_list choice_lines(arena *memory, const draft *it)
{
    line_list lines = {0};

    for (size_t i = 0; i < it->match.form->slots.count; i++) {
        const isa_slot_row *slot = draft_slot(it, i);
        const isa_modifier_list choices = draft_choices(it, i);
        buffer text = {.memory = memory};

        if (isa_slot_is_spelled_out(slot) || choices.count == 0)
            continue;
        if (slot->name)
            buffer_format(&text, ".%s =", isa_strings[slot->name]);
        else
            buffer_string(&text, "one of");
        for (size_t j = 0; j < choices.count; j++)
            buffer_format(&text, " %s", isa_modifiers[choices.items[j]].text);
        VECTOR_PUSH(memory, &lines, buffer_text(&text));
    }
    return lines;
}

static void add_operands(arena *memory, ptx_isa_form *form, const draft *it)
{
    isa_spelling spelling = it->spelling;

    spelling.signature_count = 0;
    isa_add_signatures(memory, &spelling, &it->match);

    /* The last signature is the one with all the optional operands. */
    const isa_signature *signature = &spelling.signatures[spelling.signature_count - 1];

    for (size_t i = 0; i < signature->operand_count; i++) {
        const isa_operand *operand = &signature->operands[i];

        VECTOR_PUSH(memory, &form->lists[PTX_ISA_OPERAND_NAMES], operand_label(memory, operand));
        VECTOR_PUSH(memory, &form->lists[PTX_ISA_OPERAND_TYPES], operand_type_name(operand));
        VECTOR_PUSH(memory, &form->lists[PTX_ISA_OPERAND_MEANINGS],
                    operand_meaning(memory, operand));
        VECTOR_PUSH(memory, &form->lists[PTX_ISA_OPERAND_FITS],
                    operand_fitting_names(memory, operand));
    }
    if (it->is_final)
        form->syntax = isa_signature_syntax(memory, &spelling, signature);
}

static void add_form(ptx_isa_entry *entry, const draft *it)
{
    arena *memory = entry->memory;
    const draft known = draft_assuming_the_inevitable(it);
    const isa_header lowest = draft_lowest_header(memory, &known);
    ptx_isa_form form = {.lists[PTX_ISA_GATES] = draft_gate_lines(memory, &known)};

    if (!it->is_final) {
        form.syntax = isa_form_syntax(memory, it->spelling.name, it->match.form);
        form.lists[PTX_ISA_CHOICES] = choice_lines(memory, &known);
    }
    if (isa_match_is_perfect(&it->match))
        add_operands(memory, &form, it);
    if (lowest.version) {
        form.version = arena_format(memory, "%u.%u", ISA_VERSION_MAJOR(lowest.version),
                                    ISA_VERSION_MINOR(lowest.version));
        form.target = arena_format(memory, "%s", isa_target_spell(lowest.target).text);
    }
    VECTOR_PUSH(memory, &entry->forms, form);
}

static void add_forms_of(ptx_isa_entry *entry, const isa_spelling *spelling,
                         isa_modifier_list *followers)
{
    const isa_run forms = spelling->name->forms;
    const bool is_final =
        spelling->signature_count > 0 && spelling->modifier_count > spelling->name_modifier_count;

    for (size_t i = 0; i < forms.count; i++) {
        draft it = draft_of(spelling, &isa_forms[forms.first + i]);

        if (followers && draft_is_viable(&it))
            draft_add_followers(&it, followers);
        it.is_final = is_final;
        if (draft_is_viable(&it))
            add_form(entry, &it);
    }
}

static void add_longer_names(ptx_isa_entry *entry, const char *text, size_t length)
{
    for (size_t i = 0; length < ISA_MAX_WORD && i < ISA_NAME_COUNT; i++) {
        const char *name = isa_names[i].text;

        if (name[length] != '.' || memcmp(name, text, length) != 0)
            continue;
        isa_list_add(&entry->followers,
                     isa_modifier_find(name + length, 1 + strcspn(name + length + 1, ".")));
        add_forms_of(entry, isa_decode(entry->memory, name, strlen(name)), NULL);
    }
}

static void look_up(arena *memory, void *context)
{
    query *asked = context;
    const char *text = arena_string(memory, asked->text, asked->length);
    const isa_spelling *spelling = isa_decode(memory, text, asked->length);
    ptx_isa_entry *entry = ARENA_NEW(memory, ptx_isa_entry);

    *entry = (ptx_isa_entry){.memory = memory};
    if (spelling->signature_count == 0)
        entry->problem = isa_explain(memory, spelling).message;
    if (spelling->name && !spelling->is_truncated)
        add_forms_of(entry, spelling, &entry->followers);
    add_longer_names(entry, text, asked->length);
    asked->entry = entry;
}

const char *ptx_isa_name_at(size_t index)
{
    return index < ISA_NAME_COUNT ? isa_names[index].text : NULL;
}

ptx_status ptx_isa_look_up(const char *text, size_t length, const ptx_allocator *allocator,
                           ptx_isa_entry **out)
{
    query asked = {text, length, NULL};
    const ptx_status status = arena_build(allocator, look_up, &asked);

    *out = asked.entry;
    return status;
}

void ptx_isa_entry_free(ptx_isa_entry *entry)
{
    if (entry)
        arena_free(entry->memory);
}

const char *ptx_isa_entry_problem(const ptx_isa_entry *entry)
{
    return entry->problem;
}

const char *ptx_isa_entry_modifier_at(const ptx_isa_entry *entry, size_t index)
{
    return index < entry->followers.count ? isa_modifiers[entry->followers.items[index]].text
                                          : NULL;
}

const ptx_isa_form *ptx_isa_entry_form_at(const ptx_isa_entry *entry, size_t index)
{
    return index < entry->forms.count ? &entry->forms.items[index] : NULL;
}

const char *ptx_isa_form_syntax(const ptx_isa_form *form)
{
    return form->syntax;
}

const char *ptx_isa_form_item_at(const ptx_isa_form *form, ptx_isa_list list, size_t index)
{
    const bool exists = (unsigned)list < LIST_COUNT && index < form->lists[list].count;

    return exists ? form->lists[list].items[index] : NULL;
}

const char *ptx_isa_form_lowest(const ptx_isa_form *form, ptx_requirement which)
{
    if (which == PTX_REQUIRED_VERSION)
        return form->version;
    return which == PTX_REQUIRED_TARGET ? form->target : NULL;
}
