#include "elf/image/sections.h"

#include <inttypes.h>

#include "elf/image/references.h"
#include "elf/limit.h"

static bool is_reserved(const char *name)
{
    static const char *const prefixes[] = {".text.", ".rela.", ".nv.", ".note.nv."};
    static const char *const names[] = {".shstrtab",
                                        ".strtab",
                                        ".symtab",
                                        ".symtab_shndx",
                                        ".nv_debug.shared",
                                        ".nv_debug_ptx_txt",
                                        ".nv_debug_line_sass",
                                        ".nv_debug_info_reg_sass",
                                        ".nv_debug_info_reg_type"};
    bool found = false;

    for (size_t index = 0; index < COUNT_OF(prefixes); index++)
        found |= starts_with(name, prefixes[index]);
    for (size_t index = 0; index < COUNT_OF(names); index++)
        found |= strcmp(name, names[index]) == 0;
    return found;
}

/* A section that is named again goes on where it stopped. */
static supplied_section *open_section(builder *build, ptx_node name_node)
{
    const char *name = ptx_node_text(build->module, name_node);
    uint32_t *number = map_slot(build->memory, &build->supplied_numbers, (uintptr_t)name);

    if (*number == 0) {
        if (is_reserved(name))
            report(build->faults, PTX_ERROR, name_node, "the image needs the name '%s' for itself",
                   name);
        const char *copy = arena_string(build->output.memory, name, strlen(name));
        VECTOR_PUSH(build->memory, &build->supplied,
                    (supplied_section){
                        .output = object_add_section(&build->output, copy, SHT_PROGBITS, 0),
                        .node = name_node,
                    });
        *number = (uint32_t)build->supplied.count;
    }
    return &build->supplied.items[*number - 1];
}

supplied_section *find_supplied(const builder *build, const char *name)
{
    for (size_t index = 0; index < build->supplied.count; index++) {
        if (strcmp(build->supplied.items[index].output->name, name) == 0)
            return &build->supplied.items[index];
    }
    return NULL;
}

section *debug_section(builder *build, const char *name)
{
    const supplied_section *supplied = find_supplied(build, name);

    return supplied ? supplied->output : object_add_section(&build->output, name, SHT_PROGBITS, 0);
}

/* 0 for a directive that is not one of these. */
static uint32_t width_of(const char *directive)
{
    static const struct {
        char name[7];
        uint8_t width;
    } widths[] = {{".b32", 4},   {".b64", 8},   {".b8", 1},    {".b16", 2}, {".byte", 1},
                  {".2byte", 2}, {".4byte", 4}, {".8byte", 8}, {".quad", 8}};

    for (size_t index = 0; index < COUNT_OF(widths); index++) {
        if (strcmp(directive, widths[index].name) == 0)
            return widths[index].width;
    }
    return 0;
}

static uint64_t evaluate(const builder *build, ptx_node operand)
{
    ptx_constant_kind kind;
    uint64_t value = 0;
    const ptx_status status = ptx_evaluate(build->module, operand, &kind, &value);
    if (status != PTX_ERROR_INPUT)
        arena_require(build->memory, status);
    if (status == PTX_OK && (kind == PTX_CONSTANT_S64 || kind == PTX_CONSTANT_U64))
        return value;
    report(build->faults, PTX_ERROR, operand,
           "expected an integer, a label, 'label+N' or 'label-label'");
    return 0;
}

static void add_integer(const builder *build, buffer *out, ptx_node operand, const char *directive,
                        uint32_t width, uint64_t value)
{
    /* ptxas cuts a `.4byte` down. */
    if (!fits_signed_or_unsigned(value, width) && strcmp(directive, ".4byte") != 0)
        report(build->faults, PTX_ERROR, operand, "%" PRId64 " does not fit in %s", (int64_t)value,
               directive);
    put_integer(out, value, width);
}

