#include "dwarf/check/locations.h"

#include "dwarf/check/ranges.h"
#include "dwarf/cuda.h"
#include "dwarf/read/operations.h"
#include "dwarf/registers.h"

/* The name in a register's operand, less its final digits, and the number that those make. */
typedef struct numbered_name {
    uint64_t stem; /* 0 if it has no such digits, is padded, or is too long for the debugger */
    uint64_t number;
} numbered_name;

static numbered_name split_name(const encoded_operand *operand)
{
    const cursor *in = &operand->bytes;
    numbered_name name = {operand->number.value, 0};
    uint64_t weight = 1;

    if (in->end - in->at > DEBUGGER_NAME_LENGTH + 1 || in->bytes[in->end - 1] == 0)
        return (numbered_name){0};
    for (; is_digit((char)(name.stem & UINT8_MAX)); name.stem >>= 8, weight *= 10)
        name.number += (name.stem & 0xf) * weight;
    return weight > 1 ? name : (numbered_name){0};
}

/* Returns whether it is one of PTX, which has a name for its number. */
static bool check_register(checker *state, const encoded_operand *operand,
                           const data_function *owner)
{
    const numbered_name split = split_name(operand);
    known_range *known = &state->known_ranges[split.stem % KNOWN_RANGES];

    if (known->owner == owner && known->stem == split.stem && split.number < known->count)
        return true;

    const byte_place where = operand->number.place;
    register_spelling storage;
    const char *name = read_register_name(operand->bytes, &storage);
    const symbol_entry *declared =
        name && owner ? register_index_find(&state->registers, owner->symbol, name) : NULL;

    if (!name)
        return false;
    if (strlen(name) > DEBUGGER_NAME_LENGTH)
        input_fault(state->input, FAULT_VALUE, where,
                    "the location is register %s, but cuda-gdb holds only %d characters of a name",
                    name, DEBUGGER_NAME_LENGTH);
    else if (name[0] != '%')
        input_fault(state->input, FAULT_VALUE, where,
                    "the location is register '%s', but cuda-gdb needs a name that starts with %%",
                    name);
    else if (owner && !declared)
        input_fault(state->input, FAULT_VALUE, where,
                    "the location is register %s, which '%s' does not declare", name,
                    function_name(state, owner));
    else if (declared && split.stem && symbol_is_range(state->data->symbols, declared))
        *known = (known_range){owner, split.stem, declared->index};
    return true;
}

/* The places in .debug_info are asked about in order. */
static const data_reference *reference_from(checker *state, byte_place place)
{
    const reference_list *list = &state->data->references[DEBUG_INFO];

    if (place.section != DEBUG_INFO)
        return dwarf_reference_from(state->data, place);
    for (; state->passed_references < list->count; state->passed_references++) {
        if (list->items[state->passed_references].offset >= place.offset)
            return &list->items[state->passed_references];
    }
    return NULL;
}

static const symbol_entry *symbol_in(checker *state, const encoded_operand *address)
{
    const data_reference *next = reference_from(state, address->number.place);

    return next && next->offset == address->number.place.offset
               ? dwarf_referenced_symbol(state->data, next)
               : NULL;
}

/* The class of the variable whose address the operation gives; else ADDRESS_NONE. */
static address_class class_of_address(checker *state, const encoded_operation *operation)
{
    if (operation->opcode != DW_OP_addr && operation->opcode != DW_OP_addrx)
        return ADDRESS_NONE;
    const symbol_entry *variable = symbol_in(state, &operation->operands[0]);
    return variable ? dwarf_class_of(variable) : ADDRESS_NONE;
}

static bool only_adds_offset(unsigned opcode)
{
    return opcode == DW_OP_plus_uconst || opcode == DW_OP_plus || opcode == DW_OP_constu ||
           opcode == DW_OP_consts || opcode == DW_OP_nop;
}

/* Returns the class that the expression calls for, if it is a plain one. */
static address_class check_expression(checker *state, dwarf_section section, cursor bytes,
                                      const data_function *owner)
{
    const size_t start = bytes.at;
    address_class class = ADDRESS_NONE;

    for (encoded_operation next;
         cursor_has_more(&bytes) && operation_next(&state->dies, section, &bytes, &next);) {
        const bool names_register = next.shape && next.shape->operands[0] == OPERAND_REGISTER &&
                                    check_register(state, &next.operands[0], owner);
        if (next.place.offset == start)
            class = names_register && next.opcode == DW_OP_regx ? ADDRESS_REGISTER
                                                                : class_of_address(state, &next);
        else if (!only_adds_offset(next.opcode))
            class = ADDRESS_NONE;
    }
    return class;
}

/* A global address is also a generic one, and the parameters of a `.func` lie on its stack. */
static bool class_serves(const checker *state, uint64_t given, address_class needed,
                         const data_function *owner)
{
    if (needed == ADDRESS_GLOBAL || needed == ADDRESS_CONST)
        return given == needed || given == ADDRESS_GENERIC || given == ADDRESS_NONE;
    if (needed == ADDRESS_PARAM && given == ADDRESS_LOCAL && owner)
        return symbol_at(state->data->symbols, owner->symbol)->declared->kind != PTX_SYMBOL_KERNEL;
    return given == needed;
}

static void check_class(checker *state, const attribute *location, address_class needed,
                        const data_function *owner)
{
    const attribute *given = dies_attribute(&state->dies, DW_AT_address_class, VALUE_NUMBER);
    const uint64_t class = given ? given->number.value : ADDRESS_NONE;

    if (class > ADDRESS_GENERIC || class_serves(state, class, needed, owner))
        return;
    const char *place =
        needed == ADDRESS_REGISTER
            ? "a register"
            : arena_format(state->input->memory, ".%s memory", address_class_name(needed));
    if (given)
        input_fault(state->input, FAULT_ADDRESS_CLASS, given->place,
                    "DW_AT_address_class is %u (%s), but the variable is in %s, which is %u",
                    (unsigned)class, address_class_name(class), place, needed);
    else
        input_fault(state->input, FAULT_ADDRESS_CLASS, location->place,
                    "the variable is in %s, so it needs a DW_AT_address_class of %u", place,
                    needed);
}

/* nvcc gives no class to a variable that has a list, so only a wrong one is reported. */
static address_class check_list(checker *state, const attribute *value, const data_function *owner)
{
    list_reader list = list_open(&state->dies, value);
    address_class common = ADDRESS_NONE;
    bool is_first = true;

    for (list_entry entry; list_next(&list, &entry); is_first = false) {
        check_range(state, &entry, owner);
        const address_class class = check_expression(state, list.section, entry.expression, owner);
        common = is_first || class == common ? class : ADDRESS_NONE;
    }
    return dies_attribute(&state->dies, DW_AT_address_class, VALUE_NUMBER) ? common : ADDRESS_NONE;
}

void check_location(checker *state, const attribute *value, const data_function *owner)
{
    const uint32_t tag = state->dies.die.tag;
    const address_class needed = value->class == VALUE_EXPRESSION
                                     ? check_expression(state, DEBUG_INFO, value->bytes, owner)
                                     : check_list(state, value, owner);

    if (needed != ADDRESS_NONE && value->name == DW_AT_location &&
        (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter))
        check_class(state, value, needed, owner);
}
