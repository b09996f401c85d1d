#include "edit/emitter/locations.h"

#include <inttypes.h>

#include "dwarf/data.h"
#include "resolve/constant.h"

typedef struct locator {
    const debug_call *call;
    const ptx_debug *debug;
    const ptx_module *module;
    const ptx_symbols *symbols;
    const char *name;
    const type_entry *type; /* without typedefs and qualifiers */
    address_class memory_class;
    bool uses_registers;
    VECTOR(dwarf_operation) operations;
} locator;

static void add_operation(locator *state, unsigned opcode, ptx_node name, uint64_t number)
{
    const atom text = dwarf_intern(state->debug->model, node_text(state->module, name));
    dwarf_operation added = {.opcode = opcode};

    added.operands[0].term.name = text;
    added.operands[opcode == DW_OP_bregx].term.number = number;
    VECTOR_PUSH(state->call->edit->scratch, &state->operations, added);
}

static const symbol_entry *declared_symbol(const locator *state, ptx_node name)
{
    const symbol_entry *symbol = symbol_of(state->symbols, name);

    if (node_kind(state->module, name) != PTX_NODE_NAME)
        MISUSE(state->call, "the place of '%s' needs a name where it has a %s", state->name,
               ptx_node_kind_name(node_kind(state->module, name)));
    if (!symbol)
        MISUSE(state->call, "the place of '%s' names '%s', which is not declared", state->name,
               node_text(state->module, name));
    return symbol;
}

static uint64_t register_size(const locator *state, ptx_node name)
{
    const symbol_entry *symbol = declared_symbol(state, name);

    if (!symbol_is_register(symbol))
        MISUSE(state->call, "the place of '%s' names '%s', which is no register of the function",
               state->name, node_text(state->module, name));
    return symbol->declared->size;
}

static void add_register(locator *state, ptx_node name, uint64_t size)
{
    if (register_size(state, name) < size)
        MISUSE(state->call, "%s is too small for %" PRIu64 " bytes of '%s'",
               node_text(state->module, name), size, state->name);
    state->uses_registers = true;
    add_operation(state, DW_OP_regx, name, 0);
}

static void add_piece(locator *state, ptx_node element, uint64_t size)
{
    if (element.id && node_kind(state->module, element) != PTX_NODE_SINK)
        add_register(state, element, size);
    if (size != 0)
        add_operation(state, DW_OP_piece, NO_NODE, size);
}

/* Whether there are that many members, one after another. */
static bool has_members_in_order(const locator *state, size_t count)
{
    uint64_t end = 0;

    for (uint32_t number = state->type->first_member; number != 0; count--) {
        const member_entry *member = &state->debug->members.items[number - 1];
        if (count == 0 || member->offset < end)
            return false;
        end = member->offset + type_numbered(state->debug, member->type)->size;
        number = member->next;
    }
    return count == 0 && !state->type->has_bit_fields;
}

static void add_pieces(locator *state, ptx_node list)
{
    const ptx_debug *debug = state->debug;
    const type_entry *type = state->type;
    const size_t count = node_count_in(state->module, list, PTX_FIELD_ELEMENT);
    const uint64_t element_size = type->element ? type_numbered(debug, type->element)->size : 0;
    const bool is_by_element = element_size != 0 && type->size / element_size == count;
    uint32_t next_member = has_members_in_order(state, count) ? type->first_member : 0;
    uint64_t end = 0;

    FOR_EACH_CHILD(element, state->module, list) {
        uint64_t size = element_size;
        if (next_member != 0) {
            const member_entry *member = &debug->members.items[next_member - 1];
            add_piece(state, NO_NODE, member->offset - end);
            end = member->offset;
            size = type_numbered(debug, member->type)->size;
            next_member = member->next;
        } else if (!is_by_element) {
            size = register_size(state, element);
            if (end == type->size)
                MISUSE(state->call, "'%s' has more registers than bytes for them", state->name);
            size = size < type->size - end ? size : type->size - end;
        }
        add_piece(state, element, size);
        end += size;
    }
    if (end < type->size && !has_members_in_order(state, count))
        MISUSE(state->call, "'%s' has %" PRIu64 " bytes, but its registers hold %" PRIu64,
               state->name, type->size, end);
    add_piece(state, NO_NODE, type->size - end);
}

