#include "measure.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct samples {
    double cpu[MAX_ROUNDS], wall[MAX_ROUNDS];
} samples;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static _Noreturn void become(const command *job)
{
    const int nowhere = open("/dev/null", O_RDWR);
    const struct rlimit time_limit = {MAX_CPU_SECONDS, MAX_CPU_SECONDS};
    char *words[MAX_WORDS];

    setrlimit(RLIMIT_CPU, &time_limit);
    memcpy(words, job->words, sizeof words); /* execvp() takes them without const */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
    execvp(words[0], words);
    _exit(NOT_FOUND);
}

/* A child's peak memory starts at its parent's, so this program never holds an input. */
static void run_once(command *job, double *cpu, double *wall)
{
    const double start = now();
    const pid_t child = fork();
    struct rusage usage;
    int ending;

    if (child == 0)
        become(job);
    if (child < 0 || wait4(child, &ending, 0, &usage) < 0)
        err(EXIT_FAILURE, "cannot run %s", job->words[0]);
    *wall = now() - start;
    *cpu = seconds(usage.ru_utime) + seconds(usage.ru_stime);

    const int status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    const double peak = 1024.0 * (double)usage.ru_maxrss;
    job->status = status > job->status ? status : job->status;
    job->peak_bytes = peak > job->peak_bytes ? peak : job->peak_bytes;
}

static int compare_numbers(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

static double median(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return numbers[count / 2];
}

void measure(command *commands, size_t count, size_t rounds)
{
    samples *times = calloc(count, sizeof *times);

    if (!times)
        err(EXIT_FAILURE, "cannot measure");
    for (size_t round = 0; round < rounds; round++) {
        for (size_t index = 0; index < count; index++)
            run_once(&commands[index], &times[index].cpu[round], &times[index].wall[round]);
    }
    for (size_t index = 0; index < count; index++) {
        commands[index].cpu_seconds = median(times[index].cpu, rounds);
        commands[index].wall_seconds = median(times[index].wall, rounds);
    }
    free(times);
}
