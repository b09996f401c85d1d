#include "tools/ptx-inspect/limit.h"

#include <stdlib.h>
#include <string.h>

enum {
    PERCENT_DECIMALS = 2,
    WHOLE = 10000 /* 100%, in hundredths */
};

static const ptx_counter *counter_named(const char *text, size_t length)
{
    char *name = cli_allocated(strndup(text, length));
    const ptx_counter *counter = ptx_counter_find(name), *near = ptx_counter_nearest(name);

    free(name);
    if (counter)
        return counter;
    if (near)
        cli_usage_error("unknown counter '%.*s'; did you mean '%s'?", (int)length, text,
                        ptx_counter_name(near));
    cli_usage_error("unknown counter '%.*s'; 'ptx-inspect counters' lists them", (int)length, text);
}

/* a * b + c, or UINT64_MAX if that is more. */
static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t result;

    return __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)
               ? UINT64_MAX
               : result;
}

static size_t read_digits(const char **text, uint64_t *number)
{
    const size_t count = strspn(*text, "0123456789");

    for (size_t index = 0; index < count; index++)
        *number = multiply_add(*number, 10, (uint64_t)(*(*text)++ - '0'));
    return count;
}

/* Reads what may follow the whole part of a percentage, and scales `amount` to hundredths. */
static bool read_percent(const char *text, uint64_t *amount)
{
    size_t decimals = 0;

    if (*text == '.') {
        text++;
        decimals = read_digits(&text, amount);
    }
    for (; decimals < PERCENT_DECIMALS; decimals++)
        *amount = multiply_add(*amount, 10, 0);
    return decimals == PERCENT_DECIMALS && strcmp(text, "%") == 0;
}

limit limit_parse(const char *text)
{
    const char *rest = strchr(text, '=');

    if (rest) {
        limit rule = {text, counter_named(text, (size_t)(rest - text)), LIMIT_VALUE, 0};

        if (*++rest == '+') {
            rest++;
            rule.kind = strchr(rest, '%') ? LIMIT_PERCENT : LIMIT_GROWTH;
        }
        if (read_digits(&rest, &rule.amount) > 0 &&
            (rule.kind == LIMIT_PERCENT ? read_percent(rest, &rule.amount) : *rest == '\0'))
            return rule;
    }
    cli_usage_error("--limit takes COUNTER=N, COUNTER=+N or COUNTER=+P%%, not '%s'", text);
}

uint64_t limit_ceiling(const limit *rule, uint64_t before)
{
    if (rule->kind == LIMIT_VALUE)
        return rule->amount;
    if (rule->kind == LIMIT_GROWTH)
        return multiply_add(1, before, rule->amount);
    return multiply_add(1, before, multiply_add(before, rule->amount, 0) / WHOLE);
}