static void add_operand(const builder *build, supplied_section *target, ptx_node operand,
                        const char *directive, uint32_t width)
{
    buffer *out = &target->output->data;
    const ptx_node_kind kind = ptx_node_kind_of(build->module, operand);

    if (kind == PTX_NODE_INTEGER) {
        add_integer(build, out, operand, directive, width,
                    ptx_node_integer(build->module, operand));
        return;
    }
    const ptx_node name = first_name_in(build->module, operand, kind);

    if (name.id == 0) {
        add_integer(build, out, operand, directive, width, evaluate(build, operand));
        return;
    }
    VECTOR_PUSH(build->memory, &target->references,
                (reference){operand, name, ptx_symbol_of(build->symbols, name),
                            (uint32_t)out->length, width});
    put_integer(out, 0, width);
}

static void add_data(builder *build, supplied_section *target, ptx_node statement)
{
    const ptx_module *module = build->module;
    const char *directive = ptx_node_text(module, statement);
    uint32_t *known = map_slot(build->memory, &build->data_widths, (uintptr_t)directive);
    const uint32_t width = *known != 0 ? *known : (*known = width_of(directive));

    if (width == 0) {
        report(build->faults, PTX_ERROR, statement, "a section cannot hold %s", directive);
        return;
    }
    for (ptx_node operand = ptx_node_first_child(module, statement); operand.id != 0;
         operand = ptx_node_next_sibling(module, operand)) {
        add_operand(build, target, operand, directive, width);
        require_image_size(build->faults, operand, target->output->data.length);
    }
}

NOT_INLINED static void add_other_statement(builder *build, supplied_section *target,
                                            ptx_node statement)
{
    const ptx_node_kind kind = ptx_node_kind_of(build->module, statement);

    if (kind == PTX_NODE_DATA) {
        add_data(build, target, statement);
    } else if (kind == PTX_NODE_LABEL) {
        const ptx_symbol label = ptx_symbol_of(build->symbols, statement);
        if (claim_name(build, statement))
            *own_place(build, label) =
                (place){.offset = target->output->data.length, .home = target->output};
    } else {
        report(build->faults, PTX_ERROR, statement, "the bytes of this statement are not known");
    }
}

/* Most statements of a debug build are one byte. */
static inline void add_statement(builder *build, supplied_section *target, ptx_node statement)
{
    size_t count;
    const uint8_t *bytes = ptx_node_bytes(build->module, statement, &count);

    if (count == 1)
        put_byte(&target->output->data, bytes[0]);
    else if (count > 1)
        buffer_append(&target->output->data, bytes, count);
    else
        add_other_statement(build, target, statement);
}

/* `@@DWARF .section` stays in force until the next one. Returns the name that is in force. */
static ptx_node add_dwarf_line(builder *build, ptx_node line, ptx_node name)
{
    const ptx_node value = ptx_node_child(build->module, line, PTX_FIELD_VALUE);

    if (ptx_node_kind_of(build->module, value) == PTX_NODE_DIRECTIVE) {
        name = ptx_node_child(build->module, value, PTX_FIELD_OPERAND);
        open_section(build, name);
    } else if (name.id == 0) {
        report(build->faults, PTX_ERROR, line, "data before the first '@@DWARF .section'");
    } else {
        add_statement(build, open_section(build, name), value);
    }
    return name;
}

void assemble_sections(builder *build)
{
    const ptx_module *module = build->module;
    ptx_node dwarf_section = NO_NODE;

    for (size_t index = 0; index < build->section_statements.count; index++) {
        const ptx_node node = build->section_statements.items[index];
        if (ptx_node_kind_of(module, node) == PTX_NODE_DWARF) {
            dwarf_section = add_dwarf_line(build, node, dwarf_section);
            continue;
        }
        supplied_section *target =
            open_section(build, ptx_node_child(module, node, PTX_FIELD_NAME));
        for (ptx_node statement = ptx_node_child(module, node, PTX_FIELD_STATEMENT);
             statement.id != 0; statement = ptx_node_next_sibling(module, statement))
            add_statement(build, target, statement);
    }
}
