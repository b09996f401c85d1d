/* Adding up the launches that the processes under ptx-run tell of. */
#ifndef PTX_RUN_PROFILE_COLLECTION_H
#define PTX_RUN_PROFILE_COLLECTION_H

#include "tools/common/counts/survey.h"
#include "tools/ptx-run/session/channel.h"
#include "tools/ptx-run/session/costs.h"

typedef struct code_line {
    const char *file; /* as a `.file` names it; or the module's path, for: */
    const char *ptx;  /* the text of a line of PTX; NULL for one of source */
    uint32_t number;
} code_line;

/* What ran on one line, or in the calls from it to one function. */
typedef struct line_cost {
    code_line line;
    const struct profiled_function *callee; /* or NULL */
    uint64_t calls;                         /* by threads */
    uint64_t counts[];
} line_cost;

typedef struct profiled_function {
    const char *name;
    const module_record *module;
    code_line start; /* its first line that ran */
    list lines;      /* of line_cost */

    /* Once it has been launched: */
    function_record *record;
    uint64_t *totals;
    bool was_stopped;
} profiled_function;

typedef struct profiled_launch {
    const profiled_function *kernel;
    launch_head head;
    const packed_counts *counts;
} profiled_launch;

typedef struct collection {
    survey *build; /* owns the items of the lists, and gets a record for each kernel */
    /* With NO_LINES each function has its own lines and its calls. Else a kernel has all. */
    attribution lines;
    list launches, functions; /* each in the order in which they came */
    list known;               /* functions and lines, which `numbers` finds */
    hash_table numbers;
} collection;

void collection_take(collection *into, message *sent);

/* Sorts each function's lines, and gives the records their counts. */
void collection_finish(collection *all);

void collection_free(collection *all);

#endif
