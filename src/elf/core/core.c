/* Filling a core dump. */
#include "elf/core/core.h"

#include "dwarf/cuda.h"
#include "support/options.h"

enum {
    PIECE_SIZE = 4,
    LOCATION_MASK = 0xffffff,
    BASE_REGISTER_BYTE = 2, /* of a location in a frame */
    /* A debugger may read what was never set, so this much is always there. */
    LEAST_MEMORY = 0x1000
};

/* The arguments and results of any call. */
typedef struct core_call {
    ptx_core *core;
    const ptx_images *images;
    ptx_core_launch launch;
    core_thread *thread;
    const char *name;
    ptx_space space;
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
} core_call;

static void grow_to(buffer *memory, uint64_t size)
{
    if (size > WINDOW_SIZE)
        arena_fail(memory->memory, PTX_ERROR_ARGUMENT);
    if (size > memory->length)
        buffer_repeat(memory, 0, (size_t)size - memory->length);
}

static bool wraps_around(uint64_t address, size_t size)
{
    return size - 1 > UINT64_MAX - address;
}

static void add_segment(ptx_core *core, uint64_t address, const uint8_t *bytes, size_t size)
{
    uint8_t *copy = ARENA_ARRAY(core->memory, uint8_t, size);

    if (bytes)
        memcpy(copy, bytes, size);
    VECTOR_PUSH(core->memory, &core->segments, (global_segment){address, size, copy});
    if (wraps_around(address, size))
        core->last_address = UINT64_MAX;
    else if (address + (size - 1) > core->last_address)
        core->last_address = address + (size - 1);
}

static bool is_shared_section(const cubin_section *section)
{
    return starts_with(section->name, ".nv.shared.") ||
           strcmp(section->name, ".nv_debug.shared") == 0;
}

static void add_initial_memory(ptx_core *core)
{
    core->shared = core->parameters = (buffer){.memory = core->memory};
    grow_to(&core->shared, LEAST_MEMORY);
    grow_to(&core->parameters, LEAST_MEMORY);
    for (uint32_t index = 1; index < core->image.section_count; index++) {
        const cubin_section *section = &core->image.sections[index];
        const Elf64_Shdr *header = &section->header;
        if (is_shared_section(section) && header->sh_size <= WINDOW_SIZE)
            grow_to(&core->shared, header->sh_size);
        else if (header->sh_addr != 0 && header->sh_size != 0 &&
                 !(header->sh_flags & SHF_EXECINSTR))
            add_segment(core, header->sh_addr, section->contents.bytes, (size_t)header->sh_size);
    }
}

static void create(arena *memory, void *context)
{
    core_call *call = context;
    ptx_core *core = ARENA_NEW(memory, ptx_core);
    reporter faults = {.memory = memory};
    const void *relocated, *nonrelocated;
    uint32_t size;

    ptx_images_get(call->images, &relocated, &nonrelocated, &size);
    core->memory = memory;
    core->launch = call->launch;
    core->nonrelocated = cubin_copy(&faults, memory, nonrelocated, size);
    core->relocated = cubin_copy(&faults, memory, relocated, size);
    core->image = cubin_open(&faults, core->relocated, size);
    for (size_t index = 0; index < core->image.symbol_count && !core->kernel; index++) {
        const cubin_symbol *symbol = &core->image.symbols[index];
        if (is_loaded_function(&core->image, symbol) &&
            strcmp(symbol->name, call->launch.kernel) == 0)
            core->kernel = symbol;
    }
    if (!core->kernel)
        arena_fail(memory, PTX_ERROR_NOT_FOUND);
    code_map_init(&core->code, memory, &core->image);
    add_initial_memory(core);
    call->core = core;
}

/* Fills in the defaults. False if the launch makes no sense. */
static bool complete_launch(ptx_core_launch *launch)
{
    uint64_t threads = 1;

    for (size_t axis = 0; axis < COUNT_OF(launch->grid); axis++) {
        launch->grid[axis] += launch->grid[axis] == 0;
        launch->block[axis] += launch->block[axis] == 0;
        threads *= launch->block[axis];
        if (threads > MAX_THREADS || launch->block_index[axis] >= launch->grid[axis])
            return false;
    }
    launch->shared_window = launch->shared_window ? launch->shared_window : PTX_CORE_SHARED_WINDOW;
    launch->local_window = launch->local_window ? launch->local_window : PTX_CORE_LOCAL_WINDOW;
    return launch->kernel != NULL;
}

ptx_status ptx_core_new(const ptx_images *images, const ptx_core_launch *launch, ptx_core **out)
{
    core_call call = {.images = images};

    *out = NULL;
    if (!options_read(&call.launch, sizeof call.launch, launch) || !complete_launch(&call.launch))
        return PTX_ERROR_ARGUMENT;
    const ptx_status status = arena_build(call.launch.allocator, create, &call);
    *out = call.core;
    return status;
}

