#include "tools/common/counts/limit.h"

#include <string.h>

#include "tools/common/counts/counter_set.h"
#include "tools/common/saved_text.h"

enum {
    PERCENT_DECIMALS = 2,
    WHOLE = 10000 /* 100%, in hundredths */
};

static const char blanks[] = " \t";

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

static bool read_amount(const char *text, limit *rule)
{
    if (strcmp(text, "any") == 0) {
        rule->kind = LIMIT_ANY;
        return true;
    }
    if (*text == '+')
        rule->kind = strchr(++text, '%') ? LIMIT_PERCENT : LIMIT_GROWTH;
    return read_digits(&text, &rule->amount) > 0 &&
           (rule->kind == LIMIT_PERCENT ? read_percent(text, &rule->amount) : *text == '\0');
}

static char *trimmed(char *text)
{
    size_t length = strlen(text += strspn(text, blanks));

    while (length > 0 && strchr(blanks, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

/* Ends `text` at its last `mark`, and returns what followed; NULL if it has none. */
static char *cut_at_last(char *text, char mark)
{
    char *found = strrchr(text, mark);

    if (!found)
        return NULL;
    *found = '\0';
    return trimmed(found + 1);
}

static size_t counter_named(const char *name, const limit *rule)
{
    const char *near = tool_counters.nearest(name);

    if (counter_index(name) < counter_count())
        return counter_index(name);
    if (near)
        cli_usage_error("%s: unknown counter '%s'; did you mean '%s'?", rule->name, name, near);
    cli_usage_error("%s: unknown counter '%s'; '%s' lists them", rule->name, name,
                    tool_counters.list_command);
}

/* It is read from its end, as a C++ name can hold both `:` and `=`. Takes over `name`. */
static limit *parse(const char *text, char *name, list *memory)
{
    limit *rule = list_add(memory, calloc(1, sizeof *rule));
    char *rest = list_add(memory, strdup(text));
    const char *amount = cut_at_last(rest, '='), *counter = cut_at_last(rest, ':');

    rule->name = list_add(memory, name);
    rule->pattern = counter ? trimmed(rest) : NULL;
    if (!amount || !read_amount(amount, rule) || (rule->kind == LIMIT_ANY && !rule->pattern))
        cli_usage_error("%s: expected [PATTERN:]COUNTER=N, =+N or =+P%%, or PATTERN:COUNTER=any",
                        name);
    rule->counter = counter_named(counter ? counter : trimmed(rest), rule);
    return rule;
}

/* A `#` inside a word is part of a name, as in `{lambda()#1}`. */
static char *without_comment(char *line)
{
    char *mark = strchr(line, '#');

    while (mark && mark > line && !strchr(blanks, mark[-1]))
        mark = strchr(mark + 1, '#');
    if (mark)
        *mark = '\0';
    return trimmed(line);
}

static void read_file(const gate_request *asked, const char *path, list *limits, list *memory)
{
    const size_t earlier_count = limits->count;
    input file;
    char *rest = saved_text_read(&file, path, asked->stdin_name, stderr);

    if (!rest)
        exit(EXIT_TROUBLE);
    list_add(memory, file.text);
    for (size_t number = 1; rest; number++) {
        const char *text = without_comment(saved_text_next_line(&rest));

        if (*text)
            list_add(limits,
                     parse(text, cli_format("'%s' at %s:%zu", text, file.name, number), memory));
    }
    if (limits->count == earlier_count)
        cli_usage_error("%s holds no limit", file.name);
}

void limits_read(const gate_request *asked, list *limits, list *memory)
{
    for (size_t index = 0; index < asked->limit_files.count; index++)
        read_file(asked, asked->limit_files.items[index], limits, memory);
    for (size_t index = 0; index < asked->limits.count; index++) {
        const char *text = asked->limits.items[index];

        list_add(limits, parse(text, cli_format("--limit=%s", text), memory));
    }
    for (size_t index = 0; index < limits->count; index++) {
        const limit *rule = limits->items[index];

        if (limits_growth(rule) && !asked->baseline)
            cli_usage_error("%s needs --baseline", rule->name);
    }
}

uint64_t limit_ceiling(const limit *rule, uint64_t before)
{
    if (rule->kind == LIMIT_VALUE)
        return rule->amount;
    if (rule->kind == LIMIT_GROWTH)
        return multiply_add(1, before, rule->amount);
    return multiply_add(1, before, multiply_add(before, rule->amount, 0) / WHOLE);
}