static void set_memory_class(locator *state, address_class class)
{
    if (state->memory_class != ADDRESS_NONE && state->memory_class != class)
        MISUSE(state->call, "'%s' cannot be in both %s and %s memory: it has one address class",
               state->name, address_class_name(state->memory_class), address_class_name(class));
    state->memory_class = class;
}

/* ptxas loses the offset in `name+4`, so that is an operation of its own. */
static void add_variable_address(locator *state, ptx_node name, uint64_t offset)
{
    const symbol_entry *symbol = symbol_of(state->symbols, name);
    const address_class class = dwarf_class_of(symbol);
    const uint64_t size = symbol->declared->size;
    const char *text = node_text(state->module, name);

    if (class == ADDRESS_NONE ||
        (class == ADDRESS_PARAM && !symbol_is_kernel_parameter(state->symbols, symbol)))
        MISUSE(state->call, "'%s' cannot be in '%s', which has no address that a debugger knows%s",
               state->name, text, class == ADDRESS_PARAM ? "; load it into a register" : "");
    if ((int64_t)offset < 0 || (size != 0 && (offset > size || state->type->size > size - offset)))
        MISUSE(state->call,
               "'%s' has %" PRIu64 " bytes at offset %" PRId64 ", but '%s' has only %" PRIu64,
               state->name, state->type->size, (int64_t)offset, text, size);
    set_memory_class(state, class);
    add_operation(state, DW_OP_addr, name, 0);
    if (offset != 0)
        add_operation(state, DW_OP_plus_uconst, NO_NODE, offset);
}

static void add_address(locator *state, ptx_node address, const char *space_word)
{
    const ptx_node inside = node_first_child(state->module, address);
    const constant_value sum = constant_evaluate(state->call->edit->scratch, state->module, inside);
    const isa_space space = isa_space_find(space_word, strlen(space_word));

    if (sum.fault != CONSTANT_VALID || !sum.base.id || node_next_sibling(state->module, inside).id)
        MISUSE(state->call, "the address of '%s' must be a name, or a name plus a number",
               state->name);
    if (*space_word != '\0' && (space == ISA_SPACE_GENERIC || !dwarf_class_of_space(space)))
        MISUSE(state->call, "'%s' cannot be in '%s'", state->name, space_word);
    if (symbol_is_register(declared_symbol(state, sum.base))) {
        add_operation(state, DW_OP_bregx, sum.base, sum.bits);
        set_memory_class(state, dwarf_class_of_space(space));
        return;
    }
    add_variable_address(state, sum.base, sum.bits);
    if (*space_word != '\0')
        set_memory_class(state, dwarf_class_of_space(space));
}

static uint64_t float_bits(const locator *state, constant_value value)
{
    const double number = !constant_is_integer(value)      ? constant_as_double(value)
                          : value.kind == PTX_CONSTANT_S64 ? (double)(int64_t)value.bits
                                                           : (double)value.bits;
    const float narrow = (float)number;
    uint32_t narrow_bits;
    uint64_t bits;

    if (state->type->size != sizeof narrow && state->type->size != sizeof number)
        MISUSE(state->call, "'%s' cannot be a constant: only floats of 4 or 8 bytes can",
               state->name);
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &number, sizeof number);
    return state->type->size == sizeof narrow ? narrow_bits : bits;
}

static void add_constant(locator *state, ptx_node operand)
{
    const constant_value value =
        constant_evaluate(state->call->edit->scratch, state->module, operand);
    const type_entry *type = state->type;

    if (!constant_is_plain(value))
        MISUSE(state->call, "the place of '%s' is no register, address or constant", state->name);
    if (type->encoding != PTX_DEBUG_FLOAT &&
        (!constant_is_integer(value) || type->size == 0 || type->size > sizeof value.bits ||
         !fits_signed_or_unsigned(value.bits, (size_t)type->size)))
        MISUSE(state->call, "the constant does not fit the type of '%s'", state->name);
    add_operation(state, DW_OP_constu, NO_NODE,
                  type->encoding == PTX_DEBUG_FLOAT ? float_bits(state, value) : value.bits);
    add_operation(state, DW_OP_stack_value, NO_NODE, 0);
}

