#include "cuda/driver/order/backlog.h"

#include <stdlib.h>

typedef struct task {
    position at;
    work job;
    struct task *next;
} task;

/* It goes once it is empty. */
typedef struct queue {
    task *first, *last;
    struct queue *next;
} queue;

static queue *queues; /* oldest first */
static bool is_sweeping;

position backlog_end(cuda_context *context, uint64_t stream, ordering follows)
{
    static uint64_t last_number;

    return (position){context, stream, follows, ++last_number};
}

bool backlog_is_empty(void)
{
    return !queues;
}

bool backlog_is_busy(void)
{
    return is_sweeping;
}

static bool share_stream(const position *a, const position *b)
{
    return a->stream == b->stream && (a->stream != 0 || a->context == b->context);
}

static bool comes_after(const position *later, const position *earlier)
{
    if (later->number <= earlier->number)
        return false;
    if (later->follows == FOLLOWS_ALL)
        return !later->context || later->context == earlier->context;
    return share_stream(later, earlier) ||
           (later->context == earlier->context &&
            ((later->follows == FOLLOWS_LEGACY && earlier->follows == FOLLOWS_BLOCKING) ||
             (later->follows == FOLLOWS_BLOCKING && earlier->follows == FOLLOWS_LEGACY)));
}

bool backlog_holds_up(const position *at)
{
    for (const queue *each = queues; each; each = each->next) {
        if (each->first && comes_after(at, &each->first->at))
            return true;
    }
    return false;
}

cuda_status backlog_add(const position *at, work *job)
{
    queue **link = &queues;
    task *added = malloc(sizeof *added);

    while (*link && !share_stream(at, &(*link)->first->at))
        link = &(*link)->next;
    if (added && !*link)
        *link = calloc(1, sizeof **link);
    if (!added || !*link) {
        free(added);
        graph_drop_work(job);
        return STATUS_OUT_OF_MEMORY;
    }
    *added = (task){*at, *job, NULL};
    *((*link)->first ? &(*link)->last->next : &(*link)->first) = added;
    (*link)->last = added;
    return STATUS_OK;
}

/* Returns whether it is over. */
static bool perform(task *it, attempt *now)
{
    cuda_context *context = current_context = it->at.context;

    if (context->fault != STATUS_OK && !it->job.callback.function)
        return true;

    const cuda_status status = graph_perform(&it->job, now);

    if (status != STATUS_NOT_READY && context->fault == STATUS_OK)
        context->fault = status;
    return status != STATUS_NOT_READY;
}

static void work_off(queue *line, attempt *now)
{
    for (task *it; (it = line->first) && !backlog_holds_up(&it->at) && perform(it, now); free(it)) {
        line->first = it->next;
        graph_drop_work(&it->job);
        now->found.has_moved = true;
        if (now->how == PTX_RUN_GIVE_UP)
            now->how = PTX_RUN_RETRY;
    }
}

void backlog_sweep(attempt *now, const position *goal)
{
    cuda_context *const callers = current_context;

    is_sweeping = true;
    for (queue **link = &queues, *line; (line = *link);) {
        if (!goal || comes_after(goal, &line->first->at))
            work_off(line, now);
        if (line->first) {
            link = &line->next;
        } else {
            *link = line->next;
            free(line);
        }
    }
    is_sweeping = false;
    current_context = callers;
}
