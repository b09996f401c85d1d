/* The emitter's types. */
#include <inttypes.h>

#include "dwarf/data.h"
#include "edit/emitter/emitter.h"

enum {
    LARGEST_BASE_TYPE = 32
};

static ptx_debug_type make(debug_work *work, debug_call call)
{
    return (ptx_debug_type){emitter_run(work, call)};
}

/* `call->type` is the one that it is made from. A type in a function belongs to what is around
 * that, so that it can be used elsewhere. */
static dwarf_die *new_type(debug_call *call, type_entry entry)
{
    ptx_debug *debug = call->debug;

    entry.die = add_die(debug, open_scope_of(debug)->home, call->tag, call->name);
    add_type(call, entry.die, call->type);
    call->result = (uint32_t)debug->types.count + 1;
    entry.plain = entry.plain ? entry.plain : call->result;
    VECTOR_PUSH(debug->memory, &debug->types, entry);
    return entry.die;
}

static type_entry sized_type(const debug_call *call, const char *user)
{
    if (call->type != 0)
        require_id(call, call->type, call->debug->types.count, "type");
    if (call->type == 0 || !type_numbered(call->debug, call->type)->has_size)
        MISUSE(call, "%s needs a type with a size, which void and functions lack", user);
    return *type_numbered(call->debug, call->type);
}

static type_entry integer_type(const debug_call *call, const char *user)
{
    const type_entry type = sized_type(call, user);

    if (type.encoding == 0 || type.encoding == PTX_DEBUG_FLOAT ||
        type.encoding == PTX_DEBUG_COMPLEX)
        MISUSE(call, "%s needs an integer type", user);
    return type;
}

static void make_base(debug_call *call)
{
    const uint64_t encoding = call->numbers[0], size = call->numbers[1];

    require_name(call, "a base type");
    if (encoding < PTX_DEBUG_BOOLEAN || encoding > PTX_DEBUG_UNSIGNED_CHAR)
        MISUSE(call, "%" PRIu64 " is not an encoding", encoding);
    if (size == 0 || size > LARGEST_BASE_TYPE || (size & (size - 1)) != 0)
        MISUSE(call, "'%s' cannot have %" PRIu64 " bytes", call->name, size);
    dwarf_die *die =
        new_type(call, (type_entry){.size = size, .encoding = (uint8_t)encoding, .has_size = true});
    add_number(call->debug, die, DW_AT_encoding, 0, encoding);
    add_number(call->debug, die, DW_AT_byte_size, 0, size);
}

ptx_debug_type ptx_debug_base_type(ptx_debug *debug, const char *name, ptx_debug_encoding encoding,
                                   uint64_t size)
{
    return make(make_base, (debug_call){debug, .name = name, .tag = DW_TAG_base_type,
                                        .numbers = {encoding, size}});
}

static void make_pointer(debug_call *call)
{
    const uint64_t space = call->numbers[0];
    const uint64_t size = call->numbers[1] != 0 ? call->numbers[1] : call->debug->address_size;
    const address_class class =
        space < ISA_SPACE_COUNT ? dwarf_class_of_space((isa_space)space) : ADDRESS_NONE;

    if (class == ADDRESS_NONE)
        MISUSE(call, "a pointer cannot lead into state space %" PRIu64, space);
    if (size != 4 && size != 8)
        MISUSE(call, "a pointer takes 4 or 8 bytes, not %" PRIu64, size);
    dwarf_die *die = new_type(call, (type_entry){.size = size, .has_size = true});
    add_number(call->debug, die, DW_AT_byte_size, 0, size);
    add_number(call->debug, die, DW_AT_address_class, 0, class);
}

ptx_debug_type ptx_debug_pointer_type(ptx_debug *debug, ptx_debug_type target, ptx_space space,
                                      uint64_t size)
{
    return make(make_pointer, (debug_call){debug, .tag = DW_TAG_pointer_type, .type = target.id,
                                           .numbers = {space, size}});
}

ptx_debug_type ptx_debug_reference_type(ptx_debug *debug, ptx_debug_type target, ptx_space space,
                                        uint64_t size)
{
    return make(make_pointer, (debug_call){debug, .tag = DW_TAG_reference_type, .type = target.id,
                                           .numbers = {space, size}});
}

