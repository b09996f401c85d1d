#include "isa/explain.h"

#include <stdlib.h>

#include "isa/decode.h"
#include "isa/wording.h"
#include "support/suggest.h"

enum {
    MAX_QUOTED = 64,
    MAX_UNFILTERED = 4
};

typedef struct {
    arena *memory;
    const isa_spelling *spelling;
    isa_match match; /* the closest */
    buffer message;
    isa_explanation result;
} explainer;

/* Word 0 is the opcode, and word i + 1 is modifier i. */
static void point_at_word(explainer *it, size_t word)
{
    const isa_spelling *spelling = it->spelling;
    size_t start = 0;
    size_t end = 0;

    for (size_t i = 0; i <= word; i++) {
        start = end;
        for (end += i > 0; end < spelling->length && spelling->text[end] != '.';)
            end++;
    }
    it->result.offset = start;
    it->result.length = end - start;
}

static void quote_word(explainer *it)
{
    bool is_long = it->result.length > MAX_QUOTED;

    buffer_format(&it->message, "'%.*s%s'", is_long ? MAX_QUOTED : (int)it->result.length,
                  it->spelling->text + it->result.offset, is_long ? "..." : "");
}

static suggestion search_for_word(const explainer *it)
{
    return suggestion_for(it->spelling->text + it->result.offset, it->result.length);
}

static void say_suggestion(explainer *it, const suggestion *search)
{
    it->result.suggestion = search->best;
    if (search->best)
        buffer_format(&it->message, "; did you mean '%s'?", search->best);
}

static void explain_unknown_opcode(explainer *it)
{
    point_at_word(it, 0);

    char *lowered = arena_string(it->memory, it->spelling->text, it->result.length);

    for (char *at = lowered; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');

    suggestion search = suggestion_for(lowered, it->result.length);

    for (size_t i = 0; i < ISA_NAME_COUNT; i++) {
        const char *name = isa_names[i].text;

        if (i == 0 || isa_names[i - 1].opcode != isa_names[i].opcode)
            suggestion_offer(&search, arena_string(it->memory, name, strcspn(name, ".")));
    }
    if (isa_decode(it->memory, lowered, it->result.length)->opcode != ISA_OP_NONE)
        search.best = lowered;
    buffer_string(&it->message, "unknown instruction ");
    quote_word(it);
    say_suggestion(it, &search);
}

/* The modifiers that follow the spelling's first `length` bytes in some longer name. */
static void add_continuations(isa_modifier_list *list, const isa_spelling *spelling, size_t length)
{
    for (size_t i = 0; length < ISA_MAX_WORD && i < ISA_NAME_COUNT; i++) {
        const char *name = isa_names[i].text;

        if (name[length] == '.' && memcmp(name, spelling->text, length) == 0)
            isa_list_add(list,
                         isa_modifier_find(name + length, 1 + strcspn(name + length + 1, ".")));
    }
}

static suggestion nearest_of(const explainer *it, const isa_modifier_list *candidates)
{
    suggestion search = search_for_word(it);

    for (size_t i = 0; i < candidates->count; i++)
        suggestion_offer(&search, isa_modifiers[candidates->items[i]].text);
    return search;
}

static void explain_incomplete_name(explainer *it)
{
    isa_modifier_list next = {.count = 0};
    size_t known_length = 0;
    size_t word = 0;

    for (; word <= it->spelling->modifier_count; word++) {
        isa_modifier_list further = {.count = 0};

        point_at_word(it, word);
        add_continuations(&further, it->spelling, it->result.offset + it->result.length);
        if (further.count == 0)
            break;
        next = further;
        known_length = it->result.offset + it->result.length;
    }
    buffer_format(&it->message, "'%.*s' must be followed by ", (int)known_length,
                  it->spelling->text);
    isa_say_list(&it->message, &next, " or ");
}

static unsigned count_bits(uint32_t bits)
{
    return (unsigned)__builtin_popcount(bits);
}

/* A type says more about the form that was meant than another modifier does. */
static unsigned distance_of(const isa_spelling *spelling, const isa_match *match)
{
    unsigned distance = 3 * count_bits(match->unplaced) + 2 * count_bits(match->unfilled);

    for (size_t i = 0; i < spelling->modifier_count; i++)
        if ((match->unplaced >> i & 1) && isa_modifiers[spelling->modifiers[i]].type)
            distance += 2;
    return distance;
}

static isa_match match_of(const isa_spelling *spelling, size_t index)
{
    return isa_match_form(spelling, &isa_forms[spelling->name->forms.first + index]);
}

static isa_match closest_match(const isa_spelling *spelling)
{
    isa_match best = match_of(spelling, 0);

    for (size_t i = 1; i < spelling->name->forms.count; i++) {
        isa_match match = match_of(spelling, i);

        if (distance_of(spelling, &match) < distance_of(spelling, &best))
            best = match;
    }
    return best;
}

static const isa_slot_row *slot_at(const isa_form_row *form, size_t index)
{
    return &isa_slots[form->slots.first + index];
}

static void add_form_modifiers(isa_modifier_list *list, const isa_form_row *form)
{
    for (size_t i = 0; i < form->slots.count; i++)
        isa_list_add_members(list, slot_at(form, i)->members);
}

static bool list_has(const isa_modifier_list *list, isa_modifier modifier)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == modifier)
            return true;
    return false;
}

