#include "tools/ptx-run/session/core_dump.h"

#include <ptx/areas.h>
#include <ptx/elf_core.h>
#include <string.h>

#include "tools/common/array.h"
#include "tools/common/replace.h"
#include "tools/common/text_stream.h"

enum {
    INSTRUCTION_SIZE = 16,
    MAX_GLOBAL_BYTES = 1 << 30,
    MAX_ALLOCATIONS = 10000
};

/* A dump has a stack of its own, which grows downward. */
typedef struct moved_local {
    uint64_t from, to, size; /* generic addresses */
} moved_local;

typedef struct dumper {
    ptx_run_debugger *debugger;
    const ptx_run_event *event;
    const ptx_symbols *symbols;
    ptx_core *core;
    ptx_status status; /* the first failure */
    /* By symbol id: a variable's offset in its frame; a function's first register or local
     * variable, and the one after each. */
    uint64_t *offsets;
    uint32_t *first, *next;
    moved_local *moved; /* of the present thread */
    size_t moved_count;
    size_t left_out; /* allocations */
} dumper;

static bool note(dumper *self, ptx_status status)
{
    if (self->status == PTX_OK)
        self->status = status;
    return self->status == PTX_OK;
}

static bool keep_offset(void *context, ptx_symbol variable, uint64_t offset)
{
    ((dumper *)context)->offsets[variable.id] = offset;
    return true;
}

static void survey_symbols(dumper *self)
{
    const uint32_t count = ptx_symbols_count(self->symbols);

    self->offsets = cli_allocated(calloc((size_t)count + 1, sizeof *self->offsets));
    self->first = cli_allocated(calloc((size_t)count + 1, sizeof *self->first));
    self->next = cli_allocated(calloc((size_t)count + 1, sizeof *self->next));
    note(self, ptx_symbols_lay_out(self->symbols, NULL, keep_offset, self));
    for (ptx_symbol symbol = {1}; symbol.id <= count; symbol.id++) {
        const ptx_space space = ptx_symbol_space(self->symbols, symbol);
        const uint32_t owner = ptx_symbol_function(self->symbols, symbol).id;

        if (space == PTX_SPACE_REG || space == PTX_SPACE_LOCAL) {
            self->next[symbol.id] = self->first[owner];
            self->first[owner] = symbol.id;
        }
    }
}

/* The window lies where hardly any number does, so one that points into it is a pointer. */
static void translate_pointers(const dumper *self, uint8_t *bytes, uint64_t size)
{
    for (uint64_t at = 0, value; at + sizeof value <= size; at += sizeof value) {
        memcpy(&value, bytes + at, sizeof value);
        for (size_t i = 0; i < self->moved_count; i++) {
            const moved_local *local = &self->moved[i];

            if (value - local->from <= local->size)
                memcpy(bytes + at, &(uint64_t){value - local->from + local->to}, sizeof value);
        }
    }
}

static void add_local(dumper *self, ptx_run_thread thread, const moved_local *local)
{
    uint8_t *bytes = cli_allocated(malloc(local->size + 1));

    if (ptx_run_debug_read(self->debugger, thread, local->from, bytes, local->size) == PTX_OK) {
        translate_pointers(self, bytes, local->size);
        note(self, ptx_core_set_memory(self->core, PTX_SPACE_LOCAL,
                                       local->to - ptx_run_debug_window(PTX_SPACE_LOCAL), bytes,
                                       local->size));
    }
    free(bytes);
}

static void add_call(dumper *self, ptx_run_thread thread, uint32_t depth, const ptx_run_call *call)
{
    const size_t earlier = self->moved_count;
    uint64_t frame, address;
    uint8_t value[16];

    /* The closing brace has no address in the image. */
    if (!note(self, ptx_core_add_frame(self->core,
                                       call->address < call->end ? call->address
                                                                 : call->end - INSTRUCTION_SIZE,
                                       &frame)))
        return;
    frame += ptx_run_debug_window(PTX_SPACE_LOCAL);
    for (ptx_symbol each = {self->first[call->function.id]}; each.id;
         each.id = self->next[each.id]) {
        if (ptx_run_debug_locate(self->debugger, thread, depth, each, &address) == PTX_OK)
            ARRAY_PUSH(self->moved, self->moved_count,
                       (moved_local){address, frame + self->offsets[each.id],
                                     ptx_symbol_size(self->symbols, each)});
    }
    for (size_t i = earlier; i < self->moved_count; i++)
        add_local(self, thread, &self->moved[i]);
    for (ptx_symbol each = {self->first[call->function.id]}; each.id;
         each.id = self->next[each.id]) {
        if (ptx_run_debug_read_register(self->debugger, thread, depth, each, value, sizeof value))
            continue;
        translate_pointers(self, value, sizeof value);
        ptx_core_set_register(self->core, ptx_symbol_name(self->symbols, each), value,
                              sizeof value);
    }
}

/* cuda-gdb has names only for what a GPU notices. */
static ptx_core_stop stop_for(ptx_run_kind kind)
{
    switch (kind) {
    case PTX_RUN_OUT_OF_BOUNDS:
        return PTX_CORE_ILLEGAL_ADDRESS;
    case PTX_RUN_MISALIGNED:
        return PTX_CORE_MISALIGNED;
    case PTX_RUN_UNSUPPORTED:
        return PTX_CORE_ILLEGAL_INSTRUCTION;
    default:
        return PTX_CORE_ASSERTION;
    }
}

