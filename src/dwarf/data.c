#include "dwarf/data.h"

#include "ast/literal.h"
#include "ast/near.h"
#include "resolve/constant.h"

enum {
    /* As in an image, so that `label+N` and a constant length mean the same. */
    INSTRUCTION_SIZE = 16,
    FIRST_POSITION = 0x10000
};

typedef struct assembler {
    dwarf_data *data;
    buffer bytes[DEBUG_SECTION_COUNT];
} assembler;

/* Is for `first` and its later siblings. */
typedef void statements_fn(void *context, dwarf_section section, ptx_node first);

/* Visits the statements of the known sections, whether in braces or in `@@DWARF` lines. */
static void visit_statements(const ptx_module *module, statements_fn *visit, void *context)
{
    dwarf_section section = DEBUG_NONE;

    FOR_EACH_CHILD(part, module, module->root) {
        const ptx_node_kind kind = node_kind(module, part);
        ptx_node statement = node_first_child(module, part);

        if (kind != PTX_NODE_SECTION && kind != PTX_NODE_DWARF)
            continue;
        if (kind == PTX_NODE_SECTION) {
            section = dwarf_section_named(node_text(module, statement));
            statement = node_next_sibling(module, statement);
        } else if (node_kind(module, statement) == PTX_NODE_DIRECTIVE) {
            section = dwarf_section_named(node_text(module, node_first_child(module, statement)));
            continue;
        }
        if (section != DEBUG_NONE)
            visit(context, section, statement);
    }
}

/* The directive is `.b8` to `.b64`, `.byte`, `.2byte`, `.4byte`, `.8byte` or `.quad`. */
static size_t datum_size(const ptx_module *module, ptx_node statement)
{
    const char *word = node_text(module, statement);

    if (word[1] != 'b')
        return word[1] == '2' ? 2 : word[1] == '4' ? 4 : 8;
    return word[2] == '6' ? 8 : word[2] == '3' ? 4 : word[2] == '1' ? 2 : 1;
}

static bool has_name(const ptx_module *module, ptx_node operand)
{
    return node_kind(module, operand) == PTX_NODE_NAME ||
           (node_kind(module, operand) == PTX_NODE_BINARY &&
            node_kind(module, node_first_child(module, operand)) == PTX_NODE_NAME);
}

static inline uint64_t constant_of(const dwarf_data *data, ptx_node operand)
{
    const ptx_module *module = data->module;
    const int32_t small = node_kind(module, operand) == PTX_NODE_INTEGER
                              ? small_decimal(&module->atoms, node_atom(module, operand))
                              : -1;

    return small >= 0 ? (uint64_t)small
                      : constant_evaluate(data->input.memory, module, operand).bits;
}

static uint64_t address_of_slot(uint32_t slot)
{
    return ((uint64_t)FIRST_POSITION + slot - 1) * INSTRUCTION_SIZE;
}

/* 0 unless it is a function with a body, or a label in one. */
static uint64_t code_address_of(const dwarf_data *data, uint32_t id)
{
    const symbol_entry *symbol = &data->symbols->symbols.items[id];
    const bool is_in_code = symbol->is_label || symbol->declared->kind == PTX_SYMBOL_FUNCTION ||
                            symbol->declared->kind == PTX_SYMBOL_KERNEL;

    return is_in_code && symbol->slot ? address_of_slot(symbol->slot) : 0;
}

/* Its value has to wait for store_references(). */
static void add_reference(assembler *state, dwarf_section section, ptx_node operand, size_t size)
{
    dwarf_data *data = state->data;
    const uint32_t symbol =
        node_kind(data->module, operand) == PTX_NODE_NAME ? data->symbols->bindings[operand.id] : 0;

    VECTOR_PUSH(data->input.memory, &data->references[section],
                (data_reference){(uint32_t)state->bytes[section].length, operand, symbol,
                                 .size = (uint8_t)size});
}

static void assemble_data(assembler *state, dwarf_section section, ptx_node statement)
{
    const dwarf_data *data = state->data;
    const ptx_module *module = data->module;
    const size_t size = datum_size(module, statement);
    buffer *out = &state->bytes[section];

    FOR_EACH_CHILD(operand, module, statement) {
        char *const room = buffer_room(out, sizeof(uint64_t));

        if (has_name(module, operand))
            add_reference(state, section, operand, size);
        else
            store_integer(room, constant_of(data, operand), sizeof(uint64_t));
        out->length += size;
    }
}

/* Takes the short `.b8` lines that skip_byte_lines() would pass, while there is room. Returns the
 * first statement that it has left. */
