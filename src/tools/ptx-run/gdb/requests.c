#include "tools/ptx-run/gdb/requests.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/text_stream.h"
#include "tools/ptx-run/gdb/framing.h"
#include "tools/ptx-run/gdb/libraries.h"
#include "tools/ptx-run/gdb/memory.h"
#include "tools/ptx-run/gdb/monitor.h"
#include "tools/ptx-run/gdb/points.h"
#include "tools/ptx-run/gdb/resume.h"

/* Where gdb has the registers of x86-64 in the answer to `g`. That may end after any. */
enum {
    RAX_AT = 0,
    RDX_AT = 24,
    RSP_AT = 56,
    RIP_AT = 128,
    XMM0_AT = 276,
    XMM1_AT = 292,
    REGISTER_BYTES = 308
};

static void read_registers(gdb_stub *stub, const char *request, FILE *reply)
{
    const ptx_run_thread thread = thread_at(stub, stub->selected);
    const bool has_stopped = is_same_thread(thread, stub->stopped);
    const ptx_gdb_result result = has_stopped ? stub->result : (ptx_gdb_result){0};
    const struct {
        size_t at;
        uint64_t value;
    } live[] = {{RSP_AT, record_address(stub, thread)},
                {RIP_AT, has_stopped && stub->shown_address ? stub->shown_address
                                                            : innermost_call(stub, thread).address},
                {RAX_AT, result.integers[0]},
                {RDX_AT, result.integers[1]},
                {XMM0_AT, result.floats[0]},
                {XMM1_AT, result.floats[1]}};
    uint8_t bytes[REGISTER_BYTES] = {0};

    (void)request;
    for (size_t i = 0; i < sizeof live / sizeof *live; i++)
        memcpy(bytes + live[i].at, &live[i].value, sizeof live[i].value);
    put_hex(reply, bytes, sizeof bytes);
}

/* Of `ADDRESS,SIZE`, with the size cut down to what a packet holds. */
static bool take_extent(const char **request, uint64_t *address, size_t *size)
{
    uint64_t wanted = 0;
    const bool is_whole =
        take_number(request, address) && take_prefix(request, ",") && take_number(request, &wanted);

    *size = wanted < GDB_PACKET_SIZE / 2 ? (size_t)wanted : GDB_PACKET_SIZE / 2;
    return is_whole;
}

static void read_bytes(gdb_stub *stub, const char *request, FILE *reply)
{
    uint8_t bytes[GDB_PACKET_SIZE / 2];
    uint64_t address;
    size_t size;

    if (take_extent(&request, &address, &size) &&
        (size = read_memory(stub, thread_at(stub, stub->selected), address, bytes, size)) > 0)
        put_hex(reply, bytes, size);
    else
        fputs("E01", reply);
}

static void write_bytes(gdb_stub *stub, const char *request, FILE *reply)
{
    uint8_t bytes[GDB_PACKET_SIZE / 2];
    uint64_t address;
    size_t size;
    const bool is_done =
        take_extent(&request, &address, &size) && take_prefix(&request, ":") &&
        take_hex(&request, bytes, size) == size &&
        write_memory(stub, thread_at(stub, stub->selected), address, bytes, size) == size;

    fputs(is_done ? "OK" : "E01", reply);
}

static void select_thread(gdb_stub *stub, const char *request, FILE *reply)
{
    uint64_t id;

    take_number(&request, &id);
    if (id > 0 && id <= stub->thread_count)
        stub->selected = (uint32_t)id - 1;
    fputs(id <= stub->thread_count ? "OK" : "E01", reply);
}

static void test_thread(gdb_stub *stub, const char *request, FILE *reply)
{
    uint64_t id;

    fputs(take_number(&request, &id) && id > 0 && id <= stub->thread_count ? "OK" : "E01", reply);
}

static void name_thread(gdb_stub *stub, const char *request, FILE *reply)
{
    (void)request;
    fprintf(reply, "QC%x", stub->selected + 1);
}

static void repeat_stop(gdb_stub *stub, const char *request, FILE *reply)
{
    (void)request;
    fputs(stub->stop_reply, reply);
}

static void set_point(gdb_stub *stub, const char *request, FILE *reply)
{
    answer_point_request(stub, request, true, reply);
}

static void clear_point(gdb_stub *stub, const char *request, FILE *reply)
{
    answer_point_request(stub, request, false, reply);
}

static void detach(gdb_stub *stub, const char *request, FILE *reply)
{
    (void)request;
    stub->attachment = DETACHED;
    fputs("OK", reply);
}

