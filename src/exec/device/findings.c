#include "exec/device/findings.h"

#include <string.h>

typedef struct keeping {
    exec_findings *findings;
    const ptx_run_finding *original;
} keeping;

static const char *copy_string(arena *memory, const char *text)
{
    return text ? arena_string(memory, text, strlen(text)) : NULL;
}

static const ptx_run_frame *copy_stack(arena *memory, const ptx_run_frame *frame)
{
    const ptx_run_frame *first = NULL;

    for (const ptx_run_frame **link = &first; frame; frame = frame->caller) {
        ptx_run_frame *copy = ARENA_NEW(memory, ptx_run_frame);

        *copy = *frame;
        copy->function = copy_string(memory, frame->function);
        copy->source_file = copy_string(memory, frame->source_file);
        *link = copy;
        link = &copy->caller;
    }
    return first;
}

static ptx_run_finding *copy_one(exec_findings *findings, const ptx_run_finding *original)
{
    arena *memory = findings->memory;
    ptx_run_finding *copy = ARENA_NEW(memory, ptx_run_finding);

    *copy = *original;
    copy->message = copy_string(memory, original->message);
    copy->path = copy_string(memory, original->path);
    copy->kernel = copy_string(memory, original->kernel);
    copy->stack = copy_stack(memory, original->stack);
    VECTOR_PUSH(memory, &findings->with_notes, copy);
    return copy;
}

static void keep(arena *memory, void *context)
{
    const keeping *job = context;
    ptx_run_finding *copy = copy_one(job->findings, job->original);

    for (ptx_run_finding *last = copy; last->next_note;) {
        ptx_run_finding *note = copy_one(job->findings, last->next_note);

        last->next_note = note;
        last = note;
    }
    VECTOR_PUSH(memory, &job->findings->list, copy);
}

static void adopt(arena *memory, void *findings)
{
    ((exec_findings *)findings)->memory = memory;
}

const ptx_run_finding *exec_keep_finding(exec_findings *findings, const ptx_run_finding *finding)
{
    keeping job = {findings, finding};

    if (!findings->memory && arena_build(NULL, adopt, findings) != PTX_OK)
        return NULL;
    return arena_try(findings->memory, keep, &job) == PTX_OK ? VECTOR_LAST(&findings->list) : NULL;
}

typedef struct noting {
    exec_findings *findings;
    uint64_t identity;
} noting;

static void note_identity(arena *memory, void *context)
{
    const noting *job = context;

    *map_slot(memory, &job->findings->identities, job->identity) = 1;
}

bool exec_is_new_finding(exec_findings *findings, uint64_t identity)
{
    if (map_get(&findings->identities, identity))
        return false;
    if (findings->memory || arena_build(NULL, adopt, findings) == PTX_OK)
        arena_try(findings->memory, note_identity, &(noting){findings, identity});
    return true;
}

void exec_forget_module(exec_findings *findings, const ptx_run_module *module)
{
    for (size_t i = 0; i < findings->with_notes.count; i++) {
        if (findings->with_notes.items[i]->module == module)
            findings->with_notes.items[i]->module = NULL;
    }
}

void exec_clear_findings(exec_findings *findings)
{
    arena_free(findings->memory);
    *findings = (exec_findings){0};
}

const char *ptx_run_kind_name(ptx_run_kind kind)
{
    switch (kind) {
    case PTX_RUN_OUT_OF_BOUNDS:
        return "out-of-bounds";
    case PTX_RUN_MISALIGNED:
        return "misaligned";
    case PTX_RUN_UNINITIALIZED:
        return "uninitialized";
    case PTX_RUN_RACE:
        return "race";
    case PTX_RUN_SYNC:
        return "sync";
    case PTX_RUN_DEADLOCK:
        return "deadlock";
    case PTX_RUN_TRAP:
        return "trap";
    case PTX_RUN_UNSUPPORTED:
        return "unsupported";
    case PTX_RUN_WORK_LIMIT:
        return "work-limit";
    }
    return NULL;
}
