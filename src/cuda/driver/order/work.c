#include "cuda/driver/order/work.h"

#include "cuda/driver/memory/allocation.h"
#include "cuda/driver/memory/transfer.h"

cuda_status work_copy(const work *asked, work *out)
{
    *out = *asked;
    switch (asked->type) {
    case NODE_KERNEL:
        return invocation_copy(&asked->launch, &out->launch);
    case NODE_MEMCPY:
        return copy_check(&asked->copy);
    case NODE_MEMSET:
        return fill_check(&asked->fill);
    case NODE_HOST:
        REQUIRE(asked->host.function || asked->callback.function);
        break;
    case NODE_EVENT_RECORD:
    case NODE_WAIT_EVENT:
        REQUIRE_HANDLE(asked->event, EVENT);
        break;
    case NODE_MEM_ALLOC:
    case NODE_MEM_FREE:
        REQUIRE(allocation_at(asked->memory));
        allocation_at(asked->memory)->holders++;
        break;
    case NODE_CONDITIONAL:
        REQUIRE(allocation_at(asked->conditional.handle));
        allocation_at(asked->conditional.handle)->holders++;
        break;
    case NODE_BATCH_MEM_OP:
        return signal_check(&asked->signal);
    case NODE_GRAPH:
    case NODE_EMPTY:
        break;
    }
    return STATUS_OK;
}

cuda_status work_perform(work *job, attempt *now)
{
    switch (job->type) {
    case NODE_KERNEL:
        return invocation_perform(&job->launch, now);
    case NODE_MEMCPY:
        return copy_perform(&job->copy);
    case NODE_MEMSET:
        return fill_perform(&job->fill);
    case NODE_HOST:
        if (job->callback.function)
            job->callback.function(job->callback.handle, current_context->fault, job->host.data);
        else
            job->host.function(job->host.data);
        break;
    case NODE_BATCH_MEM_OP:
        return signal_perform(&job->signal, now);
    case NODE_MEM_ALLOC:
    case NODE_MEM_FREE:
        REQUIRE(allocation_at(job->memory));
        REQUIRE(job->type == NODE_MEM_ALLOC || !allocation_at(job->memory)->is_freed);
        allocation_at(job->memory)->is_freed = job->type == NODE_MEM_FREE;
        break;
    case NODE_EVENT_RECORD: /* these two are nothing but their marks */
    case NODE_WAIT_EVENT:
    case NODE_CONDITIONAL:
    case NODE_GRAPH:
    case NODE_EMPTY:
        break;
    }
    return STATUS_OK;
}

void work_free(work *job)
{
    mark_reach(job->reached);
    mark_let_go(job->reached);
    mark_let_go(job->awaited);
    if (job->type == NODE_KERNEL)
        invocation_free(&job->launch);
    if ((job->type == NODE_MEM_ALLOC || job->type == NODE_MEM_FREE) && allocation_at(job->memory))
        allocation_let_go(allocation_at(job->memory));
    if (job->type == NODE_CONDITIONAL && allocation_at(job->conditional.handle))
        allocation_let_go(allocation_at(job->conditional.handle));
}
