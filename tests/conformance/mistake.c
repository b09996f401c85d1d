/* The small mistakes that turn a valid instruction into a near miss. Each returns false when the
 * instruction gives it nothing to work on. */
#include "conformance.h"

static const char **random_word(drawing *it, word_list *words)
{
    return words->count ? &words->items[random_below(it->random, words->count)] : NULL;
}

static bool insert_word(drawing *it, word_list *words, const char *word)
{
    const size_t at = random_below(it->random, words->count + 1);

    VECTOR_PUSH(it->memory, words, word);
    for (size_t i = words->count - 1; i > at; i--)
        words->items[i] = words->items[i - 1];
    words->items[at] = word;
    return true;
}

static bool remove_word(drawing *it, word_list *words)
{
    const char **word = random_word(it, words);

    if (!word)
        return false;
    for (words->count--; word < words->items + words->count; word++)
        word[0] = word[1];
    return true;
}

static bool swap_words(drawing *it, word_list *words)
{
    const char **one = random_word(it, words);
    const char **other = random_word(it, words);

    if (one == other)
        return false;

    const char *first = *one;

    *one = *other;
    *other = first;
    return true;
}

static bool replace_word(drawing *it, word_list *words, const char *replacement)
{
    const char **word = random_word(it, words);

    if (word)
        *word = replacement;
    return word != NULL;
}

/* Half come from the instruction's own forms. The others lean to those that many forms have. */
static const char *draw_modifier(drawing *it)
{
    for (;;) {
        const isa_name_row *name = random_below(it->random, 2)
                                       ? it->name
                                       : &isa_names[random_below(it->random, ISA_NAME_COUNT)];
        const isa_run slots =
            isa_forms[name->forms.first + random_below(it->random, name->forms.count)].slots;

        if (slots.count == 0)
            continue;

        const isa_run members =
            isa_slots[slots.first + random_below(it->random, slots.count)].members;

        return isa_modifiers[isa_members[members.first + random_below(it->random, members.count)]]
            .text;
    }
}

static bool add_modifier(drawing *it)
{
    return insert_word(it, &it->modifiers, draw_modifier(it));
}

static bool drop_modifier(drawing *it)
{
    return remove_word(it, &it->modifiers);
}

static bool change_modifier(drawing *it)
{
    return replace_word(it, &it->modifiers, draw_modifier(it));
}

static bool repeat_modifier(drawing *it)
{
    const char **word = random_word(it, &it->modifiers);

    return word && insert_word(it, &it->modifiers, *word);
}

static bool swap_modifiers(drawing *it)
{
    return swap_words(it, &it->modifiers);
}

static bool add_operand(drawing *it)
{
    const char *operand = draw_register(it, draw_declarable_type(it));

    VECTOR_PUSH(it->memory, &it->operands, operand);
    return true;
}

static bool drop_operand(drawing *it)
{
    return remove_word(it, &it->operands);
}

static bool swap_operands(drawing *it)
{
    return swap_words(it, &it->operands);
}

static const char *draw_constant(drawing *it)
{
    static const char *const constants[] = {
        "0",   "1",    "2",     "3",       "4",  "5",   "7",          "8",   "15",         "16",
        "17",  "24",   "31",    "32",      "33", "64",  "128",        "255", "256",        "264",
        "512", "1056", "65536", "1048576", "-1", "1.0", "4294967296", "-32", "0f3F800000",
    };

    return RANDOM_ITEM(it->random, constants);
}

static bool use_constant(drawing *it)
{
    return replace_word(it, &it->operands, draw_constant(it));
}

static bool use_register(drawing *it)
{
    return replace_word(it, &it->operands, draw_register(it, draw_declarable_type(it)));
}

static bool use_other_kind(drawing *it)
{
    static const char *const operands[] = {
        "_",
        "%tid.x",
        "%clock64",
        "global_word",
        "shared_data+4",
        "done",
        "texref_name",
        "%b32_1+4",
        "%v2b32",
        "%v4f32",
        "%v4b32.x",
        "%v4f32.y",
        "{%b32_1}",
        "{%b64_1}",
        "{%b32_1, %b32_2}",
        "[%b64_1]",
        "[64]",
        "[global_data]",
        "[shared_data]",
        "[const_data]",
        "[local_data]",
        "[param_data]",
        "global_data[1]",
        "[%b64_1].unified",
        "[texref_name]",
    };

    return replace_word(it, &it->operands, RANDOM_ITEM(it->random, operands));
}

/* Puts `before` and `after` around one register of an operand, or `instead` in its place. */
static bool edit_register(drawing *it, const char *before, const char *instead, const char *after)
{
    const char **operand = random_word(it, &it->operands);
    const char *chosen = NULL;
    size_t seen = 0;

    for (const char *at = operand ? strchr(*operand, '%') : NULL; at; at = strchr(at + 1, '%'))
        if (random_below(it->random, ++seen) == 0)
            chosen = at;
    if (!chosen)
        return false;

    const size_t length = strcspn(chosen, ",.+|]}");

    *operand = arena_format(it->memory, "%.*s%s%s%s%s", (int)(chosen - *operand), *operand, before,
                            instead ? instead : arena_string(it->memory, chosen, length), after,
                            chosen + length);
    return true;
}

static bool retype_register(drawing *it)
{
    return edit_register(it, "", draw_register(it, draw_declarable_type(it)), "");
}

static bool replace_register(drawing *it)
{
    return edit_register(it, "", random_below(it->random, 3) ? draw_constant(it) : "_", "");
}

static bool decorate_register(drawing *it)
{
    static const char *const affixes[][2] = {
        {"-", ""}, {"!", ""}, {"", ".x"}, {"", ".b0"}, {"", ".h1"}, {"", "|%pred_1"}, {"{", "}"},
    };
    const char *const *affix = RANDOM_ITEM(it->random, affixes);

    return edit_register(it, affix[0], NULL, affix[1]);
}

static bool resize_vector(drawing *it)
{
    const char **operand = random_word(it, &it->operands);
    const char *brace = operand ? strchr(*operand, '{') : NULL;

    if (!brace)
        return false;

    const int start = (int)(brace + 1 - *operand);
    const int length = (int)strcspn(brace + 1, ",}");

    if (brace[1 + length] == '}' && start == 1 && random_below(it->random, 2))
        *operand = arena_string(it->memory, brace + 1, (size_t)length);
    else if (brace[1 + length] == ',' && random_below(it->random, 2))
        *operand = arena_format(it->memory, "%.*s%s", start, *operand, brace + length + 3);
    else
        *operand = arena_format(it->memory, "%.*s, %s", start + length, *operand, brace + 1);
    return true;
}

const char *make_mistake(drawing *it)
{
    static const struct {
        const char *name;
        bool (*make)(drawing *it);
    } mistakes[] = {
        {"extra-modifier", add_modifier},       {"extra-modifier", add_modifier},
        {"missing-modifier", drop_modifier},    {"other-modifier", change_modifier},
        {"repeated-modifier", repeat_modifier}, {"swapped-modifiers", swap_modifiers},
        {"extra-operand", add_operand},         {"missing-operand", drop_operand},
        {"swapped-operands", swap_operands},    {"constant-operand", use_constant},
        {"register-operand", use_register},     {"other-operand", use_other_kind},
        {"register-type", retype_register},     {"not-a-register", replace_register},
        {"decorated", decorate_register},       {"vector-length", resize_vector},
    };

    for (;;) {
        const size_t choice = random_below(it->random, COUNT_OF(mistakes));

        if (mistakes[choice].make(it))
            return mistakes[choice].name;
    }
}