/* What could fill the first empty required slot of the forms that are as close as the closest. */
static void add_missing(isa_modifier_list *list, const explainer *it)
{
    for (size_t i = 0; i < it->spelling->name->forms.count; i++) {
        isa_match match = match_of(it->spelling, i);

        if (match.unfilled && match.unplaced == it->match.unplaced &&
            count_bits(match.unfilled) == count_bits(it->match.unfilled))
            isa_list_add_members(
                list, slot_at(match.form, (size_t)__builtin_ctz(match.unfilled))->members);
    }
}

static void say_out_of_order(explainer *it, isa_modifier modifier)
{
    buffer_format(&it->message, "'%s' is out of order in '%s'", isa_modifiers[modifier].text,
                  it->spelling->name->text);
}

/* The modifier that holds a slot where `modifier` would fit, or that it should have preceded. */
static bool explain_clash(explainer *it, isa_modifier modifier)
{
    const char *text = isa_modifiers[modifier].text;
    isa_modifier rival = ISA_MOD_NONE;
    bool is_misplaced = false;

    for (size_t i = 0; i < it->match.form->slots.count; i++) {
        if (isa_members_include(slot_at(it->match.form, i)->members, modifier)) {
            is_misplaced |= !it->match.filling.in[i];
            rival = it->match.filling.in[i];
        }
    }
    /* A type or space that repeats another was meant for the slot that is still empty. */
    if (!is_misplaced && isa_modifiers[modifier].order && it->match.unfilled)
        return false;
    if (is_misplaced)
        say_out_of_order(it, modifier);
    else if (rival && rival == modifier)
        buffer_format(&it->message, "duplicate '%s'", text);
    else if (rival)
        buffer_format(&it->message, "'%s' conflicts with '%s'", text, isa_modifiers[rival].text);
    if (rival && !is_misplaced)
        it->result.closest_form = NULL;
    return is_misplaced || rival;
}

/* Of many types, those of the size that was written are the likely ones. */
static void say_expected(explainer *it, unsigned bits, const isa_modifier_list *missing)
{
    isa_modifier_list same_size = {.count = 0};

    for (size_t i = 0; bits > 0 && missing->count > MAX_UNFILTERED && i < missing->count; i++)
        if (isa_type_bits(isa_modifiers[missing->items[i]].type) == bits)
            isa_list_add(&same_size, missing->items[i]);
    if (same_size.count > 0)
        buffer_format(&it->message, "; for %u bits, use ", bits);
    else if (missing->count > 0)
        buffer_string(&it->message, "; expected ");
    isa_say_list(&it->message, same_size.count > 0 ? &same_size : missing, " or ");
}

