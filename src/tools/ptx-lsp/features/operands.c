#include "tools/ptx-lsp/features/operands.h"

#include <inttypes.h>

#define ANY_REGISTER                                                                               \
    ".pred .b8 .b16 .b32 .b64 .b128 .u8 .u16 .u32 .u64 .s8 .s16 .s32 .s64 .f16 .f16x2 .f32 .f64 "

enum {
    MAX_ELEMENTS = 256 /* of one range, until more of the number is typed */
};

typedef struct search {
    offers *list;
    const name_index *names;
    const cursor *at;
    char *fits;   /* as PTX_ISA_OPERAND_FITS has it, with "prototype" and "targets" too */
    json_t *seen; /* from the names of inner scopes to true, and from `prefix<` to its count */
} search;

/* What the description leaves open: the parts of a call, and the list of `brx.idx`. */
static const char *fits_of_name(const char *opcode, const cursor *at)
{
    if (strncmp(opcode, "call", strlen("call")) != 0)
        return "targets ";
    if (at->bracket == '(')
        return ANY_REGISTER ".param ";
    return at->operand < 2 ? "callee .b64 .u64 .s64 prototype " : "prototype ";
}

/* To free(). An instruction that is not whole yet may take anything. */
static char *fits_of_operand(const char *text, const cursor *at)
{
    const char *opcode = text + at->opcode.start;
    const ptx_isa_form *form;
    ptx_isa_entry *entry;
    text_stream words;
    FILE *out = text_stream_open(&words);

    if (ptx_isa_look_up(opcode, at->opcode.end - at->opcode.start, NULL, &entry) != PTX_OK)
        cli_out_of_memory();
    if (ptx_isa_entry_problem(entry))
        fputs(ANY_REGISTER ".const .global .local .param .shared", out);
    for (size_t index = 0; (form = ptx_isa_entry_form_at(entry, index)); index++) {
        const char *fits = ptx_isa_form_item_at(form, PTX_ISA_OPERAND_FITS, at->operand);

        if (fits)
            fputs(strcmp(fits, "any ") == 0 ? fits_of_name(opcode, at) : fits, out);
    }
    ptx_isa_entry_free(entry);
    return text_stream_close(&words);
}

static bool takes(const search *it, const char *word)
{
    return word && *word && is_among(word, strlen(word), it->fits);
}

static bool variable_fits(const search *it, ptx_symbol symbol)
{
    const ptx_symbols *symbols = it->names->symbols;
    const ptx_space space = ptx_symbol_space(symbols, symbol);
    const char *type = ptx_symbol_type(symbols, symbol);

    if (!type)
        return false;
    if (space != PTX_SPACE_REG)
        return takes(it, strstr(type, "ref") ? type : space_name(space));
    if (takes(it, "address") && ptx_symbols_address_size(symbols) != 64 &&
        is_among(type, strlen(type), ".b32 .u32 .s32"))
        return true;
    return takes(it, type);
}

static bool symbol_fits(const search *it, ptx_symbol symbol)
{
    switch (ptx_symbol_kind_of(it->names->symbols, symbol)) {
    case PTX_SYMBOL_FUNCTION:
        return takes(it, "function") || takes(it, "callee");
    case PTX_SYMBOL_KERNEL:
        return takes(it, "function");
    case PTX_SYMBOL_LABEL:
        return takes(it, "label");
    case PTX_SYMBOL_CALL_PROTOTYPE:
    case PTX_SYMBOL_CALL_TARGETS:
        return takes(it, "prototype");
    case PTX_SYMBOL_BRANCH_TARGETS:
        return takes(it, "targets");
    default:
        return variable_fits(it, symbol);
    }
}

/* How many elements the ranges with this prefix in inner scopes have. */
static uint64_t hidden_elements(const search *it, const char *prefix, size_t length)
{
    char *key = cli_format("%.*s<", (int)length, prefix);
    const json_int_t count = json_integer_value(json_object_get(it->seen, key));

    free(key);
    return (uint64_t)count;
}

/* False if a name of an inner scope hides it. From now on it hides others. */
static bool claim(search *it, const char *name)
{
    size_t digits = strlen(name);

    while (digits > 0 && name[digits - 1] >= '0' && name[digits - 1] <= '9')
        digits--;
    if (json_object_get(it->seen, name) ||
        (name[digits] && strtoull(name + digits, NULL, 10) < hidden_elements(it, name, digits)))
        return false;
    json_put(it->seen, name, json_true());
    return true;
}

static void offer_element(search *it, const char *prefix, uint64_t number, const char *detail)
{
    char *name = cli_format("%s%" PRIu64, prefix, number);

    if (claim(it, name))
        offer(it->list, name, OFFER_VARIABLE, detail);
    free(name);
}

