#include "isa/generator/property.h"

#include "isa/generator/output.h"

#include <string.h>

/* How a value is written. Those before FLAG are words from a list. */
typedef enum {
    OPERATION,
    COMBINER,
    OUTCOMES,
    ORDERING,
    SCOPE,
    PROXY,
    COMPLETION,
    PARTICIPANTS,
    PURPOSE,
    SPREAD,
    FLAG,
    NUMBER,
    BYTES,
    SPACE,
    OPERAND
} value_kind;

/* The place of the next word in the kind's list, counting from 1 as the enumerations do. */
static long read_listed_word(cursor *in, value_kind kind)
{
#define WORD(name) #name " "
    static const char *const lists[FLAG] = {
        [OPERATION] = ISA_OPERATIONS(WORD),   [COMBINER] = ISA_COMBINERS(WORD),
        [OUTCOMES] = ISA_OUTCOMES(WORD),      [ORDERING] = ISA_ORDERINGS(WORD),
        [SCOPE] = ISA_MEMORY_SCOPES(WORD),    [PROXY] = ISA_PROXIES(WORD),
        [COMPLETION] = ISA_COMPLETIONS(WORD), [PARTICIPANTS] = ISA_PARTICIPANTS(WORD),
        [PURPOSE] = ISA_PURPOSES(WORD),       [SPREAD] = ISA_SPREADS(WORD),
    };
#undef WORD
    long place = 1;

    for (const char *word = lists[kind]; *word; word = strchr(word, ' ') + 1, place++)
        if (take(in, intern(word, strcspn(word, " "))))
            return place;
    fail(in, "expected a value that property.h lists for this property");
}

static const expr *read_flags(cursor *in, value_kind kind)
{
    long flags = 0;

    do
        flags |= 1L << (read_listed_word(in, kind) - 1);
    while (take_adjacent(in, '|'));
    return number(flags);
}

static const expr *read_operand_name(cursor *in, const form *scope)
{
    const char *name = read_word(in);

    return contains(scope->operand_names, name) ? number((long)add_string(name))
                                                : absent(in, scope, name);
}

static const expr *read_value(cursor *in, const form *scope, value_kind kind)
{
    switch (kind) {
    case OUTCOMES:
        return read_flags(in, kind);
    case FLAG:
        return number(1);
    case NUMBER:
        return read_expression(in, scope);
    case BYTES:
        return take(in, "unknown") ? number(0) : read_expression(in, scope);
    case SPACE:
        return read_space(in, scope);
    case OPERAND:
        return read_operand_name(in, scope);
    default:
        return number(read_listed_word(in, kind));
    }
}

setting read_setting(cursor *in, const form *scope, bool is_of_operand)
{
    static const struct {
        const char *name;
        value_kind kind;
        bool is_of_operand;
    } properties[] = {
#define OF_SPELLING(name, kind) [ISA_PROPERTY_##name] = {#name, kind, false},
#define OF_OPERAND(name, kind) [ISA_PROPERTY_##name] = {#name, kind, true},
        ISA_SPELLING_PROPERTIES(OF_SPELLING) ISA_OPERAND_PROPERTIES(OF_OPERAND)
#undef OF_SPELLING
#undef OF_OPERAND
    };

    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        if (properties[i].is_of_operand != is_of_operand || !take(in, properties[i].name))
            continue;

        const expr *value = read_value(in, scope, properties[i].kind);

        if (is_per_use(value))
            fail(in, "the value of a property can depend on modifiers only");
        return (setting){(isa_property)i, value};
    }
    fail(in, "expected a property of %s", is_of_operand ? "an operand" : "a spelling");
}