static ptx_node assemble_byte_lines(const ptx_module *module, buffer *out, ptx_node statement)
{
    const node_data *line = node_at(module, statement);
    char *end = buffer_room(out, SHORT_ATOM);
    const char *const limit = out->bytes + out->capacity - SHORT_ATOM;

    for (; is_byte_line_in_run(line) && end < limit; line++) {
        const atom_entry *bytes = atom_entry_of(&module->atoms, line->text);

        if (atom_entry_is_long(bytes))
            break;

        const size_t length = atom_length(&module->atoms, line->text);

        memcpy(end, bytes, SHORT_ATOM);
        end += length;
    }
    out->length = (size_t)(end - out->bytes);
    return (ptx_node){(uint32_t)(line - module->nodes.items)};
}

static void assemble_statements(void *context, dwarf_section section, ptx_node statement)
{
    assembler *state = context;
    dwarf_data *data = state->data;
    const ptx_module *module = data->module;
    buffer *out = &state->bytes[section];

    for (; statement.id; statement = node_next_sibling(module, statement)) {
        statement = assemble_byte_lines(module, out, statement);

        const ptx_node_kind kind = node_kind(module, statement);

        if (kind == PTX_NODE_DATA)
            assemble_data(state, section, statement);
        else if (kind == PTX_NODE_BYTES)
            buffer_append(out, node_text(module, statement), node_text_length(module, statement));
        else if (kind == PTX_NODE_LABEL)
            *map_slot(data->input.memory, &data->offsets, data->symbols->bindings[statement.id]) =
                (uint32_t)out->length;
    }
    if (out->length > UINT32_MAX)
        arena_fail(data->input.memory, PTX_ERROR_LIMIT);
}

static void list_functions(dwarf_data *data)
{
    for (size_t index = 0; index < data->symbols->bodies.count; index++) {
        const function_body *body = &data->symbols->bodies.items[index];

        VECTOR_PUSH(data->input.memory, &data->functions,
                    (data_function){body->symbol, code_address_of(data, body->symbol),
                                    address_of_slot(body->last_slot)});
    }
}

static uint64_t value_of(const dwarf_data *data, const symbol_entry *symbol)
{
    if (!symbol)
        return 0;
    const uint32_t id = symbol_id(data->symbols, symbol);
    return symbol->declared->kind == PTX_SYMBOL_DATA_LABEL ? map_get(&data->offsets, id)
                                                           : code_address_of(data, id);
}

reference_parts dwarf_reference_parts(const dwarf_data *data, ptx_node operand)
{
    const ptx_module *module = data->module;
    const ptx_node left = node_first_child(module, operand);

    if (!left.id)
        return (reference_parts){.name = operand};
    const ptx_node right = node_last_child(module, operand);
    if (node_kind(module, right) == PTX_NODE_NAME)
        return (reference_parts){.name = left, .minus = right};
    const uint64_t addend = constant_of(data, right);
    return (reference_parts){left, .addend = node_atom(module, operand) == ATOM_MINUS ? 0 - addend
                                                                                      : addend};
}

const symbol_entry *dwarf_referenced_symbol(const dwarf_data *data, const data_reference *reference)
{
    return reference->symbol
               ? symbol_at(data->symbols, reference->symbol)
               : symbol_of(data->symbols, dwarf_reference_parts(data, reference->operand).name);
}

static uint64_t value_of_reference(const dwarf_data *data, const data_reference *use)
{
    if (use->symbol)
        return value_of(data, symbol_at(data->symbols, use->symbol));

    const reference_parts parts = dwarf_reference_parts(data, use->operand);

    return value_of(data, symbol_of(data->symbols, parts.name)) -
           value_of(data, symbol_of(data->symbols, parts.minus)) + parts.addend;
}

/* In a loop of its own, the fetches of many symbols overlap. */
static void store_references(const dwarf_data *data, reference_list *list, buffer *out)
{
    for (size_t index = 0; index < list->count; index++) {
        data_reference *use = &list->items[index];
        const uint64_t address = code_address_of(data, use->symbol);

        use->is_place_in_code = address != 0;
        store_integer(out->bytes + use->offset, address ? address : value_of_reference(data, use),
                      use->size);
    }
}

