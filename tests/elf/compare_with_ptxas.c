/* Takes the layout of a cubin from `ptxas -g`, builds an image of the same module with it, and
 * compares the two: the bytes and relocations of the module's sections, and the source line of
 * every instruction. Prints how many of each agree, and fails if any do not. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "elf/image/build.h"
#include "elf/patch.h"
#include "program.h"

const char program_usage[] = "PTX CUBIN SM";
const int program_least_arguments = 3;

enum {
    INSTRUCTION_SIZE = 16
};

typedef struct comparison {
    reporter *faults;
    builder plain; /* with the default layout, for what it knows of the module */
    ptx_layout *layout;
    cubin theirs, ours;
    size_t bytes, relocations, lines;
} comparison;

typedef struct relocation {
    uint32_t type; /* 0 if there is none */
    const char *symbol;
    uint64_t addend;
} relocation;

static relocation relocation_at(const cubin *file, const char *section_name, uint64_t offset)
{
    for (const cubin_section *table = file->sections; table < file->sections + file->section_count;
         table++) {
        const uint32_t kind = table->header.sh_type;
        if ((kind != SHT_REL && kind != SHT_RELA) ||
            strcmp(file->sections[table->header.sh_info].name, section_name) != 0)
            continue;
        for (cursor in = table->contents; cursor_has_more(&in);) {
            const uint64_t at = read_integer(&in, 8), info = read_integer(&in, 8);
            const uint64_t addend = read_integer(&in, kind == SHT_RELA ? 8 : 0);
            const patch shape = patch_of((uint32_t)ELF64_R_TYPE(info));
            if (at == offset)
                return (relocation){
                    (uint32_t)ELF64_R_TYPE(info), file->symbols[ELF64_R_SYM(info)].name,
                    kind == SHT_RELA
                        ? addend
                        : patch_load(&shape, cubin_contents(file, section_name).bytes + at)};
        }
    }
    return (relocation){0, "", 0};
}

static uint32_t frame_size_of(const cubin *file, const cubin_symbol *symbol)
{
    for (cursor in = cubin_contents(file, ".nv.info"); cursor_has_more(&in);) {
        const uint64_t format = read_integer(&in, 1), attribute = read_integer(&in, 1),
                       size = read_integer(&in, 2);
        cursor value = cursor_take(&in, format == FORMAT_SIZED ? size : 0);
        if (attribute == ATTRIBUTE_FRAME_SIZE && &file->symbols[read_integer(&value, 4)] == symbol)
            return (uint32_t)read_integer(&value, 4);
    }
    return 0;
}

static void free_lookup(void *lookup)
{
    ptx_lookup_free(lookup);
}

static ptx_lookup *open_lookup(arena *memory, const cubin *file)
{
    ptx_lookup *lookup;

    arena_require(memory, ptx_lookup_new(file->bytes, file->size, NULL, NULL, &lookup));
    arena_defer(memory, free_lookup, lookup);
    return lookup;
}

/* Returns the PTX line, and unless `source` is NULL describes the frames in it. */
static uint32_t describe(arena *memory, const ptx_lookup *lookup, const char *symbol,
                         uint32_t offset, buffer *source)
{
    ptx_locations *found;

    arena_require(memory, ptx_lookup_symbol(lookup, symbol, offset, &found));
    const ptx_location *location = ptx_locations_at(found, 0);
    const uint32_t line = ptx_location_ptx_line(location, NULL);
    for (const ptx_frame *frame = ptx_location_frame(location); source && frame;
         frame = ptx_frame_caller(frame))
        buffer_format(source, " %s at %s:%u", ptx_frame_function(frame),
                      ptx_frame_file(frame) ? ptx_frame_file(frame) : "?",
                      ptx_frame_position(frame).line);
    ptx_locations_free(found);
    return line;
}

/* An instruction lies where ptxas first names its line. */
static void copy_function(comparison *state, const ptx_lookup *lookup, const function *each)
{
    arena *memory = state->faults->memory;
    const ptx_module *module = state->plain.module;
    const cubin_symbol *symbol = program_symbol(state->faults, &state->theirs, each->name);
    map offsets = {0};

    arena_require(memory,
                  ptx_layout_set_code(state->layout, each->node,
                                      state->theirs.sections[symbol->section].contents.bytes,
                                      symbol->size));
    arena_require(memory, ptx_layout_set_frame(state->layout, each->node,
                                               frame_size_of(&state->theirs, symbol), 0));
    for (uint32_t end = (uint32_t)symbol->size; end > 0; end -= INSTRUCTION_SIZE)
        *map_slot(memory, &offsets,
                  describe(memory, lookup, each->name, end - INSTRUCTION_SIZE, NULL)) = end;
    for (ptx_node node = each->node; node.id != 0; node = ptx_walk_next(module, each->node, node)) {
        const uint32_t end = ptx_node_kind_of(module, node) == PTX_NODE_INSTRUCTION
                                 ? map_get(&offsets, listing_line(&state->plain.text, node))
                                 : 0;
        if (end != 0)
            arena_require(memory,
                          ptx_layout_set_offset(state->layout, node, end - INSTRUCTION_SIZE));
    }
}

