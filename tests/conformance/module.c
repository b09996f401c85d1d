#include "conformance.h"

#include <ptx/check.h>

static const char module_scope[] = ".address_size 64\n"
                                   ".global .align 128 .b8 global_data[256];\n"
                                   ".global .u32 global_word;\n"
                                   ".const .align 128 .b8 const_data[256];\n"
                                   ".shared .align 128 .b8 shared_data[256];\n"
                                   ".global .texref texref_name;\n"
                                   ".global .surfref surfref_name;\n"
                                   ".extern .func plain();\n"
                                   ".extern .func (.param .b32 r) callee(.param .b32 a);\n";

static const char kernel_start[] = ".visible .entry kernel(.param .align 16 .b8 param_data[256])\n"
                                   "{\n"
                                   ".local .align 16 .b8 local_data[256];\n"
                                   ".param .b32 argument;\n"
                                   ".param .b32 result;\n"
                                   "prototype: .callprototype (.param .b32 _) _ (.param .b32 _);\n";

bool has_registers(isa_header header, isa_type type)
{
    static const isa_gate packed_halves = ISA_GATE(42, 53);
    static const isa_gate widest = ISA_GATE(83, 70);

    if (type == ISA_TYPE_f16x2 || type == ISA_TYPE_b128)
        return isa_gate_allows(type == ISA_TYPE_b128 ? &widest : &packed_halves, header);
    return isa_type_is_declarable(type) && isa_type_kind_of(type) != ISA_KIND_OPAQUE;
}

static void declare_registers(buffer *text, isa_header header)
{
    for (int type = 1; type < ISA_TYPE_COUNT; type++) {
        const char *name = isa_type_name((isa_type)type);
        const unsigned bits = isa_type_bits((isa_type)type);

        if (!has_registers(header, (isa_type)type))
            continue;
        buffer_format(text, ".reg %s %%%s_<%d>;\n", name, name + 1, REGISTERS_OF_EACH_TYPE);
        for (unsigned length = 2; bits > 1 && length <= 4 && length * bits <= 128; length *= 2)
            buffer_format(text, ".reg .v%u %s %%v%u%s;\n", length, name, length, name + 1);
    }
}

const char *module_text(arena *memory, setting where, const sample *samples, size_t count,
                        size_t *first_line)
{
    static const isa_gate branch_tables = ISA_GATE(60, 30);
    buffer text = {.memory = memory};

    buffer_format(
        &text, ".version %u.%u\n.target %s%s\n%s%s%s", ISA_VERSION_MAJOR(where.header.version),
        ISA_VERSION_MINOR(where.header.version), isa_target_spell(where.header.target).text,
        where.is_independent ? ", texmode_independent" : "", module_scope,
        where.is_independent ? ".global .samplerref samplerref_name;\n" : "", kernel_start);
    declare_registers(&text, where.header);
    if (isa_gate_allows(&branch_tables, where.header))
        buffer_string(&text, "table: .branchtargets done;\n");
    *first_line = 1;
    for (size_t i = 0; i < text.length; i++)
        *first_line += text.bytes[i] == '\n';
    for (size_t i = 0; i < count; i++)
        buffer_format(&text, "%s\n", samples[i].instruction);
    buffer_string(&text, "done: ret;\n}\n");
    return buffer_text(&text);
}

const char *our_error(arena *memory, setting where, const sample *one)
{
    size_t first_line = 0;
    const char *text = module_text(memory, where, one, 1, &first_line);
    ptx_module *module = NULL;
    ptx_diagnostics *found = NULL;
    const char *error = NULL;

    arena_require(memory, ptx_parse(text, strlen(text), NULL, &module));
    arena_require(memory, ptx_check(module, NULL, &found, NULL));
    for (size_t i = 0; !error && i < ptx_diagnostics_count(found); i++) {
        const ptx_diagnostic *diagnostic = ptx_diagnostics_at(found, i);

        if (ptx_diagnostic_severity(diagnostic) == PTX_ERROR)
            error = arena_format(memory, "%s", ptx_diagnostic_message(diagnostic));
    }
    ptx_diagnostics_free(found);
    ptx_module_free(module);
    return error;
}
