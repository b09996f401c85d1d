/* What each architecture allows. */
#ifndef PTX_EXEC_DEVICE_LIMITS_H
#define PTX_EXEC_DEVICE_LIMITS_H

#include <ptx/run_device.h>

/* For the architecture sm_NUMBER. `arch` and `memory` are left to the caller. */
ptx_run_limits exec_limits_of(unsigned number);

#endif
