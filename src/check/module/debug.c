/* `.file`, `.loc`, `.section` and `@@DWARF`. */
#include <inttypes.h>

#include "ast/near.h"
#include "check/module/checks.h"
#include "isa/decode.h"

static bool check_is_in_module(check_context *checker, ptx_node statement, const char *word)
{
    if (checker->function)
        check_error(checker, CODE_BAD_DEBUG_DATA, statement, "'%s' cannot stand inside a function",
                    word);
    return !checker->function;
}

void check_file(check_context *checker, ptx_node file)
{
    static const isa_gate timestamps = ISA_GATE(32, 0);
    const ptx_module *module = checker->module;
    const ptx_node index = node_first_child(module, file);
    const ptx_node directory = node_child(module, file, PTX_FIELD_DIRECTORY);
    const ptx_node timestamp = node_child(module, file, PTX_FIELD_TIMESTAMP);
    const ptx_node first = ptx_symbols_file(checker->symbols, literal_integer(module, index));

    if (!check_is_in_module(checker, file, ".file") || !check_literal(checker, index, 32))
        return;
    if (first.id != file.id) {
        check_error(checker, CODE_BAD_DEBUG_DATA, index, "file %" PRIu64 " is already declared",
                    literal_integer(module, index));
        check_note(checker, first, "its first '.file' is here");
    }
    if (directory.id)
        check_error(checker, CODE_BAD_DEBUG_DATA, directory,
                    "'.file' takes one path; join the directory and the name");
    else
        check_string(checker, node_child(module, file, PTX_FIELD_PATH));
    if (timestamp.id && check_require(checker, timestamp, &timestamps, "a timestamp in '.file'") &&
        check_literal(checker, timestamp, 64))
        check_literal(checker, node_child(module, file, PTX_FIELD_SIZE), 64);
}

static bool check_position(check_context *checker, ptx_node position)
{
    const ptx_module *module = checker->module;

    FOR_EACH_CHILD(number, module, position) {
        if (node_kind(module, number) == PTX_NODE_INTEGER && !check_literal(checker, number, 32))
            return false;
    }
    return true;
}

/* Debug data takes only numbers that are written out. */
static bool check_data_literal(check_context *checker, ptx_node integer)
{
    if (node_atom(checker->module, integer) != ATOM_WARP_SZ)
        return check_literal(checker, integer, 64);
    check_error(checker, CODE_BAD_DEBUG_DATA, integer, "debug data cannot use 'WARP_SZ'");
    return false;
}

static void check_function_name(check_context *checker, ptx_node reference)
{
    const ptx_module *module = checker->module;
    const bool has_offset = node_kind(module, reference) == PTX_NODE_BINARY;
    const ptx_node name = has_offset ? node_first_child(module, reference) : reference;
    const symbol_entry *symbol = symbol_of(checker->symbols, name);
    const bool is_string = node_is(module, name, ".debug_str") ||
                           (symbol && symbol->declared->kind == PTX_SYMBOL_DATA_LABEL);

    if (has_offset && !check_data_literal(checker, node_last_child(module, reference)))
        return;
    if (is_string && checker->state->has_strings)
        return;
    /* Without the section, every name would fail for the one reason. */
    if (!is_first_time(
            checker, &checker->state->reported_names,
            map_pair(UINT32_MAX, checker->state->has_strings ? node_atom(module, name) : 0)))
        return;
    if (checker->state->has_strings)
        check_error(checker, CODE_BAD_DEBUG_DATA, name, "'%s' is not a label in '.debug_str'",
                    text_of(checker, name));
    else
        check_error(checker, CODE_BAD_DEBUG_DATA, name,
                    "'function_name' points into '.debug_str', which is missing or empty");
}

void check_loc(check_context *checker, ptx_node loc)
{
    static const isa_gate inlining = ISA_GATE(70, 0);
    const ptx_module *module = checker->module;
    const ptx_node call = node_last_child(module, loc);

    if (!check_position(checker, loc) || node_kind(module, call) != PTX_NODE_INLINED_AT ||
        !check_position(checker, call) || !check_require(checker, call, &inlining, "'inlined_at'"))
        return;
    check_function_name(checker, node_child(module, loc, PTX_FIELD_FUNCTION_NAME));
    if (!ptx_symbols_inlined_at(checker->symbols, loc).id)
        check_error(checker, CODE_BAD_DEBUG_DATA, call,
                    "no earlier '.loc' has this file, line and column");
}

