/* What every tool does the same way: options, messages and exit status. */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

#include <getopt.h>
#include <ptx/ptx.h>
#include <stdio.h>

#define CLI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* In rising order of gravity. */
typedef enum exit_status {
    EXIT_CLEAN = 0,
    EXIT_FAULT = 1,  /* a fault in the input, or a difference */
    EXIT_TROUBLE = 2 /* bad usage, or an I/O error */
} exit_status;

static inline exit_status worse(exit_status a, exit_status b)
{
    return a > b ? a : b;
}

/* Each tool defines these. */
extern const char tool_name[];
extern const char tool_help[];

enum {
    CLI_VERSION_OPTION = 256,
    CLI_FIRST_OPTION
};

/* Ends a tool's table of long options. Its own long-only options count from CLI_FIRST_OPTION. */
/* clang-format off */
#define CLI_STANDARD_OPTIONS                                                                       \
    {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, CLI_VERSION_OPTION}, {0}
/* clang-format on */

/* getopt_long() that itself deals with --help, --version and mistakes, by exiting. */
int cli_next_option(int argc, char **argv, const char *short_options, const struct option *options);

/* The value of an option that takes a whole number from `least` to `most`. Exits on a mistake. */
uint64_t cli_number(const char *option, const char *text, uint64_t least, uint64_t most);

/* Writes "tool: message", with control characters escaped. */
void cli_error(FILE *stream, const char *format, ...) CLI_PRINTF(2);

/* The same on standard error, with a pointer to --help. Exits with EXIT_TROUBLE. */
_Noreturn void cli_usage_error(const char *format, ...) CLI_PRINTF(1);

/* Reports a failed library call about `path`, and returns its exit status. A failed write is left
 * to cli_finish(). */
exit_status cli_status(FILE *stream, const char *path, ptx_status status);

/* Returns `block`, and exits if it is NULL. */
void *cli_allocated(void *block);

/* A formatted string, to free(). Exits when memory runs out. */
char *cli_format(const char *format, ...) CLI_PRINTF(1);

/* Whether output to standard output or standard error should have colour. */
bool cli_has_color(FILE *stream);

/* A ptx_write_fn whose context is a FILE. */
bool cli_write(void *stream, const char *bytes, size_t length);

/* Writes users' text so that a terminal shows it as text. */
void cli_write_escaped(FILE *stream, const char *text);

/* Renders the list for standard error, where `stream` must end up. It stops after 20. */
void cli_show_diagnostics(FILE *stream, const char *path, const ptx_diagnostics *list);

/* The status for main() to return: EXIT_TROUBLE if standard output could not be written. */
int cli_finish(exit_status status);

#endif
