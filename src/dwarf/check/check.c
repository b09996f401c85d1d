#include <inttypes.h>

#include "dwarf/check/checker.h"
#include "dwarf/relocate.h"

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

/* The readers name sections by a few static strings. A module can have very many others. */
static const supplied_section *section_named(checker *state, const char *name)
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
    checker *state = context;
    const supplied_section *supplied = section_named(state, where.section);
    const ptx_node node = supplied ? node_at(supplied, where.offset) : NO_NODE;
    uint32_t *reported =
        map_slot(state->build.memory, &state->reported, map_pair(node.id, (uint32_t)where.offset));

    if (!*reported)
        report(state->build.faults, severity, node, "%s (at %s+0x%" PRIx64 ")", message,
               where.section, where.offset);
    *reported = true;
}

static void load_image(checker *state)
{
    builder *build = &state->build;
    const written_file *written = object_write(&build->output, build->memory);
    const size_t size = written->size;
    uint8_t *plain = written_file_read(written, build->faults, build->memory);
    uint8_t *relocated = cubin_copy(build->faults, build->memory, plain, size);

    state->file = cubin_open(build->faults, plain, size);
    relocate(build->faults, &state->file, build->options, RELOCATE_DEBUG_DATA, relocated);
    state->file = cubin_open(build->faults, relocated, size);
    arena_release(plain);

    state->locations = cubin_contents(&state->file, ".debug_loc");
    for (uint32_t number = 1; number <= build->functions.count; number++) {
        const Elf64_Shdr *code = code_of(state, number);
        intervals_add(build->memory, &state->function_numbers,
                      (interval){code->sh_addr, code->sh_addr + code->sh_size, number});
    }
    intervals_finish(build->memory, &state->function_numbers);
}

static void check_module(arena *memory, void *context)
{
    static const ptx_image_options defaults = {0};
    const check_job *job = context;
    reporter faults = {memory, job->diagnostics, job->module, 0};
    checker state = {.build.keeps_origins = true};

    build_object(&state.build, &faults, &defaults);
    if (!state.build.has_own_dies)
        return;
    load_image(&state);
    state.input = (dwarf_input){&faults, &state.file, report_at_byte, .context = &state};
    dies_open(&state.dies, &state.input);

    /* A lost byte garbles all after it. The first value that makes no sense is nearest to it. */
    const size_t outline_errors = faults.error_count;
    while ((state.dies.shape.is_whole || faults.error_count == outline_errors) &&
           dies_next(&state.dies, NULL))
        check_die(&state);
    stop_on_errors(&faults);
}

ptx_status ptx_check_dwarf(const ptx_module *module, ptx_diagnostics *diagnostics)
{
    return arena_scratch(ptx_module_allocator(module), check_module,
                         &(check_job){module, diagnostics});
}
