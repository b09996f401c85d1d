#include "link/linker.h"

#include <string.h>

#include "ast/report.h"

static ptx_diagnostic *in_unit(const linker *link, const link_unit *unit, ptx_diagnostic *made)
{
    made->source_file = arena_string(link->errors->memory, unit->name, strlen(unit->name));
    return made;
}

/* A function is pointed at by its name, not by its whole body. */
static ptx_node place_of(const link_unit *unit, ptx_node node)
{
    return node_kind(unit->module, node) == PTX_NODE_FUNCTION
               ? node_child(unit->module, node, PTX_FIELD_NAME)
               : node;
}

ptx_diagnostic *link_error(linker *link, const link_unit *unit, ptx_node node, const char *format,
                           ...)
{
    va_list arguments;

    va_start(arguments, format);
    ptx_diagnostic *error =
        vreport(link->errors, PTX_ERROR, unit->module, place_of(unit, node), format, arguments);
    va_end(arguments);
    return in_unit(link, unit, error);
}

void link_note(linker *link, ptx_diagnostic *error, const link_unit *unit, ptx_node node,
               const char *message)
{
    in_unit(link, unit,
            report_note(link->errors, error, unit->module, place_of(unit, node), "%s", message));
}

void link_stop_on_error(const linker *link, ptx_status status)
{
    if (link->errors->entries.count > 0)
        arena_fail(link->memory, status);
}
