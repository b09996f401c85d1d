/* Writing a core dump. Its sections are the tables of cudacoredump.h, whose names stand beside
 * their rows here. A table names its parent in `sh_link`, and the parent's row in `sh_info`. */
#include "dwarf/cuda.h"
#include "elf/core/recursion.h"

typedef enum table_type {
    GLOBAL_MEMORY = 2,
    LOCAL_MEMORY = 3,
    SHARED_MEMORY = 4,
    REGISTERS = 5,
    IMAGE = 6,
    RELOCATED_IMAGE = 7,
    BACKTRACE = 8,
    DEVICES = 9,
    CONTEXTS = 10,
    SMS = 11,
    GRIDS = 12,
    BLOCKS = 13,
    WARPS = 14,
    LANES = 15,
    MODULES = 16,
    PREDICATES = 17,
    PARAMETER_MEMORY = 18,
    UNIFORM_REGISTERS = 19,
    UNIFORM_PREDICATES = 20
} table_type;

enum {
    /* cuda-gdb refuses a dump with the numbers that newer images have. */
    CORE_OSABI = 0x33,
    CORE_ABI_VERSION = 7,
    UNIFORM_REGISTER_COUNT = 63,
    INSTRUCTION_SIZE = 16,
    ALIGNMENT = 8,
    /* Any numbers will do for these. */
    CONTEXT_ID = 7,
    MODULE_ID = 8,
    GRID_ID = 9,
    /* An application's kernel, launched from the host, and active. */
    KERNEL_TYPE = 2,
    KERNEL_ORIGIN = 0,
    GRID_STATUS = 2,
    /* The sizes of rows, whose later fields are all 0 here. */
    DEVICE_ROW = 88,
    CONTEXT_ROW = 40,
    GRID_ROW = 136,
    SM_ROW = 48,
    BLOCK_ROW = 56,
    WARP_ROW = 80,
    LANE_ROW = 56,
    BACKTRACE_ROW = 24
};

typedef struct row_id {
    uint32_t table, row;
} row_id;

typedef struct core_part {
    Elf64_Shdr header;
    const void *bytes;
} core_part;

typedef struct dump {
    const ptx_core *core;
    ptx_write_fn *write;
    void *context;
    arena *memory;
    unsigned sm;
    buffer names, rows;
    VECTOR(core_part) parts;
    uint64_t end; /* of the last part in the file */
} dump;

/* The bytes must last. Returns its index. */
static uint32_t add_part(dump *file, Elf64_Shdr header, const void *bytes)
{
    if (file->parts.count >= SHN_LORESERVE)
        arena_fail(file->memory, PTX_ERROR_LIMIT);
    header.sh_offset = file->end;
    file->end = align_up(file->end + header.sh_size, ALIGNMENT);
    VECTOR_PUSH(file->memory, &file->parts, (core_part){header, bytes});
    return (uint32_t)file->parts.count - 1;
}

static uint32_t add_name(dump *file, const char *name)
{
    put_string(&file->names, name);
    return (uint32_t)(file->names.length - strlen(name) - 1);
}

static void add_memory(dump *file, table_type type, row_id owner, uint64_t address,
                       const void *bytes, size_t size)
{
    add_part(file,
             (Elf64_Shdr){.sh_name = 1,
                          .sh_type = SHT_LOUSER + type,
                          .sh_addr = address,
                          .sh_size = size,
                          .sh_link = owner.table,
                          .sh_info = owner.row},
             bytes);
}