static void make_array(debug_call *call)
{
    const uint64_t count = call->numbers[0];
    const bool is_vector = call->numbers[1];
    const type_entry element = sized_type(call, is_vector ? "a vector" : "an array");
    type_entry entry = {.element = call->type, .has_size = true};

    if (is_vector && (element.encoding == 0 || count == 0))
        MISUSE(call, "a vector needs one or more elements of a base type");
    if (__builtin_mul_overflow(element.size, count, &entry.size))
        MISUSE(call, "%" PRIu64 " such elements are more than memory holds", count);
    dwarf_die *die = new_type(call, entry);
    dwarf_die *range = add_die(call->debug, die, DW_TAG_subrange_type, NULL);
    if (is_vector)
        add_number(call->debug, die, DW_AT_GNU_vector, DW_FORM_flag, true);
    if (count != 0)
        add_number(call->debug, range, DW_AT_upper_bound, DW_FORM_udata, count - 1);
}

ptx_debug_type ptx_debug_array_type(ptx_debug *debug, ptx_debug_type element, uint64_t count)
{
    return make(make_array, (debug_call){debug, .tag = DW_TAG_array_type, .type = element.id,
                                         .numbers = {count, false}});
}

ptx_debug_type ptx_debug_vector_type(ptx_debug *debug, ptx_debug_type element, uint64_t count)
{
    return make(make_array, (debug_call){debug, .tag = DW_TAG_array_type, .type = element.id,
                                         .numbers = {count, true}});
}

static void make_record(debug_call *call)
{
    dwarf_die *die = new_type(call, (type_entry){.size = call->numbers[0], .has_size = true});

    add_number(call->debug, die, DW_AT_byte_size, 0, call->numbers[0]);
    add_declared_at(call->debug, die, call->debug->position);
}

ptx_debug_type ptx_debug_struct_type(ptx_debug *debug, const char *name, uint64_t size)
{
    return make(make_record,
                (debug_call){debug, .name = name, .tag = DW_TAG_structure_type, .numbers = {size}});
}

ptx_debug_type ptx_debug_union_type(ptx_debug *debug, const char *name, uint64_t size)
{
    return make(make_record,
                (debug_call){debug, .name = name, .tag = DW_TAG_union_type, .numbers = {size}});
}

static type_entry *subject_of(const debug_call *call)
{
    require_id(call, call->subject, call->debug->types.count, "type");
    return type_numbered(call->debug, call->subject);
}

/* The member's value lies in the `size` bytes from `first_byte`. */
static dwarf_die *new_member(const debug_call *call, uint64_t offset, uint64_t first_byte,
                             uint64_t size)
{
    ptx_debug *debug = call->debug;
    type_entry *record = subject_of(call);

    if (record->die->tag != DW_TAG_structure_type && record->die->tag != DW_TAG_union_type)
        MISUSE(call, "only a struct or a union has members");
    if (first_byte > record->size || size > record->size - first_byte)
        MISUSE(call,
               "member '%s' has %" PRIu64 " bytes at offset %" PRIu64
               ", but its record has only %" PRIu64,
               call->name ? call->name : "", size, first_byte, record->size);
    VECTOR_PUSH(debug->memory, &debug->members, (member_entry){offset, call->type, 0});
    *(record->last_member ? &debug->members.items[record->last_member - 1].next
                          : &record->first_member) = (uint32_t)debug->members.count;
    record->last_member = (uint32_t)debug->members.count;

    dwarf_die *die = add_die(debug, record->die, DW_TAG_member, call->name);
    add_type(call, die, call->type);
    add_declared_at(debug, die, debug->position);
    add_expression(debug, die, DW_AT_data_member_location,
                   (dwarf_operation){DW_OP_plus_uconst, {{.term.number = offset}}});
    return die;
}

static void add_member(debug_call *call)
{
    new_member(call, call->numbers[0], call->numbers[0], sized_type(call, "a member").size);
}

void ptx_debug_add_member(ptx_debug *debug, ptx_debug_type record, const char *name,
                          ptx_debug_type type, uint64_t offset)
{
    emitter_run(add_member, (debug_call){debug, .name = name, .subject = record.id, .type = type.id,
                                         .numbers = {offset}});
}

/* DWARF 2 counts from the highest bit of an integer that holds the field. The count is negative if
 * the field runs on into the next one. */
static void add_bit_field(debug_call *call)
{
    const uint64_t first = call->numbers[0], count = call->numbers[1];
    const uint64_t size = integer_type(call, "a bit field").size, bits = 8 * size;

    if (count == 0 || count > bits)
        MISUSE(call, "a bit field of this type has 1 to %" PRIu64 " bits, not %" PRIu64, bits,
               count);
    dwarf_die *die = new_member(call, first / bits * size, first / 8, (first % 8 + count + 7) / 8);
    subject_of(call)->has_bit_fields = true;
    add_number(call->debug, die, DW_AT_byte_size, 0, size);
    add_number(call->debug, die, DW_AT_bit_size, 0, count);
    add_number(call->debug, die, DW_AT_bit_offset, DW_FORM_sdata, bits - first % bits - count);
}

