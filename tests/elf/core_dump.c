/* Writes a GPU core dump of one stopped thread to standard output. Given one, cuda-gdb fetches the
 * images through the debugger API, with no GPU. The rows are those of cudacoredump.h, as words.
 *
 * Each SETTING plants a 32-bit value. `%rd1:1=5` is for a piece of a PTX register of the innermost
 * function; `local:8=5` counts from the stack pointer; `shared:8=5` and `param:8=5` are likewise.
 * `return:0=ADDRESS` adds a caller. */
#include <stdio.h>
#include <stdlib.h>

#include "program.h"
#include "register_map.h"
#include "support/vector.h"

const char program_usage[] = "NONRELOCATED RELOCATED KERNEL FUNCTION PC [SETTING]...";
const int program_least_arguments = 5;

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
    REGISTER_COUNT = 255,
    UNIFORM_REGISTER_COUNT = 63,
    PREDICATE_COUNT = 8,
    STACK_TOP = 0x100,
    LOCAL_SIZE = 0x20000,
    MEMORY_SIZE = 0x1000,
    SHARED_WINDOW = 0x70000000,
    LOCAL_WINDOW = 0x78000000,
    CONTEXT = 7,
    MODULE = 8,
    GRID = 9
};

typedef struct dump {
    reporter *faults;
    cubin image;
    unsigned sm;
    buffer body, names, returns;
    VECTOR(Elf64_Shdr) headers;
    uint32_t registers[REGISTER_COUNT];
    uint8_t local[LOCAL_SIZE], shared[MEMORY_SIZE], parameters[MEMORY_SIZE];
} dump;

/* Returns its index. */
static uint32_t add_section(dump *core, const char *name, Elf64_Shdr header, const void *bytes)
{
    header.sh_name = (uint32_t)core->names.length;
    header.sh_offset = sizeof(Elf64_Ehdr) + core->body.length;
    put_string(&core->names, name);
    buffer_append(&core->body, bytes, header.sh_size);
    buffer_repeat(&core->body, 0, align_up(header.sh_size, 8) - header.sh_size);
    VECTOR_PUSH(core->faults->memory, &core->headers, header);
    return (uint32_t)core->headers.count - 1;
}

static uint32_t add_rows(dump *core, table_type type, uint32_t parent, const void *rows,
                         size_t size, size_t row_size)
{
    return add_section(core, ".cudbg",
                       (Elf64_Shdr){.sh_type = SHT_LOUSER + type,
                                    .sh_size = size,
                                    .sh_link = parent,
                                    .sh_entsize = row_size},
                       rows);
}

static uint32_t add_row(dump *core, table_type type, uint32_t parent, const void *row, size_t size)
{
    return add_rows(core, type, parent, row, size, size);
}

static void plant(dump *core, const char *function, char *setting)
{
    char *colon = strchr(setting, ':'), *end = NULL;
    const uint64_t index = colon ? strtoull(colon + 1, &end, 0) : 0;

    if (!end || *end != '=' || index > MEMORY_SIZE - 4)
        refuse(core->faults, "not a setting: %s", setting);
    const uint32_t value = (uint32_t)strtoull(end + 1, NULL, 0);
    *colon = '\0';
    if (strcmp(setting, "return") == 0) {
        const uint32_t row[6] = {value, [2] = value, [4] = (uint32_t)index};
        buffer_append(&core->returns, row, sizeof row);
    } else if (strcmp(setting, "local") == 0) {
        store_integer(core->local + STACK_TOP + index, value, 4);
    } else if (setting[0] != '%') {
        store_integer((strcmp(setting, "shared") == 0 ? core->shared : core->parameters) + index,
                      value, 4);
    } else {
        const uint32_t location = register_place(&core->image, function, setting, index);
        if (location == 0)
            refuse(core->faults, "%s has no place for %s", function, setting);
        if (location >> 24 == CLASS_REGISTER)
            core->registers[location & 0xff] = value;
        else
            store_integer(core->local + STACK_TOP + (location & MAX_FRAME_OFFSET), value, 4);
    }
}

static uint32_t add_device(dump *core)
{
    buffer strings = {.memory = core->faults->memory};

    buffer_format(&strings, "%csm_%u%c", 0, core->sm, 0);
    add_section(core, ".strtab", (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_size = strings.length},
                strings.bytes);

    /* Three names; then one SM with one warp, and what a lane has. */
    const uint32_t device[22] = {1,
                                 [2] = 1,
                                 [4] = 1,
                                 [9] = 1,
                                 1,
                                 32,
                                 REGISTER_COUNT,
                                 PREDICATE_COUNT,
                                 core->sm / 10,
                                 core->sm % 10,
                                 16,
                                 0,
                                 UNIFORM_REGISTER_COUNT,
                                 PREDICATE_COUNT,
                                 16};
    return add_row(core, DEVICES, 0, device, sizeof device);
}

