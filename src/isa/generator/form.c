#include "isa/generator/form.h"

int find_slot(const form *in, const char *name)
{
    for (size_t i = 0; name[0] && i < in->slots.count; i++)
        if (((const slot *)in->slots.items[i])->name == name)
            return (int)i;
    return -1;
}
