#include "exec/instructions/arithmetic/syntax.h"

#include <string.h>

/* Whether `word` is one of the alternatives of the slot that starts at `at`. */
static bool offers(const char *at, const char *word)
{
    for (at += *at == '{';; at++) {
        const char *rest = word;

        while (*rest && *rest == *at)
            rest++, at++;
        if (!*rest && strchr("|} ", *at))
            return true;
        while (*at && *at != '|' && *at != ' ')
            at++;
        if (*at != '|')
            return false;
    }
}

static const char *next_slot(const char *at)
{
    at += strcspn(at, " ");
    return *at ? at + 1 : at;
}

bool syntax_covers(const char *syntax, const isa_spelling *spelling, const isa_signature *signature)
{
    if (!offers(syntax, spelling->name->text))
        return false;

    const char *at = next_slot(syntax);

    for (size_t i = 0; i < signature->form->slots.count; i++) {
        isa_modifier modifier = signature->filling->in[i];

        if (modifier == ISA_MOD_NONE)
            continue;
        for (; !offers(at, isa_modifiers[modifier].text); at = next_slot(at))
            if (*at != '{')
                return false;
        at = next_slot(at);
    }
    while (*at == '{')
        at = next_slot(at);
    return *at == '\0';
}
