/* From an op's accesses to records, a line at a time. */
#ifndef PTX_EXEC_CHECKS_RACE_ACCESSES_H
#define PTX_EXEC_CHECKS_RACE_ACCESSES_H

#include "exec/checks/race/conflicts.h"

/* Compares the access with its line's history, and adds it. */
void race_visit(const race_access *access);

void race_touch(exec_warp *warp, const exec_touch *touch);

#endif