/* The lines don't say where a label lies, and ptxas orders variables in its own way. */
static void copy_places(comparison *state, const supplied_section *supplied)
{
    const ptx_symbols *symbols = state->plain.symbols;

    for (size_t index = 0; index < supplied->references.count; index++) {
        const reference *use = &supplied->references.items[index];
        const ptx_symbol named = use->symbol;
        const bool is_label = ptx_symbol_kind_of(symbols, named) == PTX_SYMBOL_LABEL;
        if (!is_label && ptx_symbol_space(symbols, named) != PTX_SPACE_SHARED)
            continue;
        const uint64_t offset =
            is_label
                ? relocation_at(&state->theirs, supplied->output->name, use->offset).addend
                : program_symbol(state->faults, &state->theirs, ptx_symbol_name(symbols, named))
                      ->value;
        arena_require(state->faults->memory,
                      ptx_layout_set_offset(state->layout, ptx_symbol_declaration(symbols, named),
                                            (uint32_t)offset));
    }
}

static void compare_section(comparison *state, const char *name)
{
    const cursor theirs = cubin_contents(&state->theirs, name),
                 ours = cubin_contents(&state->ours, name);

    if (ours.end != theirs.end)
        refuse(state->faults, "%s has %zu bytes, not %zu", name, ours.end, theirs.end);
    for (size_t at = 0; at < ours.end; at++) {
        const relocation a = relocation_at(&state->ours, name, at),
                         b = relocation_at(&state->theirs, name, at);
        if (a.type != b.type || a.addend != b.addend || strcmp(a.symbol, b.symbol) != 0) {
            report(state->faults, PTX_ERROR, NO_NODE,
                   "%s+0x%zx: type %u, %s+%" PRIu64 "; ptxas has type %u, %s+%" PRIu64, name, at,
                   a.type, a.symbol, a.addend, b.type, b.symbol, b.addend);
        } else if (a.type != 0) {
            state->relocations++;
            at += patch_of(a.type).size - 1;
        } else if (ours.bytes[at] != theirs.bytes[at]) {
            report(state->faults, PTX_ERROR, NO_NODE, "%s+0x%zx: %u; ptxas has %u", name, at,
                   ours.bytes[at], theirs.bytes[at]);
        } else {
            state->bytes++;
        }
    }
}

static void compare_lines(comparison *state, const ptx_lookup *theirs, const ptx_lookup *ours,
                          const function *each)
{
    arena *memory = state->faults->memory;
    const uint64_t size = program_symbol(state->faults, &state->theirs, each->name)->size;

    for (uint32_t offset = 0; offset < size; offset += INSTRUCTION_SIZE) {
        buffer a = {.memory = memory}, b = {.memory = memory};
        describe(memory, ours, each->name, offset, &a);
        const uint32_t line = describe(memory, theirs, each->name, offset, &b);
        if (strcmp(buffer_text(&a), buffer_text(&b)) == 0)
            state->lines++;
        else
            report(state->faults, PTX_ERROR, NO_NODE, "%s+0x%x, PTX line %u:%s; ptxas has%s",
                   each->name, offset, line, a.bytes, b.bytes);
    }
}

static void free_layout(void *layout)
{
    ptx_layout_free(layout);
}

static void free_module(void *module)
{
    ptx_module_free(module);
}

void program_run(reporter *faults, char **arguments)
{
    arena *memory = faults->memory;
    const buffer text = program_read(faults, arguments[0]);
    comparison state = {faults, .theirs = program_read_image(faults, arguments[1])};
    const ptx_lookup *theirs = open_lookup(memory, &state.theirs);
    ptx_image_options options = {.size = sizeof options, .sm = strtoul(arguments[2], NULL, 10)};
    ptx_module *module;
    size_t size;

    arena_require(memory, ptx_parse(text.bytes, text.length, NULL, &module));
    arena_defer(memory, free_module, module);
    faults->module = module;
    build_object(&state.plain, faults, &options);
    arena_require(memory, ptx_layout_new(module, &state.layout));
    arena_defer(memory, free_layout, state.layout);
    for (size_t index = 0; index < state.plain.functions.count; index++)
        copy_function(&state, theirs, &state.plain.functions.items[index]);
    for (size_t index = 0; index < state.plain.supplied.count; index++)
        copy_places(&state, &state.plain.supplied.items[index]);

    options.layout = state.layout;
    uint8_t *image = build_image(faults, &options, memory, &size);
    state.ours = cubin_open(faults, image, size);
    const ptx_lookup *ours = open_lookup(memory, &state.ours);
    for (size_t index = 0; index < state.plain.supplied.count; index++)
        compare_section(&state, state.plain.supplied.items[index].output->name);
    for (size_t index = 0; index < state.plain.functions.count; index++)
        compare_lines(&state, theirs, ours, &state.plain.functions.items[index]);
    printf("equal: %zu bytes, %zu relocations, %zu lines; different: %zu\n", state.bytes,
           state.relocations, state.lines, faults->error_count);
}
