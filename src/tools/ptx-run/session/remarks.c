#include "tools/ptx-run/session/remarks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/demangle.h"
#include "tools/ptx-run/session/channel.h"

enum {
    MAX_SHOWN_CALLERS = 16
};

#define DIM3 "(%" PRIu32 ",%" PRIu32 ",%" PRIu32 ")"
#define PARTS_OF(place) (place).x, (place).y, (place).z

/* Takes `text`. `frame` may be NULL. */
static void write_remark(FILE *out, const ptx_run_frame *frame, bool is_placed, bool is_own,
                         char *text)
{
    const char *file = frame && frame->source_file ? frame->source_file : "";
    const remark_head head = {frame && is_placed ? frame->instruction : (ptx_node){0},
                              frame ? frame->source_position.line : 0, is_own};

    fwrite(&head, sizeof head, 1, out);
    fwrite(text, strlen(text) + 1, 1, out);
    fwrite(file, strlen(file) + 1, 1, out);
    free(text);
}

static void write_call(FILE *out, const ptx_run_frame *frame)
{
    const ptx_run_frame *caller = frame->caller;
    char *name = demangled_briefly(frame->function);

    if (!frame->is_inlined)
        write_remark(out, caller, true, true, cli_format("'%s' is called here", name));
    else if (caller->source_file)
        write_remark(out, caller, false, true,
                     cli_format("'%s' is inlined at %s:%" PRIu32 ":%" PRIu32, name,
                                caller->source_file, caller->source_position.line,
                                caller->source_position.column));
    free(name);
}

static void write_stack(FILE *out, const ptx_run_finding *found)
{
    const ptx_run_frame *frame = found->stack;
    char *kernel = demangled_briefly(found->kernel);

    write_remark(out, NULL, false, true,
                 cli_format("in thread " DIM3 " of block " DIM3 " of '%s'", PARTS_OF(found->thread),
                            PARTS_OF(found->block), kernel));
    free(kernel);
    for (size_t shown = 0; frame->caller && shown < MAX_SHOWN_CALLERS; shown++) {
        write_call(out, frame);
        frame = frame->caller;
    }
    if (frame->caller)
        write_remark(out, NULL, false, true, cli_format("further callers are not shown"));
}

static bool is_same(ptx_run_dim3 a, ptx_run_dim3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* It names its thread and its block only where they are not those of the finding. To free(). */
static char *word_note(const ptx_run_finding *found, const ptx_run_finding *note)
{
    if (note->stack && !is_same(note->block, found->block))
        return cli_format("thread " DIM3 " of block " DIM3 ": %s", PARTS_OF(note->thread),
                          PARTS_OF(note->block), note->message);
    if (note->stack && !is_same(note->thread, found->thread))
        return cli_format("thread " DIM3 ": %s", PARTS_OF(note->thread), note->message);
    return cli_format("%s", note->message);
}

void write_remarks(FILE *out, const ptx_run_finding *found)
{
    write_remark(out, found->stack, true, true, cli_format("%s", found->message));
    if (found->stack)
        write_stack(out, found);
    for (const ptx_run_finding *note = found->next_note; note; note = note->next_note)
        write_remark(out, note->stack, true, false, word_note(found, note));
}
