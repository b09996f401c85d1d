#include "isa/generator/modifier.h"

#include "isa/schema.h"
#include "isa/type.h"

#include <string.h>

list all_modifiers;
list sets;

modifier *modifier_named(const char *text)
{
    size_t length = strlen(text);

    for (size_t i = 0; i < all_modifiers.count; i++)
        if (((const modifier *)all_modifiers.items[i])->text == text)
            return editable(all_modifiers.items[i]);
    if (length >= ISA_MAX_WORD)
        die("modifier '%s' is too long", text);

    modifier *added = allocate(sizeof *added);

    added->text = text;
    if (isa_type_find(text, length))
        added->order = ORDER_OF_TYPES;
    else if (isa_space_find(text, length))
        added->order = ORDER_OF_SPACES;
    append(&all_modifiers, added);
    return added;
}

const definition *find_definition(list definitions, const char *name)
{
    for (size_t i = 0; i < definitions.count; i++)
        if (((const definition *)definitions.items[i])->name == name)
            return definitions.items[i];
    return NULL;
}

static void add_member(list *members, const modifier *member)
{
    if (!contains(*members, member))
        append(members, member);
}

/* The rest of .m64n<8..256/8>k16, after the '<'. */
static void read_series(cursor *in, const char *prefix, list *members)
{
    long first = read_number(in);

    expect(in, "..");

    long last = read_number(in);
    long step = take_adjacent(in, '/') ? read_number(in) : 1;

    expect(in, ">");
    if (step < 1)
        fail(in, "a step must be positive");

    int length = (int)strcspn(in->at, " |})");

    for (long i = first; i <= last; i += step)
        add_member(members, modifier_named(formatted("%s%ld%.*s", prefix, i, length, in->at)));
    in->at += length;
}

static void read_member(cursor *in, list *members)
{
    if (peek(in) == '.') {
        const char *text = read_until(in, " |,<})]");

        if (strchr(text + 1, '.'))
            fail(in, "put a space between the modifiers in '%s'", text);
        if (take_adjacent(in, '<'))
            read_series(in, text, members);
        else
            add_member(members, modifier_named(text));
        return;
    }

    const char *name = read_word(in);
    const definition *set = find_definition(sets, name);

    if (!set)
        fail(in, "no set is named '%s'", name);
    for (size_t i = 0; i < set->items.count; i++)
        add_member(members, set->items.items[i]);
}

list read_alternatives(cursor *in)
{
    list members = {0};

    do
        read_member(in, &members);
    while (take_adjacent(in, '|'));
    return members;
}

list read_members(cursor *in)
{
    list members = {0};

    while (peek(in))
        read_member(in, &members);
    return members;
}