/* After `%r12` they are 12, then 120 to 129, then 1200 to 1299, and so on. */
static void offer_elements(search *it, const char *prefix, uint64_t count, const char *detail)
{
    const ptx_span word = it->at->word;
    const char *typed = it->list->text->bytes + word.start;
    const size_t length = strlen(prefix);
    const bool has_number = count > MAX_ELEMENTS && word.end - word.start > length &&
                            strncmp(typed, prefix, length) == 0;
    char *digits = cli_format("%.*s", has_number ? (int)(word.end - word.start - length) : 0,
                              has_number ? typed + length : "");
    uint64_t first = strtoull(digits, NULL, 10), run = first > 0 ? 1 : count;
    size_t room = MAX_ELEMENTS;

    for (; first < count && room > 0; first = first > 0 ? 10 * first : count, run *= 10) {
        for (uint64_t number = first; number < first + run && number < count && room > 0;
             number++, room--)
            offer_element(it, prefix, number, detail);
    }
    it->list->is_incomplete |= count > MAX_ELEMENTS;
    free(digits);
}

static void offer_range(search *it, ptx_node node, bool fits, const char *detail)
{
    const ptx_module *module = it->names->module;
    const char *prefix = ptx_node_text(module, node);
    const uint32_t count =
        (uint32_t)ptx_node_integer(module, ptx_node_child(module, node, PTX_FIELD_COUNT));
    char *key = cli_format("%s<", prefix);

    if (fits)
        offer_elements(it, prefix, count, detail);
    if (count > hidden_elements(it, prefix, strlen(prefix)))
        json_put(it->seen, key, json_integer(count));
    free(key);
}

/* Only a label may be used before it is declared. */
static void offer_declared(search *it, ptx_node node)
{
    const ptx_symbols *symbols = it->names->symbols;
    const ptx_symbol symbol = ptx_symbol_of(symbols, node);
    const ptx_symbol_kind kind = ptx_symbol_kind_of(symbols, symbol);
    const char *name = ptx_symbol_name(symbols, symbol), *type = ptx_symbol_type(symbols, symbol);

    if (!symbol.id || (kind != PTX_SYMBOL_LABEL &&
                       ptx_node_span(it->names->module, node).start > it->at->word.start))
        return;

    char *detail =
        type ? cli_format("%s %s", space_name(ptx_symbol_space(symbols, symbol)), type) : NULL;
    const bool is_code = kind == PTX_SYMBOL_FUNCTION || kind == PTX_SYMBOL_KERNEL;

    if (kind == PTX_SYMBOL_RANGE)
        offer_range(it, node, symbol_fits(it, symbol), detail);
    else if (claim(it, name) && symbol_fits(it, symbol))
        offer(it->list, name,
              type      ? OFFER_VARIABLE
              : is_code ? OFFER_FUNCTION
                        : OFFER_LABEL,
              detail);
    free(detail);
}

static void offer_parameters(search *it, ptx_node function, ptx_field field)
{
    const ptx_module *module = it->names->module;

    PTX_FOR_EACH(parameter, module, ptx_node_child(module, function, field), PTX_FIELD_ELEMENT)
        offer_declared(it, ptx_node_child(module, parameter, PTX_FIELD_VARIABLE));
}

/* `scope` is a block, a function or the module. */
static void offer_scope(search *it, ptx_node scope)
{
    const ptx_module *module = it->names->module;

    offer_parameters(it, scope, PTX_FIELD_RESULTS);
    offer_parameters(it, scope, PTX_FIELD_PARAMETERS);
    PTX_FOR_EACH(statement, module, scope, PTX_FIELD_STATEMENT) {
        offer_declared(it, statement);
        PTX_FOR_EACH(variable, module, statement, PTX_FIELD_VARIABLE)
            offer_declared(it, variable);
    }
}

static void offer_special_registers(search *it)
{
    const char *name, *type;
    unsigned length;

    for (size_t index = 0; (name = ptx_isa_special_register_at(index, &type, &length)); index++) {
        const char *summary = ptx_isa_summary(name, strlen(name));

        if (length == 1 && takes(it, type))
            offer(it->list, name, OFFER_VARIABLE, summary);
        for (const char *axis = "xyz"; length > 1 && takes(it, type) && *axis; axis++) {
            char *component = cli_format("%s.%c", name, *axis);

            offer(it->list, component, OFFER_VARIABLE, summary);
            free(component);
        }
    }
}

void offer_operands(offers *list, const name_index *names, const cursor *at)
{
    search it = {list, names, at,
                 at->place == CURSOR_GUARD ? cli_format(".pred")
                                           : fits_of_operand(list->text->bytes, at),
                 PACK("{}")};

    list->adds_brackets = takes(&it, "address") && !at->bracket;
    for (ptx_node scope = at->scope; scope.id; scope = ptx_node_parent(names->module, scope))
        offer_scope(&it, scope);
    if (takes(&it, "special"))
        offer_special_registers(&it);
    json_decref(it.seen);
    free(it.fits);
}
