/* Which function of a baseline each function of the build is compared with. */
#ifndef TOOLS_COUNTS_PAIRING_H
#define TOOLS_COUNTS_PAIRING_H

#include "tools/common/counts/baseline.h"

/* Fills in what the records have against a baseline. The functions of the baseline that are gone
 * are left without a partner. `memory` owns what is allocated. */
void pair_with_baseline(const baseline *earlier, const list *functions, list *memory);

#endif