/* ptxas reads these as keywords, wherever they stand. */
static bool is_keyword(const char *word, size_t length)
{
    return isa_modifiers[isa_modifier_find(word, length)].flags & ISA_MODIFIER_IN_SLOT ||
           isa_type_find(word, length) || is_function_directive(word) ||
           strcmp(word, ".ptr") == 0 || strcmp(word, ".managed") == 0 ||
           strcmp(word, ".unified") == 0;
}

static bool check_section_name(check_context *checker, ptx_node name)
{
    const char *word = text_of(checker, name);
    const size_t length = node_text_length(checker->module, name);

    if (word[0] != '.' || strncmp(word, ".debug_", strlen(".debug_")) == 0)
        return true;
    if (!strchr("0123456789_$", word[1]) && !is_keyword(word, length))
        return true;
    check_error(checker, CODE_BAD_DEBUG_DATA, name, "'%s' cannot be the name of a section", word);
    return false;
}

typedef struct data_line {
    check_context *checker;
    ptx_node node;
    unsigned bits;
    ptx_node section; /* its name; none in a `@@DWARF` line */
} data_line;

/* The word is `.b8` to `.b64`, `.byte`, `.4byte` or `.quad`. */
static unsigned data_bits(const char *word)
{
    switch (word[2]) {
    case '8':
    case 'y':
        return 8;
    case '1':
        return 16;
    case '3':
    case 'b':
        return 32;
    default:
        return 64;
    }
}

/* ptxas cuts a positive value to 32 bits before it looks at it. */
static bool check_integer(const data_line *line, ptx_node integer)
{
    check_context *checker = line->checker;

    if (!check_data_literal(checker, integer))
        return false;
    if (line->bits >= 32 || (uint32_t)literal_integer(checker->module, integer) >> line->bits == 0)
        return true;
    check_error(checker, CODE_BAD_DEBUG_DATA, integer, "%s does not fit in '%s'",
                text_of(checker, integer), text_of(checker, line->node));
    return false;
}

static bool check_negative(const data_line *line, ptx_node negation)
{
    static const isa_gate gate = ISA_GATE(75, 0);
    check_context *checker = line->checker;
    const ptx_node integer = node_first_child(checker->module, negation);

    if (!check_require(checker, negation, &gate, "a negative number in debug data") ||
        !check_data_literal(checker, integer))
        return false;

    const constant_value magnitude = literal_value(checker->module, integer);

    if (magnitude.kind != PTX_CONSTANT_S64)
        check_error(checker, CODE_BAD_DEBUG_DATA, negation,
                    "%s is unsigned, so it cannot be negated", text_of(checker, integer));
    else if (line->bits < 64 && (magnitude.bits - 1) >> (line->bits - 1) != 0)
        check_error(checker, CODE_BAD_DEBUG_DATA, negation,
                    "a negative '%s' must be from -%" PRIu64 " to -1", text_of(checker, line->node),
                    UINT64_C(1) << (line->bits - 1));
    else
        return true;
    return false;
}

static bool is_data_label(const check_context *checker, ptx_node name)
{
    const symbol_entry *symbol = symbol_of(checker->symbols, name);

    return symbol && symbol->declared->kind == PTX_SYMBOL_DATA_LABEL;
}

static bool check_difference(const data_line *line, ptx_node difference)
{
    static const isa_gate gate = ISA_GATE(75, 0);
    check_context *checker = line->checker;
    const ptx_module *module = checker->module;
    const ptx_node left = node_first_child(module, difference);
    const ptx_node right = node_last_child(module, difference);

    if (text_of(checker, left)[0] == '.' || text_of(checker, right)[0] == '.')
        check_error(checker, CODE_BAD_DEBUG_DATA, difference,
                    "a difference takes two labels, and no section's name");
    else if ((checker->symbols->target_options & TARGET_DEBUG) &&
             node_is(module, line->section, ".debug_loc") &&
             !(is_data_label(checker, left) && is_data_label(checker, right)))
        check_error(checker, CODE_BAD_DEBUG_DATA, difference,
                    "in '.debug_loc', only labels of sections can be subtracted");
    else
        return check_require(checker, difference, &gate, "a difference of labels");
    return false;
}

