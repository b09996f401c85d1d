#include "elf/image/references.h"

#include <inttypes.h>

#include "dwarf/constants.h"
#include "elf/image/elf_symbols.h"

/* What follows the first name in `name+addend` or `name-subtrahend`. */
typedef struct second_term {
    ptx_node subtrahend;
    uint64_t addend;
} second_term;

static reference reference_in(const builder *build, ptx_node operand)
{
    const ptx_node name =
        first_name_in(build->module, operand, ptx_node_kind_of(build->module, operand));

    return (reference){operand, name, .symbol = ptx_symbol_of(build->symbols, name)};
}

static bool read_second_term(const builder *build, ptx_node operand, second_term *rest)
{
    const ptx_node right = ptx_node_child(build->module, operand, PTX_FIELD_RIGHT);
    const bool subtracts = strcmp(ptx_node_text(build->module, operand), "-") == 0;
    const bool adds = strcmp(ptx_node_text(build->module, operand), "+") == 0;
    ptx_constant_kind kind;

    if (subtracts && ptx_node_kind_of(build->module, right) == PTX_NODE_NAME) {
        rest->subtrahend = right;
        return true;
    }
    const ptx_status status = ptx_evaluate(build->module, right, &kind, &rest->addend);
    if (status == PTX_ERROR_MEMORY)
        arena_fail(build->memory, status);
    if (status == PTX_OK && (adds || subtracts) &&
        (kind == PTX_CONSTANT_S64 || kind == PTX_CONSTANT_U64)) {
        rest->addend = subtracts ? 0 - rest->addend : rest->addend;
        return true;
    }
    report(build->faults, PTX_ERROR, operand, "expected a label, 'label+N' or 'label-label'");
    return false;
}

/* What a name stands for. With a `symbol` of 0 it is the start of a section. */
typedef struct meaning {
    ptx_symbol symbol;
    const section *home; /* NULL if the image has not made it yet, or it is in none */
    uint64_t offset;
} meaning;

static bool is_always_made(const char *name)
{
    return strcmp(name, ".debug_line") == 0 || strcmp(name, ".debug_frame") == 0;
}

/* Clang 19 renames a variable such as `.str` to `_$_str`, but not in its DIEs. */
static ptx_symbol renamed_variable(const builder *build, const char *name)
{
    return ptx_symbols_find(build->symbols, (ptx_symbol){0},
                            arena_format(build->memory, "_$_%s", name + 1));
}

/* ptxas takes any name with a dot for a section's, and writes 0 for it. */
static void look_up_section(const builder *build, ptx_node node, meaning *found)
{
    const char *name = ptx_node_text(build->module, node);
    const uint32_t number = map_get(&build->supplied_numbers, (uintptr_t)name);

    *found = (meaning){.home = number != 0 ? build->supplied.items[number - 1].output : NULL};
    if (found->home || is_always_made(name))
        return;
    found->symbol = renamed_variable(build, name);
    report(build->faults, PTX_WARNING, node, "the module has no section '%s'; using %s%s", name,
           found->symbol.id != 0 ? "the address of " : "0",
           ptx_symbol_name(build->symbols, found->symbol));
}

static bool look_up(const builder *build, const reference *use, meaning *found)
{
    *found = (meaning){.symbol = use->symbol};
    if (use->symbol.id == 0 ||
        (!function_of(build, use->symbol) &&
         ptx_symbol_kind_of(build->symbols, use->symbol) == PTX_SYMBOL_SECTION)) {
        const char *name = ptx_node_text(build->module, use->name);
        if (use->symbol.id == 0 && name[0] != '.') {
            report(build->faults, PTX_ERROR, use->name, "'%s' is not defined", name);
            return false;
        }
        look_up_section(build, use->name, found);
        if (found->symbol.id == 0)
            return true;
    }
    found->home = place_of(build, found->symbol)->home;
    found->offset = offset_of(build, found->symbol);
    return true;
}

static bool read_reference(const builder *build, const reference *use, meaning *found,
                           second_term *rest)
{
    *rest = (second_term){0};
    return (use->name.id == use->operand.id || read_second_term(build, use->operand, rest)) &&
           look_up(build, use, found);
}

static void store_number(const builder *build, section *target, const reference *use,
                         uint64_t value)
{
    if (!fits_signed_or_unsigned(value, use->width))
        report(build->faults, PTX_ERROR, use->operand,
               "this is %" PRId64 ", which does not fit in %u bits", (int64_t)value,
               8 * use->width);
    store_integer(target->data.bytes + use->offset, value, use->width);
}

