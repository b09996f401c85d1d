#include "isa/generator/operand.h"

#include "isa/generator/expression.h"
#include "isa/generator/modifier.h"
#include "isa/generator/output.h"
#include "isa/type.h"

#include <string.h>

typedef struct {
    const char *name;
    isa_shape shape;
    isa_role role;
    unsigned attributes;
    const expr *condition;
    const expr *types[ISA_MAX_OPERAND_TYPES];
    const expr *length;
    const expr *space;
    const expr *multiple;
    list bounds;
    const char *selectors;
    list parts;
} operand;

list named_lists;

static operand read_operand(cursor *in, form *owner, isa_role role);

static const char *row_of(const operand *it)
{
    size_t indices[] = {
        add_string(it->name),         add_expression(it->condition), add_expression(it->types[0]),
        add_expression(it->types[1]), add_expression(it->types[2]),  add_expression(it->length),
        add_expression(it->space),    add_expression(it->multiple),  add_string(it->selectors)};

    return formatted("{%zu, %d, %d, 0x%x, %zu, {%zu, %zu, %zu}, %zu, %zu, %zu, %s, %zu, %s}",
                     indices[0], (int)it->shape, (int)it->role, it->attributes, indices[1],
                     indices[2], indices[3], indices[4], indices[5], indices[6], indices[7],
                     add_run(BOUNDS, it->bounds), indices[8], add_run(OPERANDS, it->parts));
}

static isa_role take_role(cursor *in)
{
    static const char *const roles[] = {
        [ISA_ROLE_OUT] = "out",     [ISA_ROLE_INOUT] = "inout",   [ISA_ROLE_LOAD] = "load",
        [ISA_ROLE_STORE] = "store", [ISA_ROLE_UPDATE] = "update",
    };

    for (size_t role = ISA_ROLE_OUT; role < COUNT_OF(roles); role++)
        if (take(in, roles[role]))
            return (isa_role)role;
    return ISA_ROLE_IN;
}

bool at_operand(cursor in)
{
    take_role(&in);

    size_t length = strlen(peek_word(&in));

    return length > 0 && in.at[length] == ':';
}

static void read_parts(cursor *in, form *owner, operand *it, isa_role role)
{
    do {
        operand part = read_operand(in, owner, role);

        append(&it->parts, row_of(&part));
    } while (take(in, ","));
}

static void read_tuple(cursor *in, form *owner, operand *it)
{
    it->shape = ISA_SHAPE_TUPLE;
    read_parts(in, owner, it, it->role);
    expect(in, "}");
}

static void read_brackets(cursor *in, form *owner, operand *it)
{
    if (at_operand(*in)) {
        it->shape = ISA_SHAPE_LIST;
        it->space = number(ISA_SPACE_GLOBAL);
        read_parts(in, owner, it, ISA_ROLE_IN);
    } else {
        it->shape = ISA_SHAPE_ADDRESS;
        it->space = read_space(in, owner);
    }
    expect(in, "]");
    if (it->role == ISA_ROLE_OUT || it->role == ISA_ROLE_INOUT)
        fail(in, "the role of an address is 'load', 'store' or 'update'");
    if (it->role != ISA_ROLE_IN)
        append(&owner->accessed, it->name);
    if (it->role == ISA_ROLE_LOAD || it->role == ISA_ROLE_UPDATE)
        owner->effects |= ISA_EFFECT_reads_memory;
    if (it->role == ISA_ROLE_STORE || it->role == ISA_ROLE_UPDATE)
        owner->effects |= ISA_EFFECT_writes_memory;
}

static void read_named_list(cursor *in, const definition *named, form *owner, operand *it)
{
    cursor text = *(const cursor *)named->items.items[0];

    read_word(in);
    expect(&text, "[");
    read_brackets(&text, owner, it);
    expect_end(&text);
}

/* Whether the type is the instruction's own: one from a slot, or one that the form spells out. */
static bool is_instruction_type(const form *owner, const expr *type)
{
    for (size_t i = 0; type->op == ISA_EXPR_NUMBER && i < owner->slots.count; i++) {
        list members = ((const slot *)owner->slots.items[i])->members;
        const modifier *first = members.items[0];

        if (members.count == 1 && strcmp(first->text, isa_type_name((isa_type)type->a)) == 0)
            return true;
    }
    return type->op != ISA_EXPR_NUMBER;
}

