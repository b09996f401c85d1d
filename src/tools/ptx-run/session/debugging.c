#include "tools/ptx-run/session/debugging.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/text_stream.h"
#include "tools/ptx-run/gdb/stub.h"
#include "tools/ptx-run/session/core_dump.h"

static struct {
    const run_settings *settings;
    ask_fn *ask;
    gdb_stub *stub; /* NULL without gdb */
    bool wants_core;
} debugging;

static _Thread_local bool is_finding_shown;

/* The first byte of the answer, or 0. */
static char ask_for_byte(message_kind kind, const void *bytes, size_t length)
{
    message answer;

    if (!debugging.ask(kind, bytes, length, &answer))
        return 0;

    const char first = *answer.bytes;

    free(answer.bytes);
    return first;
}

static void say(const char *text)
{
    ask_for_byte(MESSAGE_NOTICE, text, strlen(text));
}

static gdb_claim claim(void)
{
    return (gdb_claim)ask_for_byte(MESSAGE_GDB, &(char){GDB_CLAIM}, 1);
}

static char *receive(void)
{
    message answer;

    return debugging.ask(MESSAGE_GDB, &(char){GDB_RECEIVE}, 1, &answer) ? answer.bytes : NULL;
}

static void send_packet(const char *bytes, size_t length)
{
    text_stream parts;

    fputc(GDB_SEND, text_stream_open(&parts));
    fwrite(bytes, 1, length, parts.file);
    text_stream_close(&parts);
    ask_for_byte(MESSAGE_GDB, parts.bytes, parts.length);
    free(parts.bytes);
}

static bool is_interrupted(void)
{
    return ask_for_byte(MESSAGE_GDB, &(char){GDB_POLL}, 1) != 0;
}

static uint32_t wanted_events(void)
{
    if (debugging.stub)
        return PTX_RUN_ALL_EVENTS;
    return debugging.wants_core ? PTX_RUN_EVENT_FINDING : 0;
}

static void dump_core(ptx_run_debugger *debugger, const ptx_run_event *event)
{
    debugging.wants_core = false;
    if (!ask_for_byte(MESSAGE_CORE, "", 0))
        return;

    char *outcome = write_core_dump(debugger, event, debugging.settings->core);

    say(outcome);
    free(outcome);
}

static void take_event(void *context, ptx_run_debugger *debugger, const ptx_run_event *event)
{
    (void)context;
    /* It is suppressed, or a repetition. */
    if (event->finding && !event->finding->is_fatal && !is_finding_shown)
        return;
    if (event->finding && debugging.wants_core)
        dump_core(debugger, event);
    if (debugging.stub && !gdb_stub_take(debugging.stub, debugger, event)) {
        gdb_stub_free(debugging.stub);
        debugging.stub = NULL;
        ptx_run_debug_listen(debugger, wanted_events());
    }
}

ptx_status debugging_start(ptx_run_device *device, const run_settings *settings, ask_fn *ask)
{
    const gdb_link link = {claim, receive, send_packet, is_interrupted, say, settings->gdb_folder};
    ptx_run_debugger *debugger;

    debugging.settings = settings;
    debugging.ask = ask;
    debugging.stub = *settings->gdb_folder ? gdb_stub_new(&link) : NULL;
    debugging.wants_core = *settings->core != '\0';
    return wanted_events()
               ? ptx_run_debugger_new(device, wanted_events(), take_event, NULL, &debugger)
               : PTX_OK;
}

void debugging_note_finding(bool is_shown)
{
    is_finding_shown = is_shown;
}
