/* <ptx/elf_gdb.h>: the builder's sections once more, in a file for x86-64. */
#include "dwarf/constants.h"
#include "elf/cubin/cubin.h"
#include "elf/gdb/locations.h"
#include "elf/gdb/variables.h"
#include "elf/image/build.h"
#include "elf/image/code_layout.h"
#include "elf/limit.h"
#include "elf/object/file.h"

enum {
    X86_NOP = 0x90,
    CFA_OFFSET_EXTENDED = 5,
    LAUNCHER_SIZE = PTX_GDB_LAUNCHER_RETURN + SLOT_SIZE
};

/* gdb finds the end of a prologue by its instructions. These, which realign the stack and then push
 * and set `rbp`, are ones that it knows, and they fill the slot exactly. */
static const uint8_t prologue[SLOT_SIZE] = {0x48, 0x8d, 0x4c, 0x24, 0x08, 0x48, 0x83, 0xe4,
                                            0xf0, 0xff, 0x71, 0xf8, 0x55, 0x48, 0x89, 0xe5};

typedef struct image_job {
    const ptx_module *module; /* NULL for a launcher */
    const ptx_images *images;
    const char *ptx_name;
    ptx_gdb_image *image;
    uint64_t launcher_address;
    reporter faults;
    object output;
    section *text;
    uint8_t *code;
} image_job;

/* gdb needs all code in one section, with just this name. */
static void add_text(image_job *job, uint64_t address, uint64_t size)
{
    ptx_gdb_image *image = job->image;

    require_image_size(&job->faults, NO_NODE, size);
    image->code_address = address;
    image->code_size = (size_t)size;
    image->code = job->code = ARENA_ARRAY(image->memory, uint8_t, image->code_size);
    memset(job->code, X86_NOP, image->code_size);
    job->text = object_add_section(&job->output, ".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
    job->text->address = address;
    job->text->borrowed = job->code;
    job->text->size = size;
}

static void add_function(image_job *job, const char *name, uint64_t address, uint64_t size)
{
    memcpy(job->code + (address - job->text->address), prologue, sizeof prologue);
    object_add_symbol(&job->output, name, job->text,
                      (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                  .st_value = address,
                                  .st_size = size});
}

static buffer *add_debug_section(image_job *job, const char *name)
{
    return &object_add_section(&job->output, name, SHT_PROGBITS, 0)->data;
}

/* One rule holds for all the code: the caller's record is the next. */
static void add_frame_rule(image_job *job, bool has_caller)
{
    buffer *out = add_debug_section(job, ".debug_frame");
    size_t length = begin_length(out, 4);

    put_integer(out, UINT32_MAX, 4); /* a common entry */
    put_byte(out, 1);                /* its version */
    put_string(out, "");
    put_uleb(out, 1);  /* the unit of code */
    put_sleb(out, -1); /* and of data */
    put_byte(out, X86_RIP);
    put_byte(out, DW_CFA_def_cfa);
    put_uleb(out, X86_RSP);
    put_uleb(out, PTX_GDB_RECORD_SIZE);
    put_byte(out, has_caller ? CFA_OFFSET_EXTENDED : DW_CFA_undefined);
    put_uleb(out, X86_RIP);
    if (has_caller)
        put_uleb(out, PTX_GDB_RECORD_SIZE);
    buffer_repeat(out, DW_CFA_nop, align_up(out->length, sizeof(uint64_t)) - out->length);
    end_length(out, length, 4);

    length = begin_length(out, 4);
    put_integer(out, 0, 4); /* the common entry's offset */
    put_integer(out, job->text->address, sizeof(uint64_t));
    put_integer(out, job->text->size, sizeof(uint64_t));
    end_length(out, length, 4);
}

static void fill_launcher(image_job *job)
{
    add_text(job, job->launcher_address, LAUNCHER_SIZE);
    add_function(job, "launch", job->launcher_address, LAUNCHER_SIZE);
    add_frame_rule(job, false);

    buffer *info = add_debug_section(job, ".debug_info");

    describe_builtins(info, add_debug_section(job, ".debug_abbrev"),
                      job->launcher_address + LAUNCHER_SIZE);
}

/* Adds the code, and returns the address of each symbol. */
static const uint64_t *read_addresses(image_job *job, size_t *count)
{
    arena *memory = job->faults.memory;
    uint64_t low = UINT64_MAX, high = 0;
    const void *bytes;
    uint32_t size;

    ptx_images_get(job->images, &bytes, NULL, &size);

    const cubin file =
        cubin_open(&job->faults, cubin_copy(&job->faults, memory, bytes, size), size);
    uint64_t *addresses = ARENA_ARRAY(memory, uint64_t, file.symbol_count);

    for (size_t index = 0; index < file.symbol_count; index++) {
        const cubin_symbol *symbol = &file.symbols[index];

        addresses[index] = symbol->value;
        if (!is_loaded_function(&file, symbol))
            continue;
        low = symbol->value < low ? symbol->value : low;
        high = symbol->value + symbol->size > high ? symbol->value + symbol->size : high;
    }
    /* A thread can stand just after the last instruction. */
    add_text(job, high > 0 ? low : 0, high > 0 ? high - low + SLOT_SIZE : 0);
    *count = file.symbol_count;
    return addresses;
}

static void take_debug_section(image_job *job, section *from, const uint64_t *addresses)
{
    section *copy = object_add_section(&job->output, from->name, SHT_PROGBITS, 0);

    section_apply_relocations(from, addresses);
    copy->borrowed = from->data.bytes;
    copy->size = from->data.length;
}

static void fill_module(image_job *job)
{
    const ptx_image_options options = {.size = sizeof options, .ptx_name = job->ptx_name};
    size_t count;
    const uint64_t *addresses = read_addresses(job, &count);
    builder *build = ARENA_NEW(job->faults.memory, builder);

    build->extras = describe_ptx_variables(job->faults.memory, job->image, build);
    build_object(build, &job->faults, &options);
    if (build->output.symbols.count != count)
        arena_fail(build->memory, PTX_ERROR_ARGUMENT);
    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        const uint64_t offset = addresses[each->elf_symbol] - job->text->address;

        if (offset > job->text->size || each->size > job->text->size - offset)
            arena_fail(build->memory, PTX_ERROR_ARGUMENT);
        add_function(job, each->name, addresses[each->elf_symbol], each->size);
    }
    for (size_t index = 0; index < build->output.sections.count; index++) {
        section *each = build->output.sections.items[index];

        if (starts_with(each->name, ".debug_") && strcmp(each->name, ".debug_frame") != 0)
            take_debug_section(job, each, addresses);
    }
    rewrite_locations(job->image, build, addresses);
    add_frame_rule(job, true);
}