void ptx_core_free(ptx_core *core)
{
    if (core)
        arena_free(core->memory);
}

static void allocate_thread(arena *memory, void *context)
{
    ((core_call *)context)->thread = ARENA_NEW(memory, core_thread);
}

ptx_status ptx_core_add_thread(ptx_core *core, uint32_t x, uint32_t y, uint32_t z,
                               ptx_core_stop stop)
{
    const uint32_t *block = core->launch.block;
    core_call call = {.core = core};

    if (x >= block[0] || y >= block[1] || z >= block[2])
        return PTX_ERROR_ARGUMENT;
    core_thread **slot = &core->threads[(z * block[1] + y) * block[0] + x];
    const ptx_status status =
        *slot ? PTX_ERROR_CONFLICT : arena_try(core->memory, allocate_thread, &call);
    if (status != PTX_OK)
        return status;
    *call.thread = (core_thread){{x, y, z}, stop, .registers[STACK_POINTER] = STACK_TOP};
    core->latest = *slot = call.thread;
    return PTX_OK;
}

/* cuda-gdb counts a register's place in a frame from the stack pointer of the innermost call, even
 * for a caller. So while the machine has a register to spare, the dump's images name one of its own
 * for each function's frame. */
static uint32_t frame_pointer_of(ptx_core *core, const cubin_symbol *function)
{
    code_map *code = &core->code;
    const atom name = atom_find(&code->names, function->name, strlen(function->name));
    uint32_t *pointer = map_slot(core->memory, &core->frame_pointers, function->value);

    if (*pointer != 0)
        return *pointer;
    *pointer = STACK_POINTER;
    for (size_t index = 0; index < code->homes.count; index++) {
        const register_home *home = &code->homes.items[index];

        if (home->function != name ||
            home->location != frame_slot(home->location & MAX_FRAME_OFFSET))
            continue;
        if (*pointer == STACK_POINTER && code->register_limit < REGISTER_COUNT)
            *pointer = code->register_limit++;
        core->relocated[home->location_at + BASE_REGISTER_BYTE] = (uint8_t)*pointer;
        core->nonrelocated[home->location_at + BASE_REGISTER_BYTE] = (uint8_t)*pointer;
    }
    return *pointer;
}

static void push_frame(arena *memory, void *context)
{
    const core_call *call = context;
    core_thread *thread = call->core->latest;
    const cubin_symbol *function = code_function_at(&call->core->code, call->address);

    if (!function)
        arena_fail(memory, PTX_ERROR_NOT_FOUND);
    const uint32_t size = code_frame_size(&call->core->code, function);
    const uint32_t top = thread->registers[STACK_POINTER];
    if (size > top)
        arena_fail(memory, PTX_ERROR_LIMIT);
    const stack_frame frame = {function, call->address, top - size, size,
                               ARENA_ARRAY(memory, uint8_t, size)};
    const uint32_t pointer = frame_pointer_of(call->core, function);
    VECTOR_PUSH(memory, &thread->frames, frame);
    thread->registers[STACK_POINTER] = thread->registers[pointer] = frame.start;
}

ptx_status ptx_core_add_frame(ptx_core *core, uint64_t address, uint64_t *locals)
{
    const ptx_status status =
        core->latest ? arena_try(core->memory, push_frame, &(core_call){core, .address = address})
                     : PTX_ERROR_ARGUMENT;

    if (status == PTX_OK && locals)
        *locals = VECTOR_LAST(&core->latest->frames).start;
    return status;
}

/* False for a kind of place that a dump does not hold, such as a uniform register. */
static bool store_piece(core_thread *thread, uint32_t location, uint32_t value)
{
    const stack_frame *frame = &VECTOR_LAST(&thread->frames);
    const uint32_t class = location >> 24, number = location & LOCATION_MASK;
    const uint32_t offset = location & MAX_FRAME_OFFSET;

    if (class == CLASS_REGISTER && number < REGISTER_COUNT && number != STACK_POINTER)
        thread->registers[number] = value;
    else if (class == CLASS_HALF_REGISTER && number / 2 < REGISTER_COUNT &&
             number / 2 != STACK_POINTER)
        store_integer((uint8_t *)thread->registers + (size_t)2 * number, value, 2);
    else if (class == CLASS_PREDICATE && number < PREDICATE_COUNT)
        thread->predicates[number] = value != 0;
    else if (location == frame_slot(offset) && offset + PIECE_SIZE <= frame->size)
        store_integer(frame->bytes + offset, value, PIECE_SIZE);
    else
        return false;
    return true;
}