static void write_threads(gdb_stub *stub, FILE *out)
{
    static const char *const states[] = {"not running", "", "waiting"};
    const ptx_run_dim3 size = stub->event->block;
    const ptx_run_dim3 block = position_in(stub->event->grid, stub->stopped.block);

    fputs("<threads>", out);
    for (uint32_t index = 0; index < stub->thread_count; index++) {
        const ptx_run_dim3 thread = position_in(size, index);

        fprintf(out, "<thread id=\"%x\" name=\"", index + 1);
        if (thread.z < size.z)
            fprintf(out, "block (%u,%u,%u) thread (%u,%u,%u)", block.x, block.y, block.z, thread.x,
                    thread.y, thread.z);
        else
            fputs("not in this launch", out);
        fprintf(out, "\">%s</thread>",
                states[ptx_run_debug_thread(stub->debugger, thread_at(stub, index), NULL)]);
    }
    fputs("</threads>", out);
}

/* False for one that there is not. */
static bool write_document(gdb_stub *stub, const char *request, FILE *out)
{
    /* With the ABI of Linux, gdb would look for the libraries through a dynamic loader. */
    if (take_prefix(&request, "features:read:target.xml:"))
        fputs("<target><architecture>i386:x86-64</architecture><osabi>none</osabi></target>", out);
    else if (take_prefix(&request, "exec-file:read:"))
        write_library_name(stub->libraries, out);
    else if (take_prefix(&request, "libraries:read:"))
        write_library_list(stub, out);
    else if (take_prefix(&request, "threads:read:"))
        write_threads(stub, out);
    else
        return false;
    return true;
}

static void read_document(gdb_stub *stub, const char *request, FILE *reply)
{
    const char *extent = strrchr(request, ':');
    uint64_t offset;
    size_t size;

    if (!extent || !take_prefix(&extent, ":") || !take_extent(&extent, &offset, &size))
        return;
    if (offset == 0 || !stub->document) {
        text_stream text;
        const bool is_known = write_document(stub, request, text_stream_open(&text));

        free(stub->document);
        stub->document = text_stream_close(&text);
        if (!is_known)
            return;
    }

    const char *rest = stub->document + strnlen(stub->document, (size_t)offset);

    size = strnlen(rest, size);
    fputc(rest[size] ? 'm' : 'l', reply);
    put_binary(reply, rest, size);
}

_Static_assert(GDB_PACKET_SIZE == 0x8000, "the answer to qSupported states it");

/* Any other gets the empty answer, which says that it is not supported. */
static const struct {
    const char *start;
    void (*answer)(gdb_stub *stub, const char *request, FILE *reply);
    const char *fixed;
} requests[] = {
    {"m", .answer = read_bytes},
    {"g", .answer = read_registers},
    {"Hg", .answer = select_thread},
    {"Z", .answer = set_point},
    {"z", .answer = clear_point},
    {"M", .answer = write_bytes},
    {"T", .answer = test_thread},
    {"?", .answer = repeat_stop},
    {"D", .answer = detach},
    {"qXfer:", .answer = read_document},
    {"vFile:", .answer = answer_file_request},
    {"qRcmd,", .answer = answer_monitor},
    {"qCRC", .fixed = ""},
    {"qC", .answer = name_thread},
    {"Hc", .fixed = "OK"},
    /* To write a register would be to call a function, or to jump. */
    {"G", .fixed = "E01"},
    {"P", .fixed = "E01"},
    {"vCont?", .fixed = "vCont;c;C;s;S"},
    {"qAttached", .fixed = "0"},
    {"qSupported", .fixed = "PacketSize=8000;QStartNoAckMode+;swbreak+;hwbreak+;vContSupported+;"
                            "ConditionalBreakpoints+;qXfer:features:read+;qXfer:exec-file:read+;"
                            "qXfer:libraries:read+;qXfer:threads:read+"}};

/* Whether the launch is to go on; then there is no answer yet. */
static bool answer(gdb_stub *stub, const char *request, FILE *reply)
{
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        if (!take_prefix(&request, requests[i].start))
            continue;
        if (requests[i].answer)
            requests[i].answer(stub, request, reply);
        else
            fputs(requests[i].fixed, reply);
        return false;
    }
    if (take_prefix(&request, "vCont"))
        return resume(stub, request, reply);
    if (*request == 'c' || *request == 'C' || *request == 's' || *request == 'S')
        return resume(stub, (const char[]){';', *request, '\0'}, reply);
    return false;
}

void serve_requests(gdb_stub *stub)
{
    for (bool goes_on = false; !goes_on && stub->attachment == ATTACHED;) {
        char *request = stub->link.receive();
        text_stream reply;

        if (!request) {
            stub->attachment = DETACHED;
            return;
        }
        goes_on = answer(stub, request, text_stream_open(&reply));
        text_stream_close(&reply);
        if (!goes_on)
            stub->link.send(reply.bytes, reply.length);
        free(reply.bytes);
        free(request);
    }
}
