/* Keeping the private names of the inputs apart. */
#ifndef PTX_LINK_NAMES_H
#define PTX_LINK_NAMES_H

#include "link/linker.h"

/* Fills each unit's `new_names`. The first to have a name keeps it. A section that an earlier input
 * has too gets a name for a label, to stand at the start of its part. */
void link_choose_names(linker *link);

#endif
