/* From an op's accesses to records, a line at a time. */
#ifndef PTX_EXEC_CHECKS_RACE_ACCESSES_H
#define PTX_EXEC_CHECKS_RACE_ACCESSES_H

#include "exec/checks/race/conflicts.h"

/* Compares the access with its line's history, and adds it. */
void race_visit(const race_access *access);

/* The same for each lane of `touch`, of which only the sizes, lanes and offsets count. */
void race_visit_lanes(race_access *access, const exec_touch *touch);

void race_touch(exec_warp *warp, const exec_touch *touch);

#endif