#define PUT_FIELDS(file, width, ...)                                                               \
    put_fields(file, width, (const uint64_t[]){__VA_ARGS__},                                       \
               sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void put_fields(dump *file, size_t width, const uint64_t *fields, size_t count)
{
    for (size_t index = 0; index < count; index++)
        put_integer(&file->rows, fields[index], width);
}

static void end_row(dump *file, size_t size)
{
    buffer_repeat(&file->rows, 0, (size - file->rows.length % size) % size);
}

/* Makes a table of the rows that have been put, and returns its first. */
static row_id add_table(dump *file, table_type type, row_id owner, size_t row_size)
{
    end_row(file, row_size);
    add_memory(file, type, owner, 0,
               arena_string(file->memory, buffer_text(&file->rows), file->rows.length),
               file->rows.length);
    VECTOR_LAST(&file->parts).header.sh_entsize = row_size;
    file->rows.length = 0;
    return (row_id){(uint32_t)file->parts.count - 1, 0};
}

static row_id add_device(dump *file)
{
    const char *strings = arena_format(file->memory, "%csm_%u", 0, file->sm);

    add_part(file,
             (Elf64_Shdr){.sh_name = add_name(file, ".strtab"),
                          .sh_type = SHT_STRTAB,
                          .sh_size = strlen(strings + 1) + 2},
             strings);
    PUT_FIELDS(file, 8, 1, 1, 1);                    /* devName, devType, smType */
    PUT_FIELDS(file, 4, 0, 0, 0);                    /* devId, pciBusId, pciDevId */
    PUT_FIELDS(file, 4, 1, MAX_THREADS / WARP_SIZE); /* numSMs, numWarpsPerSM */
    PUT_FIELDS(file, 4, WARP_SIZE, REGISTER_COUNT, PREDICATE_COUNT);
    PUT_FIELDS(file, 4, file->sm / 10, file->sm % 10, INSTRUCTION_SIZE, 0 /* status */);
    PUT_FIELDS(file, 4, UNIFORM_REGISTER_COUNT, PREDICATE_COUNT);
    return add_table(file, DEVICES, (row_id){0}, DEVICE_ROW);
}

static void add_module(dump *file, row_id device)
{
    const ptx_core *core = file->core;

    PUT_FIELDS(file, 8, CONTEXT_ID, core->launch.shared_window, core->launch.local_window,
               0 /* globalWindowBase */);
    PUT_FIELDS(file, 4, 0, 1); /* deviceIdx, tid */
    const row_id context = add_table(file, CONTEXTS, device, CONTEXT_ROW);
    PUT_FIELDS(file, 8, MODULE_ID);
    const row_id module = add_table(file, MODULES, context, sizeof(uint64_t));
    const image_pair images = core_hide_outer_calls(file->memory, core);

    add_memory(file, IMAGE, module, 0, images.nonrelocated, core->image.size);
    add_memory(file, RELOCATED_IMAGE, module, 0, images.relocated, core->image.size);
    for (size_t index = 0; index < core->segments.count; index++) {
        const global_segment *each = &core->segments.items[index];
        add_memory(file, GLOBAL_MEMORY, (row_id){0}, each->address, each->bytes, each->size);
    }
}

static void add_grid(dump *file, row_id device)
{
    const ptx_core *core = file->core;
    const uint32_t *grid = core->launch.grid, *block = core->launch.block;

    PUT_FIELDS(file, 8, GRID_ID, CONTEXT_ID, core->kernel->value, core->kernel->value, MODULE_ID,
               0 /* parentGridId64 */, parameter_base(file->sm));
    PUT_FIELDS(file, 4, KERNEL_TYPE, KERNEL_ORIGIN, GRID_STATUS, REGISTER_COUNT);
    PUT_FIELDS(file, 4, grid[0], grid[1], grid[2], block[0], block[1], block[2]);
    PUT_FIELDS(file, 4, 0, 1); /* attrLaunchBlocking, attrHostTid */
    add_memory(file, PARAMETER_MEMORY, add_table(file, GRIDS, device, GRID_ROW), 0,
               core->parameters.bytes, core->parameters.length);
}

static uint64_t address_of(const core_thread *thread)
{
    return VECTOR_LAST(&thread->frames).address;
}

static void add_thread_state(dump *file, const core_thread *thread, row_id lane)
{
    const size_t depth = thread->frames.count;
    buffer stack = {.memory = file->memory};

    for (size_t level = 0; level < depth; level++) {
        const stack_frame *frame = &thread->frames.items[depth - 1 - level];
        buffer_append(&stack, frame->bytes, frame->size);
        if (level == 0)
            continue;
        PUT_FIELDS(file, 8, frame->address - frame->function->value, frame->address);
        PUT_FIELDS(file, 4, level - 1, 0);
    }
    add_table(file, BACKTRACE, lane, BACKTRACE_ROW);
    buffer_repeat(&stack, 0, ALIGNMENT); /* so that it is never empty */
    add_memory(file, LOCAL_MEMORY, lane, thread->registers[STACK_POINTER], stack.bytes,
               stack.length);
    add_memory(file, REGISTERS, lane, 0, thread->registers, sizeof thread->registers);
    add_memory(file, PREDICATES, lane, 0, thread->predicates, sizeof thread->predicates);
}

static void add_lanes(dump *file, core_thread *const *threads, row_id warp)
{
    static const uint32_t zeros[UNIFORM_REGISTER_COUNT];

    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        const core_thread *each = threads[lane];
        if (!each)
            continue;
        PUT_FIELDS(file, 8, address_of(each),
                   address_of(each) - VECTOR_LAST(&each->frames).function->value);
        PUT_FIELDS(file, 4, lane, each->index[0], each->index[1], each->index[2], each->stop,
                   each->frames.count - 1 /* callDepth */);
        end_row(file, LANE_ROW);
    }
    row_id row = add_table(file, LANES, warp, LANE_ROW);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        if (!threads[lane])
            continue;
        add_thread_state(file, threads[lane], row);
        row.row++;
    }
    add_memory(file, UNIFORM_REGISTERS, warp, 0, zeros, sizeof zeros);
    add_memory(file, UNIFORM_PREDICATES, warp, 0, zeros, PREDICATE_COUNT * sizeof *zeros);
}

/* The first thread that has a fault, or else the first; NULL if all have exited. */
static const core_thread *leader_of(core_thread *const *threads, size_t count)
{
    const core_thread *leader = NULL;

    for (size_t index = 0; index < count; index++) {
        if (threads[index] && (!leader || (threads[index]->stop && !leader->stop)))
            leader = threads[index];
    }
    return leader;
}