static void read_value(cursor *in, const form *owner, operand *it)
{
    size_t count = 0;

    if (it->role >= ISA_ROLE_LOAD)
        fail(in, "only an address can have this role");
    do {
        if (count == ISA_MAX_OPERAND_TYPES)
            fail(in, "too many types");
        it->types[count++] = read_type(in, owner);
    } while (take_adjacent(in, '|'));
    if (!is_instruction_type(owner, it->types[0]))
        it->attributes |= ISA_ATTRIBUTE_exact;
    if (take_adjacent(in, '[')) {
        it->length = read_expression(in, owner);
        expect(in, "]");
    }
}

static void read_bounds(cursor *in, const form *owner, operand *it)
{
    do {
        size_t low = add_expression(read_primary(in, owner));
        size_t high = take(in, "..") ? add_expression(read_primary(in, owner)) : low;

        append(&it->bounds, formatted("{%zu, %zu}", low, high));
    } while (take_adjacent(in, '|'));
}

/* Stops at the ']' of an enclosing list, but not at that of a character class. */
static const char *read_selectors(cursor *in)
{
    const char *start = peek(in) ? in->at : "";

    for (int depth = 0; *in->at && !strchr(depth ? " " : " ,]", *in->at); in->at++)
        depth += (*in->at == '[') - (*in->at == ']');
    if (!start[0])
        fail(in, "expected a pattern");
    return intern(start, (size_t)(in->at - start));
}

static bool take_attribute(cursor *in, const form *owner, operand *it)
{
#define X(name) #name,
    static const char *const names[] = {ISA_ATTRIBUTES(X)};
#undef X

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (take(in, names[i])) {
            it->attributes |= 1U << i;
            return true;
        }
    }
    if (take(in, "in"))
        read_bounds(in, owner, it);
    else if (take(in, "multiple"))
        it->multiple = read_primary(in, owner);
    else if (take(in, "select"))
        it->selectors = read_selectors(in);
    else
        return false;
    return true;
}

static operand read_operand(cursor *in, form *owner, isa_role role)
{
    operand it = {.name = read_word(in), .role = role, .selectors = ""};

    append(&owner->operand_names, it.name);
    expect(in, ":");

    const definition *named = find_definition(named_lists, peek_word(in));

    if (named)
        read_named_list(in, named, owner, &it);
    else if (take(in, "["))
        read_brackets(in, owner, &it);
    else if (take(in, "{"))
        read_tuple(in, owner, &it);
    else if (take(in, "label"))
        it.shape = ISA_SHAPE_LABEL;
    else if (take(in, "any"))
        it.shape = ISA_SHAPE_ANY;
    else
        read_value(in, owner, &it);
    while (take_attribute(in, owner, &it))
        continue;
    it.condition = take(in, "if") ? read_condition(in, owner) : number(1);
    return it;
}

static operand read_operand_or_pair(cursor *in, form *owner)
{
    operand first = read_operand(in, owner, take_role(in));

    if (!take(in, "|"))
        return first;

    operand second = read_operand(in, owner, first.role);
    operand pair = {.name = first.name,
                    .shape = ISA_SHAPE_PAIR,
                    .role = first.role,
                    .condition = first.condition,
                    .selectors = ""};

    append(&pair.parts, row_of(&first));
    append(&pair.parts, row_of(&second));
    return pair;
}

const char *read_operands(cursor *in, form *owner)
{
    list rows = {0};
    size_t optional_count = 0;

    while (peek(in)) {
        if (rows.count > 0)
            expect(in, ",");

        operand it = read_operand_or_pair(in, owner);

        optional_count += (it.attributes & ISA_ATTRIBUTE_optional) != 0;
        append(&rows, row_of(&it));
    }
    if (rows.count > ISA_MAX_OPERANDS || optional_count > ISA_MAX_OPTIONAL_OPERANDS)
        fail(in, "too many operands");
    return add_run(OPERANDS, rows);
}
