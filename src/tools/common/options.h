/* A tool states each option once, in a table. Parsing and --help come from that table, and the man
 * page and the shells' completions from --help. */
#ifndef TOOLS_OPTIONS_H
#define TOOLS_OPTIONS_H

#include <getopt.h>

#include "tools/common/cli.h"

enum {
    CLI_FIRST_OPTION = 256 /* the ids of options with no short form count from here */
};

/* An option or, if it has no name, a heading over the rows that follow. */
typedef struct cli_option {
    int id; /* a letter is also the short form */
    const char *name;
    const char *value;    /* "=FILE", or "[=WHICH]" if it may be left out; NULL if it takes none */
    const char *help;     /* in lower case, with no full stop */
    const char *commands; /* of a heading: a text that names those that take its options, or NULL */
} cli_option;

/* clang-format off */
#define CLI_OPTION(id, name, value, help) {id, name, value, help, NULL}
#define CLI_HEADING(text) {.help = (text)}
#define CLI_FOR(names) {.help = "For " names, .commands = (names)}
/* clang-format on */

typedef struct cli_usage {
    const char *before, *after; /* the text of --help around the options */
    const cli_option *options;  /* up to a zeroed row. --help and --version join the last ones. */
    bool ends_at_first_operand; /* else options and operands may be mixed */
} cli_usage;

/* Each tool defines this. */
extern const cli_usage tool_usage;

/* The id of the next option, with its value in `optarg`. After the last it gives -1, and the
 * operands start at `optind`. It deals with --help, --version and mistakes itself, by exiting. */
int cli_next_option(int argc, char **argv);

/* Exits if an option was given that is for other commands. */
void cli_check_command(const char *command);

/* The value of the latest option, as a whole number from `least` to `most`. Exits on a mistake. */
uint64_t cli_option_number(uint64_t least, uint64_t most);

/* Its index among `choices`, which end with NULL. Exits on a mistake. */
size_t cli_option_choice(const char *const *choices);

#endif