dwarf_data *dwarf_data_new(arena *memory, const ptx_symbols *symbols)
{
    const ptx_module *module = symbols->module;
    bool has_sections = false, has_dwarf_lines = false;

    FOR_EACH_CHILD(part, module, module->root) {
        has_dwarf_lines |= node_kind(module, part) == PTX_NODE_DWARF;
        has_sections |= node_kind(module, part) == PTX_NODE_SECTION;
    }
    if (!has_sections && !has_dwarf_lines)
        return NULL;

    dwarf_data *data = ARENA_NEW(memory, dwarf_data);
    assembler state = {.data = data};

    *data = (dwarf_data){module, symbols, .input.memory = memory,
                         .has_locs = symbols->first_file_uses.count > 0,
                         .has_dwarf_lines = has_dwarf_lines};
    for (dwarf_section section = 0; section < DEBUG_SECTION_COUNT; section++)
        state.bytes[section].memory = memory;
    list_functions(data);
    visit_statements(module, assemble_statements, &state);
    for (dwarf_section section = 0; section < DEBUG_SECTION_COUNT; section++) {
        buffer *bytes = &state.bytes[section];
        store_references(data, &data->references[section], bytes);
        data->input.sections[section] = (cursor){(uint8_t *)bytes->bytes, .end = bytes->length};
        data->input.size += bytes->length;
    }
    return data;
}

/* The number of entries that start before `offset`. */
static size_t count_before(const reference_list *list, uint64_t offset)
{
    size_t low = 0, high = list->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (list->items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const data_reference *dwarf_reference_from(const dwarf_data *data, byte_place place)
{
    const reference_list *list = &data->references[place.section];
    const size_t index = count_before(list, place.offset);

    return index < list->count ? &list->items[index] : NULL;
}

ptx_node dwarf_reference_at(const dwarf_data *data, byte_place place)
{
    const data_reference *next = dwarf_reference_from(data, place);

    return next && next->offset == place.offset ? next->operand : NO_NODE;
}

const char *dwarf_section_of(const dwarf_data *data, ptx_node name)
{
    const ptx_module *module = data->module;
    const symbol_entry *symbol = symbol_of(data->symbols, name);

    if (symbol && symbol->declared->kind == PTX_SYMBOL_DATA_LABEL)
        name = node_first_child(module, node_parent(module, symbol->declared->node));
    else if (symbol ? symbol->declared->kind != PTX_SYMBOL_SECTION
                    : !starts_with(node_text(module, name), ".debug_"))
        return NULL;
    return node_text(module, name);
}

typedef struct tracer {
    dwarf_data *data;
    dwarf_section section;
    size_t offset;
} tracer;

static void add_origin(tracer *state, ptx_node node, size_t size)
{
    VECTOR_PUSH(state->data->input.memory, &state->data->origins[state->section],
                (data_reference){.offset = (uint32_t)state->offset, .operand = node});
    state->offset += size;
}

static void trace_statements(void *context, dwarf_section section, ptx_node statement)
{
    tracer *state = context;
    const ptx_module *module = state->data->module;

    for (; section == state->section && statement.id;
         statement = node_next_sibling(module, statement)) {
        if (node_kind(module, statement) == PTX_NODE_BYTES) {
            add_origin(state, statement, node_text_length(module, statement));
        } else if (node_kind(module, statement) == PTX_NODE_DATA) {
            FOR_EACH_CHILD(operand, module, statement)
                add_origin(state, operand, datum_size(module, statement));
        }
    }
}

ptx_node dwarf_origin_of(dwarf_data *data, byte_place place)
{
    const reference_list *origins = &data->origins[place.section];

    if (origins->count == 0)
        visit_statements(data->module, trace_statements, &(tracer){data, place.section, 0});
    const size_t count = count_before(origins, (uint64_t)place.offset + 1);
    return count > 0 ? origins->items[count - 1].operand : NO_NODE;
}

const data_function *dwarf_function_at(const dwarf_data *data, uint64_t address)
{
    size_t low = 0, high = data->functions.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (address < data->functions.items[middle].start)
            high = middle;
        else if (address > data->functions.items[middle].end)
            low = middle + 1;
        else
            return &data->functions.items[middle];
    }
    return NULL;
}

address_class dwarf_class_of_space(isa_space space)
{
    static const address_class classes[ISA_SPACE_COUNT] = {
        [ISA_SPACE_GENERIC] = ADDRESS_GENERIC, [ISA_SPACE_CONST] = ADDRESS_CONST,
        [ISA_SPACE_GLOBAL] = ADDRESS_GLOBAL,   [ISA_SPACE_LOCAL] = ADDRESS_LOCAL,
        [ISA_SPACE_PARAM] = ADDRESS_PARAM,     [ISA_SPACE_SHARED] = ADDRESS_SHARED};

    return classes[space];
}

address_class dwarf_class_of(const symbol_entry *variable)
{
    const symbol_facts *facts = variable->declared;

    return facts->space != ISA_SPACE_GENERIC && isa_type_bits(facts->type) != 0
               ? dwarf_class_of_space(facts->space)
               : ADDRESS_NONE;
}
