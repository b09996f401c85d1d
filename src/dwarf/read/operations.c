#include "dwarf/read/operations.h"

static uint64_t read_signed(cursor *in, unsigned width)
{
    const uint64_t sign = UINT64_C(1) << (8 * width - 1);

    return (read_integer(in, width) ^ sign) - sign;
}

static uint64_t in_unit(const unit_header *unit, uint64_t offset)
{
    return offset != 0 ? unit->offset + offset : 0;
}

static uint64_t read_operand(const unit_header *unit, operand_kind kind, cursor *in, cursor *bytes)
{
    const size_t start = in->at;
    uint64_t value;

    switch (kind) {
    case OPERAND_S1:
    case OPERAND_S2:
    case OPERAND_S4:
        return read_signed(in, operand_width(kind));
    case OPERAND_ULEB:
    case OPERAND_INDEX:
    case OPERAND_REGISTER:
        value = read_uleb(in);
        *bytes = (cursor){in->bytes, start, in->at, false};
        return value;
    case OPERAND_SLEB:
        return (uint64_t)read_sleb(in);
    case OPERAND_ADDRESS:
        return read_integer(in, unit->format.address_size);
    case OPERAND_JUMP:
    case OPERAND_NESTED:
        value = kind == OPERAND_JUMP ? read_signed(in, operand_width(kind)) : read_uleb(in);
        return in->at + value;
    case OPERAND_BLOCK:
    case OPERAND_BLOCK1:
        *bytes = cursor_take(in, kind == OPERAND_BLOCK ? read_uleb(in) : read_integer(in, 1));
        return 0;
    case OPERAND_DIE:
        return read_integer(in, form_width(&unit->format, DW_FORM_ref_addr));
    case OPERAND_DIE2:
    case OPERAND_DIE4:
        return in_unit(unit, read_integer(in, operand_width(kind)));
    case OPERAND_TYPE:
        return in_unit(unit, read_uleb(in));
    default:
        return read_integer(in, operand_width(kind));
    }
}

bool operation_next(const die_reader *dies, dwarf_section section, cursor *in,
                    encoded_operation *out)
{
    if (!cursor_has_more(in))
        return false;
    out->place = place_in(section, in->at);
    out->operands[0] = out->operands[1] = (encoded_operand){0};
    out->opcode = (unsigned)read_integer(in, 1);
    out->shape = operation_shape_of(out->opcode);
    if (!out->shape) {
        out->operands[0].bytes = cursor_take(in, in->end - in->at);
        return out->opcode >= DW_OP_lo_user ||
               input_fault(dies->input, FAULT_VALUE, out->place, "0x%02x is not an operation",
                           out->opcode);
    }
    for (size_t index = 0; index < 2 && out->shape->operands[index] != OPERAND_NONE; index++) {
        encoded_operand *operand = &out->operands[index];
        operand->number.place = place_in(section, in->at);
        operand->number.value =
            read_operand(&dies->unit, out->shape->operands[index], in, &operand->bytes);
    }
    if (in->overrun)
        return input_fault(dies->input, FAULT_VALUE, out->place,
                           "%s runs past the end of its location", out->shape->name);
    placed_number *first = &out->operands[0].number;
    return out->shape->operands[0] != OPERAND_INDEX ||
           unit_table_entry(dies->input, &dies->unit, DEBUG_ADDR, first->value, first->place,
                            first);
}
