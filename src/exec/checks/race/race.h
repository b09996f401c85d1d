/* The check `race`: conflicting accesses with no order between them. See docs/checks.md. */
#ifndef PTX_EXEC_CHECKS_RACE_RACE_H
#define PTX_EXEC_CHECKS_RACE_RACE_H

#include "exec/machine/observer.h"

extern const exec_observer exec_race_check;

#endif