/* It is empty for `_`. */
static dwarf_expression expression_of(locator *state, const place_entry *place)
{
    const ptx_node operand = node_first_child(state->module, place->carrier);
    const ptx_node_kind kind = node_kind(state->module, operand);
    const char *space_word = node_text(state->module, place->carrier) + strlen("at");

    state->operations.count = 0;
    if (kind == PTX_NODE_ADDRESS)
        add_address(state, operand, space_word);
    else if (*space_word != '\0')
        MISUSE(state->call, "in the place of '%s', '%s' needs an address in brackets", state->name,
               space_word);
    else if (kind == PTX_NODE_NAME)
        add_register(state, operand, state->type->size);
    else if (kind == PTX_NODE_VECTOR)
        add_pieces(state, operand);
    else if (kind != PTX_NODE_SINK)
        add_constant(state, operand);

    const size_t count = state->operations.count;
    const dwarf_expression made = {ARENA_ARRAY(state->debug->memory, dwarf_operation, count),
                                   count};
    for (size_t index = 0; index < count; index++)
        made.operations[index] = state->operations.items[index];
    return made;
}

/* A float stays an expression: gdb leaves one with a DW_AT_const_value out of `info locals`. */
static dwarf_attribute fixed_location(const locator *state, dwarf_expression expression)
{
    const dwarf_operation *first = &expression.operations[0];

    if (first->opcode == DW_OP_constu && state->type->encoding != PTX_DEBUG_FLOAT)
        return (dwarf_attribute){DW_AT_const_value, DW_FORM_sdata, VALUE_NUMBER,
                                 .term = first->operands[0].term};
    return (dwarf_attribute){DW_AT_location, .class = VALUE_EXPRESSION, .expression = expression};
}

static dwarf_range *location_list(locator *state, const variable_entry *variable)
{
    const place_entry *places = state->debug->places.items;
    dwarf_range *first = NULL, **link = &first;

    for (uint32_t number = variable->first_place; number != 0; number = places[number - 1].next) {
        const place_entry *place = &places[number - 1];
        const atom end = place->next != 0 ? places[place->next - 1].from
                                          : state->debug->scopes.items[variable->scope - 1].end;
        const dwarf_expression expression = expression_of(state, place);
        if (expression.count == 0 || place->from == end)
            continue;
        *link = ARENA_NEW(state->debug->memory, dwarf_range);
        **link = (dwarf_range){.start.name = place->from, .end.name = end, .location = expression};
        link = &(*link)->next;
    }
    return first;
}

void locate_variable(const debug_call *call, const ptx_symbols *symbols,
                     const variable_entry *variable)
{
    const ptx_debug *debug = call->debug;
    locator state = {call,
                     debug,
                     symbols->module,
                     symbols,
                     variable_name(debug, variable),
                     .type = plain_type(debug, variable->type)};

    if (variable->first_place == variable->last_place) {
        const dwarf_expression only =
            expression_of(&state, &debug->places.items[variable->first_place - 1]);
        if (only.count > 0)
            dwarf_add_attribute(debug->model, variable->die, fixed_location(&state, only));
    } else {
        dwarf_range *ranges = location_list(&state, variable);
        if (ranges)
            dwarf_add_attribute(
                debug->model, variable->die,
                (dwarf_attribute){DW_AT_location, .class = VALUE_LOCATION_LIST, .ranges = ranges});
    }
    if (state.memory_class != ADDRESS_NONE || state.uses_registers)
        add_number(debug, variable->die, DW_AT_address_class, 0,
                   state.memory_class != ADDRESS_NONE ? state.memory_class : ADDRESS_REGISTER);
    arena_release(state.operations.items);
}
