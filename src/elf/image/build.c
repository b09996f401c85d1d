#include "elf/image/build.h"

#include "elf/image/code.h"
#include "elf/image/code_layout.h"
#include "elf/image/elf_symbols.h"
#include "elf/image/frames.h"
#include "elf/image/initializers.h"
#include "elf/image/lines.h"
#include "elf/image/notes.h"
#include "elf/image/ptx_text.h"
#include "elf/image/references.h"
#include "elf/image/registers.h"
#include "elf/image/sections.h"
#include "elf/image/variables.h"
#include "elf/object/file.h"

enum {
    /* The oldest device that today's debugger knows. */
    OLDEST_SM = 75
};

static void free_symbols(void *symbols)
{
    ptx_symbols_free(symbols);
}

static void choose_device(builder *build)
{
    const char *target = ptx_symbols_target(build->symbols);
    const char *digit = target ? strchr(target, '_') : NULL;
    unsigned sm = 0;

    for (digit = digit ? digit + 1 : ""; *digit >= '0' && *digit <= '9' && sm <= PTX_MAX_SM;
         digit++)
        sm = sm * 10 + (unsigned)(*digit - '0');
    if (build->options->sm != 0)
        build->sm = (unsigned)build->options->sm;
    else
        build->sm = sm >= OLDEST_SM && sm <= PTX_MAX_SM ? sm : OLDEST_SM;
    build->is_accelerated = *digit == 'a' && build->sm == sm;
}

void build_object(builder *build, reporter *faults, const ptx_image_options *options)
{
    build->memory = arena_child(faults->memory);
    build->faults = faults;
    build->options = options;
    build->module = faults->module;
    if (options->layout && options->layout->module != build->module)
        arena_fail(build->memory, PTX_ERROR_ARGUMENT);
    listing_init(&build->text, faults);
    arena_require(build->memory, ptx_symbols_new(build->module, &build->symbols));
    arena_defer(build->memory, free_symbols, build->symbols);
    build->symbol_rows =
        ARENA_ARRAY(build->memory, symbol_row, ptx_symbols_count(build->symbols) + (size_t)1);
    VECTOR_PUSH(build->memory, &build->places, (place){0});
    choose_device(build);
    object_init(&build->output, faults->memory);

    add_notes(build);
    lay_out_code(build);
    lay_out_variables(build);
    add_elf_symbols(build);
    add_code(build);
    add_initializers(build);
    assemble_sections(build);
    add_register_maps(build);
    resolve_references(build);
    add_frames(build);
    add_lines(build);
    stop_on_errors(faults);
}

object build_finished_object(reporter *faults, const ptx_image_options *options)
{
    builder build = {0};

    build_object(&build, faults, options);
    /* The text is the largest section, so it comes when the symbols have made room for it. */
    arena_free(build.memory);
    write_ptx_text(&build.text,
                   object_add_section(&build.output, ".nv_debug_ptx_txt", SHT_PROGBITS, 0));
    arena_free(build.text.memory);
    object_finish(&build.output, faults);
    return build.output;
}

uint8_t *build_image(reporter *faults, const ptx_image_options *options, arena *memory,
                     size_t *size)
{
    reporter holder = {arena_child(faults->memory), faults->list, faults->module, 0};
    reporter own = {arena_child(holder.memory), faults->list, faults->module, 0};
    const object file = build_finished_object(&own, options);
    const written_file written = object_write_in_memory(&file, &holder);

    /* Freeing the object before the image is read back lowers the peak of memory. */
    arena_free(own.memory);
    uint8_t *image = written_file_read(written, faults, memory);
    *size = written.size;
    arena_free(holder.memory);
    return image;
}
