/* All who can watch a launch. */
#ifndef PTX_EXEC_LAUNCH_OBSERVERS_H
#define PTX_EXEC_LAUNCH_OBSERVERS_H

#include "exec/machine/observer.h"

/* Asks each whether it wants to, and lists those that do. */
void exec_attach_observers(exec_launch *launch);

#endif
