/* Runs a fuzz target on each file once, so that any compiler can replay the seeds. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz.h"

enum {
    TIME_LIMIT_SECONDS = 60
};

/* The buffer has the exact size, so that a sanitizer sees any read past its end. */
static void replay(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct stat status;

    if (!file || fstat(fileno(file), &status) != 0)
        err(EXIT_FAILURE, "cannot read %s", path);
    const size_t size = (size_t)status.st_size;
    uint8_t *data = malloc(size > 0 ? size : 1);
    if (!data || fread(data, 1, size, file) != size)
        err(EXIT_FAILURE, "cannot read %s", path);
    fclose(file);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

static bool passes(const char *path)
{
    const pid_t child = fork();
    int ending;

    if (child == 0) {
        alarm(TIME_LIMIT_SECONDS);
        replay(path);
        exit(EXIT_SUCCESS);
    }
    return child > 0 && waitpid(child, &ending, 0) == child && ending == 0;
}

int main(int argc, char **argv)
{
    const char *const slash = strrchr(argv[0], '/');
    int failed = 0;

    for (int index = 1; index < argc; index++) {
        if (!passes(argv[index])) {
            fprintf(stderr, "FAIL %s %s\n", argv[0], argv[index]);
            failed++;
        }
    }
    printf("%s: %d passed, %d failed\n", slash ? slash + 1 : argv[0], argc - 1 - failed, failed);
    return argc > 1 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