static void explain_foreign(explainer *it, isa_modifier modifier)
{
    const isa_name_row *name = it->spelling->name;
    isa_modifier_list possible = {.count = 0};
    isa_modifier_list missing = {.count = 0};

    add_form_modifiers(&possible, it->match.form);

    const bool is_in_this_form = list_has(&possible, modifier);

    for (size_t i = 0; i < name->forms.count; i++)
        add_form_modifiers(&possible, &isa_forms[name->forms.first + i]);

    bool is_in_other_form = list_has(&possible, modifier);

    add_continuations(&possible, it->spelling, strlen(name->text));
    add_missing(&missing, it);
    if (modifier == ISA_MOD_NONE) {
        suggestion search = nearest_of(it, &missing);

        if (!search.best)
            search = nearest_of(it, &possible);
        buffer_string(&it->message, "unknown modifier ");
        quote_word(it);
        buffer_format(&it->message, " in '%s'", name->text);
        say_suggestion(it, &search);
        if (search.best) {
            it->result.closest_form = NULL;
            return;
        }
    } else if (list_has(&missing, modifier)) {
        say_out_of_order(it, modifier);
        return;
    } else {
        buffer_format(&it->message, "%s'%s' does not take %s'%s'%s",
                      is_in_other_form ? "this form of " : "", name->text,
                      isa_modifiers[modifier].type ? "the type " : "", isa_modifiers[modifier].text,
                      is_in_this_form ? " here" : "");
    }
    say_expected(it, is_in_this_form ? 0 : isa_type_bits(isa_modifiers[modifier].type), &missing);
}

static void explain_unplaced(explainer *it)
{
    size_t index = (size_t)__builtin_ctz(it->match.unplaced);

    /* A misspelling explains more than whatever else does not fit. */
    for (size_t i = it->spelling->modifier_count; i-- > 0;)
        if (it->spelling->modifiers[i] == ISA_MOD_NONE)
            index = i;
    point_at_word(it, index + 1);
    if (!explain_clash(it, it->spelling->modifiers[index]))
        explain_foreign(it, it->spelling->modifiers[index]);
}

static void explain_unfilled(explainer *it)
{
    isa_modifier_list missing = {.count = 0};

    add_missing(&missing, it);
    buffer_format(&it->message, "'%.*s' is missing %s", (int)it->spelling->length,
                  it->spelling->text, isa_modifiers[missing.items[0]].type ? "a type: " : "");
    isa_say_list(&it->message, &missing, " or ");
}

/* Whether the spelling is valid once `word` follows its name, and stands nowhere else. */
static bool is_valid_with(const explainer *it, isa_modifier word)
{
    const isa_spelling *spelling = it->spelling;
    buffer text = {.memory = it->memory};

    buffer_format(&text, "%s%s", spelling->name->text, isa_modifiers[word].text);
    for (size_t i = spelling->name_modifier_count; i < spelling->modifier_count; i++) {
        if (spelling->modifiers[i] == ISA_MOD_NONE)
            return false;
        if (spelling->modifiers[i] != word)
            buffer_string(&text, isa_modifiers[spelling->modifiers[i]].text);
    }
    return isa_decode(it->memory, text.bytes, text.length)->signature_count > 0;
}

/* `mul.s32` and `mul.s32.lo` fit no form of `mul`, but are one step from those of `mul.lo`. */
static bool explain_short_name(explainer *it)
{
    const char *name = it->spelling->name->text;
    isa_modifier_list next = {.count = 0};
    isa_modifier_list cures = {.count = 0};

    add_continuations(&next, it->spelling, strlen(name));
    for (size_t i = 0; i < next.count; i++)
        if (is_valid_with(it, next.items[i]))
            isa_list_add(&cures, next.items[i]);
    for (size_t i = it->spelling->name_modifier_count; i < it->spelling->modifier_count; i++) {
        if (list_has(&cures, it->spelling->modifiers[i])) {
            point_at_word(it, i + 1);
            quote_word(it);
            buffer_format(&it->message, " must come right after '%s'", name);
            return true;
        }
    }
    if (cures.count == 0 || !it->match.unplaced)
        return false;
    buffer_format(&it->message, "'%.*s' is missing ", (int)it->spelling->length,
                  it->spelling->text);
    isa_say_list(&it->message, &cures, " or ");
    buffer_format(&it->message, " after '%s'", name);
    return true;
}

