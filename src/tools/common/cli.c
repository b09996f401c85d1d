#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for vasprintf() */
#include "tools/common/cli.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_MESSAGE = 8192,
    MAX_SHOWN_DIAGNOSTICS = 20
};

static void __attribute__((format(printf, 2, 0)))
write_error(FILE *stream, const char *format, va_list arguments)
{
    char message[MAX_MESSAGE];

    vsnprintf(message, sizeof message, format, arguments);
    fprintf(stream, "%s: ", tool_name);
    cli_write_escaped(stream, message);
    fputc('\n', stream);
}

void cli_error(FILE *stream, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_error(stream, format, arguments);
    va_end(arguments);
}

void cli_usage_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_error(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", tool_name);
    exit(EXIT_TROUBLE);
}

exit_status cli_status(FILE *stream, const char *path, ptx_status status)
{
    if (status == PTX_OK)
        return EXIT_CLEAN;
    if (status != PTX_ERROR_WRITE)
        cli_error(stream, "%s: %s%s", path, ptx_status_message(status),
                  status == PTX_ERROR_LIMIT ? "; limits.md in the manual lists them" : "");
    return status == PTX_ERROR_MEMORY || status == PTX_ERROR_WRITE ? EXIT_TROUBLE : EXIT_FAULT;
}

void cli_out_of_memory(void)
{
    cli_error(stderr, "%s", ptx_status_message(PTX_ERROR_MEMORY));
    exit(EXIT_TROUBLE);
}

bool cli_succeeded(ptx_status status)
{
    if (status == PTX_ERROR_MEMORY)
        cli_out_of_memory();
    return status == PTX_OK;
}

void *cli_allocated(void *block)
{
    if (!block)
        cli_out_of_memory();
    return block;
}

char *cli_real_path(const char *path)
{
    char *real = realpath(path, NULL);

    if (!real && errno == ENOMEM)
        cli_out_of_memory();
    return real;
}

char *cli_format(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return cli_allocated(length < 0 ? NULL : text);
}

bool cli_has_color(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(fileno(stream));
}

bool cli_write(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

void cli_write_escaped(FILE *stream, const char *text)
{
    ptx_print_escaped(text, strlen(text), cli_write, stream);
}

void cli_show_diagnostics(FILE *stream, const char *path, const ptx_diagnostics *list)
{
    const ptx_render_options options = {
        .size = sizeof options, .path = path, .color = cli_has_color(stderr)};
    const size_t kept = ptx_diagnostics_count(list);
    const size_t shown = kept < MAX_SHOWN_DIAGNOSTICS ? kept : MAX_SHOWN_DIAGNOSTICS;
    const size_t rest = kept - shown + ptx_diagnostics_dropped_count(list);

    for (size_t index = 0; index < shown; index++)
        ptx_diagnostic_render(ptx_diagnostics_at(list, index), &options, cli_write, stream);
    if (rest > 0)
        cli_error(stream, "%s: %zu more not shown", path, rest);
}

int cli_finish(exit_status status)
{
    const bool failed_earlier = ferror(stdout);

    if (fflush(stdout) == 0 && !failed_earlier)
        return (int)status;
    cli_error(stderr, "cannot write to standard output: %s", strerror(errno));
    return EXIT_TROUBLE;
}