static void store_difference(const builder *build, section *target, const reference *use,
                             const meaning *left, ptx_node subtrahend)
{
    const reference second = reference_in(build, subtrahend);
    meaning right;

    if (!look_up(build, &second, &right))
        return;
    if (left->home && left->home == right.home)
        store_number(build, target, use, left->offset - right.offset);
    else
        report(build->faults, PTX_ERROR, use->operand,
               "the two names are not in one section or function, so their distance is not known");
}

/* A local variable has no fixed address: `DW_OP_addr name` becomes `DW_OP_fbreg`, in the same
 * bytes. The frame base is the stack pointer as it was before the prologue. */
static void store_frame_location(const builder *build, section *target, const reference *use,
                                 int64_t offset)
{
    buffer *out = &target->data;
    const size_t end = out->length;

    put_byte(out, DW_OP_fbreg);
    put_sleb(out, offset);
    const size_t length = out->length - end;
    out->length = end;
    if (length > use->width + 1) {
        report(build->faults, PTX_ERROR, use->operand,
               "the frame is too large for this variable's place to fit in %u bits",
               8 * use->width);
        return;
    }
    memset(out->bytes + use->offset, DW_OP_nop, use->width);
    memcpy(out->bytes + use->offset - 1, out->bytes + end, length);
}

static void store_address(const builder *build, section *target, const reference *use, bool generic,
                          uint32_t elf_symbol, uint64_t addend)
{
    const uint32_t narrow = generic ? R_CUDA_G32 : R_CUDA_32,
                   wide = generic ? R_CUDA_G64 : R_CUDA_64;

    if (use->width >= 4)
        section_relocate(target, use->offset, use->width == 4 ? narrow : wide, elf_symbol,
                         (int64_t)addend);
    else
        report(build->faults, PTX_ERROR, use->operand, "an address does not fit in %u bits",
               8 * use->width);
}

static void resolve(const builder *build, section *target, const reference *use, bool after_op_addr)
{
    second_term rest;
    meaning found;
    uint32_t elf_symbol;
    uint64_t offset;

    /* Nearly all are the bare name of a label. */
    if (place_of(build, use->symbol)->is_code_label && use->name.id == use->operand.id) {
        store_address(build, target, use, false, function_of(build, use->symbol)->elf_symbol,
                      offset_of(build, use->symbol));
        return;
    }
    if (!read_reference(build, use, &found, &rest))
        return;
    const ptx_space space = ptx_symbol_space(build->symbols, found.symbol);
    const function *owner = function_of(build, found.symbol);
    const bool is_bank_offset =
        space == PTX_SPACE_CONST && found.home && strcmp(target->name, ".debug_info") != 0;

    if (rest.subtrahend.id != 0)
        store_difference(build, target, use, &found, rest.subtrahend);
    else if (space == PTX_SPACE_LOCAL && owner && after_op_addr)
        store_frame_location(build, target, use,
                             (int64_t)(found.offset + rest.addend - owner->frame_size));
    else if (!is_bank_offset && address_of_symbol(build, found.symbol, &elf_symbol, &offset))
        store_address(build, target, use, space == PTX_SPACE_CONST, elf_symbol,
                      offset + rest.addend);
    else
        store_number(build, target, use, found.offset + rest.addend);
}

void resolve_references(builder *build)
{
    for (size_t index = 0; index < build->supplied.count; index++) {
        const supplied_section *supplied = &build->supplied.items[index];
        uint32_t previous_end = 0;
        for (size_t number = 0; number < supplied->references.count; number++) {
            const reference *use = &supplied->references.items[number];
            resolve(build, supplied->output, use,
                    use->offset > previous_end &&
                        supplied->output->data.bytes[use->offset - 1] == DW_OP_addr);
            previous_end = use->offset + use->width;
        }
    }
}

uint32_t resolve_function_name(builder *build, ptx_node operand)
{
    const reference use = reference_in(build, operand);
    second_term rest;
    meaning found;

    if (!read_reference(build, &use, &found, &rest))
        return 0;
    const uint64_t offset = found.offset + rest.addend;
    if (rest.subtrahend.id == 0 && found.home && strcmp(found.home->name, ".debug_str") == 0 &&
        offset < found.home->data.length)
        return (uint32_t)offset;
    report(build->faults, PTX_ERROR, operand, "a function's name must lie in .debug_str");
    return 0;
}
