#include <inttypes.h>

#include "lint/lint.h"
#include "resolve/declaration.h"
#include "resolve/literal.h"
#include "support/buffer.h"

/* DWARF 5, 7.4, 7.5.1, 7.19 and 7.21: offsets in the header of a unit. */
enum {
    LENGTH_SIZE = 4,
    VERSION_AT = 4,
    ADDRESS_SIZE_AT = 10,
    VERSION_5_ADDRESS_SIZE_AT = 7,
    SHORTEST_HEADER = 11
};

#define DWARF64_MARK UINT32_MAX

typedef struct section {
    const char *name;
    bool has_address_size;
    buffer bytes; /* zeroes stand for what is not constant */
    map symbolic; /* the offset of such a 32-bit value to its node */
    map labels;   /* a symbol's id to 1 + its offset */
} section;

static size_t datum_size(const ptx_module *module, ptx_node data)
{
    if (node_is(module, data, ".b64") || node_is(module, data, ".quad"))
        return 8;
    if (node_is(module, data, ".b32") || node_is(module, data, ".4byte"))
        return 4;
    return node_is(module, data, ".b16") ? 2 : 1;
}

static void append_data(lint_context *lint, section *into, ptx_node data)
{
    const ptx_module *module = lint->module;
    const size_t size = datum_size(module, data);

    FOR_EACH_CHILD(datum, module, data) {
        uint64_t value = 0;

        if (node_kind(module, datum) == PTX_NODE_INTEGER)
            value = literal_integer(module, datum);
        else if (node_kind(module, datum) == PTX_NODE_UNARY)
            value = -literal_integer(module, node_first_child(module, datum));
        else if (size == LENGTH_SIZE)
            *map_slot(lint->memory, &into->symbolic, into->bytes.length) = datum.id;
        for (size_t i = 0; i < size; i++)
            buffer_char(&into->bytes, (char)(value >> 8 * i));
    }
}

static void append(lint_context *lint, section *into, ptx_node statement)
{
    const ptx_module *module = lint->module;
    const ptx_node_kind kind = node_kind(module, statement);

    if (kind == PTX_NODE_LABEL)
        *map_slot(lint->memory, &into->labels, ptx_symbol_of(lint->symbols, statement).id) =
            (uint32_t)into->bytes.length + 1;
    else if (kind == PTX_NODE_BYTES)
        buffer_append(&into->bytes, node_text(module, statement),
                      node_text_length(module, statement));
    else if (kind == PTX_NODE_DATA)
        append_data(lint, into, statement);
}

/* Joins the parts of the section, in braces or in `@@DWARF` lines. Returns the statement that holds
 * the byte at `stop`, and goes no further. */
static ptx_node assemble(lint_context *lint, section *into, size_t stop)
{
    const ptx_module *module = lint->module;
    bool is_current = false;

    into->bytes.length = 0;
    FOR_EACH_CHILD(part, module, module->root) {
        const ptx_node_kind kind = node_kind(module, part);
        const ptx_node first = node_first_child(module, part);

        if (kind == PTX_NODE_SECTION)
            is_current = node_is(module, first, into->name);
        else if (kind != PTX_NODE_DWARF)
            continue;
        else if (node_kind(module, first) == PTX_NODE_DIRECTIVE)
            is_current = node_is(module, node_first_child(module, first), into->name);
        if (!is_current)
            continue;
        FOR_EACH_CHILD(statement, module, part) {
            append(lint, into, statement);
            if (into->bytes.length > stop)
                return statement;
        }
    }
    return NO_NODE;
}

static uint32_t read_number(const section *from, size_t offset, size_t size)
{
    uint32_t value = 0;

    while (size-- > 0)
        value = value << 8 | (uint8_t)from->bytes.bytes[offset + size];
    return value;
}

