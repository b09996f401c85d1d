/* A device's texture and surface objects. */
#ifndef PTX_EXEC_DEVICE_TEXTURE_H
#define PTX_EXEC_DEVICE_TEXTURE_H

#include "exec/device/device.h"

/* NULL unless the handle is live. The result's `pitch` is never 0. */
const ptx_run_texture_options *exec_texture_of(const ptx_run_device *device, uint64_t handle);

#endif
