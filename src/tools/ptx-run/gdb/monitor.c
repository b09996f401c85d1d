#include "tools/ptx-run/gdb/monitor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/text_stream.h"
#include "tools/ptx-run/gdb/framing.h"

enum {
    OUTPUT_PART = 1024
};

static const char help[] =
    "monitor filter [block X,Y,Z] [thread X,Y,Z]\n"
    "    Only these stop at breakpoints and watchpoints. Each of X, Y and Z is a number, a range\n"
    "    such as 0-31, or *; Y and Z may be left out.\n"
    "monitor filter off\n"
    "monitor registers\n"
    "    The thread's next PTX instruction, and the PTX registers of its innermost call.\n";

static void show_register(const gdb_stub *stub, ptx_run_thread thread, ptx_symbol symbol, FILE *out)
{
    const ptx_symbols *symbols = ptx_run_debug_symbols(stub->event->module);
    const char *type = ptx_symbol_type(symbols, symbol);
    const uint64_t size = ptx_symbol_size(symbols, symbol);
    union {
        uint64_t halves[2];
        float single;
        double wide;
    } value;

    if (ptx_run_debug_read_register(stub->debugger, thread, call_count(stub, thread) - 1, symbol,
                                    &value, sizeof value) != PTX_OK)
        return;
    fprintf(out, "%-10s %-6s 0x", ptx_symbol_name(symbols, symbol), type);
    if (size > sizeof(uint64_t))
        fprintf(out, "%016" PRIx64 "%016" PRIx64 "\n", value.halves[1], value.halves[0]);
    else if (strcmp(type, ".f32") == 0 || strcmp(type, ".f64") == 0)
        fprintf(out, "%-16" PRIx64 " %.9g\n", value.halves[0],
                size == sizeof(float) ? value.single : value.wide);
    else
        fprintf(out, "%-16" PRIx64 " %" PRId64 "\n", value.halves[0],
                size == sizeof(int32_t) ? (int32_t)value.halves[0] : (int64_t)value.halves[0]);
}

static void show_registers(const gdb_stub *stub, FILE *out)
{
    const ptx_run_thread thread = thread_at(stub, stub->selected);
    const ptx_run_call call = innermost_call(stub, thread);
    const ptx_module *tree = ptx_run_module_tree(stub->event->module);
    const ptx_symbols *symbols = ptx_run_debug_symbols(stub->event->module);

    if (!call.instruction.id) {
        fputs("The thread is not at an instruction.\n", out);
        return;
    }

    const ptx_span span = ptx_node_span(tree, call.instruction);

    fprintf(out, "PTX line %u: ", ptx_module_position(tree, span.start).line);
    fwrite(ptx_module_text(tree, &(size_t){0}) + span.start, 1, span.end - span.start, out);
    fputc('\n', out);
    for (ptx_symbol symbol = {1}; symbol.id <= ptx_symbols_count(symbols); symbol.id++)
        show_register(stub, thread, symbol, out);
}

static bool obey(gdb_stub *stub, const char *command, FILE *out)
{
    if (strcmp(command, "registers") == 0) {
        show_registers(stub, out);
        return true;
    }
    if (strcmp(command, "filter") == 0 ||
        (take_prefix(&command, "filter ") &&
         filter_read(&stub->filter, command + strspn(command, " ")))) {
        fputs("Stopping in ", out);
        filter_write(&stub->filter, out);
        fputs(".\n", out);
        return true;
    }
    fputs(help, out);
    return strcmp(command, "help") == 0;
}

void answer_monitor(gdb_stub *stub, const char *request, FILE *reply)
{
    char command[256] = "";
    text_stream text, packet;

    take_hex(&request, command, sizeof command - 1);
    fputs(obey(stub, command, text_stream_open(&text)) ? "OK" : "E01", reply);
    text_stream_close(&text);
    for (size_t at = 0; at < text.length; at += OUTPUT_PART) {
        fputc('O', text_stream_open(&packet));
        put_hex(packet.file, text.bytes + at,
                text.length - at < OUTPUT_PART ? text.length - at : OUTPUT_PART);
        text_stream_close(&packet);
        stub->link.send(packet.bytes, packet.length);
        free(packet.bytes);
    }
    free(text.bytes);
}
