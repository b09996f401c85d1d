#include "isa/gate.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool range_has_target(const isa_range *range, isa_target target)
{
    for (size_t i = 0; i < ISA_RANGE_TARGETS && range->targets[i].number; i++)
        if (isa_target_includes(target, range->targets[i]))
            return true;
    return range->targets[0].number == 0;
}

static bool range_has(const isa_range *range, isa_header header)
{
    /* ptxas takes 5.1, which no manual describes, as another name for 6.0. */
    const isa_version version =
        header.version == ISA_VERSION(5, 1) ? ISA_VERSION(6, 0) : header.version;

    return version >= range->since && range_has_target(range, header.target);
}

static size_t range_count(const isa_gate *gate)
{
    size_t count = 1;

    while (count < ISA_GATE_RANGES && gate->ranges[count].since)
        count++;
    return count;
}

static bool is_removed(const isa_gate *gate, isa_header header)
{
    return gate->removed.since && range_has(&gate->removed, header);
}

bool isa_gate_allows(const isa_gate *gate, isa_header header)
{
    if (is_removed(gate, header))
        return false;
    for (size_t i = 0; i < range_count(gate); i++)
        if (range_has(&gate->ranges[i], header))
            return true;
    return false;
}

__attribute__((format(printf, 2, 3))) static void say(isa_gate_words *words, const char *format,
                                                      ...)
{
    size_t used = strlen(words->text);
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(words->text + used, sizeof words->text - used, format, arguments);
    va_end(arguments);
}

static void say_version(isa_gate_words *words, const char *before, isa_version version,
                        const char *after)
{
    say(words, "%s%u.%u%s", before, ISA_VERSION_MAJOR(version), ISA_VERSION_MINOR(version), after);
}

/* Names every target of a set, since few readers know which ones "sm_100f" stands for. */
static void say_targets(isa_gate_words *words, const isa_range *range)
{
    size_t left = 0;

    if (range->targets[0].kind == ISA_BASELINE && range->targets[1].number == 0) {
        say(words, "%s or higher", isa_target_spell(range->targets[0]).text);
        return;
    }
    for (size_t i = 0; i < isa_target_count(); i++)
        left += range_has_target(range, isa_target_at(i));
    for (size_t i = 0; i < isa_target_count(); i++) {
        if (!range_has_target(range, isa_target_at(i)))
            continue;
        say(words, "%s", isa_target_spell(isa_target_at(i)).text);
        if (--left > 0)
            say(words, left > 1 ? ", " : " or ");
    }
}

static void say_range(isa_gate_words *words, const isa_range *range)
{
    bool has_targets = range->targets[0].number != 0;

    if (range->since)
        say_version(words, "PTX ISA ", range->since, has_targets ? " or later and " : " or later");
    if (has_targets)
        say_targets(words, range);
    else if (!range->since)
        say(words, "any version and target");
}

static void say_removal(isa_gate_words *words, const isa_range *removed)
{
    say_version(words, "removed in PTX ISA ", removed->since, "");
    if (removed->targets[0].number) {
        say(words, " for ");
        say_targets(words, removed);
    }
}

isa_gate_words isa_gate_describe(const isa_gate *gate)
{
    isa_gate_words words = {""};

    for (size_t i = 0; i < range_count(gate); i++) {
        if (i > 0)
            say(&words, ", or ");
        say_range(&words, &gate->ranges[i]);
    }
    if (gate->removed.since) {
        say(&words, "; ");
        say_removal(&words, &gate->removed);
    }
    return words;
}

/* The range that takes the least to reach: one with the target, else one with the version. */
static const isa_range *nearest_range(const isa_gate *gate, isa_header header)
{
    const isa_range *nearest = &gate->ranges[0];

    for (size_t i = 0; i < range_count(gate); i++) {
        if (range_has_target(&gate->ranges[i], header.target))
            return &gate->ranges[i];
        if (header.version >= gate->ranges[i].since)
            nearest = &gate->ranges[i];
    }
    return nearest;
}

isa_gate_words isa_gate_explain(const isa_gate *gate, isa_header header)
{
    isa_gate_words words = {""};
    isa_range lacking = *nearest_range(gate, header);

    if (is_removed(gate, header)) {
        say(&words, "was ");
        say_removal(&words, &gate->removed);
        return words;
    }
    if (header.version >= lacking.since)
        lacking.since = 0;
    if (range_has_target(&lacking, header.target))
        lacking.targets[0].number = 0;
    say(&words, "requires ");
    say_range(&words, &lacking);
    say(&words, ", but the module has ");
    if (lacking.since)
        say_version(&words, ".version ", header.version, lacking.targets[0].number ? " and " : "");
    if (lacking.targets[0].number)
        say(&words, ".target %s", isa_target_spell(header.target).text);
    return words;
}