void ptx_debug_add_bit_field(ptx_debug *debug, ptx_debug_type record, const char *name,
                             ptx_debug_type type, uint64_t first_bit, uint64_t bit_count)
{
    emitter_run(add_bit_field, (debug_call){debug, .name = name, .subject = record.id,
                                            .type = type.id, .numbers = {first_bit, bit_count}});
}

static void make_enumeration(debug_call *call)
{
    const type_entry base = integer_type(call, "an enumeration");
    dwarf_die *die = new_type(
        call, (type_entry){.size = base.size, .encoding = base.encoding, .has_size = true});

    add_number(call->debug, die, DW_AT_byte_size, 0, base.size);
    add_declared_at(call->debug, die, call->debug->position);
}

ptx_debug_type ptx_debug_enum_type(ptx_debug *debug, const char *name, ptx_debug_type base)
{
    return make(make_enumeration,
                (debug_call){debug, .name = name, .tag = DW_TAG_enumeration_type, .type = base.id});
}

static void add_enumerator(debug_call *call)
{
    const type_entry *enumeration = subject_of(call);

    require_name(call, "an enumerator");
    if (enumeration->die->tag != DW_TAG_enumeration_type)
        MISUSE(call, "only an enumeration has enumerators");
    if (!fits_signed_or_unsigned(call->numbers[0], (size_t)enumeration->size))
        MISUSE(call, "the value of '%s' does not fit in its enumeration", call->name);
    add_number(call->debug, add_die(call->debug, enumeration->die, DW_TAG_enumerator, call->name),
               DW_AT_const_value, DW_FORM_sdata, call->numbers[0]);
}

void ptx_debug_add_enumerator(ptx_debug *debug, ptx_debug_type enumeration, const char *name,
                              int64_t value)
{
    emitter_run(add_enumerator, (debug_call){debug, .name = name, .subject = enumeration.id,
                                             .numbers = {(uint64_t)value}});
}

static dwarf_die *new_alias(debug_call *call)
{
    if (call->type == 0)
        return new_type(call, (type_entry){0});
    require_id(call, call->type, call->debug->types.count, "type");

    const type_entry *other = type_numbered(call->debug, call->type);
    return new_type(call, (type_entry){.size = other->size,
                                       .plain = other->plain,
                                       .encoding = other->encoding,
                                       .has_size = other->has_size});
}

static void make_typedef(debug_call *call)
{
    require_name(call, "a typedef");
    add_declared_at(call->debug, new_alias(call), call->debug->position);
}

ptx_debug_type ptx_debug_typedef(ptx_debug *debug, const char *name, ptx_debug_type type)
{
    return make(make_typedef,
                (debug_call){debug, .name = name, .tag = DW_TAG_typedef, .type = type.id});
}

static void make_qualified(debug_call *call)
{
    static const uint32_t tags[] = {[PTX_DEBUG_CONST] = DW_TAG_const_type,
                                    [PTX_DEBUG_VOLATILE] = DW_TAG_volatile_type,
                                    [PTX_DEBUG_RESTRICT] = DW_TAG_restrict_type};

    if (call->numbers[0] == 0 || call->numbers[0] >= COUNT_OF(tags))
        MISUSE(call, "%" PRIu64 " is not a qualifier", call->numbers[0]);
    call->tag = tags[call->numbers[0]];
    new_alias(call);
}

ptx_debug_type ptx_debug_qualified_type(ptx_debug *debug, ptx_debug_type type,
                                        ptx_debug_qualifier qualifier)
{
    return make(make_qualified, (debug_call){debug, .type = type.id, .numbers = {qualifier}});
}

static void make_function_type(debug_call *call)
{
    dwarf_die *die = new_type(call, (type_entry){0});

    add_number(call->debug, die, DW_AT_prototyped, DW_FORM_flag, true);
    for (size_t index = 0; index < call->numbers[0]; index++) {
        call->type = call->types[index].id;
        sized_type(call, "a parameter");
        add_type(call, add_die(call->debug, die, DW_TAG_formal_parameter, NULL), call->type);
    }
}

ptx_debug_type ptx_debug_function_type(ptx_debug *debug, ptx_debug_type result,
                                       const ptx_debug_type *parameters, size_t count)
{
    return make(make_function_type,
                (debug_call){debug, .tag = DW_TAG_subroutine_type, .type = result.id,
                             .numbers = {count}, .types = parameters});
}
