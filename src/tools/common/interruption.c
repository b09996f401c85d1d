#include "tools/common/interruption.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    SIGNALLED_STATUS = 128 /* plus the signal's number, as shells report it */
};

/* Each side writes its own variable before it reads the other's, so one of them sees both. */
static atomic_int waiting_signal, deferring_threads;

static _Noreturn void end_with(int number)
{
    signal(number, SIG_DFL);
    raise(number);
    /* The first process of a container survives that. */
    _exit(SIGNALLED_STATUS + number);
}

static void note_signal(int number)
{
    waiting_signal = number;
    if (deferring_threads == 0)
        end_with(number);
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_NODEFER}, old;

    sigemptyset(&action.sa_mask);
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        if (sigaction(numbers[index], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[index], &action, NULL);
    }
}

void interruption_defer(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, catch_signals);
    deferring_threads++;
    if (interruption_is_waiting())
        interruption_allow();
}

void interruption_allow(void)
{
    if (--deferring_threads == 0 && interruption_is_waiting())
        end_with(waiting_signal);
    while (interruption_is_waiting())
        pause();
}

bool interruption_is_waiting(void)
{
    return waiting_signal != 0;
}
