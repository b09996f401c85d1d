/* Usage: typing FILE
 * Times a key press in ptx-lsp, from the change to its findings, beside a run of ptx-lint. */
#include <err.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "measure.h"

enum {
    ROUNDS = 9
};

typedef struct server {
    pid_t process;
    FILE *to, *from;
} server;

static server start(void)
{
    int down[2], up[2];
    const pid_t process = pipe(down) == 0 && pipe(up) == 0 ? fork() : -1;

    if (process < 0)
        err(EXIT_FAILURE, "cannot start ptx-lsp");
    if (process == 0) {
        dup2(down[0], STDIN_FILENO);
        dup2(up[1], STDOUT_FILENO);
        close(down[1]);
        execlp("ptx-lsp", "ptx-lsp", (char *)NULL);
        _exit(NOT_FOUND);
    }
    close(down[0]);
    close(up[1]);
    return (server){process, fdopen(down[1], "w"), fdopen(up[0], "r")};
}

/* Sends a message, and waits for the one that it brings. `id` is NULL for a notification. */
static void exchange(const server *lsp, const char *id, const char *method, json_t *params)
{
    json_t *message =
        json_pack("{ss ss* ss so}", "jsonrpc", "2.0", "id", id, "method", method, "params", params);
    char *body = json_dumps(message, 0), header[64];

    if (!body)
        errx(EXIT_FAILURE, "the file is not UTF-8");
    fprintf(lsp->to, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    fflush(lsp->to);
    free(body);
    json_decref(message);
    if (!fgets(header, sizeof header, lsp->from))
        errx(EXIT_FAILURE, "ptx-lsp does not answer");
    for (long left = strtol(header + strcspn(header, " "), NULL, 10) + 2; left > 0; left--)
        fgetc(lsp->from);
}

static json_t *text_of(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct stat status;
    char *bytes =
        file && fstat(fileno(file), &status) == 0 ? malloc((size_t)status.st_size + 1) : NULL;

    if (!bytes)
        err(EXIT_FAILURE, "cannot read %s", path);

    json_t *text = json_stringn(bytes, fread(bytes, 1, (size_t)status.st_size, file));

    free(bytes);
    fclose(file);
    return text;
}

static double cpu_seconds_of(pid_t process)
{
    clockid_t clock;
    struct timespec used;

    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        errx(EXIT_FAILURE, "cannot read the clock of ptx-lsp");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EXIT_FAILURE, "usage: typing FILE");

    const server lsp = start();
    double linting = 0;

    exchange(&lsp, "start", "initialize", json_object());
    exchange(&lsp, NULL, "textDocument/didOpen",
             json_pack("{s{ss so}}", "textDocument", "uri", "untitled:", "text", text_of(argv[1])));

    const double before = cpu_seconds_of(lsp.process);

    for (int round = 1; round <= ROUNDS; round++) {
        command lint = {.words = {"ptx-lint", argv[1]}};
        json_t *place = json_pack("{si si}", "line", round, "character", 0);

        exchange(&lsp, NULL, "textDocument/didChange",
                 json_pack("{s{ss si} s[{s{sO so} ss}]}", "textDocument", "uri",
                           "untitled:", "version", round, "contentChanges", "range", "start", place,
                           "end", place, "text", " "));
        measure(&lint, 1, 1);
        if (lint.status != 0)
            errx(EXIT_FAILURE, "ptx-lint ends with status %d", lint.status);
        linting += lint.cpu_seconds;
    }

    const double typing = cpu_seconds_of(lsp.process) - before;

    printf("\nA key press in %s: %.1f CPU ms, or %.2f runs of ptx-lint (the mean of %d)\n", argv[1],
           typing * 1e3 / ROUNDS, typing / linting, ROUNDS);
    fclose(lsp.to);
    fclose(lsp.from);
    waitpid(lsp.process, NULL, 0);
    return EXIT_SUCCESS;
}
