/* The two line sections: .nv_debug_line_sass for PTX lines, and .debug_line for the source. */
#include "dwarf/rows.h"
#include "dwarf/unit.h"

enum {
    ADDRESS_SIZE_AT = 10 /* in the header of a unit of DWARF 2 to 4 */
};

static void put_program(const builder *build, line_program program, const char *tables,
                        size_t tables_length)
{
    line_program_begin(&program, tables, tables_length);
    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        if (each->rows.count > 0)
            line_program_add(&program, each->elf_symbol, each->size,
                             &build->rows.items[each->rows.first], each->rows.count);
    }
    line_program_end(&program);
}

static void add_ptx_lines(builder *build)
{
    static const char no_files[2] = {0};
    section *target = object_add_section(&build->output, ".nv_debug_line_sass", SHT_PROGBITS, 0);

    make_ptx_rows(build, 0);
    put_program(build, (line_program){target, .address_size = 8}, no_files, sizeof no_files);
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

/* A line program has the address size of the unit that refers to it. */
static size_t address_size_of(const buffer *dies)
{
    return dies && dies->length > ADDRESS_SIZE_AT && dies->bytes[ADDRESS_SIZE_AT] == 4 ? 4 : 8;
}

void add_lines(builder *build)
{
    const buffer *dies = supplied_dies(build);
    line_program program = {debug_section(build, ".debug_line"),
                            .address_size = address_size_of(dies)};
    file_table files = source_file_table(build);

    add_ptx_lines(build);
    make_source_rows(build, &files);
    build->has_own_dies = dies != NULL;
    build->has_own_lines = build->rows.count == 0 && program.target->data.length > 0;
    if (build->has_own_lines)
        return;
    if (build->rows.count == 0 && !dies) {
        const char *name = build->options->ptx_name;
        files = single_file_table(build->memory, name ? name : "module.ptx");
        make_ptx_rows(build, 1);
    }
    program.target->data.length = program.target->relocations.count = 0;
    program.has_inlining = has_inlining(build);
    put_program(build, program, files.encoded.bytes, files.encoded.length);
    if (dies || build->rows.count == 0)
        return;

    /* GNU addr2line gives up on a program with NVIDIA's opcodes. So our own unit says in DIEs what
     * was inlined, and refers to a second program without them. */
    const size_t plain_program = program.has_inlining ? program.target->data.length : 0;
    if (program.has_inlining) {
        program.has_inlining = false;
        put_program(build, program, files.encoded.bytes, files.encoded.length);
    }
    add_compile_unit(build, files.paths[build->rows.items[0].file], plain_program);
}