/* Such as `.m16n8k16`. */
static bool is_matrix_shape(const char *text)
{
    return strncmp(text, ".m", 2) == 0 && text[2] >= '0' && text[2] <= '9';
}

/* The index of the spelling's shape, which need not exist, and is then pointed at. It is
 * `modifier_count` if there is none. */
static size_t find_shape(explainer *it)
{
    size_t index = it->spelling->name_modifier_count;

    for (; index < it->spelling->modifier_count; index++) {
        point_at_word(it, index + 1);
        if (is_matrix_shape(it->spelling->text + it->result.offset))
            return index;
    }
    it->result.offset = 0;
    it->result.length = it->spelling->length;
    return index;
}

/* A side that differs counts for more than by how much it does. */
static unsigned long shape_distance(const char *one, const char *other)
{
    unsigned long distance = 0;

    for (one++, other++; *one && *one != '.' && *one == *other;) {
        char *one_end, *other_end;
        const uint16_t a = (uint16_t)strtoul(one + 1, &one_end, 10);
        const uint16_t b = (uint16_t)strtoul(other + 1, &other_end, 10);

        distance += a == b ? 0 : UINT16_MAX + (unsigned long)abs(a - b);
        one = one_end;
        other = other_end;
    }
    return distance;
}

static isa_modifier_list nearest_shapes(const isa_modifier_list *shapes, const char *written)
{
    isa_modifier_list nearest = {.count = 0};
    unsigned long least = 0;

    for (size_t i = 0; i < shapes->count; i++) {
        const unsigned long distance =
            shape_distance(written, isa_modifiers[shapes->items[i]].text);

        if (nearest.count > 0 && distance > least)
            continue;
        nearest.count = distance < least ? 0 : nearest.count;
        least = distance;
        isa_list_add(&nearest, shapes->items[i]);
    }
    return nearest;
}

/* The shapes that would make the spelling valid in place of modifier `index`. */
static isa_modifier_list fitting_shapes(const explainer *it, size_t index)
{
    isa_spelling trial = *it->spelling;
    isa_modifier_list shapes = {.count = 0}, fitting = {.count = 0};

    for (size_t i = 0; i < trial.name->forms.count; i++) {
        const isa_match near = match_of(it->spelling, i);

        if ((near.unplaced & ~(UINT32_C(1) << index)) != 0)
            continue;
        shapes.count = 0;
        add_form_modifiers(&shapes, near.form);
        for (size_t at = 0; at < shapes.count; at++) {
            trial.modifiers[index] = shapes.items[at];
            if (!is_matrix_shape(isa_modifiers[shapes.items[at]].text))
                continue;

            const isa_match match = isa_match_form(&trial, near.form);

            if (isa_match_is_perfect(&match))
                isa_list_add(&fitting, shapes.items[at]);
        }
    }
    return fitting;
}

static const char *complaint(const explainer *it)
{
    const isa_scope scope = {.spelling = it->spelling, .filling = &it->match.filling};

    return isa_rule_complaint(it->memory, scope, it->match.form, it->match.broken);
}

/* A shape that only another form has, such as the sparse one, makes that form the closest. But the
 * shape is the likelier mistake. */