static void make_image(arena *memory, void *context)
{
    image_job *job = context;

    job->image = ARENA_NEW(memory, ptx_gdb_image);
    job->image->memory = memory;
    job->faults = (reporter){arena_child(memory), NULL, job->module, 0};
    object_init(&job->output, job->faults.memory);
    job->output.is_for_x86 = true;
    if (job->module)
        fill_module(job);
    else
        fill_launcher(job);
    object_finish(&job->output, &job->faults);
    job->image->file =
        written_file_read(object_write_in_memory(&job->output, &job->faults), &job->faults, memory);
    job->image->file_size = job->output.size;
    arena_free(job->faults.memory);
}

static ptx_status run(image_job *job, ptx_gdb_image **out)
{
    const ptx_status status =
        arena_build(job->module ? ptx_module_allocator(job->module) : NULL, make_image, job);

    *out = status == PTX_OK ? job->image : NULL;
    return status;
}

ptx_status ptx_gdb_image_new(const ptx_module *module, const ptx_images *images,
                             const char *ptx_name, ptx_gdb_image **out)
{
    return run(&(image_job){.module = module, .images = images, .ptx_name = ptx_name}, out);
}

ptx_status ptx_gdb_image_new_launcher(uint64_t address, ptx_gdb_image **out)
{
    return run(&(image_job){.launcher_address = address}, out);
}

void ptx_gdb_image_free(ptx_gdb_image *image)
{
    if (image)
        arena_free(image->memory);
}

const void *ptx_gdb_image_file(const ptx_gdb_image *image, size_t *size)
{
    *size = image->file_size;
    return image->file;
}

const void *ptx_gdb_image_code(const ptx_gdb_image *image, uint64_t *address, size_t *size)
{
    *address = image->code_address;
    *size = image->code_size;
    return image->code;
}
