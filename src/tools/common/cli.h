/* What every tool does the same way: messages and exit status. */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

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

/* Each tool defines this. */
extern const char tool_name[];

/* Writes "tool: message", with control characters escaped. */
void cli_error(FILE *stream, const char *format, ...) CLI_PRINTF(2);

/* The same on standard error, with a pointer to --help. Exits with EXIT_TROUBLE. */
_Noreturn void cli_usage_error(const char *format, ...) CLI_PRINTF(1);

/* Reports a failed library call about `path`, and returns its exit status. A failed write is left
 * to cli_finish(). */
exit_status cli_status(FILE *stream, const char *path, ptx_status status);

/* Says so, and exits with EXIT_TROUBLE. */
_Noreturn void cli_out_of_memory(void);

/* Whether it is PTX_OK. Exits for PTX_ERROR_MEMORY, which must not pass for an answer. */
bool cli_succeeded(ptx_status status);

/* Returns `block`, and exits if it is NULL. */
void *cli_allocated(void *block);

/* realpath(), to free(). Exits when memory runs out, so NULL is about the path. */
char *cli_real_path(const char *path);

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