/* The unit's own length is not asked about: if that is wrong, it is the one to report. */
static bool starts_unit(const section *in, uint64_t offset)
{
    if (offset + SHORTEST_HEADER > in->bytes.length)
        return false;
    if (read_number(in, offset, LENGTH_SIZE) == DWARF64_MARK)
        return true;

    const uint32_t version = read_number(in, offset + VERSION_AT, 2);
    const uint32_t address_size =
        read_number(in, offset + (version == 5 ? VERSION_5_ADDRESS_SIZE_AT : ADDRESS_SIZE_AT), 1);

    return version >= 2 && version <= 5 &&
           (!in->has_address_size || address_size == 4 || address_size == 8);
}

/* The value of `end - start` for two labels of the section; else 0. */
static uint32_t distance(const lint_context *lint, const section *in, ptx_node datum)
{
    const ptx_module *module = lint->module;
    const uint32_t end =
        map_get(&in->labels, ptx_symbol_of(lint->symbols, node_first_child(module, datum)).id);
    const uint32_t start =
        map_get(&in->labels, ptx_symbol_of(lint->symbols, node_last_child(module, datum)).id);

    return start && end > start ? end - start : 0;
}

static void report_length(lint_context *lint, section *in, size_t offset, uint32_t length)
{
    const size_t rest = in->bytes.length - offset - LENGTH_SIZE;
    const ptx_node statement = assemble(lint, in, offset);

    if (length > rest)
        lint_report(lint, statement,
                    "the unit's length is %" PRIu32 ", but only %zu bytes of '%s' follow it",
                    length, rest, in->name);
    else
        lint_report(lint, statement,
                    "the unit's length is %" PRIu32 ", but %zu bytes of '%s' follow it, and no "
                    "other unit starts where it ends",
                    length, rest, in->name);
    if (length == rest + LENGTH_SIZE)
        lint_note(lint, NO_NODE, "a length does not count its own %d bytes", LENGTH_SIZE);
}

static void check_section(lint_context *lint, const char *name, bool has_address_size)
{
    section in = {.name = name, .has_address_size = has_address_size, .bytes.memory = lint->memory};

    (void)assemble(lint, &in, SIZE_MAX);
    for (size_t offset = 0; offset + LENGTH_SIZE <= in.bytes.length;) {
        const ptx_node symbolic = {map_get(&in.symbolic, offset)};
        const uint32_t length =
            symbolic.id ? distance(lint, &in, symbolic) : read_number(&in, offset, LENGTH_SIZE);
        const uint64_t end = (uint64_t)offset + LENGTH_SIZE + length;

        if (!starts_unit(&in, end)) {
            if (end != in.bytes.length && !symbolic.id && length != DWARF64_MARK)
                report_length(lint, &in, offset, length);
            return;
        }
        offset = (size_t)end;
    }
}

static void check(lint_context *lint)
{
    check_section(lint, ".debug_info", true);
    check_section(lint, ".debug_aranges", true);
    check_section(lint, ".debug_pubnames", false);
    check_section(lint, ".debug_pubtypes", false);
}

const lint_rule lint_bad_dwarf_length = {
    .name = "bad-dwarf-length",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "The length of a DWARF unit does not match its data",
    .explanation = "A unit in `.debug_info`, `.debug_pubnames`, `.debug_pubtypes` or "
                   "`.debug_aranges` opens with the number of bytes that follow the length itself. "
                   "ptxas copies it unchecked, and a debugger then drops the unit or misreads what "
                   "comes after it. A constant 32-bit length is reported when it ends neither at "
                   "the end of the section nor at the header of another unit.\n\n"
                   "A length that is the difference of two labels is not checked.",
    .bad_example = ".section .debug_pubnames\n"
                   "{\n"
                   "    .b32 18\n"
                   "    .b8 2, 0\n"
                   "    .b32 .debug_info\n"
                   "    .b32 46\n"
                   "    .b32 0\n"
                   "}\n",
    .good_example = ".section .debug_pubnames\n"
                    "{\n"
                    "    .b32 14\n"
                    "    .b8 2, 0\n"
                    "    .b32 .debug_info\n"
                    "    .b32 46\n"
                    "    .b32 0\n"
                    "}\n",
    .check_module = check,
};
