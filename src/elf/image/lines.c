#include "elf/image/lines.h"

#include "dwarf/read/dies.h"
#include "dwarf/write/unit.h"
#include "elf/image/inlined.h"
#include "elf/image/rows.h"
#include "elf/image/sections.h"
#include "elf/limit.h"

enum {
    /* In the header of a unit: */
    VERSION_AT = 4,
    ADDRESS_SIZE_AT = 10,
    VERSION_5_ADDRESS_SIZE_AT = 7
};

static line_sequence sequence_of(const builder *build, const function *owner)
{
    return (line_sequence){owner->elf_symbol, owner->size,
                           owner->rows.count > 0 ? &build->rows.items[owner->rows.first] : NULL,
                           owner->rows.count};
}

static void put_source_program(const builder *build, line_program program, const file_table *files)
{
    line_program_begin(&program, files->encoded.bytes, files->encoded.length);
    for (size_t index = 0; index < build->functions.count; index++) {
        const line_sequence code = sequence_of(build, &build->functions.items[index]);
        if (code.row_count > 0)
            line_program_add(&program, &code);
    }
    line_program_end(&program);
}

/* A row for each instruction, with its line in the PTX text, which is file number `file`. */
static void put_ptx_program(const builder *build, section *target, uint32_t file,
                            const char *tables, size_t tables_length)
{
    line_program program = {section_output(target), .address_size = 8};

    line_program_begin(&program, tables, tables_length);
    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        line_program_add_encoded(&program, each->elf_symbol, file,
                                 build->ptx_rows.bytes + each->ptx_rows.first,
                                 each->ptx_rows.count);
    }
    line_program_end(&program);
}

static void add_ptx_lines(builder *build)
{
    static const char no_files[2] = {0};

    put_ptx_program(build,
                    object_add_section(&build->output, ".nv_debug_line_sass", SHT_PROGBITS, 0), 0,
                    no_files, sizeof no_files);
}

static bool has_inlining(const builder *build)
{
    for (size_t index = 0; index < build->rows.count; index++) {
        if (build->rows.items[index].call != 0)
            return true;
    }
    return false;
}

/* NULL if the module has no DIEs. */
static const buffer *supplied_dies(const builder *build)
{
    const supplied_section *info = find_supplied(build, ".debug_info");

    return info && info->output->data.length > 0 ? &info->output->data : NULL;
}

/* Some compilers write DIEs only to go with their lines, and gdb may not even find those then. */
static void drop_dies_without_variables(const builder *build)
{
    supplied_section *found[DEBUG_STR] = {0};
    dwarf_input input = {.memory = build->memory};

    for (dwarf_section kind = DEBUG_ABBREV; kind < DEBUG_STR; kind++) {
        found[kind] = find_supplied(build, dwarf_section_name(kind));
        if (!found[kind])
            continue;
        const buffer *data = &found[kind]->output->data;
        input.sections[kind] = (cursor){(const uint8_t *)data->bytes, .end = data->length};
        input.size += data->length;
    }
    for (die_reader reader = dies_open(&input); dies_next(&reader);) {
        if (reader.die.tag == DW_TAG_variable || reader.die.tag == DW_TAG_formal_parameter)
            return;
    }
    for (dwarf_section kind = DEBUG_ABBREV; kind < DEBUG_STR; kind++) {
        if (!found[kind])
            continue;
        found[kind]->output->data.length = found[kind]->output->relocations.count = 0;
        found[kind]->references.count = 0;
    }
}

/* A line program has the address size of the unit that refers to it. */
static size_t address_size_of(const buffer *dies)
{
    if (!dies || dies->length <= ADDRESS_SIZE_AT)
        return 8;
    const size_t at = dies->bytes[VERSION_AT] == 5 ? VERSION_5_ADDRESS_SIZE_AT : ADDRESS_SIZE_AT;
    return dies->bytes[at] == 4 ? 4 : 8;
}

static void limit_unit(void *context, size_t function_index, size_t unit_size)
{
    const builder *build = context;

    require_image_size(build->faults, build->functions.items[function_index].node, unit_size);
}

/* `lines` is the offset of the unit's program in .debug_line. */
static void add_compile_unit(builder *build, const char *name, size_t lines)
{
    unit_function *functions = ARENA_ARRAY(build->memory, unit_function, build->functions.count);
    compile_unit unit = {.producer = "libptx-elf " PTX_LIBRARY_VERSION,
                         .name = name,
                         .lines = lines,
                         .functions = functions,
                         .function_count = build->functions.count,
                         .extras = build->extras,
                         .on_progress = limit_unit,
                         .context = build};

    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        functions[index] = (unit_function){
            each->name, ptx_symbol_linkage(build->symbols, each->symbol) != PTX_LINKAGE_NONE,
            sequence_of(build, each)};
    }
    unit.inlined = find_inlined_functions(build, &unit.inlined_count);
    unit.info = section_output(debug_section(build, ".debug_info"));
    unit.abbreviations = &debug_section(build, ".debug_abbrev")->data;
    unit.ranges = section_output(debug_section(build, ".debug_ranges"));
    put_compile_unit(build->memory, &unit);
}

/* A module with neither `.loc` nor DIEs is its own source file. */
static void describe_ptx_as_source(builder *build, section *target)
{
    const char *name = build->options->ptx_name;
    const file_entry ptx_file[] = {{0}, {.path = name ? name : "module.ptx"}};
    const file_table files = file_table_encode(build->memory, ptx_file, 1);

    put_ptx_program(build, target, 1, files.encoded.bytes, files.encoded.length);
    if (build->functions.count > 0)
        add_compile_unit(build, files.paths[1], 0);
}

static void describe_source(builder *build, section *target, const file_table *files)
{
    const buffer *dies = supplied_dies(build);
    line_program program = {section_output(target), .address_size = address_size_of(dies),
                            .has_inlining = has_inlining(build)};

    put_source_program(build, program, files);
    if (dies)
        return;

    /* GNU addr2line gives up on a program with NVIDIA's opcodes. So our own unit says in DIEs what
     * was inlined, and refers to a second program without them. */
    const size_t plain_program = program.has_inlining ? target->data.length : 0;
    if (program.has_inlining) {
        program.has_inlining = false;
        put_source_program(build, program, files);
    }
    add_compile_unit(build, files->paths[build->rows.items[0].file], plain_program);
}

void add_lines(builder *build)
{
    if (build->extras)
        drop_dies_without_variables(build);

    section *target = debug_section(build, ".debug_line");
    const source_files sources = number_source_files(build);

    add_ptx_lines(build);
    make_source_rows(build, &sources);
    /* Without a `.loc`, a line table that the module supplies stands. */
    if (build->rows.count == 0 && target->data.length > 0)
        return;
    target->data.length = target->relocations.count = 0;
    if (build->rows.count == 0 && !supplied_dies(build))
        describe_ptx_as_source(build, target);
    else
        describe_source(build, target, &sources.table);
}
