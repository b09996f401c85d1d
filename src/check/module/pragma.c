/* The strings of `.pragma`: a word, perhaps a space, and an argument. */
#include "check/module/checks.h"
#include "support/suggest.h"

typedef enum argument_rule {
    NO_ARGUMENT,
    ANY_INTEGER,
    POSITIVE_INTEGER,
    INTEGER_OR_ALL
} argument_rule;

typedef struct pragma_row {
    char name[24];
    unsigned places; /* a bit for each pragma_place */
    argument_rule argument;
    isa_gate gate;
} pragma_row;

enum {
    IN_MODULE = 1 << PRAGMA_IN_MODULE,
    IN_BODY = 1 << PRAGMA_IN_BODY,
    ANYWHERE = IN_MODULE | 1 << PRAGMA_ON_KERNEL | IN_BODY
};

/* PTX ISA, "Descriptions of .pragma Strings". The last is not in it. */
static const pragma_row rows[] = {
    {"nounroll", ANYWHERE, NO_ARGUMENT, ISA_GATE(0, 0)},
    {"used_bytes_mask", IN_BODY, ANY_INTEGER, ISA_GATE(83, 50)},
    {"enable_smem_spilling", IN_BODY, NO_ARGUMENT, ISA_GATE(90, 75)},
    {"frequency", IN_BODY, POSITIVE_INTEGER, ISA_GATE(90, 0)},
    {"mma_throughput", IN_BODY, NO_ARGUMENT, ISA_GATE(93, 0)},
    {"abi_param_reg", IN_MODULE, INTEGER_OR_ALL, ISA_GATE(0, 0)},
};

/* As strtol() reads it, but without regard to the locale. */
static bool is_integer(const char *text, bool must_be_positive)
{
    text += strspn(text, " \t");
    if (must_be_positive && *text == '-')
        return false;
    text += *text == '-' || *text == '+';

    const bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *digits = is_hex         ? "0123456789abcdefABCDEF"
                         : *text == '0' ? "01234567"
                                        : "0123456789";

    text += is_hex ? 2 : 0;
    return *text != '\0' && text[strspn(text, digits)] == '\0' &&
           (!must_be_positive || text[strspn(text, "0")] != '\0');
}

static void check_argument(check_context *checker, ptx_node string, const pragma_row *row)
{
    const char *argument = text_of(checker, string) + strlen(row->name);

    if (row->argument == NO_ARGUMENT || is_integer(argument, row->argument == POSITIVE_INTEGER) ||
        (row->argument == INTEGER_OR_ALL && strcmp(argument, " all") == 0))
        return;
    check_error(checker, CODE_BAD_PRAGMA, string, "pragma '%s' must be followed by %s", row->name,
                row->argument == POSITIVE_INTEGER ? "a positive integer"
                : row->argument == ANY_INTEGER    ? "an integer"
                                                  : "an integer or 'all'");
}

/* ptxas rejects an unknown pragma of the module, and ignores one of a function. */
static void report_unknown(check_context *checker, ptx_node string, pragma_place place)
{
    const char *text = text_of(checker, string);
    suggestion search = suggestion_for(text, strcspn(text, " \t"));

    for (size_t i = 0; i < COUNT_OF(rows); i++)
        suggestion_offer(&search, rows[i].name);
    if (place == PRAGMA_IN_MODULE)
        check_error(checker, CODE_BAD_PRAGMA, string, "unknown pragma \"%s\"", text);
    else
        check_warning(checker, CODE_BAD_PRAGMA, string, "unknown pragma \"%s\" is ignored", text);
    check_suggest(checker, text, search.best);
}

static void check_pragma_string(check_context *checker, ptx_node string, pragma_place place)
{
    const char *text = text_of(checker, string);

    for (const pragma_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        const size_t length = row->argument == NO_ARGUMENT ? strlen(text) : strcspn(text, " \t");

        if (length != strlen(row->name) || strncmp(text, row->name, length) != 0)
            continue;
        if (!(row->places >> place & 1))
            check_error(checker, CODE_BAD_PRAGMA, string, "pragma '%s' must stand %s", row->name,
                        row->places == IN_BODY ? "in a function's body" : "outside functions");
        else if (check_require(checker, string, &row->gate, "pragma '%s'", row->name))
            check_argument(checker, string, row);
        return;
    }
    report_unknown(checker, string, place);
}

void check_pragma(check_context *checker, ptx_node pragma, pragma_place place)
{
    static const isa_gate gate = ISA_GATE(20, 0);

    if (!check_require(checker, pragma, &gate, "'.pragma'"))
        return;
    FOR_EACH_CHILD(string, checker->module, pragma) {
        if (check_string(checker, string))
            check_pragma_string(checker, string, place);
    }
}
