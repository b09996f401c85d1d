#include "edit/debug/registers.h"

#include "dwarf/model/load.h"
#include "dwarf/register_index.h"
#include "dwarf/registers.h"
#include "edit/debug/store.h"

typedef struct renamer {
    editor *edit;
    const ptx_symbols *symbols;
    const char *const *new_names;
    dwarf_model *model;
    register_index registers;
    uint32_t function; /* that the current DIE lies in */
    bool has_changed;
} renamer;

static void rename_register(void *context, atom *name)
{
    renamer *state = context;
    const char *old_name = dwarf_text(state->model, *name);
    const symbol_entry *symbol = register_index_find(&state->registers, state->function, old_name);
    const char *stem = symbol ? state->new_names[symbol_id(state->symbols, symbol)] : NULL;

    if (!stem)
        return;
    const char *number = old_name + strlen(symbol_name(state->symbols, symbol));
    const char *new_name = arena_format(state->edit->scratch, "%s%s", stem, number);

    if (suits_debugger(old_name) && !suits_debugger(new_name))
        edit_refuse(state->edit, PTX_ERROR_ARGUMENT, symbol->declared->node,
                    "%s holds a variable, which cuda-gdb could not find in '%s': the name must "
                    "start with %% and have at most %d characters",
                    old_name, new_name, DEBUGGER_NAME_LENGTH);
    *name = dwarf_intern(state->model, new_name);
    state->has_changed = true;
}

static uint32_t function_of(const ptx_symbols *symbols, const dwarf_term *code)
{
    const symbol_entry *symbol = symbol_at(symbols, code->symbol);

    return symbol && symbol->declared->function ? symbol->declared->function : code->symbol;
}

static bool renames_a_register(const ptx_symbols *symbols, const char *const *new_names)
{
    for (uint32_t id = 1; id < symbols->symbols.count; id++) {
        if (new_names[id] && symbol_is_register(symbol_at(symbols, id)))
            return true;
    }
    return false;
}

void debug_rename_registers(editor *edit, const ptx_symbols *before, const char *const *new_names)
{
    renamer state = {edit, before, .new_names = new_names};
    load_failure ignored;

    if (!renames_a_register(before, new_names) || !debug_can_store(before->header.version))
        return;
    state.model = dwarf_load(edit->scratch, before, &ignored);
    if (!state.model || !state.model->first_unit)
        return;
    state.registers = register_index_new(edit->scratch, before);

    uint32_t *functions = ARENA_ARRAY(edit->scratch, uint32_t, state.model->die_limit);
    FOR_EACH_UNIT(unit, state.model) {
        FOR_EACH_DIE(die, unit) {
            const dwarf_term *code = dwarf_code_of(die);
            state.function = functions[die->id] = !die->parent ? 0
                                                  : code       ? function_of(before, code)
                                                               : functions[die->parent->id];
            dwarf_visit_die(die,
                            &(dwarf_visitor){.register_name = rename_register, .context = &state});
        }
    }
    if (state.has_changed)
        debug_store(edit, state.model, before->header.version);
}