static void add_threads(dumper *self)
{
    const ptx_run_event *event = self->event;
    const ptx_run_dim3 size = event->block;
    ptx_run_call call;

    for (uint32_t index = 0; self->status == PTX_OK && index < size.x * size.y * size.z; index++) {
        const ptx_run_thread thread = {event->thread.block, index};

        if (ptx_run_debug_thread(self->debugger, thread, NULL) == PTX_RUN_THREAD_ABSENT)
            continue;
        note(self, ptx_core_add_thread(self->core, index % size.x, index / size.x % size.y,
                                       index / size.x / size.y,
                                       index == event->thread.index ? stop_for(event->finding->kind)
                                                                    : PTX_CORE_RUNNING));
        self->moved_count = 0;
        for (uint32_t depth = 0; ptx_run_debug_call(self->debugger, thread, depth, &call) == PTX_OK;
             depth++)
            add_call(self, thread, depth, &call);
    }
}

static void add_parameters(dumper *self)
{
    const ptx_run_kernel_info *info = ptx_run_kernel_describe(self->event->kernel);
    const ptx_symbol kernel = ptx_symbols_find(self->symbols, (ptx_symbol){0}, info->name);
    uint8_t *bytes = cli_allocated(malloc(info->parameter_bytes + 1));
    uint64_t address;

    for (ptx_symbol each = {1}; each.id <= ptx_symbols_count(self->symbols); each.id++) {
        if (ptx_symbol_function(self->symbols, each).id != kernel.id ||
            ptx_symbol_area(self->symbols, each) != PTX_AREA_KERNEL_PARAMETER ||
            ptx_run_debug_locate(self->debugger, self->event->thread, 0, each, &address) != PTX_OK)
            continue;

        const uint64_t size = ptx_symbol_size(self->symbols, each);

        if (ptx_run_debug_read(self->debugger, self->event->thread, address, bytes, size) == PTX_OK)
            note(self, ptx_core_set_memory(self->core, PTX_SPACE_PARAM, self->offsets[each.id],
                                           bytes, size));
    }
    free(bytes);
}

static void add_memory(dumper *self)
{
    const uint64_t shared = ptx_run_debug_window(PTX_SPACE_SHARED);
    uint64_t room = MAX_GLOBAL_BYTES;
    size_t count = 0;
    ptx_run_allocation found = {0};

    while (ptx_run_debug_next_memory(self->debugger, self->event->thread, found.address + 1,
                                     &found) == PTX_OK) {
        if (found.address - shared <= UINT32_MAX) {
            note(self, ptx_core_set_memory(self->core, PTX_SPACE_SHARED, found.address - shared,
                                           found.bytes, found.size));
        } else if (found.size > room || ++count > MAX_ALLOCATIONS) {
            self->left_out++;
        } else {
            room -= found.size;
            note(self, ptx_core_set_memory(self->core, PTX_SPACE_GLOBAL, found.address, found.bytes,
                                           found.size));
        }
    }
}

static void start_dump(dumper *self)
{
    const ptx_run_event *event = self->event;
    const ptx_run_dim3 grid = event->grid, block = event->block;
    const uint64_t number = event->thread.block;
    const ptx_core_launch launch = {.size = sizeof launch,
                                    .kernel = ptx_run_kernel_describe(event->kernel)->name,
                                    .grid = {grid.x, grid.y, grid.z},
                                    .block = {block.x, block.y, block.z},
                                    .block_index = {(uint32_t)(number % grid.x),
                                                    (uint32_t)(number / grid.x % grid.y),
                                                    (uint32_t)(number / grid.x / grid.y)},
                                    .shared_window = ptx_run_debug_window(PTX_SPACE_SHARED),
                                    .local_window = ptx_run_debug_window(PTX_SPACE_LOCAL)};
    ptx_images *images;

    if (note(self, ptx_run_debug_images(event->module, event->kernel, &images)))
        note(self, ptx_core_new(images, &launch, &self->core));
    ptx_images_free(images);
}

static char *save(dumper *self, const char *path)
{
    text_stream file;

    text_stream_open(&file);
    if (self->status == PTX_OK)
        note(self, ptx_core_write(self->core, cli_write, file.file));
    ptx_core_free(self->core);

    char *bytes = text_stream_close(&file);
    const bool is_saved =
        self->status == PTX_OK &&
        replace_files(&(new_file){path, bytes, file.length}, 1, stderr) == EXIT_CLEAN;

    free(bytes);
    if (self->status != PTX_OK)
        return cli_format("cannot make a core dump: %s", ptx_status_message(self->status));
    if (!is_saved)
        return cli_format("no core dump was written");
    if (self->left_out > 0)
        return cli_format("wrote the core dump %s, without %zu allocations past its limits", path,
                          self->left_out);
    return cli_format("wrote the core dump %s", path);
}

char *write_core_dump(ptx_run_debugger *debugger, const ptx_run_event *event, const char *path)
{
    dumper self = {debugger, event, .symbols = ptx_run_debug_symbols(event->module)};

    start_dump(&self);
    if (self.core) {
        survey_symbols(&self);
        add_threads(&self);
        add_parameters(&self);
        add_memory(&self);
    }
    free(self.offsets);
    free(self.first);
    free(self.next);
    free(self.moved);
    return save(&self, path);
}
