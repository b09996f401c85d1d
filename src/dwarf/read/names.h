/* DWARF's names for its numbers, for messages. */
#ifndef PTX_DWARF_READ_NAMES_H
#define PTX_DWARF_READ_NAMES_H

#include <libdwarf.h>
#include <stdint.h>

static inline const char *tag_name(uint64_t tag)
{
    const char *name;

    return dwarf_get_TAG_name((unsigned)tag, &name) == DW_DLV_OK ? name : "a vendor's DIE";
}

static inline const char *attribute_name(uint64_t number)
{
    const char *name;

    return dwarf_get_AT_name((unsigned)number, &name) == DW_DLV_OK ? name : "a vendor's attribute";
}

#endif
