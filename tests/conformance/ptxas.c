#include "conformance.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    OLDEST_ARCHITECTURE = 75,
    MAX_LINE = 1024
};

static _Noreturn void give_up(const char *what, const char *detail)
{
    (void)fprintf(stderr, "conformance: %s%s\n", what, detail);
    exit(2);
}

/* ptxas reads older targets than it compiles for, and knows sm_101 only by its new name. */
static char *architecture_option(arena *memory, isa_target target, bool generates_code)
{
    if (target.number < OLDEST_ARCHITECTURE)
        target.number = OLDEST_ARCHITECTURE;
    if (target.number == 101)
        target.number = 110;
    return arena_format(memory, "-arch=%s%s", generates_code ? "sm" : "compute",
                        strchr(isa_target_spell(target).text, '_'));
}

/* Returns the wait status. What ptxas says is left in `log`. */
static int run(arena *memory, const char *stand_in, char *architecture, const char *text, FILE *log)
{
    char *path = arena_format(memory, "%s/conformance-XXXXXX", P_tmpdir);
    const int file = mkstemp(path);
    char *program = arena_format(memory, "%s", stand_in ? stand_in : "ptxas");
    char *arguments[] = {program,
                         (char[]){"-c"},
                         architecture,
                         path,
                         stand_in ? NULL : (char[]){"-o"},
                         (char[]){"/dev/null"},
                         NULL};
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;

    if (file < 0 || write(file, text, strlen(text)) != (ssize_t)strlen(text) || close(file) != 0)
        give_up("cannot write ", path);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);

    const bool has_run = posix_spawnp(&child, program, &actions, NULL, arguments, environ) == 0 &&
                         waitpid(child, &status, 0) == child;

    posix_spawn_file_actions_destroy(&actions);
    unlink(path);
    if (!has_run || fseek(log, 0, SEEK_SET) != 0)
        give_up("cannot run ", program);
    return status;
}

/* Returns how many samples ptxas has judged: it stops at a fatal error, and may stop at none that
 * names a line. */
static size_t read_log(arena *memory, FILE *log, size_t first_line, sample *samples, size_t count)
{
    char text[MAX_LINE];
    size_t judged = 0;

    while (fgets(text, sizeof text, log)) {
        const char *place = strstr(text, ", line ");
        const bool is_fatal = strstr(text, "; fatal") != NULL;

        /* An error inside its own expansion of an instruction does not say which one. */
        if (strncmp(text, "ptxas <", strlen("ptxas <")) == 0)
            return 0;
        if (!place || (!is_fatal && !strstr(text, "; error")))
            continue;

        const size_t line = strtoul(place + strlen(", line "), NULL, 10);
        const char *message = strchr(place, ':') + 2;

        if (line < first_line)
            give_up("ptxas rejects the lines around the samples: ", text);
        if (line - first_line >= count)
            continue;
        if (!samples[line - first_line].ptxas_error)
            samples[line - first_line].ptxas_error =
                arena_string(memory, message, strcspn(message, "\n"));
        judged = is_fatal ? line - first_line + 1 : count;
    }
    return judged;
}

static size_t ask_once(arena *memory, const char *stand_in, setting where, sample *samples,
                       size_t count, bool generates_code)
{
    size_t first_line = 0;
    const char *text = module_text(memory, where, samples, count, &first_line);
    FILE *log = tmpfile();

    if (!log)
        give_up("cannot make a temporary file", "");
    for (size_t i = 0; i < count; i++)
        samples[i].ptxas_error = NULL;

    const int status = run(
        memory, stand_in,
        architecture_option(memory, where.header.target, generates_code || stand_in), text, log);
    const size_t judged = read_log(memory, log, first_line, samples, count);

    (void)fclose(log);
    if (status == 0)
        return count;
    if (count == 1 && !samples->ptxas_error)
        samples->ptxas_error = WIFSIGNALED(status) ? "(crash)" : "(an error without a line)";
    if (count == 1)
        return 1;
    return WIFSIGNALED(status) ? 0 : judged;
}

void ask_ptxas(arena *memory, const char *stand_in, setting where, sample *samples, size_t count,
               bool generates_code)
{
    size_t step = count;

    while (count > 0) {
        const size_t asked = step < count ? step : count;
        const size_t judged = ask_once(memory, stand_in, where, samples, asked, generates_code);

        /* When it dies without saying where, halve the way to the culprit. */
        step = judged ? 2 * asked : asked / 2;
        samples += judged;
        count -= judged;
    }
}
