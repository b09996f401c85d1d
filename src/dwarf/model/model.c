#include "dwarf/model/model.h"

dwarf_model *dwarf_model_new(arena *memory)
{
    dwarf_model *model = ARENA_NEW(memory, dwarf_model);

    *model = (dwarf_model){.memory = memory, .die_limit = 1};
    atoms_init(&model->atoms, memory);
    return model;
}

atom dwarf_intern(dwarf_model *model, const char *text)
{
    return atom_intern(&model->atoms, text, strlen(text));
}

dwarf_unit *dwarf_add_unit(dwarf_model *model, unit_format format)
{
    dwarf_unit *unit = ARENA_NEW(model->memory, dwarf_unit);

    *unit = (dwarf_unit){.format = format, .type = DW_UT_compile};
    *(model->last_unit ? &model->last_unit->next : &model->first_unit) = unit;
    return model->last_unit = unit;
}

dwarf_die *dwarf_die_new(dwarf_model *model, dwarf_unit *unit, uint32_t tag)
{
    dwarf_die *die = ARENA_NEW(model->memory, dwarf_die);

    if (model->die_limit == UINT32_MAX)
        arena_fail(model->memory, PTX_ERROR_LIMIT);
    *die = (dwarf_die){.tag = tag, .id = model->die_limit++, .unit = unit};
    return die;
}

void dwarf_adopt(dwarf_die *parent, dwarf_die *child)
{
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
    child->parent = parent;
    child->next = NULL;
}

dwarf_attribute *dwarf_add_attribute(dwarf_model *model, dwarf_die *die, dwarf_attribute value)
{
    dwarf_attribute **end = &die->attributes;

    while (*end)
        end = &(*end)->next;
    *end = ARENA_NEW(model->memory, dwarf_attribute);
    value.next = NULL;
    **end = value;
    return *end;
}

dwarf_attribute *dwarf_find_attribute(const dwarf_die *die, unsigned name)
{
    dwarf_attribute *value = die->attributes;

    while (value && value->name != name)
        value = value->next;
    return value;
}

void dwarf_remove_attribute(dwarf_die *die, unsigned name)
{
    dwarf_attribute **link = &die->attributes;

    while (*link && (*link)->name != name)
        link = &(*link)->next;
    if (*link)
        *link = (*link)->next;
}

const dwarf_term *dwarf_code_of(const dwarf_die *die)
{
    const dwarf_attribute *list = dwarf_find_attribute(die, DW_AT_ranges);
    const dwarf_attribute *low = dwarf_find_attribute(die, DW_AT_low_pc);

    if (list && list->class == VALUE_RANGE_LIST && list->ranges)
        return &list->ranges->start;
    return low && low->class == VALUE_ADDRESS && low->term.name ? &low->term : NULL;
}

dwarf_die *dwarf_walk(const dwarf_die *die)
{
    if (die->first_child)
        return die->first_child;
    while (die && !die->next)
        die = die->parent;
    return die ? die->next : NULL;
}

operand_kind dwarf_operand_kind(const dwarf_operation *operation, size_t index)
{
    const operation_shape *shape = operation_shape_of(operation->opcode);

    return shape ? shape->operands[index] : index == 0 ? OPERAND_BLOCK : OPERAND_NONE;
}

static void visit_term(dwarf_term *term, const dwarf_visitor *visitor)
{
    if (term->name && visitor->symbol)
        visitor->symbol(visitor->context, term);
}

static void visit_bytes(atom *bytes, const dwarf_visitor *visitor)
{
    if (visitor->bytes)
        visitor->bytes(visitor->context, bytes);
}

static void visit_reference(dwarf_die **die, const dwarf_visitor *visitor)
{
    if (*die && visitor->reference)
        visitor->reference(visitor->context, die);
}

static void visit_expression(const dwarf_expression *expression, const dwarf_visitor *visitor)
{
    for (size_t index = 0; index < 2 * expression->count; index++) {
        dwarf_operation *operation = &expression->operations[index / 2];
        dwarf_operand *operand = &operation->operands[index % 2];
        const operand_kind kind = dwarf_operand_kind(operation, index % 2);

        visit_reference(&operand->die, visitor);
        if (kind == OPERAND_BLOCK || kind == OPERAND_BLOCK1)
            visit_bytes(&operand->term.name, visitor);
        else if (kind != OPERAND_REGISTER)
            visit_term(&operand->term, visitor);
        else if (operand->term.name && visitor->register_name)
            visitor->register_name(visitor->context, &operand->term.name);
    }
}

void dwarf_visit_range(dwarf_range *range, const dwarf_visitor *visitor)
{
    visit_term(&range->start, visitor);
    visit_term(&range->end, visitor);
    visit_expression(&range->location, visitor);
}

void dwarf_visit_attribute(dwarf_attribute *value, const dwarf_visitor *visitor)
{
    switch (value->class) {
    case VALUE_NUMBER:
    case VALUE_ADDRESS:
        visit_term(&value->term, visitor);
        break;
    case VALUE_STRING:
    case VALUE_BLOCK:
        visit_bytes(&value->bytes, visitor);
        break;
    case VALUE_REFERENCE:
        visit_reference(&value->die, visitor);
        break;
    case VALUE_EXPRESSION:
        visit_expression(&value->expression, visitor);
        break;
    default:
        for (dwarf_range *range = value->ranges; range; range = range->next)
            dwarf_visit_range(range, visitor);
    }
}

void dwarf_visit_die(const dwarf_die *die, const dwarf_visitor *visitor)
{
    FOR_EACH_ATTRIBUTE(value, die)
        dwarf_visit_attribute(value, visitor);
}
