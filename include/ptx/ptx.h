/* All of libptx. The image writer, libptx-elf, has its own headers. */
#ifndef PTX_PTX_H
#define PTX_PTX_H

#include <ptx/areas.h>
#include <ptx/build.h>
#include <ptx/calls.h>
#include <ptx/check.h>
#include <ptx/code.h>
#include <ptx/core.h>
#include <ptx/counters.h>
#include <ptx/debug.h>
#include <ptx/debug_data.h>
#include <ptx/diagnostics.h>
#include <ptx/diff.h>
#include <ptx/edit.h>
#include <ptx/effects.h>
#include <ptx/flow.h>
#include <ptx/isa.h>
#include <ptx/link.h>
#include <ptx/lint.h>
#include <ptx/module.h>
#include <ptx/print.h>
#include <ptx/requirements.h>
#include <ptx/symbols.h>
#include <ptx/transform.h>
#include <ptx/tree.h>

#endif