/* The lanes that stand where the leader does are the active ones. */
static void put_warp(dump *file, unsigned number, const core_thread *leader, bool is_broken)
{
    core_thread *const *threads = &file->core->threads[(size_t)number * WARP_SIZE];
    const bool has_fault = leader->stop != PTX_CORE_RUNNING;
    uint32_t valid = 0, active = 0;

    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        valid |= (uint32_t)(threads[lane] != NULL) << lane;
        active |= (uint32_t)(threads[lane] && address_of(threads[lane]) == address_of(leader))
                  << lane;
    }
    PUT_FIELDS(file, 8, has_fault ? address_of(leader) : 0); /* errorPC */
    PUT_FIELDS(file, 4, number, valid, active, is_broken, has_fault, 0, REGISTER_COUNT, 0);
    PUT_FIELDS(file, 4, file->core->shared.length, 0, 0 /* inSyscallLanesMask */, active);
    end_row(file, WARP_ROW);
}

static void add_block(dump *file, row_id device)
{
    const ptx_core *core = file->core;
    const uint32_t *index = core->launch.block_index;
    const core_thread *focus = leader_of(core->threads, MAX_THREADS);

    PUT_FIELDS(file, 4, 0); /* smId */
    const row_id sm = add_table(file, SMS, device, SM_ROW);
    PUT_FIELDS(file, 8, GRID_ID);
    PUT_FIELDS(file, 4, index[0], index[1], index[2]);
    const row_id block = add_table(file, BLOCKS, sm, BLOCK_ROW);
    add_memory(file, SHARED_MEMORY, block, 0, core->shared.bytes, core->shared.length);

    for (unsigned first = 0; first < MAX_THREADS; first += WARP_SIZE) {
        const core_thread *leader = leader_of(&core->threads[first], WARP_SIZE);
        if (leader)
            put_warp(file, first / WARP_SIZE, leader, leader == focus && !focus->stop);
    }
    row_id warp = add_table(file, WARPS, block, WARP_ROW);
    for (unsigned first = 0; first < MAX_THREADS; first += WARP_SIZE) {
        if (!leader_of(&core->threads[first], WARP_SIZE))
            continue;
        add_lanes(file, &core->threads[first], warp);
        warp.row++;
    }
}

static void emit(const dump *file, const void *bytes, uint64_t size)
{
    if (size > 0 && !file->write(file->context, bytes, (size_t)size))
        arena_fail(file->memory, PTX_ERROR_WRITE);
}

static void emit_file(dump *file)
{
    static const char padding[ALIGNMENT];
    const uint32_t own_name = add_name(file, ".shstrtab");
    const uint32_t names = add_part(
        file,
        (Elf64_Shdr){.sh_name = own_name, .sh_type = SHT_STRTAB, .sh_size = file->names.length},
        file->names.bytes);
    const Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                           ELFDATA2LSB, EV_CURRENT, CORE_OSABI, CORE_ABI_VERSION},
                               .e_type = ET_CORE,
                               .e_machine = EM_CUDA,
                               .e_version = EV_CURRENT,
                               .e_shoff = file->end,
                               .e_ehsize = sizeof header,
                               .e_shentsize = sizeof(Elf64_Shdr),
                               .e_shnum = (Elf64_Half)file->parts.count,
                               .e_shstrndx = (Elf64_Half)names};

    emit(file, &header, sizeof header);
    for (size_t index = 0; index < file->parts.count; index++) {
        const uint64_t size = file->parts.items[index].header.sh_size;
        emit(file, file->parts.items[index].bytes, size);
        emit(file, padding, align_up(size, ALIGNMENT) - size);
    }
    for (size_t index = 0; index < file->parts.count; index++)
        emit(file, &file->parts.items[index].header, sizeof(Elf64_Shdr));
}

static unsigned sm_of(const cubin *image)
{
    const uint64_t flags = LOAD_MEMBER(image->bytes, Elf64_Ehdr, e_flags);

    return (unsigned)(image->bytes[EI_ABIVERSION] >= CUDA_ABI_VERSION ? flags >> 8 : flags) & 0xff;
}

static void write_dump(arena *memory, void *context)
{
    dump *file = context;

    file->memory = memory;
    file->names = file->rows = (buffer){.memory = memory};
    file->sm = sm_of(&file->core->image);
    add_part(file, (Elf64_Shdr){.sh_name = add_name(file, "")}, NULL);
    file->end = sizeof(Elf64_Ehdr);
    add_name(file, ".cudbg"); /* at offset 1, for all tables */

    const row_id device = add_device(file);
    add_module(file, device);
    add_grid(file, device);
    add_block(file, device);
    emit_file(file);
}

ptx_status ptx_core_write(const ptx_core *core, ptx_write_fn *write, void *context)
{
    for (size_t index = 0; index < MAX_THREADS; index++) {
        if (!core->latest || (core->threads[index] && core->threads[index]->frames.count == 0))
            return PTX_ERROR_ARGUMENT;
    }
    return arena_scratch(arena_allocator(core->memory), write_dump,
                         &(dump){.core = core, .write = write, .context = context});
}