static void add_module(dump *core, uint32_t device, const cubin *nonrelocated)
{
    const uint32_t context[10] = {CONTEXT, [2] = SHARED_WINDOW, [4] = LOCAL_WINDOW, [9] = 1};
    const uint32_t handle[2] = {MODULE};
    const uint32_t module =
        add_row(core, MODULES, add_row(core, CONTEXTS, device, context, sizeof context), handle,
                sizeof handle);

    add_row(core, IMAGE, module, nonrelocated->bytes, nonrelocated->size);
    add_row(core, RELOCATED_IMAGE, module, core->image.bytes, core->image.size);
    for (uint32_t index = 1; index < core->image.section_count; index++) {
        const cubin_section *section = &core->image.sections[index];
        const size_t size = (size_t)section->header.sh_size;
        if (section->header.sh_addr == 0 || (section->header.sh_flags & SHF_EXECINSTR))
            continue;
        add_section(core, ".cudbg",
                    (Elf64_Shdr){.sh_type = SHT_LOUSER + GLOBAL_MEMORY,
                                 .sh_addr = section->header.sh_addr,
                                 .sh_size = size},
                    section->contents.bytes ? section->contents.bytes
                                            : ARENA_ARRAY(core->faults->memory, uint8_t, size));
    }
}

static void add_grid(dump *core, uint32_t device, uint32_t kernel)
{
    const uint32_t parameters_at = core->sm >= 100 ? 0x380 : core->sm >= 90 ? 0x210 : 0x160;
    /* An application's kernel, launched from the host and active, with one thread. */
    const uint32_t grid[34] = {GRID,
                               [2] = CONTEXT,
                               [4] = kernel,
                               [6] = kernel,
                               [8] = MODULE,
                               [12] = parameters_at,
                               [14] = 2,
                               0,
                               2,
                               REGISTER_COUNT,
                               1,
                               1,
                               1,
                               1,
                               1,
                               1,
                               [25] = 1};

    add_row(core, PARAMETER_MEMORY, add_row(core, GRIDS, device, grid, sizeof grid),
            core->parameters, sizeof core->parameters);
}

static void add_thread(dump *core, uint32_t device, uint32_t pc)
{
    static const uint32_t zeros[UNIFORM_REGISTER_COUNT], block_row[14] = {GRID};
    static const uint32_t warp_row[20] = {
        [3] = 1, 1, 1, [8] = REGISTER_COUNT, [10] = MEMORY_SIZE, [13] = 1};
    const size_t return_size = 6 * sizeof(uint32_t);
    const uint32_t lane_row[14] = {
        pc, [2] = pc, [9] = (uint32_t)(core->returns.length / return_size)};
    const uint32_t block =
        add_row(core, BLOCKS, add_row(core, SMS, device, zeros, 12 * sizeof *zeros), block_row,
                sizeof block_row);
    const uint32_t warp = add_row(core, WARPS, block, warp_row, sizeof warp_row);
    const uint32_t lane = add_row(core, LANES, warp, lane_row, sizeof lane_row);

    add_row(core, SHARED_MEMORY, block, core->shared, sizeof core->shared);
    add_rows(core, UNIFORM_REGISTERS, warp, zeros, sizeof zeros, 4);
    add_rows(core, UNIFORM_PREDICATES, warp, zeros, PREDICATE_COUNT * sizeof *zeros, 4);
    add_rows(core, REGISTERS, lane, core->registers, sizeof core->registers, 4);
    add_rows(core, PREDICATES, lane, zeros, PREDICATE_COUNT * sizeof *zeros, 4);
    add_row(core, LOCAL_MEMORY, lane, core->local, sizeof core->local);
    add_rows(core, BACKTRACE, lane, core->returns.bytes, core->returns.length, return_size);
}

static void write_dump(dump *core)
{
    static const char own_name[] = ".shstrtab";
    const uint32_t names = add_section(core, own_name, (Elf64_Shdr){.sh_type = SHT_STRTAB}, NULL);

    VECTOR_LAST(&core->headers).sh_size = core->names.length;
    buffer_append(&core->body, core->names.bytes, core->names.length);
    buffer_repeat(&core->body, 0, align_up(core->body.length, 8) - core->body.length);

    const Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                           ELFDATA2LSB, EV_CURRENT, 0x33, 7},
                               .e_type = ET_CORE,
                               .e_machine = EM_CUDA,
                               .e_version = EV_CURRENT,
                               .e_shoff = sizeof header + core->body.length,
                               .e_ehsize = sizeof header,
                               .e_shentsize = sizeof(Elf64_Shdr),
                               .e_shnum = (Elf64_Half)core->headers.count,
                               .e_shstrndx = (Elf64_Half)names};
    fwrite(&header, sizeof header, 1, stdout);
    fwrite(core->body.bytes, 1, core->body.length, stdout);
    fwrite(core->headers.items, sizeof(Elf64_Shdr), core->headers.count, stdout);
}

void program_run(reporter *faults, char **arguments)
{
    const cubin nonrelocated = program_read_image(faults, arguments[0]);
    dump *core = ARENA_NEW(faults->memory, dump);

    core->faults = faults;
    core->image = program_read_image(faults, arguments[1]);
    core->sm = (unsigned)LOAD_MEMBER(core->image.bytes, Elf64_Ehdr, e_flags) >> 8 & 0xff;
    core->body = core->names = core->returns = (buffer){.memory = faults->memory};
    core->registers[STACK_POINTER] = STACK_TOP;
    for (char **setting = arguments + program_least_arguments; *setting; setting++)
        plant(core, arguments[3], *setting);

    add_section(core, "", (Elf64_Shdr){0}, NULL);
    const uint32_t device = add_device(core);
    add_module(core, device, &nonrelocated);
    add_grid(core, device, (uint32_t)program_symbol(faults, &core->image, arguments[2])->value);
    add_thread(core, device, (uint32_t)strtoul(arguments[4], NULL, 0));
    write_dump(core);
}
