/* The part of the `race` check that is about registers: those that a `wgmma` in flight writes. */
#ifndef PTX_EXEC_CHECKS_ACCUMULATORS_H
#define PTX_EXEC_CHECKS_ACCUMULATORS_H

#include "exec/machine/observer.h"

extern const exec_observer exec_accumulator_check;

#endif
