/* The observer that counts for a profile. It watches only launches within a sample. */
#ifndef PTX_EXEC_PROFILE_PROFILER_H
#define PTX_EXEC_PROFILE_PROFILER_H

#include "exec/machine/observer.h"

extern const exec_observer exec_profiler;

#endif
