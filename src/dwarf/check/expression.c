#include "dwarf/check/expression.h"

#include <dwarf.h>
#include <inttypes.h>

#include "dwarf/cuda.h"

/* A letter for each operand: a digit for that many bytes, `a` for an address, `o` for an offset,
 * `l` for a LEB128 number, and `b` for one that is followed by that many bytes. NULL if DWARF 4 has
 * no such operation. */
static const char *operands_of(unsigned opcode)
{
    static const char *const shapes[] = {
        [DW_OP_addr] = "a",        [DW_OP_deref] = "",        [DW_OP_const1u] = "1",
        [DW_OP_const1s] = "1",     [DW_OP_const2u] = "2",     [DW_OP_const2s] = "2",
        [DW_OP_const4u] = "4",     [DW_OP_const4s] = "4",     [DW_OP_const8u] = "8",
        [DW_OP_const8s] = "8",     [DW_OP_constu] = "l",      [DW_OP_consts] = "l",
        [DW_OP_pick] = "1",        [DW_OP_plus_uconst] = "l", [DW_OP_bra] = "2",
        [DW_OP_skip] = "2",        [DW_OP_regx] = "l",        [DW_OP_fbreg] = "l",
        [DW_OP_bregx] = "ll",      [DW_OP_piece] = "l",       [DW_OP_deref_size] = "1",
        [DW_OP_xderef_size] = "1", [DW_OP_call2] = "2",       [DW_OP_call4] = "4",
        [DW_OP_call_ref] = "o",    [DW_OP_bit_piece] = "ll",  [DW_OP_implicit_value] = "b",
        [DW_OP_stack_value] = ""};

    if (opcode >= COUNT_OF(shapes))
        return NULL;
    if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31)
        return "l";
    return shapes[opcode] || opcode < DW_OP_dup ? shapes[opcode] : "";
}

static void skip_operand(const unit_outline *unit, char shape, cursor *in)
{
    if (shape == 'l')
        read_uleb(in);
    else if (shape == 'b')
        cursor_take(in, read_uleb(in));
    else
        cursor_take(in, shape == 'a'   ? unit->address_size
                        : shape == 'o' ? unit->offset_size
                                       : (size_t)(shape - '0'));
}

/* A register without a use has no symbol, but may still be an element of `%r<N>`. */
static bool is_declared(const checked_module *subject, const checked_function *owner,
                        const char *name)
{
    char prefix[REGISTER_NAME_SIZE];
    size_t length = strlen(name);
    uint64_t index = 0;

    if (ptx_symbols_find(subject->symbols, owner->symbol, name).id != 0)
        return true;
    for (uint64_t scale = 1; name[length - 1] >= '0' && name[length - 1] <= '9'; scale *= 10)
        index += scale * (uint64_t)(name[--length] - '0');
    memcpy(prefix, name, length);
    prefix[length] = '\0';

    const ptx_symbol range = ptx_symbols_find(subject->symbols, owner->symbol, prefix);
    const ptx_node count = ptx_node_child(
        subject->module, ptx_symbol_declaration(subject->symbols, range), PTX_FIELD_COUNT);
    return index < ptx_node_integer(subject->module, count);
}

static void check_register(checker *state, const char *section_name, cursor operand, uint32_t owner)
{
    const checked_function *inside = function_numbered(state, owner);
    const byte_place where = {section_name, operand.at};
    char spelling[REGISTER_NAME_SIZE];
    const char *name = register_name(read_uleb(&operand), spelling);

    if (name[0] == '%' && !is_declared(state->subject, inside, name))
        input_fault(state->input, where, "the location is register %s, which '%s' does not declare",
                    name, inside->name);
}

void check_expression(checker *state, const char *section_name, cursor bytes, uint32_t owner)
{
    while (cursor_has_more(&bytes)) {
        const byte_place where = {section_name, bytes.at};
        const unsigned opcode = (unsigned)read_integer(&bytes, 1);
        const char *shape = operands_of(opcode), *name;
        const cursor operands = bytes;
        if (dwarf_get_OP_name(opcode, &name) != DW_DLV_OK || (!shape && opcode < DW_OP_dup))
            input_fault(state->input, where, "0x%02x is not an operation", opcode);
        if (!shape)
            return; /* of a vendor or a later DWARF, with operands that we don't know */
        for (; *shape; shape++)
            skip_operand(state->dies.unit, *shape, &bytes);
        if (bytes.overrun)
            input_fault(state->input, where, "%s runs past the end of its location", name);
        else if (owner != 0 && (opcode == DW_OP_regx || opcode == DW_OP_bregx))
            check_register(state, section_name, operands, owner);
    }
}
