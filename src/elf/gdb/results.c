#include "elf/gdb/results.h"

enum {
    RESULT_BYTES = 16, /* a larger one is in memory */
    POINTER_BYTES = 8,
    ENCODING_COMPLEX = 3,
    ENCODING_FLOAT = 4,
    MAX_VISITS = 256 /* faulty types can contain themselves */
};

typedef struct shape {
    uint64_t size;
    uint32_t integer_bytes; /* a bit for the first byte of each scalar that is no float */
} shape;

static uint64_t number_in(const die_reader *reader, unsigned name, value_class class)
{
    const attribute *found = dies_attribute(reader, name, class);

    return found ? found->number.value : 0;
}

static uint64_t position_of_member(const die_reader *reader)
{
    const attribute *found = dies_attribute(reader, DW_AT_data_member_location, VALUE_EXPRESSION);

    if (!found)
        return number_in(reader, DW_AT_data_member_location, VALUE_NUMBER);

    cursor in = found->bytes;

    return read_integer(&in, 1) == DW_OP_plus_uconst ? read_uleb(&in) : 0;
}

void index_die(arena *memory, type_index *index, const die_reader *reader)
{
    const uint64_t encoding = number_in(reader, DW_AT_encoding, VALUE_NUMBER);
    const attribute *last = dies_attribute(reader, DW_AT_upper_bound, VALUE_NUMBER);
    type_die die = {reader->die.tag,
                    reader->die.depth,
                    number_in(reader, DW_AT_type, VALUE_REFERENCE),
                    number_in(reader, DW_AT_byte_size, VALUE_NUMBER),
                    position_of_member(reader),
                    last ? last->number.value + 1 : number_in(reader, DW_AT_count, VALUE_NUMBER),
                    encoding == ENCODING_FLOAT || encoding == ENCODING_COMPLEX,
                    number_in(reader, DW_AT_declaration, VALUE_NUMBER) != 0};

    if (die.type == 0)
        die.type = number_in(reader, DW_AT_specification, VALUE_REFERENCE);
    if (die.type == 0)
        die.type = number_in(reader, DW_AT_abstract_origin, VALUE_REFERENCE);
    VECTOR_PUSH(memory, &index->dies, die);
    *map_slot(memory, &index->numbers, reader->die.offset) = (uint32_t)index->dies.count;
}

static void add_part(shape *whole, shape part, uint64_t position)
{
    if (position < RESULT_BYTES)
        whole->integer_bytes |= part.integer_bytes << position;
}

static shape repeated(shape element, uint64_t count)
{
    shape whole = {element.size * count, 0};

    for (uint64_t i = 0; i < count && i < RESULT_BYTES; i++)
        add_part(&whole, element, i * element.size);
    return whole;
}

/* NOLINTNEXTLINE(misc-no-recursion): `visits` bounds it */
static shape shape_of(const type_index *index, uint64_t offset, unsigned *visits)
{
    const uint32_t number = map_get(&index->numbers, offset);

    if (number == 0 || ++*visits > MAX_VISITS)
        return (shape){0};

    const type_die *die = &index->dies.items[number - 1];
    const type_die *end = index->dies.items + index->dies.count;
    const bool is_array = die->tag == DW_TAG_array_type;

    if (die->tag == DW_TAG_base_type || die->tag == DW_TAG_enumeration_type)
        return (shape){die->size, !die->is_float};
    if (die->tag == DW_TAG_pointer_type || die->tag == DW_TAG_reference_type ||
        die->tag == DW_TAG_rvalue_reference_type)
        return (shape){POINTER_BYTES, 1};
    if (!is_array && die->type != 0)
        return shape_of(index, die->type, visits);

    shape whole = is_array ? shape_of(index, die->type, visits) : (shape){die->size, 0};

    for (const type_die *part = die + 1; part < end && part->depth > die->depth; part++) {
        if (part->depth > die->depth + 1 || part->is_declaration)
            continue;
        if (part->tag == DW_TAG_subrange_type)
            whole = repeated(whole, part->count);
        else if (part->tag == DW_TAG_member || part->tag == DW_TAG_inheritance)
            add_part(&whole, shape_of(index, part->type, visits), part->position);
    }
    return whole;
}

uint8_t integer_halves_of(const type_index *index, uint64_t offset)
{
    const uint32_t bytes = shape_of(index, offset, &(unsigned){0}).integer_bytes;

    return (uint8_t)(((bytes & 0xff) != 0) | ((bytes & 0xff00) != 0) << 1);
}