static bool check_reference(const data_line *line, ptx_node reference)
{
    static const isa_gate offsets = ISA_GATE(32, 0);
    check_context *checker = line->checker;
    const ptx_module *module = checker->module;

    if (line->bits < 32) {
        check_error(checker, CODE_BAD_DEBUG_DATA, reference,
                    "a label needs '.b32' or '.b64', but this is '%s'",
                    text_of(checker, line->node));
        return false;
    }
    if (node_first_child(module, line->node).id != node_last_child(module, line->node).id) {
        check_error(checker, CODE_BAD_DEBUG_DATA, reference,
                    "a label must be the only value of its '%s'", text_of(checker, line->node));
        return false;
    }
    if (node_kind(module, reference) == PTX_NODE_NAME)
        return check_section_name(checker, reference);
    if (node_atom(module, reference) == ATOM_MINUS)
        return check_difference(line, reference);
    return check_section_name(checker, node_first_child(module, reference)) &&
           check_data_literal(checker, node_last_child(module, reference)) &&
           check_require(checker, reference, &offsets, "a label with an offset");
}

NOT_INLINED static void check_data(check_context *checker, ptx_node data, ptx_node section)
{
    const data_line line = {checker, data, data_bits(text_of(checker, data)), section};

    FOR_EACH_CHILD(value, checker->module, data) {
        const ptx_node_kind kind = node_kind(checker->module, value);
        const bool is_valid = kind == PTX_NODE_INTEGER ? check_integer(&line, value)
                              : kind == PTX_NODE_UNARY ? check_negative(&line, value)
                                                       : check_reference(&line, value);

        if (!is_valid)
            return;
    }
}

/* Whether it is a `.b32` or `.b64` with just a short number, or a name that cannot be wrong. */
static bool is_plain_word(const ptx_symbols *symbols, near_node data)
{
    const ptx_module *module = symbols->module;

    if (data.data->is_wide || data_bits(atom_text(&module->atoms, data.data->text)) < 32)
        return false;

    const near_node value = near_follow(data, LINK_FIRST_CHILD);

    return (near_is(value, PTX_NODE_NAME)
                ? !symbols->has_odd_section_names
                : near_is_short_integer(value) && value.data->text != ATOM_WARP_SZ) &&
           !near_has(value, LINK_NEXT);
}

void check_section(check_context *checker, ptx_node section)
{
    static const isa_gate sections = ISA_GATE(20, 0), labels = ISA_GATE(70, 0);
    const ptx_module *module = checker->module;
    const ptx_node name = node_first_child(module, section);
    bool takes_labels = true;

    if (!check_require(checker, name, &sections, "'.section'") ||
        !check_section_name(checker, name))
        return;
    for (ptx_node statement = name; statement.id;
         statement = skip_byte_lines(module, node_next_sibling(module, statement))) {
        if (node_kind(module, statement) == PTX_NODE_DATA) {
            if (checker->program->takes_no_shortcut ||
                !is_plain_word(checker->symbols, near_at(module, statement)))
                check_data(checker, statement, name);
        } else if (node_kind(module, statement) == PTX_NODE_LABEL && takes_labels) {
            takes_labels = check_require(checker, statement, &labels, "a label in a section");
            check_name_is_free(checker, statement);
        }
    }
}

static void check_dwarf_section(check_context *checker, ptx_node directive)
{
    const ptx_module *module = checker->module;
    const ptx_node name = node_first_child(module, directive);
    const ptx_node flags = node_next_sibling(module, name), type = node_next_sibling(module, flags);

    if (node_kind(module, flags) != PTX_NODE_STRING || node_kind(module, type) != PTX_NODE_NAME ||
        !node_is(module, type, "@progbits") || node_next_sibling(module, type).id)
        check_error(checker, CODE_BAD_DEBUG_DATA, directive,
                    "expected '.section %s, \"\", @progbits'", text_of(checker, name));
    else if (check_section_name(checker, name))
        check_string(checker, flags);
}

void check_dwarf_line(check_context *checker, ptx_node line)
{
    static const isa_gate gate = ISA_GATE_REMOVED(20, 0);
    module_state *state = checker->state;
    const ptx_node value = node_first_child(checker->module, line);
    const bool is_data = node_kind(checker->module, value) != PTX_NODE_DIRECTIVE;

    if (!check_is_in_module(checker, line, "@@DWARF"))
        return;
    /* What is wrong with the first line is wrong with the thousands after it. */
    if (!state->has_dwarf_line) {
        state->has_dwarf_line = true;
        if (!check_require(checker, line, &gate, "'@@DWARF'"))
            check_note(checker, NO_NODE, "write the data in '.section' directives");
        else if (is_data)
            check_error(checker, CODE_BAD_DEBUG_DATA, line,
                        "'@@DWARF' data must follow a '@@DWARF .section'");
    }
    if (is_data)
        check_data(checker, value, NO_NODE);
    else
        check_dwarf_section(checker, value);
}