ptx_status ptx_core_set_register(ptx_core *core, const char *name, const void *bytes, size_t size)
{
    bool is_stored = false;

    if (!core->latest || core->latest->frames.count == 0)
        return PTX_ERROR_ARGUMENT;
    const stack_frame *frame = &VECTOR_LAST(&core->latest->frames);
    const uint64_t offset = frame->address - frame->function->value;

    for (uint32_t number = code_first_home(&core->code, frame->function, name); number != 0;) {
        const register_home *home = &core->code.homes.items[number - 1];
        const uint64_t first = (uint64_t)home->piece * PIECE_SIZE;
        if (first < size && offset >= home->start && offset <= home->end)
            is_stored |=
                store_piece(core->latest, home->location,
                            (uint32_t)load_integer(
                                (const uint8_t *)bytes + first,
                                size - first < PIECE_SIZE ? (size_t)(size - first) : PIECE_SIZE));
        number = home->next;
    }
    return is_stored ? PTX_OK : PTX_ERROR_NOT_FOUND;
}

static bool lies_in(const core_call *call, uint64_t start, uint64_t size)
{
    return call->address >= start && call->size <= size &&
           call->address - start <= size - call->size;
}

static void set_global(const core_call *call)
{
    ptx_core *core = call->core;
    const bool is_beyond_all =
        call->address > core->last_address && !wraps_around(call->address, call->size);

    for (size_t index = 0; !is_beyond_all && index < core->segments.count; index++) {
        const global_segment *each = &core->segments.items[index];
        if (lies_in(call, each->address, each->size)) {
            memcpy(each->bytes + (call->address - each->address), call->bytes, call->size);
            return;
        }
        if (call->address - each->address < each->size ||
            each->address - call->address < call->size)
            arena_fail(core->memory, PTX_ERROR_ARGUMENT);
    }
    add_segment(core, call->address, call->bytes, call->size);
}

static void set_local(const core_call *call)
{
    const core_thread *thread = call->core->latest;

    for (size_t index = thread ? thread->frames.count : 0; index-- > 0;) {
        const stack_frame *frame = &thread->frames.items[index];
        if (lies_in(call, frame->start, frame->size)) {
            memcpy(frame->bytes + (call->address - frame->start), call->bytes, call->size);
            return;
        }
    }
    arena_fail(call->core->memory, PTX_ERROR_ARGUMENT);
}

static void set_memory(arena *memory, void *context)
{
    const core_call *call = context;
    buffer *window = call->space == PTX_SPACE_SHARED  ? &call->core->shared
                     : call->space == PTX_SPACE_PARAM ? &call->core->parameters
                                                      : NULL;

    if (call->space == PTX_SPACE_GLOBAL || call->space == PTX_SPACE_CONST) {
        set_global(call);
    } else if (call->space == PTX_SPACE_LOCAL) {
        set_local(call);
    } else if (window && lies_in(call, 0, WINDOW_SIZE)) {
        grow_to(window, call->address + call->size);
        memcpy(window->bytes + call->address, call->bytes, call->size);
    } else {
        arena_fail(memory, PTX_ERROR_ARGUMENT);
    }
}

ptx_status ptx_core_set_memory(ptx_core *core, ptx_space space, uint64_t address, const void *bytes,
                               size_t size)
{
    core_call call = {core, .space = space, .address = address, .bytes = bytes, .size = size};

    return size == 0 ? PTX_OK : arena_try(core->memory, set_memory, &call);
}

/* Each kernel has its own shared variables, whose names may be another's too. */
static ptx_space space_of(const ptx_core *core, const cubin_section *section)
{
    if (starts_with(section->name, ".nv.shared."))
        return strcmp(section->name + strlen(".nv.shared."), core->kernel->name) == 0
                   ? PTX_SPACE_SHARED
                   : PTX_SPACE_NONE;
    if (is_shared_section(section))
        return PTX_SPACE_SHARED;
    if (section->header.sh_addr == 0)
        return PTX_SPACE_NONE;
    return starts_with(section->name, ".nv.constant") ? PTX_SPACE_CONST : PTX_SPACE_GLOBAL;
}

ptx_status ptx_core_find(const ptx_core *core, const char *name, ptx_space *space,
                         uint64_t *address)
{
    for (size_t index = 0; index < core->image.symbol_count; index++) {
        const cubin_symbol *symbol = &core->image.symbols[index];
        if (symbol->type == STT_FUNC || strcmp(symbol->name, name) != 0)
            continue;
        const ptx_space found = space_of(core, &core->image.sections[symbol->section]);
        if (found != PTX_SPACE_NONE) {
            *space = found;
            *address = symbol->value;
            return PTX_OK;
        }
    }
    return PTX_ERROR_NOT_FOUND;
}
