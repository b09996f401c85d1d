/* All of libptx-run, which runs PTX on the CPU. See docs/executor.md. Link it with the libptx of
 * the same release. */
#ifndef PTX_RUN_H
#define PTX_RUN_H

#include <ptx/run_debug.h>
#include <ptx/run_device.h>
#include <ptx/run_findings.h>
#include <ptx/run_launch.h>
#include <ptx/run_memory.h>
#include <ptx/run_module.h>
#include <ptx/run_profile.h>
#include <ptx/run_tensor_map.h>
#include <ptx/run_texture.h>

#endif
