#include "tools/ptx-run/supervise.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/common/array.h"

enum {
    SIGNALS,
    LISTENER,
    GDB,
    FIRST_CLIENT,
    SIGNALLED = 128
};

typedef struct supervisor {
    const run_settings *settings;
    reporter *report;
    profile *counts;
    gdb_relay *relay;
    pid_t child;
    bool is_killed; /* at gdb's wish */
    struct pollfd *watched;
    size_t watched_count;
} supervisor;

static int must(int result, const char *action)
{
    if (result < 0) {
        cli_error(stderr, "cannot %s: %s", action, strerror(errno));
        exit(EXIT_TROUBLE);
    }
    return result;
}

static void watch(supervisor *self, int file)
{
    ARRAY_PUSH(self->watched, self->watched_count, (struct pollfd){file, POLLIN, 0});
}

static void welcome(supervisor *self)
{
    const int client = channel_accept(self->watched[LISTENER].fd);

    if (client < 0)
        return;
    channel_send(client, MESSAGE_SETTINGS, self->settings, sizeof *self->settings);
    watch(self, client);
}

static void serve(supervisor *self, size_t index)
{
    const int client = self->watched[index].fd;
    message sent;

    if (!channel_receive(client, &sent)) {
        relay_forget(self->relay, client);
        close(client);
        self->watched[index] = self->watched[--self->watched_count];
        return;
    }
    profile_take(self->counts, &sent);
    if (sent.kind == MESSAGE_GDB)
        relay_serve(self->relay, client, &sent);
    else
        channel_send(client, MESSAGE_ANSWER, &(bool){reporter_take(self->report, &sent)}, 1);
    free(sent.bytes);
}

/* Whether the child has ended. A signal from the terminal has reached it already. */
static bool take_signal(const supervisor *self, int *status)
{
    struct signalfd_siginfo came;

    if (read(self->watched[SIGNALS].fd, &came, sizeof came) == sizeof came &&
        came.ssi_signo != SIGCHLD && came.ssi_code != SI_KERNEL)
        kill(self->child, (int)came.ssi_signo);
    return waitpid(self->child, status, WNOHANG) == self->child;
}

static int serve_until_the_end(supervisor *self)
{
    for (int status;;) {
        self->watched[GDB].fd = relay_descriptor(self->relay);
        if (poll(self->watched, self->watched_count, relay_timeout(self->relay)) < 0) {
            must(errno == EINTR ? 0 : -1, "wait for the program");
            continue;
        }
        for (size_t i = self->watched_count; i-- > FIRST_CLIENT;) {
            if (self->watched[i].revents)
                serve(self, i);
        }
        if (!relay_attend(self->relay, self->watched[GDB].revents != 0) && !self->is_killed)
            self->is_killed = kill(self->child, SIGKILL) == 0;
        if (self->watched[LISTENER].revents)
            welcome(self);
        if (self->watched[SIGNALS].revents && take_signal(self, &status))
            return status;
    }
}

int supervise(child_fn *run, const void *context, const run_settings *settings, reporter *report,
              profile *counts, gdb_relay *relay)
{
    static const int taken[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    supervisor self = {.settings = settings, .report = report, .counts = counts, .relay = relay};
    sigset_t blocked, earlier;
    char *name;

    sigemptyset(&blocked);
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        sigaddset(&blocked, taken[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &blocked, &earlier);
    watch(&self, must(signalfd(-1, &blocked, SFD_CLOEXEC), "watch for signals"));
    watch(&self, must(channel_listen(&name), "open a local socket"));
    watch(&self, -1);
    must(setenv(CHANNEL_VARIABLE, name, true), "set a variable");
    free(name);

    self.child = must(fork(), "start a process");
    if (self.child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &earlier, NULL);
        exit(run(context));
    }

    const int status = serve_until_the_end(&self);

    self.watched[GDB] = self.watched[--self.watched_count];
    for (size_t i = 0; i < self.watched_count; i++)
        close(self.watched[i].fd);
    free(self.watched);
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    reporter_clear_progress(report);
    if (WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGPIPE && !self.is_killed)
        cli_error(stderr, "the program was ended by a signal: %s", strsignal(WTERMSIG(status)));
    return SIGNALLED + WTERMSIG(status);
}
