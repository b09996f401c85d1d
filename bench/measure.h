/* Timing whole processes. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stddef.h>

enum {
    MAX_WORDS = 8,
    MAX_ROUNDS = 101,
    MAX_CPU_SECONDS = 60, /* after which a run is killed */
    NOT_FOUND = 127       /* the status of a program that could not be started */
};

typedef struct command {
    const char *label;
    const char *words[MAX_WORDS]; /* ends with NULL */

    int status;                       /* the worst of its runs; 128 and up for a signal */
    double cpu_seconds, wall_seconds; /* medians */
    double peak_bytes;
} command;

/* Runs the commands in turn, `rounds` times over, so that a change of load touches all alike.
 * Their output is thrown away. */
void measure(command *commands, size_t count, size_t rounds);

#endif
