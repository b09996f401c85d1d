#include "ir/program.h"

#include "isa/decode.h"
#include "resolve/declaration.h"

ir_program *ir_program_new(arena *memory, const ptx_symbols *symbols)
{
    ir_program *program = ARENA_NEW(memory, ir_program);

    *program = (ir_program){.memory = memory,
                            .module = symbols->module,
                            .symbols = symbols,
                            .spelling_numbers =
                                ARENA_ARRAY(memory, uint32_t, atom_limit(&symbols->module->atoms)),
                            .numbers = ARENA_ARRAY(memory, uint32_t, symbols->symbols.count)};
    return program;
}

static const ir_form *make_forms(ir_program *program, const char *text, size_t length)
{
    const isa_spelling *spelling = isa_decode(program->memory, text, length);
    ir_form *forms = ARENA_ARRAY(program->memory, ir_form, 1 + spelling->signature_count);
    const bool may_divert = isa_has_effect(spelling, ISA_EFFECT_branches | ISA_EFFECT_calls |
                                                         ISA_EFFECT_returns | ISA_EFFECT_exits);

    forms[0] = (ir_form){.spelling = spelling, .may_divert = true, .index = program->form_count++};
    for (size_t i = 0; i < spelling->signature_count; i++)
        forms[i + 1] = (ir_form){.spelling = spelling,
                                 .signature = &spelling->signatures[i],
                                 .operation = ir_operation_of(spelling, &spelling->signatures[i]),
                                 .is_arithmetic = ir_is_arithmetic(spelling),
                                 .may_divert = may_divert,
                                 .index = program->form_count++};
    return forms;
}

const ir_form *ir_form_named(ir_program *program, const char *spelling)
{
    return make_forms(program, spelling, strlen(spelling)) + 1;
}

uint32_t ir_add_spelling(ir_program *program, ptx_node instruction)
{
    const ptx_module *module = program->module;
    const ir_form *forms =
        make_forms(program, node_text(module, instruction), node_text_length(module, instruction));

    VECTOR_PUSH(program->memory, &program->spellings, forms);
    return program->spelling_numbers[node_atom(module, instruction)] =
               (uint32_t)program->spellings.count;
}

bool ir_never_returns(ir_program *program, const symbol_entry *callee)
{
    enum {
        NOT_ASKED,
        RETURNS,
        NEVER_RETURNS
    };
    uint32_t *answer = &program->numbers[symbol_id(program->symbols, callee)];

    if (*answer == NOT_ASKED)
        *answer =
            function_directive(program->module, callee, ".noreturn").id ? NEVER_RETURNS : RETURNS;
    return *answer == NEVER_RETURNS;
}
