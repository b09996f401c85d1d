#include "tools/ptx-run/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/cli.h"

enum {
    CANNOT_RUN = 126,
    NOT_FOUND = 127
};

/* The build tree, and a prefix wherever it is moved, have them at one place from the tool. */
static char *find_stand_ins(void)
{
    char *self = cli_real_path("/proc/self/exe");
    const int length = self ? (int)(strrchr(self, '/') - self) : 0;
    char *wanted = cli_format("%.*s/../lib/ptx-run", length, self ? self : "");
    char *folder = cli_real_path(wanted);

    if (!folder)
        cli_error(stderr, "cannot find the stand-ins for CUDA in %s: %s", wanted, strerror(errno));
    free(wanted);
    free(self);
    return folder;
}

static void put_first(const char *variable, const char *folder, const char *name)
{
    const char *rest = getenv(variable);
    char *list = cli_format("%s%s%s%s", folder, name, rest && *rest ? ":" : "", rest ? rest : "");

    cli_allocated(setenv(variable, list, true) == 0 ? list : NULL);
    free(list);
}

int become_program(char *const *command)
{
    char *folder = find_stand_ins();

    if (!folder)
        return EXIT_TROUBLE;
    if (strpbrk(folder, ":;")) {
        cli_error(stderr, "the dynamic loader cannot use a path with ':' or ';': %s", folder);
        free(folder);
        return EXIT_TROUBLE;
    }
    /* Clients that link code of their own at run time look for the driver in LD_LIBRARY_PATH. */
    put_first("LD_LIBRARY_PATH", folder, "");
    put_first("LD_AUDIT", folder, "/libredirect.so");
    free(folder);
    execvp(command[0], command);

    const int error = errno;
    const bool is_here =
        error == ENOENT && !strchr(command[0], '/') && access(command[0], F_OK) == 0;

    cli_error(stderr, "cannot run %s: %s%s", command[0], strerror(error),
              is_here ? "; for the one in this folder, put ./ before its name" : "");
    return error == ENOENT ? NOT_FOUND : CANNOT_RUN;
}
