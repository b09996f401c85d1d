/* The check `sync`: barriers and collectives that the wrong threads reach. See docs/checks.md. A
 * shuffle from a lane that takes no part is a fault only if its result is used, so that is followed
 * with the values that nothing wrote. */
#ifndef PTX_EXEC_CHECKS_SYNC_H
#define PTX_EXEC_CHECKS_SYNC_H

#include "exec/machine/observer.h"

extern const exec_observer exec_sync_check;

#endif
