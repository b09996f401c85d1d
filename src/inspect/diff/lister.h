/* Makes the listings of a module. */
#ifndef PTX_INSPECT_LISTER_H
#define PTX_INSPECT_LISTER_H

#include "inspect/diff/listing.h"

typedef struct module_listing {
    listing outside;
    VECTOR(listing) functions;
} module_listing;

/* Listings can be compared if they share `shapes`. */
module_listing list_module(arena *memory, const ptx_module *module, atom_table *shapes);

#endif
