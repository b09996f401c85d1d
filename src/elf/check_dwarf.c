/* ptx_check_dwarf(): builds a module's image, reads its DWARF back, and traces each bad byte to the
 * statement that wrote it. */
#include <inttypes.h>

#include "dwarf/check/check.h"
#include "elf/cubin/relocate.h"
#include "elf/image/build.h"
#include "elf/image/sections.h"
#include "elf/object/file.h"

typedef struct tracer {
    builder build;
    map section_numbers; /* the address of a name -> the number of the supplied section */
    map reported;        /* the bytes that have a message already */
} tracer;

typedef struct check_job {
    const ptx_module *module;
    ptx_diagnostics *diagnostics;
} check_job;

/* The statement or operand that holds the byte. */
static ptx_node node_at(const supplied_section *supplied, uint64_t offset)
{
    size_t low = 0, high = supplied->origins.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (supplied->origins.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? supplied->origins.items[low - 1].node : supplied->node;
}

/* Remembers its answers, as find_supplied() searches all of a module's sections. The readers' names
 * are static strings, so their addresses serve as keys. */
static const supplied_section *section_named(tracer *state, const char *name)
{
    uint32_t *number = map_slot(state->build.memory, &state->section_numbers, (uintptr_t)name);

    if (*number == 0) {
        const supplied_section *found = find_supplied(&state->build, name);
        *number = found ? (uint32_t)(found - state->build.supplied.items) + 1 : 0;
    }
    return *number != 0 ? &state->build.supplied.items[*number - 1] : NULL;
}

/* Many DIEs can lead to one bad byte, which gets one message. */
static void report_at_byte(void *context, ptx_severity severity, byte_place where,
                           const char *message)
{
    tracer *state = context;
    const supplied_section *supplied = section_named(state, where.section);
    const ptx_node node = supplied ? node_at(supplied, where.offset) : NO_NODE;
    uint32_t *reported =
        map_slot(state->build.memory, &state->reported, map_pair(node.id, (uint32_t)where.offset));

    if (!*reported)
        report(state->build.faults, severity, node, "%s (at %s+0x%" PRIx64 ")", message,
               where.section, where.offset);
    *reported = true;
}

/* The image, with addresses in its debug sections. */
static cubin load_image(builder *build)
{
    const written_file *written = object_write(&build->output, build->memory);
    const size_t size = written->size;
    uint8_t *plain = written_file_read(written, build->faults, build->memory);
    uint8_t *relocated = cubin_copy(build->faults, build->memory, plain, size);
    const cubin file = cubin_open(build->faults, plain, size);

    relocate(build->faults, &file, build->options, RELOCATE_DEBUG_DATA, relocated);
    arena_release(plain);
    return cubin_open(build->faults, relocated, size);
}

static checked_module describe_module(const builder *build, const cubin *file)
{
    checked_function *functions =
        ARENA_ARRAY(build->memory, checked_function, build->functions.count);

    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        functions[index] = (checked_function){
            each->name, each->symbol, file->sections[each->text->index].header.sh_addr, each->size};
    }
    return (checked_module){build->module, build->symbols, functions,
                            (uint32_t)build->functions.count, build->has_own_lines};
}

static void check_module(arena *memory, void *context)
{
    static const ptx_image_options defaults = {0};
    const check_job *job = context;
    reporter faults = {memory, job->diagnostics, job->module, 0};
    tracer state = {.build.keeps_origins = true};

    build_object(&state.build, &faults, &defaults);
    if (!state.build.has_own_dies)
        return;
    const cubin file = load_image(&state.build);
    const checked_module subject = describe_module(&state.build, &file);
    dwarf_input input = {&faults, cubin_dwarf(&file), report_at_byte, .context = &state};
    check_dwarf(&input, &subject);
    stop_on_errors(&faults);
}

ptx_status ptx_check_dwarf(const ptx_module *module, ptx_diagnostics *diagnostics)
{
    return arena_scratch(ptx_module_allocator(module), check_module,
                         &(check_job){module, diagnostics});
}
