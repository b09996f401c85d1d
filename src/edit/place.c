#include "edit/place.h"

#include "ast/schema.h"

ptx_place ptx_place_before(const ptx_module *module, ptx_node node)
{
    node = node_checked(module, node);
    return (ptx_place){node_parent(module, node), node_field(module, node), node};
}

ptx_place ptx_place_after(const ptx_module *module, ptx_node node)
{
    ptx_place place = ptx_place_before(module, node);

    place.before = node_next(module, place.before);
    return place;
}

ptx_place ptx_place_last(const ptx_module *module, ptx_node parent, ptx_field field)
{
    const ptx_node last = ptx_node_last_child(module, parent);
    const bool in_body = field == PTX_FIELD_STATEMENT && node_field(module, last) == PTX_FIELD_BODY;

    return (ptx_place){in_body ? last : parent, field, NO_NODE};
}

ptx_place ptx_place_first(const ptx_module *module, ptx_node parent, ptx_field field)
{
    ptx_place place = ptx_place_last(module, parent, field);

    place.before = ptx_node_child(module, place.parent, field);
    return place;
}

void place_require(editor *edit, ptx_place place)
{
    const ptx_module *module = edit->module;

    if (!node_checked(module, place.parent).id)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "the place has no parent in this module");
    const ptx_node_kind kind = node_kind(module, place.parent);

    if (!schema_slot_of(kind, place.field))
        edit_refuse(edit, PTX_ERROR_MALFORMED, place.parent, "the %s has no such field",
                    ptx_node_kind_name(kind));
    if (place.before.id && (ptx_node_parent(module, place.before).id != place.parent.id ||
                            node_field(module, place.before) != place.field))
        edit_refuse(edit, PTX_ERROR_ARGUMENT, place.parent,
                    "the place is before a node that is no %s of this %s",
                    ptx_field_name(place.field), ptx_node_kind_name(kind));
}

ptx_place place_among_siblings(const ptx_module *module, ptx_place place)
{
    const ptx_node_kind kind = node_kind(module, place.parent);
    const schema_slot *slot = schema_slot_of(kind, place.field);

    if (place.before.id)
        return place;
    for (ptx_node later = node_last_child(module, place.parent);
         later.id && schema_slot_of(kind, node_field(module, later)) > slot;
         later = node_previous_sibling(module, later))
        place.before = later;
    return place;
}
