/* The check `uninitialized`: values that nothing wrote. See docs/checks.md. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_UNINITIALIZED_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_UNINITIALIZED_H

#include "exec/machine/observer.h"

extern const exec_observer exec_uninitialized_check;

#endif
