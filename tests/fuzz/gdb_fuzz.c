/* Any packets get an answer, and leave the launch able to end. Each line of the input is one. */
#include <stdlib.h>
#include <string.h>

#include "support/fuzz.h"
#include "tools/ptx-run/gdb/framing.h"
#include "tools/ptx-run/gdb/stub.h"

const char tool_name[] = "gdb_fuzz";

static const char module_text[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".global .u32 total;\n"
    ".func (.reg .b32 y) twice(.reg .b32 x) { add.u32 y, x, x; bar.sync 0; }\n"
    ".entry k() {\n"
    "    .shared .u32 cell; .local .u32 own; .reg .b32 a; .reg .pred p;\n"
    "    mov.u32 a, %tid.x; st.local.u32 [own], a;\n"
    "again:\n"
    "    call (a), twice, (a); st.shared.u32 [cell], a; activemask.b32 a;\n"
    "    atom.add.u32 a, [total], 1; setp.eq.u32 p, a, 0; @p bra again;\n"
    "}\n";

static struct {
    const char *rest, *end;
    size_t asked, answered, polls;
} input;

static gdb_claim claim(void)
{
    return GDB_WAITING;
}

static char *receive(void)
{
    const char *start = input.rest;

    REQUIRE(input.answered >= input.asked);
    if (start == input.end)
        return NULL;

    const char *newline = memchr(start, '\n', (size_t)(input.end - start));

    input.rest = newline ? newline + 1 : input.end;
    input.asked++;
    return strndup(start, (size_t)((newline ? newline : input.end) - start));
}

static void send_packet(const char *bytes, size_t length)
{
    REQUIRE(!memchr(bytes, '$', length) && !memchr(bytes, '#', length));
    input.answered++;
}

static bool is_interrupted(void)
{
    return ++input.polls % 2 == 0;
}

static void say(const char *text)
{
    fuzz_fail(__FILE__, __LINE__, text);
}

static void take_event(void *stub, ptx_run_debugger *debugger, const ptx_run_event *event)
{
    gdb_stub_take(stub, debugger, event);
}

static void unframe(const uint8_t *data, size_t size)
{
    frame_reader *reader = calloc(1, sizeof *reader);

    REQUIRE(reader);
    for (size_t i = 0; i < size; i++)
        REQUIRE(frame_take(reader, (char)data[i]) != FRAME_PACKET ||
                reader->packet[reader->length] == '\0');
    free(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const ptx_run_device_options options = {.size = sizeof options, .work_limit = 2000};
    const ptx_run_launch_options launch = {sizeof launch, .grid = {2, 1, 1}, .block = {33, 1, 1}};
    gdb_stub *stub = gdb_stub_new(
        &(gdb_link){claim, receive, send_packet, is_interrupted, say, "/dev/null/no folder"});
    ptx_run_device *device;
    ptx_run_debugger *debugger;
    ptx_run_module *module;

    unframe(data, size);
    memset(&input, 0, sizeof input);
    input.rest = (const char *)data;
    input.end = size > 0 ? input.rest + size : input.rest;
    REQUIRE(ptx_run_device_new(&options, &device) == PTX_OK);
    REQUIRE(ptx_run_debugger_new(device, PTX_RUN_ALL_EVENTS, take_event, stub, &debugger) ==
            PTX_OK);
    for (int round = 0; round < 2; round++) {
        REQUIRE(ptx_run_module_load(device, module_text, strlen(module_text), NULL, &module,
                                    NULL) == PTX_OK);

        const ptx_status status = ptx_run_launch(ptx_run_kernel_at(module, 0), &launch);

        REQUIRE(status == PTX_OK || status == PTX_ERROR_FAULT);
        ptx_run_module_unload(module);
    }
    ptx_run_debugger_free(debugger);
    ptx_run_device_free(device);
    gdb_stub_free(stub);
    return 0;
}
