#include "tools/ptx-run/session/remarks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/cli.h"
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

static void write_callers(FILE *out, const ptx_run_frame *frame)
{
    for (size_t shown = 0; frame->caller; frame = frame->caller, shown++) {
        const ptx_run_frame *caller = frame->caller;

        if (shown == MAX_SHOWN_CALLERS) {
            write_remark(out, NULL, false, true, cli_format("further callers are not shown"));
            return;
        }
        if (!frame->is_inlined)
            write_remark(out, caller, true, true,
                         cli_format("'%s' is called here", frame->function));
        else if (caller->source_file)
            write_remark(out, caller, false, true,
                         cli_format("'%s' is inlined at %s:%" PRIu32 ":%" PRIu32, frame->function,
                                    caller->source_file, caller->source_position.line,
                                    caller->source_position.column));
    }
}

void write_remarks(FILE *out, const ptx_run_finding *found)
{
    write_remark(out, found->stack, true, true, cli_format("%s", found->message));
    if (found->stack) {
        write_remark(out, NULL, false, true,
                     cli_format("in thread " DIM3 " of block " DIM3 " of '%s'",
                                PARTS_OF(found->thread), PARTS_OF(found->block), found->kernel));
        write_callers(out, found->stack);
    }
    for (const ptx_run_finding *note = found->next_note; note; note = note->next_note)
        write_remark(out, note->stack, true, false,
                     note->stack
                         ? cli_format("%s, in thread " DIM3 " of block " DIM3, note->message,
                                      PARTS_OF(note->thread), PARTS_OF(note->block))
                         : cli_format("%s", note->message));
}
