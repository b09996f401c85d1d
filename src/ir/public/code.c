/* Programs, instructions and blocks for <ptx/code.h>. */
#include "ir/public/code.h"

#include <string.h>

#include "ir/blocks.h"
#include "ir/decode.h"
#include "ir/public/effects.h"

_Static_assert(PTX_NO_INDEX == NO_INDEX && PTX_ENTRY_BLOCK == IR_ENTRY, "the API's numbers agree");

struct ptx_program {
    ir_program *decoded;
};

typedef struct request {
    const ptx_symbols *symbols;
    ptx_program *program;
    ptx_node function;
    ptx_code *code;
} request;

static void make_program(arena *memory, void *context)
{
    request *asked = context;

    asked->program = ARENA_NEW(memory, ptx_program);
    asked->program->decoded = ir_program_new(memory, asked->symbols);
}

ptx_status ptx_program_new(const ptx_symbols *symbols, ptx_program **out)
{
    request asked = {.symbols = symbols};
    const ptx_status status =
        ptx_symbols_are_current(symbols)
            ? arena_build(ptx_module_allocator(symbols->module), make_program, &asked)
            : PTX_ERROR_ARGUMENT;

    *out = status == PTX_OK ? asked.program : NULL;
    return status;
}

void ptx_program_free(ptx_program *program)
{
    if (program)
        arena_free(program->decoded->memory);
}

static void make_code(arena *parent, void *context)
{
    request *asked = context;
    arena *memory = arena_child(parent);
    ptx_code *code = asked->code = ARENA_NEW(memory, ptx_code);

    code->function = ir_decode(memory, asked->program->decoded, asked->function);
    ir_find_blocks(code->function);
    map_reserve(memory, &code->instructions, code->function->instruction_count);
    for (uint32_t i = 0; i < code->function->instruction_count; i++)
        *map_slot(memory, &code->instructions, code->function->instructions[i].node.id) = i + 1;
}

ptx_status ptx_code_new(ptx_program *program, ptx_node function, ptx_code **out)
{
    const ptx_module *module = program->decoded->module;
    request asked = {.program = program, .function = function};

    *out = NULL;
    if (!ptx_symbols_are_current(program->decoded->symbols))
        return PTX_ERROR_ARGUMENT;
    if (ptx_node_parent(module, function).id != module->root.id || !ir_has_body(module, function))
        return PTX_ERROR_NOT_FOUND;

    const ptx_status status = arena_try(program->decoded->memory, make_code, &asked);

    *out = status == PTX_OK ? asked.code : NULL;
    return status;
}

void ptx_code_free(ptx_code *code)
{
    if (code)
        arena_free(code->function->memory);
}

uint32_t ptx_code_instruction_count(const ptx_code *code)
{
    return code->function->instruction_count;
}

static bool has_instruction(const ptx_code *code, uint32_t instruction)
{
    return instruction < code->function->instruction_count;
}

ptx_node ptx_code_node(const ptx_code *code, uint32_t instruction)
{
    return has_instruction(code, instruction) ? code->function->instructions[instruction].node
                                              : (ptx_node){0};
}

uint32_t ptx_code_find(const ptx_code *code, ptx_node node)
{
    const uint32_t found = map_get(&code->instructions, node.id);

    return found ? found - 1 : PTX_NO_INDEX;
}

static const isa_spelling *spelling_at(const ptx_code *code, uint32_t instruction)
{
    static const isa_spelling none;

    return has_instruction(code, instruction) ? ir_spelling(code->function, instruction) : &none;
}

const char *ptx_code_operation(const ptx_code *code, uint32_t instruction)
{
    const isa_name_row *name = spelling_at(code, instruction)->name;

    return name ? name->text : NULL;
}

const char *ptx_code_modifier_at(const ptx_code *code, uint32_t instruction, size_t index)
{
    const isa_spelling *spelling = spelling_at(code, instruction);

    return index < (size_t)(spelling->modifier_count - spelling->name_modifier_count)
               ? isa_modifiers[spelling->modifiers[spelling->name_modifier_count + index]].text
               : NULL;
}

bool ptx_code_has_modifier(const ptx_code *code, uint32_t instruction, const char *modifier)
{
    const char *word;

    for (size_t i = 0; (word = ptx_code_modifier_at(code, instruction, i)) != NULL; i++) {
        if (strcmp(word, modifier) == 0)
            return true;
    }
    return false;
}

const char *ptx_code_type_at(const ptx_code *code, uint32_t instruction, size_t index)
{
    const isa_spelling *spelling = spelling_at(code, instruction);

    return index < spelling->type_count ? isa_type_name(spelling->types[index]) : NULL;
}

ptx_space ptx_code_space_at(const ptx_code *code, uint32_t instruction, size_t index)
{
    const isa_spelling *spelling = spelling_at(code, instruction);

    return index < spelling->space_count ? (ptx_space)spelling->spaces[index] : PTX_SPACE_NONE;
}

unsigned ptx_code_vector_length(const ptx_code *code, uint32_t instruction)
{
    return spelling_at(code, instruction)->vector_length;
}

uint32_t ptx_code_effects(const ptx_code *code, uint32_t instruction)
{
    return has_instruction(code, instruction)
               ? public_effects_of(code->function->instructions[instruction].form)
               : 0;
}

uint32_t ptx_code_block_count(const ptx_code *code)
{
    return code->function->block_count;
}

uint32_t ptx_code_exit_block(const ptx_code *code)
{
    return code->function->exit;
}

uint32_t ptx_code_block_of(const ptx_code *code, uint32_t instruction)
{
    return has_instruction(code, instruction) ? code->function->instructions[instruction].block
                                              : PTX_NO_INDEX;
}

uint32_t ptx_block_first(const ptx_code *code, uint32_t block)
{
    return block < code->function->block_count ? code->function->blocks[block].first : PTX_NO_INDEX;
}

uint32_t ptx_block_end(const ptx_code *code, uint32_t block)
{
    return block < code->function->block_count ? code->function->blocks[block].end : PTX_NO_INDEX;
}

const uint32_t *ptx_block_successors(const ptx_code *code, uint32_t block, size_t *count)
{
    return list_targets(&code->function->successors, block, count);
}

const uint32_t *ptx_block_predecessors(const ptx_code *code, uint32_t block, size_t *count)
{
    return list_targets(&code->function->predecessors, block, count);
}
