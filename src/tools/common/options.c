#include "tools/common/options.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/text_stream.h"

enum {
    MAX_ROWS = 64,
    VERSION_OPTION = 1 << 16,
    HELP_COLUMN = 29,
    HELP_WIDTH = 80
};

static const cli_option standard_options[] = {
    CLI_OPTION('h', "help", NULL, "show this help"),
    CLI_OPTION(VERSION_OPTION, "version", NULL, "show the version"),
    {0}};

/* Like getopt's own state, these are about the one command line of the process. */
static bool is_given[MAX_ROWS];
static const cli_option *latest;

/* `row` points to each row of a table. */
#define FOR_EACH_ROW(row, table) for (const cli_option *(row) = (table); (row)->help; (row)++)

static void write_option_help(const cli_option *option)
{
    int column = option->id < CLI_FIRST_OPTION ? printf("  -%c, ", option->id) : printf("      ");

    column += printf("--%s%s ", option->name, option->value ? option->value : "");
    for (const char *word = option->help; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");

        if (column + 1 + length > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
    }
    putchar('\n');
}

static void write_help(void)
{
    fputs(tool_usage.before, stdout);
    FOR_EACH_ROW(row, tool_usage.options) {
        if (!row->name || row == tool_usage.options)
            putchar('\n');
        if (row->name)
            write_option_help(row);
        else
            printf("%s:\n", row->help);
    }
    FOR_EACH_ROW(row, standard_options)
        write_option_help(row);
    printf("\n%s", tool_usage.after);
}

/* The tables that getopt_long() takes. */
typedef struct getopt_tables {
    struct option names[MAX_ROWS];
    char letters[3 * MAX_ROWS];
    size_t name_count;
} getopt_tables;

static void add_options(getopt_tables *tables, const cli_option *options)
{
    static const char *const marks[] = {
        [no_argument] = "", [required_argument] = ":", [optional_argument] = "::"};

    FOR_EACH_ROW(row, options) {
        int argument = row->value ? required_argument : no_argument;
        const size_t used = strlen(tables->letters);

        if (row->value && row->value[0] == '[')
            argument = optional_argument;
        if (row->name)
            tables->names[tables->name_count++] =
                (struct option){row->name, argument, NULL, row->id};
        if (row->name && row->id < CLI_FIRST_OPTION)
            snprintf(tables->letters + used, sizeof tables->letters - used, "%c%s", row->id,
                     marks[argument]);
    }
}

int cli_next_option(int argc, char **argv)
{
    getopt_tables tables = {0};

    /* Past a file size limit, a write should fail like any other, and not end the process. */
    signal(SIGXFSZ, SIG_IGN);
    snprintf(tables.letters, sizeof tables.letters, tool_usage.ends_at_first_operand ? "+:" : ":");
    add_options(&tables, tool_usage.options);
    add_options(&tables, standard_options);

    const int id = getopt_long(argc, argv, tables.letters, tables.names, NULL);

    switch (id) {
    case 'h':
        write_help();
        exit(cli_finish(EXIT_CLEAN));
    case VERSION_OPTION:
        printf("%s %s\n", tool_name, ptx_library_version());
        exit(cli_finish(EXIT_CLEAN));
    case ':':
        cli_usage_error("option '%s' needs a value", argv[optind - 1]);
    case '?':
        if (optopt != 0 && strncmp(argv[optind - 1], "--", 2) != 0)
            cli_usage_error("unknown option '-%c'", optopt);
        cli_usage_error(optopt ? "option '%s' takes no value" : "unknown option '%s'",
                        argv[optind - 1]);
    default:
        break;
    }
    FOR_EACH_ROW(row, tool_usage.options) {
        if (row->id == id) {
            is_given[row - tool_usage.options] = true;
            latest = row;
        }
    }
    return id;
}

static bool has_word(const char *text, const char *word)
{
    for (size_t length; *text; text += length + strspn(text + length, ", ")) {
        length = strcspn(text, ", ");
        if (length == strlen(word) && strncmp(text, word, length) == 0)
            return true;
    }
    return false;
}

void cli_check_command(const char *command)
{
    const char *takers = NULL;

    FOR_EACH_ROW(row, tool_usage.options) {
        if (!row->name)
            takers = row->commands;
        else if (is_given[row - tool_usage.options] && takers && !has_word(takers, command))
            cli_usage_error("%s does not take --%s", command, row->name);
    }
}

uint64_t cli_option_number(uint64_t least, uint64_t most)
{
    const bool hexadecimal = optarg[0] == '0' && (optarg[1] == 'x' || optarg[1] == 'X');
    char *end;

    errno = 0;
    const uint64_t value = strtoull(optarg, &end, hexadecimal ? 16 : 10);
    if (optarg[0] < '0' || optarg[0] > '9' || *end != '\0' || errno || value < least ||
        value > most)
        cli_usage_error("--%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                        latest->name, least, most, optarg);
    return value;
}

size_t cli_option_choice(const char *const *choices)
{
    text_stream list;

    for (size_t index = 0; choices[index]; index++) {
        if (strcmp(choices[index], optarg) == 0)
            return index;
    }
    fputs(choices[0], text_stream_open(&list));
    for (size_t index = 1; choices[index]; index++)
        fprintf(list.file, "%s%s", choices[index + 1] ? ", " : " or ", choices[index]);
    cli_usage_error("--%s takes %s, not '%s'", latest->name, text_stream_close(&list), optarg);
}