static bool explain_wrong_shape(explainer *it)
{
    const isa_spelling *spelling = it->spelling;
    const size_t index = find_shape(it);

    if (index == spelling->modifier_count)
        return false;

    const char *written =
        arena_string(it->memory, spelling->text + it->result.offset,
                     it->result.length < MAX_QUOTED ? it->result.length : MAX_QUOTED);
    isa_modifier_list shapes = fitting_shapes(it, index), missing = {.count = 0};

    /* The words of a broken rule may name the shape already. */
    if (shapes.count == 0 ||
        (it->match.broken && strstr(complaint(it), isa_modifiers[shapes.items[0]].text))) {
        it->result.offset = 0;
        it->result.length = spelling->length;
        return false;
    }
    if (shapes.count > MAX_UNFILTERED)
        shapes = nearest_shapes(&shapes, written);

    isa_spelling cured = *spelling;

    cured.modifiers[index] = shapes.items[shapes.count - 1];
    it->result.closest_form =
        isa_form_syntax(it->memory, spelling->name, closest_match(&cured).form);
    it->result.suggestion = shapes.count == 1 ? isa_modifiers[shapes.items[0]].text : NULL;
    /* A broken rule comes first, since another modifier may be the mistake. */
    if (it->match.broken) {
        buffer_format(&it->message, "%s; the other modifiers fit ", complaint(it));
        it->result.closest_form = NULL;
    } else {
        buffer_format(&it->message, "this form of '%s' does not take '%s'; expected ",
                      spelling->name->text, written);
    }
    isa_say_list(&it->message, &shapes, " or ");
    if (!it->match.unplaced)
        add_missing(&missing, it);
    if (missing.count > 0)
        buffer_format(&it->message, "; '%s' needs ", written);
    isa_say_list(&it->message, &missing, " or ");
    return true;
}

static void explain_modifiers(explainer *it)
{
    it->match = closest_match(it->spelling);
    if (explain_short_name(it) || explain_wrong_shape(it))
        return;
    it->result.closest_form = isa_form_syntax(it->memory, it->spelling->name, it->match.form);
    if (it->match.unplaced) {
        explain_unplaced(it);
    } else if (it->match.unfilled) {
        explain_unfilled(it);
    } else {
        buffer_string(&it->message, complaint(it));
        it->result.closest_form = NULL;
    }
}

static bool has_lengths(const isa_spelling *spelling, const uint32_t *lengths, size_t count)
{
    for (size_t i = 0; i < spelling->signature_count; i++) {
        const isa_signature *signature = &spelling->signatures[i];
        size_t same = 0;

        while (same < count && signature->operand_count == count &&
               signature->operands[same].length == lengths[same])
            same++;
        if (same == count)
            return true;
    }
    return false;
}

const char *isa_shape_with_lengths(arena *memory, const isa_spelling *spelling,
                                   const uint32_t *lengths, size_t count)
{
    explainer it = {.memory = memory, .spelling = spelling};
    const size_t index = find_shape(&it);

    if (index == spelling->modifier_count)
        return NULL;

    const isa_modifier_list shapes = fitting_shapes(&it, index);
    const char *rest = spelling->text + it.result.offset + it.result.length;

    for (size_t i = 0; i < shapes.count; i++) {
        const char *shape = isa_modifiers[shapes.items[i]].text;
        const char *text =
            arena_format(memory, "%.*s%s%s", (int)it.result.offset, spelling->text, shape, rest);

        if (has_lengths(isa_decode(memory, text, strlen(text)), lengths, count))
            return shape;
    }
    return NULL;
}

isa_explanation isa_explain(arena *memory, const isa_spelling *spelling)
{
    explainer it = {.memory = memory,
                    .spelling = spelling,
                    .message = {.memory = memory},
                    .result = {.length = spelling->length}};

    if (spelling->opcode == ISA_OP_NONE)
        explain_unknown_opcode(&it);
    else if (spelling->is_truncated)
        buffer_format(&it.message, "an instruction can have at most %d modifiers",
                      ISA_MAX_MODIFIERS);
    else if (!spelling->name)
        explain_incomplete_name(&it);
    else
        explain_modifiers(&it);
    it.result.message = buffer_text(&it.message);
    return it.result;
}
